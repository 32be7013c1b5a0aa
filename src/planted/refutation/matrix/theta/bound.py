"""Method ``theta``: bounds from the Lovász number, iterating only until the integer that it gives is settled."""

import math
from collections.abc import Callable

import numpy as np

from planted.engine.colorings import ColoringState
from planted.engine.sets import SetState
from planted.engine.state import State
from planted.graph import Graph
from planted.refutation.matrix.reach import Reach
from planted.refutation.matrix.rounding import colors_within_reach, offer_hoffman, offer_lovasz, size_within_reach
from planted.refutation.matrix.spectral import hoffman_estimate
from planted.refutation.matrix.theta.solver import BYTES_PER_ENTRY, Dual, Primal, brackets, iteration_work, round_work
from planted.runtime.jit import Array
from planted.runtime.tasks import Need, Task, Turns

_USUAL = Reach(lambda n: 35 * iteration_work(n), BYTES_PER_ENTRY)
_LEAST = Reach(lambda n: 15 * iteration_work(n), BYTES_PER_ENTRY)  # An upper bound has no subgraph to fall back on.
_SETTLED_GAP = 2e-4
_OVER_HOFFMAN = 2.2  # On random graphs theta is about twice Hoffman's bound.
_WARM_UP_ROUNDS = 2  # The first brackets are soon outdone, and are checked only if they reach the target.


def _iterate(
    state: State,
    task: Task,
    graph: Graph,
    labels: Array | None,
    bounds: Callable[[Primal, Dual], tuple[int, int]],
    offer: Callable[[Primal, Dual], Turns[None]],
) -> Turns[bool]:
    """`offer` brackets of θ(complement of `graph`). Of each, `bounds` says what it proves and what θ might."""
    yield Need(iteration_work(graph.n))
    rounds = 0
    for bracket in brackets(graph, state.budget, labels):
        yield iteration_work(graph.n)
        if bracket is not None:
            (primal, dual), (proved, possible) = bracket, bounds(*bracket)
            settled = (
                proved == possible or not state.improves(possible) or primal.value > (1 - _SETTLED_GAP) * dual.value
            )
            last = settled or task.left < 2 * round_work(graph.n)
            if last or rounds >= _WARM_UP_ROUNDS or abs(proved - state.bound) >= abs(state.target - state.bound):
                yield from offer(primal, dual)
            if last:
                return settled
            rounds += 1
    return False


def _colors_of(state: ColoringState, task: Task, vertices: Array, graph: Graph) -> Turns[bool]:
    if graph.density in (0, 1):  # Theta is then 1 or n, and the plainest matrix says so.
        if graph.edge_count:
            yield from offer_hoffman(state, "theta", vertices, 1.0, np.ones(graph.n), graph.n - 1, 1)
        return True

    def bounds(primal: Primal, dual: Dual) -> tuple[int, int]:
        return colors_within_reach(graph.n, primal.value - 1, 1), math.ceil(dual.value)

    def offer(primal: Primal, _: Dual) -> Turns[None]:
        on_edges = primal.weights[np.triu(graph.to_numpy())]
        return offer_hoffman(state, "theta", vertices, on_edges, primal.vector, primal.value - 1, 1)

    return (yield from _iterate(state, task, graph, state.labels[vertices], bounds, offer))


def colors_by_theta(state: ColoringState, task: Task, *, if_promising: bool = False) -> Turns[bool]:
    """Bound the colors. With `if_promising`, only if Hoffman's bound suggests that theta would be an improvement."""
    yield Need(state.ordering_work)
    settled = True
    for size in _USUAL.sizes(state, task, state.core.n):
        vertices, graph = state.densest(size)
        if if_promising and graph.edge_count:
            _, form, least = yield from hoffman_estimate(graph, state.budget, task)
            if _OVER_HOFFMAN * (1 + form / least) < state.bound + 1:
                continue
        settled = yield from _colors_of(state, task, vertices, graph)
    return settled and size == state.graph.n


def sets_by_theta(state: SetState, task: Task) -> Turns[bool]:
    """Bound the sets."""
    if not _LEAST.covers(state, task):
        return False
    graph, vertices = state.peeling.view, np.arange(state.graph.n)
    if graph.density in (0, 1):  # Theta is then n or 1.
        if graph.edge_count:
            yield from offer_lovasz(state, "theta", vertices, 0.0, 0.0)
        return True

    def bounds(primal: Primal, dual: Dual) -> tuple[int, int]:
        return size_within_reach(graph.n, dual.value - 1), math.floor(primal.value)

    def offer(_: Primal, dual: Dual) -> Turns[None]:
        return offer_lovasz(state, "theta", vertices, dual.matrix[np.triu(graph.to_numpy())], dual.value - 1)

    return (yield from _iterate(state, task, state.joined, None, bounds, offer))
