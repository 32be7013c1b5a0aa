"""Method ``trace``: the polynomial of Theorem 2.16, with the rule of Proposition 2.13.

A has +1 for each non-edge, −1 for each edge and a zero diagonal. A color class of size n/q or more gives it an
eigenvalue of at least n/q − 1, so f = Tr(A^2m) / (n/q − 1)^2m is at least 1 on every q-colorable graph.
"""

import math
from fractions import Fraction

import numpy as np

from planted.graph import Graph, GraphLike, as_graph
from planted.refutation.attempt import Attempt
from planted.refutation.matrices import affordable_sizes, eigen_threads, offer_lovasz, size_within_reach
from planted.runtime.arguments import check_count
from planted.runtime.jit import Array
from planted.runtime.memory import require_memory

_LARGEST_CHOSEN_M = 256


def _signs(graph: Graph) -> Array:
    signs = 1 - 2 * graph.to_numpy().astype(np.int8)
    np.fill_diagonal(signs, 0)
    return signs


def trace_polynomial(graph: GraphLike, q: int, m: int) -> Fraction:
    """The exact value of f = Tr(A^2m) / (n/q − 1)^2m (Theorem 2.16). If it is below 1, q colors are not enough.

    It takes about log₂ m products of n × n matrices of integers with up to m·log₂ n bits. To decide whether f < 1 on
    more than a thousand vertices, ``lower_bound(graph, q, method="trace", m=m)`` is much faster.

    Examples
    --------
    >>> trace_polynomial(Graph.from_edges(4, [(0, 1), (1, 2), (2, 3)]), 1, 2)
    Fraction(52, 81)
    """
    from flint import fmpz_mat

    graph = as_graph(graph)
    check_count("q", q)
    check_count("m", m)
    if q >= graph.n:
        raise ValueError(f"q must be less than the number of vertices, {graph.n}, got {q}")
    require_memory(graph.n**2 * (100 + m * math.log2(graph.n)), f"power {m} of a matrix of {graph.n:,} vertices")
    power = fmpz_mat(_signs(graph).tolist()) ** int(m)
    return int(sum(entry * entry for entry in power.entries())) / (Fraction(graph.n, int(q)) - 1) ** (2 * int(m))


def _root(magnitudes: Array, m: int) -> float:
    """Tr(A^2m)^(1/2m), rounded up a little so that f = 1 does not pass for f < 1."""
    top = float(magnitudes.max())
    return top * float(((magnitudes / top) ** (2.0 * m)).sum()) ** (0.5 / m) * (1 + 1e-10)


def _apply_rule(attempt: Attempt, vertices: Array, graph: Graph, m: int | None) -> None:
    n = graph.n
    attempt.budget.report("eigenvalues")
    with eigen_threads(n, attempt.budget):
        magnitudes = np.abs(np.linalg.eigvalsh(_signs(graph)))

    def bound(m: int) -> int:
        root = _root(magnitudes, m)
        if attempt.upper:  # Remark 2.15: k takes the place of n/q.
            return max(attempt.target, 1 + math.floor(root))
        return min(attempt.target, math.ceil(n / (1 + root)))

    if m is None:
        best = bound(_LARGEST_CHOSEN_M)
        m = next(m for m in range(1, _LARGEST_CHOSEN_M + 1) if bound(m) == best)
    root = _root(magnitudes, m)
    attempt.details = {"m": m}
    if attempt.goal is not None and (threshold := (attempt.goal if attempt.upper else n / attempt.goal) - 1) > 0:
        exponent = 2 * m * math.log(root / threshold)
        attempt.details |= {"f_estimate": math.exp(exponent)} if abs(exponent) < 700 else {}
    # f < 1 says that no eigenvalue reaches n/q − 1, and that is what the checker confirms. It rounds the size of a
    # class down, which the polynomial does not: leaving a few vertices out keeps the claim to the paper's.
    if not attempt.upper:
        vertices = vertices[: bound(m) * size_within_reach(n, math.floor(root))]
    offer_lovasz(attempt, "trace", vertices, 1.0, math.floor(root))


def by_trace(attempt: Attempt, m: int | None) -> None:
    """Bound by the polynomial of degree 2m. Without `m`, by the least degree that does as well as any up to 512."""
    for size in affordable_sizes(attempt, lambda n: 0.06 * n**3 + 60 * n**2, 20):
        if size > 1 and not attempt.over:
            _apply_rule(attempt, *attempt.densest(size), m and int(m))
