"""Method ``spectral``: Hoffman's bound χ ≥ 1 + λ_max/|λ_min|, and its counterpart for independent sets."""

import math

import numpy as np

from planted.checker.semidefinite import factoring_work
from planted.counts.spectrum import adjacency_product, extreme_eigenvalues_estimate
from planted.graph import Graph
from planted.refutation.attempt import Attempt
from planted.refutation.matrix.rounding import affordable_sizes, offer_hoffman, offer_lovasz
from planted.runtime.jit import Array
from planted.runtime.streams import derive

_POWER_STEPS = 40
_NEARLY_ZERO = 1e-9
_LARGEST_BY_DEFAULT = 12_000


def _least_eigenvalue(attempt: Attempt, graph: Graph, center: float) -> float:
    """An estimate for the matrix with entries edge − `center` off the diagonal."""
    attempt.spend(3 * graph.n**2)
    least, _ = extreme_eigenvalues_estimate(graph, p=center, rng=derive(attempt.key, "spectral"), budget=attempt.budget)
    return least * math.sqrt(center * (1 - center))


def hoffman_estimate(attempt: Attempt, graph: Graph) -> tuple[Array, float, float]:
    """For a graph with an edge: a leading eigenvector, its Rayleigh quotient, and −λ_min."""
    least = -_least_eigenvalue(attempt, graph, _NEARLY_ZERO)
    vector = np.ones(graph.n)
    for _ in range(_POWER_STEPS):
        vector = adjacency_product(graph, vector, attempt.budget) + least / 2 * vector
        vector /= math.sqrt((vector * vector).sum())
    return vector, float((vector * adjacency_product(graph, vector, attempt.budget)).sum()), least


def by_spectrum(attempt: Attempt) -> None:
    """Bound by the eigenvalues of the adjacency matrix."""
    for size in affordable_sizes(attempt, lambda n: factoring_work(n) + 10 * n**2, 10):
        if not attempt.budget.timed and not attempt.upper:
            size = min(size, _LARGEST_BY_DEFAULT)
        vertices, graph = attempt.densest(size)
        attempt.converged = size == attempt.graph.n
        if attempt.settled or graph.edge_count == 0:
            return
        if attempt.upper:
            p = min(graph.density, 1 - _NEARLY_ZERO)
            offer_lovasz(attempt, "spectral", vertices, (1 - p) / p, -_least_eigenvalue(attempt, graph, p) / p)
        else:
            offer_hoffman(attempt, "spectral", vertices, 1.0, *hoffman_estimate(attempt, graph))
