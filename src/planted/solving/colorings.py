"""`solve` and `recover`: the best coloring, with and without a proved lower bound."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from planted.checker.lists import Lists
from planted.engine.colorings import ColoringState
from planted.engine.lists import ListState
from planted.engine.schedule import Schedule
from planted.formats.lists import lists_in_force
from planted.graph import Graph, GraphLike, as_graph
from planted.recovery.endgame import complete_greedily
from planted.runtime.arguments import as_count, check_effort
from planted.runtime.budget import Budget, Progress
from planted.runtime.streams import Seed, as_key
from planted.solving import efforts
from planted.solving.balancing import COLORING_SHARE, Balancing
from planted.solving.coloring_methods import SEARCHES, provers
from planted.solving.list_problem import ListProblem
from planted.solving.problem import FIRST_COLORINGS, ColoringProblem, admitting_interrupt, check_method
from planted.solving.results import Recovery, Solution
from planted.solving.stages import Stages

METHODS = (*SEARCHES, *FIRST_COLORINGS)
"""The values of ``method``."""

_WITH_SPARE_COLORS = 1 / 30  # Of the provers' last while: balancing will add colors, and no bound can then meet them.


def _is_decided(state: ColoringState | ListState) -> str | None:
    """Why neither a better coloring nor a better bound is wanted, if neither is."""
    if state.labels is None:
        return None
    if state.goal and state.colors <= state.goal:
        return "goal"
    if state.goal and state.bound > state.goal:
        return "refuted"
    return "optimal" if state.colors == state.bound else None


def _search_is_over(state: ColoringState) -> str | None:
    """Why no better coloring is wanted, if none is."""
    if reason := _is_decided(state):
        return reason
    if state.planted and not state.goal and state.work - state.colored_at >= efforts.confirming(state):
        return "planted"
    return None


def _run(state: ColoringState, method: str, key: int, effort: float, *, proving: bool, balance: bool) -> str:
    """Search and prove together. If the search ends first, the provers get a last short while."""
    searches, reason = SEARCHES.get(method, []), None
    with Schedule(state, [*provers(method, all_of_them=proving), *searches], key) as schedule:
        if searches:
            reason = schedule.run(partial(_search_is_over, state), searches)
        if len(state.peeling.classes) > state.completed:  # Classes that were found must not be lost.
            labels = complete_greedily(state.core, state.peeling.classes, state.budget)
            state.offer_completion(labels, len(state.peeling.classes), "DSATUR")
        if reason in (None, "converged"):
            reason = _search_is_over(state) or state.budget.stopped_by or "finished"
        if proving and reason in ("goal", "planted", "finished"):
            schedule.retire(searches)
            if reason == "goal" or not state.budget.timed:
                spare = balance and state.colors < (state.goal or 0)
                state.allow(effort * efforts.closing(state.graph, reason) * (_WITH_SPARE_COLORS if spare else 1))
            schedule.run(lambda: "optimal" if state.proved else None)
    state.publish()
    if reason != "goal" and state.proved:
        return _search_is_over(state) or reason
    return reason if reason == "goal" else state.budget.stopped_by or reason


@dataclass(frozen=True)
class _Request:
    """The arguments of `solve` and `recover`."""

    q: int | None
    method: str
    cliques: bool
    balance: bool
    start: Any
    truth: Any
    effort: float
    key: int
    on_improvement: Callable[[Any], object] | None

    def answer(self, source: GraphLike, lists: Any, *, proving: bool, **limits: Any) -> Any:
        """A `Solution` if it is `proving` or has lists, and else a `Recovery`. `limits` are for the `Budget`."""
        check_method(self.method, METHODS)
        check_effort(self.effort)
        graph, q = as_graph(source), as_count(self.q, "q")
        in_force, budget = lists_in_force(graph, lists), Budget(**limits)
        balancing = Balancing(q, self.effort, budget, self.key, self.on_improvement)
        coloring_budget = budget.share(COLORING_SHARE) if self.balance else budget
        with budget.interruptible():
            if in_force is None:
                result = self._plain(graph, coloring_budget, balancing, proving)
            else:
                result = self._with_lists(in_force, coloring_budget, balancing)
        return admitting_interrupt(result, budget)

    def _plain(self, graph: Graph, budget: Budget, balancing: Balancing, proving: bool) -> Recovery:
        given = {"cliques": self.cliques, "start": self.start, "truth": self.truth, "effort": self.effort}
        problem = ColoringProblem(graph, self.q, **given)
        state = problem.state(self.method, budget, self.key, efforts.solving if proving else efforts.searching)
        record = problem.solution if proving else problem.recovery
        state.listen(self.on_improvement, lambda: record(state, "running"))
        result = record(state, _run(state, self.method, self.key, self.effort, proving=proving, balance=self.balance))
        if not self.balance:
            return result
        return balancing.run(result, state.graph, state.labels, partial(problem.rebalanced, state))

    def _with_lists(self, lists: Lists, budget: Budget, balancing: Balancing) -> Recovery:
        """The provers always run, since only they can tell that no coloring keeps the lists."""
        if self.method not in SEARCHES:
            raise ValueError(f"with lists of colors, method must be one of {', '.join(SEARCHES)}, got {self.method!r}")
        work = self.effort * efforts.solving(lists.graph)
        problem = ListProblem(
            lists, balancing.q, budget, work, cliques=self.cliques, start=self.start, truth=self.truth
        )
        state, proving = problem.state, provers(self.method, all_of_them=True)
        state.listen(self.on_improvement, lambda: problem.solution("running"))
        stages = Stages(state, self.key, partial(_is_decided, state))
        result = problem.solution(stages.run(searches=[*proving, *SEARCHES[self.method]], provers=proving))
        if not self.balance or state.labels is None:
            return result
        return balancing.run(result, *problem.anchored(state.labels, balancing.classes(result)), problem.described)


def recover(
    graph: GraphLike,
    q: int | None = None,
    *,
    method: str = "auto",
    cliques: bool = False,
    lists: Any = None,
    balance: bool = False,
    start: Any = None,
    truth: Any = None,
    effort: float = 1,
    time_limit: float | None = None,
    workers: int | None = None,
    rng: Seed = 0,
    progress: Progress | None = None,
    on_improvement: Callable[[Recovery], object] | None = None,
) -> Recovery:
    """Color a graph with as few colors as can be found, which recovers a planted coloring if there is one.

    `planted.solve` also proves a lower bound. Without a time limit, a run does a fixed amount of work, its effort.
    With nothing planted, the default effort is about a second at 100 vertices, half a minute at 1,000, and two
    minutes at 100,000. Memory peaks at about 2.5 times the graph's own.

    Parameters
    ----------
    graph : Graph, or a networkx graph, matrix or edge table
    q : int, optional
        Stop as soon as this many colors suffice. Without it, stop early only if the coloring is optimal or planted.
    method : {"auto", "beam", "tabu", "weighted", "bp", "spectral", "neighbors"}
        The default suits every graph; docs/recovery.md describes the others. Each returns a proper coloring.
    cliques : bool
        Partition into cliques, as in Definition 2.3, not into independent sets.
    lists : dict or path, optional
        The colors that some vertices may take: one color, or a collection, for each. Others may take any color, even
        one that no list names. By default they are the graph's own, from DIMACS ``f`` lines; ``{}`` ignores those.
        The labels are then these colors, and as few different ones are used as possible. If no coloring that keeps
        the lists is found, the result is a `planted.solving.NoSolution`.
    balance : bool
        Then make the classes as equal in size as the search can: `q` of them if that many suffice.
    start : a solution in any form that `planted.verify` takes, optional
        A proper coloring to go on from. The result is never worse.
    truth : the same, optional
        The planted classes. They only set the result's `overlap`.
    effort : float
        A multiple of the default effort. Unlike a time limit, it gives the same result on every machine.
    time_limit : float, optional
        Seconds to search, in place of the effort.
    workers : int, optional
        Threads; all cores by default. Without a time limit, the result does not depend on it.
    rng : int or numpy.random.Generator
    progress : callable, optional
        Called with a stage, the amount done, and the total or None.
    on_improvement : callable, optional
        Called with the result so far whenever a bound improves. Returning True stops the run, as Ctrl-C does.

    Examples
    --------
    >>> from planted import PlantedColoring
    >>> sample = PlantedColoring(500, 12).sample(rng=1)
    >>> found = recover(sample.graph, truth=sample.labels)
    >>> found, found.overlap
    (Recovery(12 colors on 500 vertices, stopped_by='planted'), 1.0)
    """
    request = _Request(q, method, cliques, balance, start, truth, effort, as_key(rng), on_improvement)
    return request.answer(graph, lists, proving=False, time_limit=time_limit, workers=workers, progress=progress)


def solve(
    graph: GraphLike,
    q: int | None = None,
    *,
    method: str = "auto",
    cliques: bool = False,
    lists: Any = None,
    balance: bool = False,
    start: Any = None,
    truth: Any = None,
    effort: float = 1,
    time_limit: float | None = None,
    workers: int | None = None,
    rng: Seed = 0,
    progress: Progress | None = None,
    on_improvement: Callable[[Solution], object] | None = None,
) -> Solution:
    """Color a graph with as few colors as can be found, and prove a lower bound on how many it needs.

    It works on both until they meet, or until `time_limit` seconds or a default amount of work are spent. With `q`, it
    stops as soon as it has q colors or has proved that impossible. On a planted (q + 1)-coloring, that is Proposition
    A.1 for one instance. `graph` may be a `Graph`, a networkx graph, a matrix or a table of edges. See
    `planted.recover` for the other parameters.

    Returns
    -------
    Solution
        Its `coloring` maps each vertex to a color. `colors` counts them, `lower_bound` is the proved bound, and
        `optimal` says whether the two are equal.

    Examples
    --------
    >>> from planted import PlantedColoring
    >>> solve(PlantedColoring(200, 6).sample(rng=1).graph)
    Solution(6 colors on 200 vertices, optimal, stopped_by='optimal')
    """
    request = _Request(q, method, cliques, balance, start, truth, effort, as_key(rng), on_improvement)
    return request.answer(graph, lists, proving=True, time_limit=time_limit, workers=workers, progress=progress)
