"""Graphs on a few numbered vertices as single words: pair (u, v), u < v, is bit C(v, 2) + u."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import combinations, pairwise

import numpy as np

from planted.runtime.budget import Budget
from planted.runtime.jit import Array, kernel
from planted.runtime.memory import aligned_zeros, require_memory
from planted.runtime.vectors import LANES, lane_sum, load, lowest_bit, popcount, splat, store
from planted.shapes.shape import Shape

MAX_VERTICES = 9

_DIGITS, _DIGIT_BITS = 6, 6  # A word of C(9, 2) bits is looked up as six digits of six bits.
_COPIES_AT_ONCE = 64 * LANES
_GRAPHS_PER_PIECE = 4096


def _bit(u: int, v: int) -> int:
    return max(u, v) * (max(u, v) - 1) // 2 + min(u, v)


def word_of(edges: Iterable[Sequence[int]]) -> int:
    """The word of a graph with these edges."""
    return sum(1 << _bit(u, v) for u, v in edges)


def edges_in(word: int, n: int) -> list[tuple[int, int]]:
    """The edges of the graph `word` on `n` vertices."""
    return [pair for pair in combinations(range(n), 2) if word >> _bit(*pair) & 1]


def words_of(graphs: Array) -> Array:
    """The words of small graphs given as neighbor sets."""
    return np.sum([(graphs[:, v].astype(np.int64) % (1 << v)) << _bit(0, v) for v in range(graphs.shape[1])], axis=0)


def _swapped(words: Array, a: int, b: int, n: int) -> Array:
    """The same graphs with vertices a < b exchanged. Bits that move equally far move together."""
    moves: dict[int, int] = {}
    for other in set(range(n)) - {a, b}:
        distance = _bit(b, other) - _bit(a, other)
        moves[distance] = moves.get(distance, 0) | 1 << _bit(a, other)
    for distance, lower in moves.items():
        differ = (words ^ words >> distance) & lower
        words = words ^ (differ | differ << distance)
    return words


def copies_of(shapes: Sequence[Shape], n: int) -> tuple[Array, Array]:
    """The words of every copy of each shape on `n` vertices, and where each shape's copies start and end."""
    width = _DIGITS * _DIGIT_BITS
    words = np.array([index << width | word_of(shape.edges) for index, shape in enumerate(shapes)], np.int64)
    for b in range(1, n):  # Every permutation is a permutation of the vertices before b, and then a swap with b.
        words = np.sort(np.concatenate([words, *(_swapped(words, a, b, n) for a in range(b))]))
        words = words[np.diff(words, prepend=-1) != 0]
    return words % (1 << width), np.searchsorted(words, np.arange(len(shapes) + 1) << width)


@kernel
def _count_odd(graphs: Array, copies: Array, bounds: Array, parities: Array, out: Array) -> None:
    """Add to out[s, g] the copies of shape s that share an odd number of edges with graph g, 512 copies at a time."""
    values = 1 << _DIGIT_BITS
    for shape in range(len(bounds) - 1):
        for first in range(bounds[shape], bounds[shape + 1], _COPIES_AT_ONCE):
            parities[:] = 0
            for i in range(min(_COPIES_AT_ONCE, bounds[shape + 1] - first)):
                rest = copies[first + i]
                while rest:
                    digit, bit = divmod(lowest_bit(rest), _DIGIT_BITS)
                    parities[digit * values + (1 << bit), i >> 6] |= np.uint64(1) << np.uint64(i & 63)
                    rest &= rest - 1
            for base in range(0, _DIGITS * values, values):
                for value in range(3, values):
                    low, high = base + (value & -value), base + (value & (value - 1))
                    store(parities, (base + value) * LANES, load(parities, low * LANES) ^ load(parities, high * LANES))
            for g in range(len(graphs)):
                odd = splat(np.uint64(0))
                for digit in range(_DIGITS):
                    odd ^= load(parities, (digit * values + (graphs[g] >> digit * _DIGIT_BITS & values - 1)) * LANES)
                out[shape, g] += lane_sum(popcount(odd))


def signed_counts(graphs: Array, shapes: Sequence[Shape], n: int, budget: Budget) -> Array:
    """The signed count of each shape (a row) in each graph (a column) on `n` vertices, as exact floats.

    It takes a few nanoseconds for each graph and 512 copies.
    """
    total = sum(shape.copies(n) for shape in shapes)
    require_memory(8 * len(shapes) * len(graphs) + 16 * n * total, f"counting {len(shapes):,} shapes")
    copies, bounds = copies_of(shapes, n)
    gaps = np.asarray(graphs, np.int64) ^ ((1 << _bit(0, n)) - 1)
    counts = np.empty((len(shapes), len(gaps)))

    def count(start: int, stop: int) -> None:
        odd = np.zeros((len(shapes), stop - start), np.int64)
        _count_odd(gaps[start:stop], copies, bounds, aligned_zeros((_DIGITS << _DIGIT_BITS, LANES), np.uint64), odd)
        counts[:, start:stop] = np.diff(bounds)[:, None] - 2 * odd
        budget.report("signed counts", stop, len(gaps))

    budget.split(count, len(gaps), grain=_GRAPHS_PER_PIECE)
    return counts


def centered_counts(graph: int, shapes: Sequence[Shape], n: int, p: Fraction) -> list[Fraction]:
    """For each shape, the sum over its copies on `n` vertices of the product of edge − p, in one graph."""
    require_memory(16 * n * sum(shape.copies(n) for shape in shapes), f"counting {len(shapes):,} shapes")
    copies, bounds = copies_of(shapes, n)
    present, counts = np.bitwise_count(copies & graph), []
    for shape, (start, stop) in zip(shapes, pairwise(bounds), strict=True):
        tally = enumerate(np.bincount(present[start:stop]).tolist())
        terms = (ways * (1 - p) ** edges * (-p) ** (shape.degree - edges) for edges, ways in tally)
        counts.append(sum(terms, Fraction(0)))
    return counts


@kernel
def first_disjoint(graphs: Array, patterns: Array, out: Array) -> None:
    """Set out[g] to the index of the first pattern that shares no edge with graph g, or to −1."""
    for g in range(len(graphs)):
        out[g] = -1
        for index in range(len(patterns)):
            if graphs[g] & patterns[index] == 0:
                out[g] = index
                break
