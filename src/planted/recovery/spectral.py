"""Spectral recovery: the lowest eigenvectors, clustering, and clean-up by reassigning vertices."""

import math
from contextlib import suppress

import numpy as np
from scipy.linalg import polar, qr

from planted.counts.spectrum import adjacency_product
from planted.graph import Graph, bits
from planted.graph.partitions import classes_of, labels_of
from planted.recovery.chance import BEYOND_CHANCE, set_surprise
from planted.recovery.remainder import Remainder
from planted.runtime.blas import blas_threads
from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.runtime.streams import generator
from planted.search.sets.pools import greedy_set

_FILTER_DEGREE = 8
_FILTER_ROUNDS = 3
_SPARE_VECTORS = 8
_MOST_VECTORS = 512
_CLEAN_UP_ROUNDS = 30


class _Exhausted(Exception):
    """The budget ran out. Half an eigenvector is of no use, so the round is abandoned."""


def _product(graph: Graph, block: Array, budget: Budget) -> Array:
    """The adjacency matrix times `block`, a few columns at a time so that the budget is heeded."""
    out, step = np.empty_like(block), 16 * budget.workers
    for first in range(0, block.shape[1], step):
        if budget.exhausted:
            raise _Exhausted
        out[:, first : first + step] = adjacency_product(graph, block[:, first : first + step], budget)
    return out


def _lowest_space(graph: Graph, size: int, rng: np.random.Generator, budget: Budget) -> tuple[Array, Array]:
    """The `size` lowest eigenpairs of the centered adjacency matrix, in units of the random-graph edge.

    Subspace iteration with a Chebyshev filter, which is flat on the random bulk and steep outside it.
    """
    p = graph.density
    edge = 2 * math.sqrt(graph.n * p * (1 - p))

    def apply(block: Array) -> Array:
        return (_product(graph, block, budget) - p * (block.sum(axis=0) - block)) / edge

    block = rng.standard_normal((graph.n, size), np.float32)
    for done in range(_FILTER_ROUNDS):
        budget.report("eigenvectors", done, _FILTER_ROUNDS)
        previous, block = block, apply(block)
        # Far outliers need few steps, and more would drown the nearer ones in rounding error.
        for _ in range(_FILTER_DEGREE - 1):
            if np.abs(block).max() > 1e3:
                break
            previous, block = block, 2 * apply(block) - previous
        block = np.linalg.qr(block)[0]
    values, rotation = np.linalg.eigh(block.T @ apply(block))
    return values, block @ rotation


def _embedding(graph: Graph, q: int | None, rng: np.random.Generator, budget: Budget) -> Array:
    """One coordinate a class: the constant, and q − 1 eigenvectors or else all those below the bulk."""
    p = graph.density
    most = min(_MOST_VECTORS, math.ceil(math.sqrt(graph.n * p / (1 - p))))  # More classes would sink into the bulk.
    for size in [min(q, 2 * most, _MOST_VECTORS)] if q else [min(most, 3 * _SPARE_VECTORS), most]:
        values, vectors = _lowest_space(graph, min(size + _SPARE_VECTORS, graph.n), rng, budget)
        count = size - 1 if q else int(np.sum(values < -0.95))
        if 0 < count <= size and values[0] < -1.1:
            break
    return np.column_stack([vectors[:, : min(count, graph.n - 1)], np.full(graph.n, graph.n**-0.5, np.float32)])


def _cluster(points: Array) -> Array:
    """Labels from a column-pivoted QR factorization (Damle, Minden and Ying, 2019), which needs no restarts."""
    pivots = qr(points.T, mode="r", pivoting=True)[1][: points.shape[1]]
    return np.argmax(points @ polar(points[pivots].T)[0], axis=1)


def _clean_up(graph: Graph, labels: Array, count: int, budget: Budget) -> Array:
    """Move every vertex to the class where it has the fewest neighbors for the class's size, until none moves."""
    for _ in range(_CLEAN_UP_ROUNDS):
        member = (labels[:, None] == np.arange(count)).astype(np.float32)
        others = member.sum(axis=0) - member
        neighbors = np.rint(_product(graph, member, budget))
        previous, labels = labels, np.argmin((neighbors - graph.density * others) / np.sqrt(others + 1), axis=1)
        if np.mean(previous != labels) < 0.002:
            break
    return labels


def _cores(graph: Graph, labels: Array, budget: Budget) -> list[Array]:
    """A maximal independent set for each cluster, the tightest cluster first, unless chance explains it."""
    clusters = [(members, bits.column_sums(graph.rows, members)) for members in classes_of(labels)]
    clusters.sort(key=lambda cluster: cluster[1][cluster[0]].mean() / len(cluster[0]))
    remainder, cores = Remainder(graph, budget), []
    for _, conflicts in clusters:
        if remainder.size and not budget.exhausted:
            core = greedy_set(remainder.rows, bits.members(remainder.alive), conflicts[remainder.origin])
            core = remainder.origin[remainder.refine(core)[0]]
            if set_surprise(graph.n, len(core), graph.density) >= BEYOND_CHANCE:
                cores.append(core)
                remainder.remove(core)
    return cores


def spectral_classes(graph: Graph, q: int | None, budget: Budget, key: int) -> list[Array]:
    """The independent cores of the clusters that are unlikely to be accidents. What is left is clustered again."""
    classes: list[Array] = []
    rng, rest, part = generator(key, "spectral"), np.arange(graph.n), graph
    with suppress(_Exhausted), blas_threads(1):  # One thread, so that the classes do not depend on the workers.
        while 0 < part.density < 1:
            points = _embedding(part, q and max(1, min(q - len(classes), part.n - 1)), rng, budget)
            labels = _clean_up(part, _cluster(points), points.shape[1], budget)
            if not (found := [rest[core] for core in _cores(part, labels, budget)]):
                break
            classes += found
            rest = np.flatnonzero(labels_of(classes, graph.n) < 0)
            part = graph.subgraph(rest, budget)
    return [*classes, rest] if rest.size and not part.edge_count else classes
