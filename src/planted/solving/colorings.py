"""`solve` and `recover`: the best coloring, with and without a proved lower bound."""

from collections.abc import Callable
from functools import partial
from typing import Any

from planted.engine.colorings import ColoringState
from planted.engine.schedule import Schedule
from planted.graph import GraphLike
from planted.recovery.endgame import complete_greedily
from planted.runtime.budget import Budget, Progress
from planted.runtime.streams import Seed, as_key
from planted.solving import efforts
from planted.solving.coloring_methods import SEARCHES, provers
from planted.solving.problem import FIRST_COLORINGS, ColoringProblem, admitting_interrupt, check_method
from planted.solving.results import Recovery, Solution

METHODS = (*SEARCHES, *FIRST_COLORINGS)
"""The values of ``method``."""


def _search_is_over(state: ColoringState) -> str | None:
    """Why no better coloring is wanted, if none is."""
    if state.goal and state.colors <= state.goal:
        return "goal"
    if state.goal and state.bound > state.goal:
        return "refuted"
    if state.colors == state.bound:
        return "optimal"
    if state.planted and not state.goal and state.work - state.colored_at >= efforts.confirming(state):
        return "planted"
    return None


def _run(state: ColoringState, method: str, key: int, effort: float, *, proving: bool) -> str:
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
                state.allow(effort * efforts.closing(state.graph, reason))
            schedule.run(lambda: "optimal" if state.proved else None)
    state.publish()
    if reason != "goal" and state.proved:
        return _search_is_over(state) or reason
    return reason if reason == "goal" else state.budget.stopped_by or reason


def recover(
    graph: GraphLike,
    q: int | None = None,
    *,
    method: str = "auto",
    cliques: bool = False,
    start: Any = None,
    truth: Any = None,
    effort: float = 1,
    time_limit: float | None = None,
    workers: int | None = None,
    rng: Seed = 0,
    progress: Progress | None = None,
    on_improvement: Callable[[Recovery], object] | None = None,
) -> Recovery:
    """Recover a planted coloring, or else find the best proper coloring that the effort allows.

    With nothing planted, the default effort is about a second at 100 vertices, half a minute at 1,000, and two
    minutes at 100,000. Memory peaks at about 2.5 times the graph's own.

    Parameters
    ----------
    graph : Graph, or a networkx graph, matrix or edge table
    q : int, optional
        Stop as soon as this many colors suffice. Without it, stop when the classes are beyond chance.
    method : {"auto", "beam", "tabu", "weighted", "bp", "spectral", "neighbors"}
        `neighbors` is Theorem 2.5. Every method returns a proper coloring: DSATUR colors what it leaves.
    cliques : bool
        Partition into cliques, as in Definition 2.3, not into independent sets.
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
    check_method(method, METHODS)
    problem, key = ColoringProblem(graph, q, cliques=cliques, start=start, truth=truth, effort=effort), as_key(rng)
    with Budget(time_limit=time_limit, workers=workers, progress=progress).interruptible() as budget:
        state = problem.state(method, budget, key, efforts.searching)
        state.listen(on_improvement, lambda: problem.recovery(state, "running"))
        result = problem.recovery(state, _run(state, method, key, effort, proving=False))
    return admitting_interrupt(result, budget)


def solve(
    graph: GraphLike,
    q: int | None = None,
    *,
    method: str = "auto",
    cliques: bool = False,
    start: Any = None,
    truth: Any = None,
    effort: float = 1,
    time_limit: float | None = None,
    workers: int | None = None,
    rng: Seed = 0,
    progress: Progress | None = None,
    on_improvement: Callable[[Solution], object] | None = None,
) -> Solution:
    """The best coloring that the effort allows, and the best proved lower bound on the number of colors.

    The parameters are those of `planted.recover`. Searches and provers run side by side until their bounds meet. With
    `q`, it stops as soon as it has q colors or has proved that impossible. On a planted (q + 1)-coloring, that is
    Proposition A.1 for one instance.

    Examples
    --------
    >>> from planted import PlantedColoring
    >>> solve(PlantedColoring(200, 6).sample(rng=1).graph)
    Solution(6 colors on 200 vertices, optimal, stopped_by='optimal')
    """
    check_method(method, METHODS)
    problem, key = ColoringProblem(graph, q, cliques=cliques, start=start, truth=truth, effort=effort), as_key(rng)
    with Budget(time_limit=time_limit, workers=workers, progress=progress).interruptible() as budget:
        state = problem.state(method, budget, key, efforts.solving)
        state.listen(on_improvement, lambda: problem.solution(state, "running"))
        result = problem.solution(state, _run(state, method, key, effort, proving=True))
    return admitting_interrupt(result, budget)
