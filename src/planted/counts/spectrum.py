"""Extreme eigenvalues, from products alone."""

import math
from collections.abc import Callable

import numpy as np

from planted.counts.products import adjacency_product, list_product
from planted.counts.signed import check_center
from planted.counts.sparse import OPERATIONS_PER_STEP
from planted.graph import Graph, GraphLike, as_graph
from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.runtime.streams import Seed, as_key, generator

__all__ = ["adjacency_product", "extreme_eigenvalues_estimate", "extremes", "spectrum_work"]

_EXACT_VERTICES = 400
_LIST_DENSITY = 1 / 64
_MOST_STEPS = 400  # Reached at 250,000 vertices. Beyond, the time stays linear and the edge is resolved to about 1e-5.
_CHECKED_VERTICES, _STEPS_PER_CHECK = 4096, 20  # With fewer, a check costs more than the steps that it may save.
_SETTLED = 1e-5


def _uses_lists(graph: Graph) -> bool:
    return graph.sparse or graph.density <= _LIST_DENSITY


def _lanczos_steps(n: int) -> int:
    """Enough to resolve the edge of a random graph's spectrum, where gaps are n^(−2/3) of its width."""
    return min(_MOST_STEPS, 20 + round(6 * n ** (1 / 3)))


def spectrum_work(graph: Graph) -> float:
    """Roughly, the vector operations that `extreme_eigenvalues_estimate` takes."""
    product = OPERATIONS_PER_STEP * (graph.edge_count + graph.n) if _uses_lists(graph) else graph.n**2 / 16
    return _lanczos_steps(graph.n) * product


def extremes(multiply: Callable[[Array], Array], n: int, key: int, budget: Budget) -> tuple[float, float]:
    """Estimate, from the inside, the least and greatest eigenvalues of a symmetric matrix that is known by `multiply`.

    This is Lanczos's method. Lost orthogonality only repeats values, so the basis need not be kept. It stops early if
    the budget runs out, or if both values have settled, as they soon do when they stand apart from the rest.
    """
    current, previous = generator(key, "lanczos").standard_normal(n), np.zeros(n)
    current /= math.sqrt(_dot(current, current))
    diagonal, couplings, steps = [], [0.0], _lanczos_steps(n)
    for step in range(1, steps + 1):
        budget.report("eigenvalues", step, steps)
        image = multiply(current) - couplings[-1] * previous
        diagonal.append(_dot(image, current))
        image -= diagonal[-1] * current
        couplings.append(math.sqrt(_dot(image, image)))
        if couplings[-1] <= 1e-4 * max(couplings) or budget.exhausted:
            break
        if n > _CHECKED_VERTICES and step % _STEPS_PER_CHECK == 0 and _ends(diagonal, couplings)[1] < _SETTLED:
            break
        current, previous = image / couplings[-1], current
    return _ends(diagonal, couplings)[0]


def _dot(left: Array, right: Array) -> float:
    """Not by BLAS, whose threads would change the rounding."""
    return float(np.einsum("i,i", left, right))


def _ends(diagonal: list[float], couplings: list[float]) -> tuple[tuple[float, float], float]:
    """The extreme Ritz values, and the larger of their residuals as a share of the distance between them."""
    from scipy.linalg import eigh_tridiagonal

    values, vectors = eigh_tridiagonal(np.array(diagonal), np.array(couplings[1:-1]))
    residual = couplings[-1] * np.abs(vectors[-1, [0, -1]]).max()
    return (float(values[0]), float(values[-1])), residual / (values[-1] - values[0] or 1)


def extreme_eigenvalues_estimate(
    graph: GraphLike, *, p: float = 0.5, rng: Seed = 0, budget: Budget | None = None
) -> tuple[float, float]:
    """The least and greatest eigenvalues of the signed adjacency matrix, with entries (edge − p)/√(p(1 − p)).

    At p = 1/2 this is the paper's ±1 matrix, with a zero diagonal. In G(n, p) both are near ±2√n. Up to 400 vertices
    they are found by a dense solver. Beyond, 6 n^(1/3) + 20 Lanczos steps, and at most 400, estimate them from the
    inside, so they prove no bound. A step takes n²/16 vector additions, or in a sparse graph one pass over the edges.

    Parameters
    ----------
    graph : Graph or anything that converts to one
    p : float
        The edge probability at which to center, strictly between 0 and 1.
    rng : seed
        Chooses the starting vector.
    budget : Budget, optional
        Threads and progress. If it runs out, the steps made so far give the estimate.

    Examples
    --------
    >>> [round(value, 6) for value in extreme_eigenvalues_estimate(Graph.from_edges(3, [(0, 1), (1, 2)]))]
    [-2.0, 1.0]
    """
    graph, budget = as_graph(graph), budget or Budget()
    check_center(p)
    if graph.n == 0:
        raise ValueError("a graph with no vertices has no eigenvalues")
    product = list_product if _uses_lists(graph) else adjacency_product

    def multiply(vector: Array) -> Array:
        return product(graph, vector, budget) - p * (vector.sum() - vector)

    if graph.n <= _EXACT_VERTICES:
        bottom, top = np.linalg.eigvalsh(graph.to_numpy() - p * (1 - np.eye(graph.n)))[[0, -1]]
    else:
        bottom, top = extremes(multiply, graph.n, as_key(rng), budget)
    deviation = math.sqrt(p * (1 - p))
    return float(bottom) / deviation, float(top) / deviation
