"""What chance can explain: first-moment counts in G(n, p), for independent sets and for colorings."""

import math

import numpy as np

from planted.graph import Graph, bits
from planted.graph.partitions import classes_of, movable
from planted.runtime.jit import Array

BEYOND_CHANCE = math.log(1000)
"""A set this surprising turns up in at most one random graph in a thousand, by Markov's inequality."""

_EXEMPT_VERTICES = 100
_LOOSE_SHARE = 0.15
_SAMPLED_CLASSES = 12
_LEAST_MEAN_SIZE = 3
_TINY_CLASSES, _TINY_FIT = 3, 0.02


def _log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)


def _pair_surprise(p: float) -> float:
    return -math.log1p(-min(p, 1 - 1e-12))


def set_surprise(n: int, size: int, p: float) -> float:
    """Minus the log of the expected number of independent sets of `size` in G(n, p)."""
    return math.comb(size, 2) * _pair_surprise(p) - _log_choose(n, size)


def surprising_size(n: int, p: float, surprise: float) -> int:
    """The least size whose independent sets are that surprising in G(n, p); n + 1 if there is none."""
    low, high = 1, n + 1  # The surprise is convex in the size and not positive at 1, so it crosses once.
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if set_surprise(n, middle, p) >= surprise else (middle, high)
    return high


def profile_surprise(graph: Graph, members: Array) -> float:
    """How unlike a binomial the other vertices' numbers of neighbors in a set are.

    This is a log-likelihood ratio, less one for each fitted bin. Generators that even out the edges between classes
    give themselves away here, with classes too small to stand out by size.
    """
    size, p = len(members), graph.density
    counts = np.delete(bits.column_sums(graph.rows, members), members)
    surprise = -float(size)
    for value, seen in enumerate(np.bincount(counts).tolist()):
        if seen:
            expected = _log_choose(size, value) + value * math.log(p) - (size - value) * _pair_surprise(p)
            surprise += seen * (math.log(seen / counts.size) - expected)
    return surprise


def loose_count(graph: Graph, labels: Array) -> int:
    """How many vertices are movable, not counting moves to the few classes so tiny that many would fit them anyway."""
    values, sizes = np.unique(labels, return_counts=True)
    smallest = np.argsort(sizes, kind="stable")[: min(_TINY_CLASSES, len(sizes) // 8)]
    tiny = values[smallest[(1 - graph.density) ** sizes[smallest] > _TINY_FIT]]
    return int(movable(graph, np.where(np.isin(labels, tiny), -1, labels)).sum())


def _random_between(graph: Graph, labels: Array) -> bool:
    """Whether the numbers of neighbors in the largest classes vary no more than independent edges would make them."""
    classes = sorted(classes_of(labels), key=len, reverse=True)
    p = graph.edge_count / (math.comb(graph.n, 2) - sum(math.comb(len(members), 2) for members in classes))
    seen = expected = 0.0
    for members in classes[:_SAMPLED_CLASSES]:
        counts = np.delete(bits.column_sums(graph.rows, members[:255]), members)
        seen += counts.size * counts.var()
        expected += counts.size * min(255, len(members)) * p * (1 - p)
    return bool(seen <= expected * (1.2 + 3 / math.sqrt(graph.n)))


def looks_planted(graph: Graph, labels: Array) -> bool:
    """Whether classes that chance cannot explain cover the graph, so that a better coloring would be another one.

    G(n, p) must be unlikely to have a coloring with these class sizes. The same must hold for every collection of
    the smallest classes, bar the last few, or only part of the graph is planted. Geometric and social graphs
    beat G(n, p) easily, so nearly every vertex must also be pinned to its class, by edges that look random.
    """
    sizes = np.sort(np.unique(labels, return_counts=True)[1]).tolist()
    covered, surprise, repeats = 0, 0.0, 0
    for i, size in enumerate(sizes):
        covered += size
        repeats = repeats + 1 if i and size == sizes[i - 1] else 1
        surprise += math.comb(size, 2) * _pair_surprise(graph.density) - _log_choose(covered, size) + math.log(repeats)
        if covered > _EXEMPT_VERTICES and surprise < 0:
            return False
    if surprise < BEYOND_CHANCE or graph.n < _LEAST_MEAN_SIZE * len(sizes):
        return False
    return loose_count(graph, labels) <= _LOOSE_SHARE * graph.n and _random_between(graph, labels)
