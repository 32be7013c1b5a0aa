"""Belief propagation for a block model with many neighbors a vertex: approximate message passing.

A message then differs little from its sender's belief, so a round is one product of the adjacency matrix with the
beliefs, less the echo of each vertex's own last belief.

Each class starts from one vertex, whose row is a hint about its classmates. With many classes that hint grows where no
eigenvector shows anything, so this reaches below the threshold of spectral clustering.
"""

import math

import numpy as np

from planted.counts.products import adjacency_product
from planted.graph import Graph
from planted.runtime.blas import blas_threads
from planted.runtime.budget import Budget
from planted.runtime.effort import LONGEST_STEP, Steps
from planted.runtime.jit import Array
from planted.runtime.memory import require_memory
from planted.runtime.streams import generator

_SEEDED_ROUNDS = 8  # After these the first vertices are set free, since two of them may be classmates.
_MOST_ROUNDS = 100
_PROGRESS, _PATIENCE = 1.005, 4  # It ends after so many rounds that each raise the confidence by less than this factor.
_CERTAIN = 0.97  # Greedy moves then place the last few vertices sooner.
_BALANCING_STEPS = 4
_LEAST_FIELD = -30  # Keeps every belief within the normal range of float32.
_COLUMNS = 16  # Of a product, for each worker.
_ROUND_WORK, _ENTRY_WORK = 200_000, 15


def _product(graph: Graph, block: Array, budget: Budget) -> Steps[Array]:
    work = graph.edge_count * (4 + min(_COLUMNS, block.shape[1])) if graph.sparse else graph.n**2 / 16
    out, step = np.empty_like(block), _COLUMNS * max(2, int(2 * LONGEST_STEP / work))
    for first in range(0, block.shape[1], step):
        columns = block[:, first : first + step]
        out[:, first : first + step] = adjacency_product(graph, columns, budget)
        yield work * math.ceil(columns.shape[1] / _COLUMNS)
    return out


def _balanced_beliefs(fields: Array) -> Array:
    """Beliefs in proportion to exp(`fields`), weighted so that the classes have about equal shares of them."""
    odds = np.exp(np.maximum(fields - fields.max(axis=1, keepdims=True), _LEAST_FIELD))
    weights = np.ones(odds.shape[1], np.float32)
    for _ in range(_BALANCING_STEPS):
        weights = 1 / ((1 / (odds @ weights)) @ odds)
        weights /= weights.mean()
    odds *= weights
    return odds / odds.sum(axis=1, keepdims=True)


def dense_beliefs(graph: Graph, q: int, gap: float, budget: Budget, key: int) -> Steps[Array]:
    """Each vertex's chance of being in each of `q` classes of about equal size, as an array of shape (n, q).

    `gap` is a guess at the chance of an edge inside a class, less that across classes. One that is too small costs
    rounds, and one that is too large freezes noise into classes.
    """
    n, p = graph.n, graph.density
    require_memory(32 * n * q, f"belief propagation with {q:,} classes")
    weight, degrees = gap / (p * (1 - p)), graph.degrees().astype(np.float32)
    seeds = generator(key, "seeds").choice(n, q, replace=False)
    beliefs, before = np.full((n, q), 1 / q, np.float32), np.zeros((n, q), np.float32)
    best, stalled = 0.0, 0
    for done in range(_MOST_ROUNDS):
        if done < _SEEDED_ROUNDS:
            beliefs[seeds] = np.eye(q)
        masses = beliefs.sum(axis=0, dtype=np.float64).astype(np.float32)
        centered = beliefs - masses / n
        heard = yield from _product(graph, centered, budget)
        with blas_threads(1):  # One thread, so that the beliefs do not depend on the workers.
            heard += p * centered - np.outer(degrees, degrees @ centered / degrees.sum())  # What degrees explain.
            overlaps = beliefs.T @ beliefs
            echo = before @ (gap * (np.diag(masses) - overlaps))
            beliefs, before = _balanced_beliefs(weight * (heard - echo)), centered
        yield _ROUND_WORK + n * (4 * _ENTRY_WORK + q * (_ENTRY_WORK + q / 30))
        confidence = (float(np.trace(overlaps)) * q / n - 1) / (q - 1) if done >= _SEEDED_ROUNDS else 0
        best, stalled = (confidence, 0) if confidence >= _PROGRESS * best else (best, stalled + 1)
        if stalled >= _PATIENCE or confidence > _CERTAIN:
            break
    return beliefs
