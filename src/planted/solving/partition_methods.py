"""The methods for the partition with the fewest conflicts, and each one's share of the work."""

from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any

import numpy as np

from planted.checker.least_conflicts import counting_bound
from planted.checker.partitions import vertex_conflicts
from planted.engine.colorings import ColoringState
from planted.engine.partitions import PartitionState
from planted.engine.schedule import Method
from planted.graph.components import component_labels
from planted.graph.cores import cores
from planted.graph.partitions import grouped
from planted.recovery.belief.blocks import likeliest_classes, strengths
from planted.runtime.effort import SECOND
from planted.runtime.jit import Array
from planted.runtime.streams import generator
from planted.runtime.tasks import Need, Proposal, Task, Turns, while_current
from planted.search.coloring.annealing import has_room
from planted.search.coloring.memetic import generations
from planted.search.coloring.partitioning import anneal, settle
from planted.search.coloring.question import Question
from planted.search.coloring.repair import LONGEST_RUN, SHORT_TENURE
from planted.search.coloring.tabu import affordable
from planted.solving.coloring_methods import SEARCHES, provers
from planted.solving.shares import always

_LAST_RUN = 0.7  # Of the work left. A run that the end cuts short is lost.
_SWEEPS_A_PASS = 16  # Where annealing has no room, a pass of greedy moves stands in for this many sweeps.
_SMOOTHING = 10  # Passes over the borders of regions.
_HEATS = (0.2, 0.5, 0.35, 0.65)
_BELIEF_VERTICES = 500  # With fewer, annealing finds whatever is planted, and sooner.
_TABU_RUN = 14  # The work of the first tabu runs, for each of the n² pairs.
_TABU_VERTICES = 5000
_SEARCHED_VERTICES = 64  # Exhaustive search seldom ends on a larger part.
_FEW_CONFLICTS, _TABU_CONFLICTS = 0.1, 0.5  # For each vertex.
_COLORING_WAIT, _LONG_COLORING_WAIT = SECOND / 200, SECOND / 5  # Those methods load many kernels.
_LOADING = SECOND / 500


