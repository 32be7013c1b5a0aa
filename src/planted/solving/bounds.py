"""`lower_bound` and `clique_bound`: a proved bound alone."""

from collections.abc import Callable
from functools import partial
from typing import Any

from planted.engine.lists import ListState
from planted.engine.schedule import Schedule
from planted.engine.sets import SetState
from planted.engine.state import State
from planted.formats.lists import lists_in_force
from planted.graph import GraphLike, as_graph
from planted.recovery.peeling import Peeling
from planted.runtime.arguments import as_count, check_effort
from planted.runtime.budget import Budget, Progress
from planted.runtime.streams import Seed, as_key
from planted.solving import coloring_methods, efforts, set_methods
from planted.solving.list_problem import ListProblem
from planted.solving.problem import ColoringProblem, admitting_interrupt, check_method, set_certificate
from planted.solving.results import LowerBound, UpperBound
from planted.solving.stages import Stages


def _degree(m: int | None, method: str) -> int | None:
    if m is not None and method != "trace":
        raise ValueError(f"m belongs to the method trace, and the method is {method}")
    return as_count(m, "m")


def _is_settled(state: State) -> str | None:
    if not state.proved:
        return None
    return "optimal" if len(set(state.standing.values())) == 1 else "goal"


def _is_settled_with_lists(state: ListState) -> str | None:
    if state.bound == state.colors:
        return "optimal"
    return "goal" if state.goal and state.bound > state.goal else None


def lower_bound(
    graph: GraphLike,
    q: int | None = None,
    *,
    method: str = "auto",
    cliques: bool = False,
    lists: Any = None,
    labels: Any = None,
    m: int | None = None,
    effort: float = 1,
    time_limit: float | None = None,
    workers: int | None = None,
    rng: Seed = 0,
    progress: Progress | None = None,
    on_improvement: Callable[[LowerBound], object] | None = None,
) -> LowerBound:
    """Prove that every coloring needs many colors (Section 2.2), with a certificate that the checker has accepted.

    The default effort is about a second of one core at n = 100, and a minute from n = 1,000 on. Where the whole graph
    would cost more, a dense subgraph is bounded instead.

    Parameters
    ----------
    graph : Graph or anything that converts to one
    q : int, optional
        Stop as soon as q colors are ruled out.
    method : {"auto", "clique", "trace", "spectral", "theta", "weights", "branch", "sat", "cones", "price"}
    cliques : bool
        Bound the number of cliques in a partition into cliques instead.
    lists : dict or path, optional
        As in `planted.recover`. The bound is then on the different colors of a coloring that keeps the lists.
    labels : a solution in any form that `planted.verify` takes, optional
        A known solution. It guides ``theta`` and ``weights``, and the work stops when the bound meets it.
    m : int, optional
        For ``trace``: half the degree of the polynomial of Theorem 2.16.
    effort : float
        A multiple of the default effort.
    time_limit : float, optional
        Seconds to work, in place of the default effort.
    workers, rng, progress, on_improvement
        As in `planted.recover`.

    Examples
    --------
    >>> from planted import Graph
    >>> pentagon = Graph.from_edges(5, [(i, (i + 1) % 5) for i in range(5)])
    >>> lower_bound(pentagon, 2, method="theta")
    LowerBound(lower_bound=3, method='theta', refuted=True, stopped_by='optimal')
    """
    check_method(method, coloring_methods.BOUNDS)
    methods, key = coloring_methods.bounders(method, _degree(m, method)), as_key(rng)
    check_effort(effort)
    graph, q = as_graph(graph), as_count(q, "q")
    if (in_force := lists_in_force(graph, lists)) is not None:
        with Budget(time_limit=time_limit, workers=workers, progress=progress).interruptible() as budget:
            work = effort * efforts.bounding(graph, method)
            listed = ListProblem(in_force, q, budget, work, cliques=cliques, start=labels, start_name="labels")
            listed.state.listen(on_improvement, lambda: listed.lower_bound("running"))
            stages = Stages(listed.state, key, partial(_is_settled_with_lists, listed.state))
            result = listed.lower_bound(stages.run(searches=[], provers=methods))
        return admitting_interrupt(result, budget)
    problem = ColoringProblem(graph, q, cliques=cliques, start=labels, start_name="labels", effort=effort)
    with Budget(time_limit=time_limit, workers=workers, progress=progress).interruptible() as budget:
        state = problem.state("given", budget, key, partial(efforts.bounding, method=method))
        state.method = "clique" if method == "auto" else method
        state.listen(on_improvement, lambda: problem.lower_bound(state, "running"))
        with Schedule(state, methods, key) as schedule:
            result = problem.lower_bound(state, schedule.run(partial(_is_settled, state)))
    return admitting_interrupt(result, budget)


def _upper_bound(state: SetState, stopped_by: str) -> UpperBound:
    refuted = None if state.goal is None else state.bound < state.goal
    run = state.details, state.budget.seconds, list(state.history)
    return UpperBound(state.bound, state.method, refuted, stopped_by, set_certificate(state), *run, state.best)


def clique_bound(
    graph: GraphLike,
    k: int | None = None,
    *,
    method: str = "auto",
    independent: bool = False,
    m: int | None = None,
    effort: float = 1,
    time_limit: float | None = None,
    workers: int | None = None,
    rng: Seed = 0,
    progress: Progress | None = None,
    on_improvement: Callable[[UpperBound], object] | None = None,
) -> UpperBound:
    """Prove that no clique is large (Remark 2.15), with a certificate that the checker has accepted.

    The effort is that of `lower_bound`. No subgraph can stand in for the graph, so a method that would cost more than
    the effort leaves the trivial bound n.

    Parameters
    ----------
    graph : Graph or anything that converts to one
    k : int, optional
        Stop as soon as a clique of k vertices is ruled out.
    method : {"auto", "clique", "trace", "spectral", "theta", "weights", "branch"}
        Here ``clique`` counts the colors of a coloring, and the last two are one exhaustive search.
    independent : bool
        Bound the independent sets instead.
    m, effort, time_limit, workers, rng, progress, on_improvement
        As in `lower_bound`.

    Examples
    --------
    >>> from planted import Graph
    >>> pentagon = Graph.from_edges(5, [(i, (i + 1) % 5) for i in range(5)])
    >>> clique_bound(pentagon, 3).refuted
    True
    """
    check_method(method, set_methods.BOUNDS)
    check_effort(effort)
    methods, key = set_methods.bounders(method, _degree(m, method)), as_key(rng)
    graph, k = as_graph(graph), as_count(k, "k")
    with Budget(time_limit=time_limit, workers=workers, progress=progress).interruptible() as budget:
        peeling = Peeling(graph, budget, cliques=not independent, size=graph.n + 1)  # No set is taken out.
        state = SetState(peeling, effort * efforts.bounding(graph, method), goal=k)
        state.method = "clique" if method == "auto" else method
        state.listen(on_improvement, lambda: _upper_bound(state, "running"))
        with Schedule(state, methods, key) as schedule:
            result = _upper_bound(state, schedule.run(partial(_is_settled, state)))
    return admitting_interrupt(result, budget)
