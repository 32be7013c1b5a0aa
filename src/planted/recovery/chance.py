"""What chance can explain: first-moment counts in G(n, p), for independent sets and for colorings."""

import math
from functools import lru_cache

import numpy as np

from planted.graph import Graph, bits
from planted.graph.neighbors import gather
from planted.graph.partitions import canonical_labels, classes_of, grouped, movable
from planted.runtime.jit import Array

BEYOND_CHANCE = math.log(1000)
"""A set this surprising turns up in at most one random graph in a thousand, by Markov's inequality."""

_EXEMPT_VERTICES = 100
_LOOSE_SHARE = 0.15
_SAMPLED_CLASSES = 12
_LEAST_MEAN_SIZE = 3
_TINY_CLASSES, _TINY_FIT = 3, 0.02
_SAMPLED_MEMBERS = 255
_SPARSE_DENSITY, _CHANCE_ROOM = 0.02, 1.5
_EVEN_SHARE = 0.1
_SPREAD = 3  # G(n, p) fits counts whose variance is within this factor of a binomial's.
_EVEN_DEGREE = 20  # Generators may even out degrees of this size. Below it, even degrees mean a mesh or a lattice.


def _log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)


def _pair_surprise(p: float) -> float:
    return -math.log1p(-min(p, 1 - 1e-12))


@lru_cache
def set_surprise(n: int, size: int, p: float) -> float:
    """Minus the log of the expected number of independent sets of `size` in G(n, p)."""
    return math.comb(size, 2) * _pair_surprise(p) - _log_choose(n, size)


@lru_cache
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


def _neighbors_in(graph: Graph, members: Array) -> Array:
    """For every vertex, its number of neighbors among `members`."""
    if graph.sparse:
        return np.bincount(gather(graph.neighbor_lists(), members), minlength=graph.n)
    return bits.column_sums(graph.rows, members)


def null_fits_set(graph: Graph, members: Array) -> bool:
    """Whether `graph` could be G(n, p) but for planted sets such as this clique or independent set.

    Otherwise its size says nothing: hubs, lattices and social networks have large cliques that nobody planted. Three
    kinds of count must vary as binomials do: the degrees, which sets of this size may shift; the members' neighbors
    outside the set; and the other vertices' neighbors in it. Nor may the members' degrees lie far from the others'.
    """
    size, outside, p = len(members), graph.n - len(members), graph.density
    if outside < 2:
        return False
    degrees, inward = graph.degrees(), _neighbors_in(graph, members)
    outward, inward = degrees[members] - inward[members], np.delete(inward, members)
    across = outward.mean() / outside
    variance, room = across * (1 - across), _SPREAD + 5 / math.sqrt(size)
    rest = (graph.edge_count - outward.sum() - (degrees[members] - outward).sum() / 2) / math.comb(outside, 2)
    return bool(
        graph.n * p * (1 - p) / _SPREAD <= degrees.var() <= _SPREAD * graph.n * p * (1 - p) + size**2 / 4
        and outward.var() <= room * outside * variance
        and inward.var() <= _SPREAD * size * variance
        and abs(across - rest) <= min(rest, 1 - rest) / 2 + 4 * math.sqrt(rest * (1 - rest) / (size * outside))
    )


def count_beyond_chance(graph: Graph, sets: list[Array], *, cliques: bool) -> int:
    """How many of the sets, largest first, are each too large for G(n, p) on the vertices that the larger leave."""
    left, p = graph.n, 1 - graph.density if cliques else graph.density
    for count, members in enumerate(sorted(sets, key=len, reverse=True)):
        if set_surprise(left, len(members), p) < BEYOND_CHANCE or not null_fits_set(graph, members):
            return count
        left -= len(members)
    return len(sets)


def loose_count(graph: Graph, labels: Array) -> int:
    """How many vertices are movable, beyond those that a planted coloring would have.

    Moves to the few classes so tiny that many would fit them do not count. In a sparse graph, chance alone leaves some
    vertices with no neighbor in a second class.
    """
    sizes = np.bincount(labels := canonical_labels(labels))
    smallest = np.argsort(sizes, kind="stable")[: min(_TINY_CLASSES, len(sizes) // 8)]
    tiny = smallest[(1 - graph.density) ** sizes[smallest] > _TINY_FIT]
    loose = int(movable(graph, np.where(np.isin(labels, tiny), -1, labels) if tiny.size else labels).sum())
    if graph.density > _SPARSE_DENSITY or len(sizes) < 2:
        return loose
    share = (len(sizes) - 1) * math.exp(-graph.density * graph.n / (len(sizes) - 1))
    return max(0, loose - int(min(_CHANCE_ROOM * share, _LOOSE_SHARE) * graph.n))


def has_even_degrees(graph: Graph) -> bool:
    """Whether the degrees vary as little as in G(n, p), or by a small share of their mean."""
    if graph.n == 0:
        return True
    degrees = graph.degrees()
    mean = degrees.mean()
    return bool(degrees.var() <= max(_SPREAD * mean * (1 - graph.density), (_EVEN_SHARE * mean) ** 2))


def _random_between(graph: Graph, labels: Array) -> bool:
    """Whether the numbers of neighbors in the largest classes vary as independent edges would make them."""
    classes = sorted(classes_of(labels), key=len, reverse=True)
    p = graph.edge_count / (math.comb(graph.n, 2) - sum(math.comb(len(members), 2) for members in classes))
    seen = expected = 0.0
    for members in classes[:_SAMPLED_CLASSES]:
        sample = members if p * len(members) < _SAMPLED_MEMBERS / 2 else members[: math.ceil(_SAMPLED_MEMBERS / 2 / p)]
        counts = np.delete(_neighbors_in(graph, sample), members)
        seen += counts.size * counts.var()
        expected += counts.size * len(sample) * p * (1 - p)
    too_even = seen <= expected / _SPREAD and np.median(graph.degrees()) < _EVEN_DEGREE
    return bool(seen <= expected * (1.2 + 3 / math.sqrt(graph.n)) and not too_even)


def looks_planted(graph: Graph, labels: Array) -> bool:
    """Whether classes that chance cannot explain cover the graph, so that a better coloring would be another one.

    G(n, p) must be unlikely to have a coloring with these class sizes. The same must hold for every collection of
    the smallest classes, bar the last few, or only part of the graph is planted. Geometric and social graphs
    beat G(n, p) easily, so nearly every vertex must also be pinned to its class, by edges that look random.
    """
    sizes = np.sort(np.diff(grouped(labels)[0])).tolist()
    if graph.n < _LEAST_MEAN_SIZE * len(sizes):
        return False
    covered, surprise, repeats = 0, 0.0, 0
    for i, size in enumerate(sizes):
        covered += size
        repeats = repeats + 1 if i and size == sizes[i - 1] else 1
        surprise += math.comb(size, 2) * _pair_surprise(graph.density) - _log_choose(covered, size) + math.log(repeats)
        if covered > _EXEMPT_VERTICES and surprise < 0:
            return False
    if surprise < BEYOND_CHANCE:
        return False
    return loose_count(graph, labels) <= _LOOSE_SHARE * graph.n and _random_between(graph, labels)