def _by_annealing(state: PartitionState, task: Task, *, reheating: bool) -> Turns[None]:
    """Ever slower runs: from random labels or, `reheating`, from the best ones and not hot enough to melt them."""
    problem, heats = state.problem, _HEATS if reheating else (1,)
    sweeps = problem.first_sweeps
    for attempt in count():
        yield Need(4 * problem.pass_work)
        key, work = task.next_key(), 0.0
        start = state.labels if reheating else generator(key, "start").integers(state.q, size=state.given.n)
        if has_room(problem.graph, state.q):
            steps = anneal(problem, start, key, sweeps=sweeps, heat=heats[attempt % len(heats)])
        else:
            steps = settle(problem, start, key, passes=1 + sweeps // _SWEEPS_A_PASS, sideways=True)
        try:
            while True:
                work += (step := next(steps))
                yield step
        except StopIteration as end:
            yield state.found(end.value, "simulated annealing", afresh=not reheating)
        sweeps = int(sweeps * min(2 ** (1 / len(heats)), max(1 / 2, _LAST_RUN * task.left / work))) + 1


def _by_beliefs(state: PartitionState, task: Task) -> Turns[bool]:
    """Belief propagation, with one guess after another at how strong the classes are."""
    problem = state.problem
    for strength in 2 * strengths(problem.graph, state.q) if state.given.n >= _BELIEF_VERTICES else ():
        key = task.next_key()
        labels = yield from likeliest_classes(
            problem.graph, state.q, strength, state.budget, key, joined=problem.joined
        )
        if labels is not None:
            yield state.found((yield from settle(problem, labels, key)), "belief propagation")
        yield Proposal(state.end_inference)
    yield Proposal(state.end_inference)
    return True


def _by_regions(state: PartitionState, task: Task) -> Turns[None]:
    """Cut the graph into compact regions, and smooth their borders."""
    from planted.search.coloring.regions import regions  # It loads SciPy.

    while True:
        labels = yield from regions(state.problem.graph, state.q, state.budget, key := task.next_key())
        yield state.found(
            (yield from settle(state.problem, labels, key, passes=_SMOOTHING, sideways=True)), "breadth-first regions"
        )


def _by_breeding(state: PartitionState, task: Task) -> Turns[None]:
    """The tabu search and breeding of a coloring, of which every near miss is an answer here."""
    graph, start = state.graph, np.full(state.graph.n, -1)
    if not affordable(graph, start, state.q):
        return
    question = Question(graph, state.q, start, np.arange(0), state.budget, task.key)
    for attempt in count():
        yield Need(length := min(_TABU_RUN * graph.n**2 << attempt, LONGEST_RUN))
        for best, work in generations(question, task.next_key(), length=length, tenure=SHORT_TENURE):
            yield work + state.problem.pass_work
            if best.conflicts < state.conflicts:
                yield state.found(best.best, "tabu search")


def _claim(state: PartitionState, vertices: Array, sizes: list[int], least: list[int]) -> dict[str, Any]:
    return state.naming(vertices) | {"sizes": sizes, "least": least}


def _still(state: object, name: str, known: Array) -> bool:
    return getattr(state, name) is known


def _by_clique(state: PartitionState, task: Task) -> Turns[None]:
    """A clique of more than q vertices has conflicts of its own. The coloring problem finds it."""
    while coloring := state.coloring:
        size = len(clique := coloring.clique)
        proof = _claim(state, clique, [size], [counting_bound(size, size * (size - 1) // 2, state.q)])
        yield from while_current(partial(_still, coloring, "clique", clique), state.prove("clique", proof))


def _by_exhaustion(state: PartitionState, task: Task) -> Turns[bool]:
    """Prove the best partition least on the small components of the q-core, outside which no conflict is needed."""
    graph = state.graph
    if 2 * graph.edge_count > _SEARCHED_VERTICES * graph.n:
        return True
    yield Need(20 * state.problem.pass_work)
    core = np.zeros(graph.n, bool)
    core[cores(graph).order[: cores(graph).size(state.q)]] = True
    parts = component_labels(graph, core)
    parts[np.bincount(parts + 1)[parts + 1] > _SEARCHED_VERTICES] = -1
    bounds, vertices = grouped(parts)
    yield 20 * state.problem.pass_work
    while vertices.size:
        labels = state.labels
        alone = np.where(parts < 0, state.q + np.arange(graph.n), labels)
        least = np.add.reduceat(vertex_conflicts(graph, alone)[vertices], bounds[:-1]) // 2
        steps = state.prove("exhaustive search", _claim(state, vertices, np.diff(bounds).tolist(), least.tolist()))
        yield 4 * state.problem.pass_work
        yield from while_current(partial(_still, state, "labels", labels), steps)
    return True


def few_conflicts(state: PartitionState) -> bool:
    """Whether the conflicts are so few that there may be a partition with none."""
    return not state.bound and state.conflicts <= max(state.q, _FEW_CONFLICTS * state.given.n)


def _beliefs(state: PartitionState) -> float:
    return 100 if not state.inferences else 0.5 if state.blocks.planted else 6 / state.inferences


def _breeding(state: PartitionState) -> float:
    n = state.given.n
    return 12 if n <= _TABU_VERTICES and not state.given.sparse and state.conflicts <= _TABU_CONFLICTS * n else 0


def _regions(state: PartitionState) -> float:
    return 1 if state.problem.joined and state.problem.listed and not state.blocks.planted else 0


def _coloring(method: Method[ColoringState], state: PartitionState) -> float:
    """The methods for colorings matter if few conflicts are left, or if a dense graph hides a proper coloring."""
    if state.coloring is None or state.bound or state.work < _COLORING_WAIT:
        return 0
    if few_conflicts(state):
        return method.share(state.coloring) / 2
    hidden = not (state.blocks.planted or state.given.sparse) and state.work >= _LONG_COLORING_WAIT
    scout = method in SEARCHES["beam"]  # Only these can find a coloring that annealing is nowhere near.
    return method.share(state.coloring) * (4 if scout else 0.1) if hidden else 0


def _on_coloring(method: Method[Any]) -> Method[PartitionState]:
    """A method for colorings, at work on the question whether no conflict is needed."""
    return replace(
        method,
        name=f"coloring by {method.name}",
        run=lambda state, task: method.run(state.coloring, task),
        share=partial(_coloring, method),
    )


def methods() -> list[Method[PartitionState]]:
    """Every method of `planted.partition`."""
    return [
        Method("annealing", partial(_by_annealing, reheating=False), lambda s: 1 if s.blocks.planted else 8, True),
        Method("reheating", partial(_by_annealing, reheating=True), always(5), copies=True),
        Method("exhaustive search", _by_exhaustion, always(10)),
        Method("clique", _by_clique, always(1)),
        Method("regions", _by_regions, _regions, start=_LOADING),
        Method("breeding", _by_breeding, _breeding, copies=True),
        Method("bp", _by_beliefs, _beliefs, start=_LOADING),
        *map(_on_coloring, [*provers("auto", all_of_them=True), *SEARCHES["auto"]]),
    ]
