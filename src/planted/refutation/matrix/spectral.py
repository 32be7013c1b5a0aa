"""Method ``spectral``: Hoffman's bound χ ≥ 1 + λ_max/|λ_min|, and its counterpart for independent sets."""

import math

import numpy as np

from planted.checker.semidefinite import factoring_work
from planted.counts.spectrum import adjacency_product, extreme_eigenvalues_estimate
from planted.engine.colorings import ColoringState
from planted.engine.sets import SetState
from planted.graph import Graph
from planted.refutation.matrix.reach import Reach
from planted.refutation.matrix.rounding import offer_hoffman, offer_lovasz
from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.runtime.tasks import Need, Task, Turns

_POWER_STEPS = 40
_NEARLY_ZERO = 1e-9
_REACH = Reach(lambda n: factoring_work(n) + 10 * n**2, 10)


def _least_eigenvalue(graph: Graph, center: float, budget: Budget, task: Task) -> Turns[float]:
    """An estimate for the matrix with entries edge − `center` off the diagonal."""
    yield Need(work := 3 * graph.n**2 + 20_000 * min(graph.n, 500))
    least, _ = extreme_eigenvalues_estimate(graph, p=center, rng=task.key, budget=budget)
    yield work
    return least * math.sqrt(center * (1 - center))


def hoffman_estimate(graph: Graph, budget: Budget, task: Task) -> Turns[tuple[Array, float, float]]:
    """For a graph with an edge: a leading eigenvector, its Rayleigh quotient, and −λ_min."""
    least = -(yield from _least_eigenvalue(graph, _NEARLY_ZERO, budget, task))
    vector = np.ones(graph.n)
    for _ in range(_POWER_STEPS):
        vector = adjacency_product(graph, vector, budget) + least / 2 * vector
        vector /= math.sqrt((vector * vector).sum())
    return vector, float((vector * adjacency_product(graph, vector, budget)).sum()), least


def colors_by_spectrum(state: ColoringState, task: Task) -> Turns[bool]:
    """Bound the colors by the eigenvalues of the adjacency matrix."""
    yield Need(state.ordering_work)
    for size in _REACH.sizes(state, task, state.core.n):
        vertices, graph = state.densest(size)
        if graph.edge_count:
            estimate = yield from hoffman_estimate(graph, state.budget, task)
            yield from offer_hoffman(state, "spectral", vertices, 1.0, *estimate)
    return size == state.graph.n


def sets_by_spectrum(state: SetState, task: Task) -> Turns[bool]:
    """Bound the sets by the least eigenvalue of the centered matrix."""
    if not _REACH.covers(state, task):
        return False
    if (graph := state.peeling.view).edge_count:
        p = min(graph.density, 1 - _NEARLY_ZERO)
        least = yield from _least_eigenvalue(graph, p, state.budget, task)
        yield from offer_lovasz(state, "spectral", np.arange(graph.n), (1 - p) / p, -least / p)
    return True
