"""Tasks that tie a method to the state of a coloring problem. The larger methods are imported when they start."""

from collections.abc import Callable
from functools import partial

import numpy as np

from planted.engine.colorings import ColoringState
from planted.recovery.endgame import complete, completion_work, extraction_cost
from planted.recovery.peeling import Peeling
from planted.recovery.scouts import Scout
from planted.runtime.effort import Steps
from planted.runtime.tasks import Need, Proposal, Task, Turns, as_long_as
from planted.search.coloring.dsatur import dsatur
from planted.search.coloring.question import Answer, Question

_LAST_COMPLETION = 0.7  # Of the work left. A completion that the end of the run cuts short is lost.
_LARGEST_CONED = 20_000  # Vertices.


def scouting(scout: Callable[[Peeling, Task], Scout]) -> Callable[[ColoringState, Task], Turns[None]]:
    """The task that sends `scout` after classes."""
    return lambda state, task: scout(state.peeling, task).run(state.harvest)


def _complete(state: ColoringState, task: Task, work: float) -> Turns[None]:
    peeling, core, known = state.peeling, state.core, len(state.peeling.classes)
    floor, how = max(state.bound, state.goal or 0), "tabu search"
    if extraction_cost(peeling.left, core.density):
        how = "large sets taken out, tabu search"
    steps = complete(core, peeling.classes[:known], state.budget, task.next_key(), work=work, floor=floor)
    labels = yield from as_long_as(lambda: state.peeling is peeling and len(peeling.classes) == known, steps)
    if labels is not None:
        yield Proposal(partial(state.offer_completion, labels, known, how))


def by_completion(state: ColoringState, task: Task) -> Turns[None]:
    """Complete the peeled classes to a coloring, with twice the work each time that no new class has turned up."""
    known, work = -1, 0.0
    while True:
        least = completion_work(state.core, state.peeling.left)
        known, work = len(state.peeling.classes), 2 * work if known == len(state.peeling.classes) else least
        yield from _complete(state, task, work if 3 * work < task.left else max(least, _LAST_COMPLETION * task.left))


def by_beliefs(state: ColoringState, task: Task) -> Turns[bool]:
    """Belief propagation on the core, for the number of colors asked for or else for the one that it works out."""
    from planted.recovery.belief import belief_coloring

    vertices = state.core_vertices
    if (labels := (yield from belief_coloring(state.core, state.goal, state.budget, task.key))) is not None:
        yield Proposal(partial(state.offer_core, vertices, labels, "belief propagation"))
    return True


def by_dsatur(question: Question) -> Steps[Answer]:
    """DSATUR on a hard part. It breaks ties by the degrees there, so it may do better than on the whole graph."""
    labels = dsatur(question.graph)
    if labels.max() < question.colors:
        return labels
    yield 50 * question.graph.edge_count if question.graph.sparse else question.graph.n**2 / 4
    return None


def by_sat(question: Question) -> Steps[Answer]:
    """Clause learning."""
    from planted.refutation import sat

    return sat.by_sat(question)


def by_price(question: Question) -> Steps[Answer]:
    """Branch and price."""
    from planted.refutation import price

    return price.by_price(question)


def by_odd_cycle(state: ColoringState, task: Task) -> Turns[bool]:
    """An odd cycle needs three colors. It is the simplest cone."""
    from planted.refutation.cones import odd_cycle_proof

    if proof := odd_cycle_proof(state.graph):
        yield from state.prove("cones", proof)
    return True


def by_cones(state: ColoringState, task: Task) -> Turns[bool]:
    """Search the densest part of the graph for towers of cones."""
    from planted.refutation import cones

    yield Need(state.ordering_work)
    vertices, graph = state.densest(min(state.core.n, _LARGEST_CONED))
    clique = np.flatnonzero(np.isin(vertices, state.clique))
    for step in cones.by_cones(graph, clique, state.bound, state.budget, task.key):
        if isinstance(step, dict):
            yield from state.prove("cones", step | {"images": vertices[step["images"]].tolist()})
        else:
            yield step
    return True
