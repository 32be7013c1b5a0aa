"""Two published methods for one planted set, as they are, so that their thresholds can be drawn. Neither searches.

The thresholds are for p = 1/2. In general k counts as k·√(p/(1 − p)), where p is the density around the set.
"""

import math
from contextlib import suppress

import numpy as np

from planted.counts.products import adjacency_product
from planted.graph import Graph
from planted.runtime.blas import blas_threads
from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.runtime.streams import generator

_AMP_ROUNDS = 100  # Escaping the uninformed state takes some tens of rounds within a few percent of the threshold.
_STEP = 0.5  # Full steps oscillate, and at n = 10,000 lose a quarter of the sets that half steps find.
_SETTLED = 1e-2  # The share of the beliefs' mass that may still move in a round.
_EIGENVALUE_TOLERANCE = 1e-3
_CLEAN_UP_ROUNDS = 2


class _Exhausted(Exception):
    """The budget ran out within the eigenvalue solver."""


def _signed_product(graph: Graph, vector: Array, budget: Budget) -> Array:
    """The matrix of standardized non-edges, (p − edge)/√(p(1 − p)) with a zero diagonal, times `vector`."""
    p = graph.density
    return (p * (vector.sum() - vector) - adjacency_product(graph, vector, budget)) / math.sqrt(p * (1 - p))


def _strength(graph: Graph) -> float:
    """That matrix's entry within an independent set."""
    return math.sqrt(graph.density / (1 - graph.density))


def _independent_set(graph: Graph, scores: Array, k: int, budget: Budget) -> Array:
    """Rank the vertices by how few neighbors they have among the k best, and take them greedily in that order."""
    order = np.argsort(-scores, kind="stable")
    for _ in range(_CLEAN_UP_ROUNDS):
        best = np.bincount(order[:k], minlength=graph.n).astype(float)
        order = order[np.argsort(np.rint(adjacency_product(graph, best, budget))[order], kind="stable")]
    blocked, members = np.zeros(graph.n, bool), []
    for vertex in order.tolist():
        if not blocked[vertex]:
            members.append(vertex)
            blocked[graph.neighbors(vertex)] = True
    return np.sort(np.array(members, np.int64))


def _size(graph: Graph, k: int | None, threshold: float) -> int:
    """`k`, or else the least size that the method can find. A larger set is found by looking for a smaller one."""
    return min(k or math.ceil(threshold * math.sqrt(graph.n) / _strength(graph)), graph.n - 1)


def _uniform_answer(graph: Graph) -> Array:
    """For a graph with no edges, or with all."""
    return np.arange(1 if graph.edge_count else graph.n)


def _beliefs(evidence: Array, k: int) -> Array:
    """Each vertex's chance of being in the set, from log-odds that are shifted so that the chances add up to k."""
    from scipy.optimize import brentq
    from scipy.special import expit

    reach = math.log(len(evidence)) + 1
    shift = brentq(lambda s: expit(evidence + s).sum() - k, -evidence.max() - reach, reach - evidence.min())
    return expit(evidence + shift)


def amp_set(graph: Graph, k: int | None, budget: Budget, key: int) -> Array:
    """An independent set by approximate message passing, which finds one of k > √(n/e) vertices as n grows.

    This is the method of Deshpande and Montanari (arXiv:1304.7047), with each vertex's posterior chance as its message.
    It makes no random choice. It takes at most 100 products with the adjacency matrix.
    """
    if not 0 < graph.density < 1:
        return _uniform_answer(graph)
    k, strength = _size(graph, k, 1 / math.sqrt(math.e)), _strength(graph)
    beliefs, evidence, echo = np.full(graph.n, k / graph.n), np.zeros(graph.n), np.zeros(graph.n)
    for done in range(_AMP_ROUNDS):
        budget.report("message passing", done, _AMP_ROUNDS)
        if budget.exhausted:
            break
        evidence = strength * _signed_product(graph, beliefs, budget) - echo
        fresh = _beliefs(evidence, k)
        if np.abs(fresh - beliefs).sum() < _SETTLED * k:
            break
        # Onsager's term: the part of each vertex's own belief that will come back to it from the others.
        echo += _STEP * (strength**2 * np.sum(fresh * (1 - fresh)) * beliefs - echo)
        beliefs += _STEP * (fresh - beliefs)
    return _independent_set(graph, evidence, k, budget)


def spectral_set(graph: Graph, k: int | None, budget: Budget, key: int) -> Array:
    """An independent set from the leading eigenvector, which points to one of k > √n vertices as n grows.

    This is the method of Alon, Krivelevich and Sudakov (1998). It takes about a hundred products with the adjacency
    matrix.
    """
    from scipy.sparse.linalg import LinearOperator, eigsh

    def multiply(vector: Array) -> Array:
        budget.report("eigenvector")
        if budget.exhausted:
            raise _Exhausted
        return _signed_product(graph, vector.ravel(), budget)

    if not 0 < graph.density < 1:
        return _uniform_answer(graph)
    k, vector = _size(graph, k, 1), generator(key, "spectral").standard_normal(graph.n)
    matrix = LinearOperator((graph.n, graph.n), multiply, dtype=float)
    with suppress(_Exhausted), blas_threads(1):  # One thread, so that the set does not depend on the workers.
        vector = eigsh(matrix, 1, which="LA", v0=vector, tol=_EIGENVALUE_TOLERANCE)[1][:, 0]
    return max((_independent_set(graph, sign * vector, k, budget) for sign in (1, -1)), key=len)
