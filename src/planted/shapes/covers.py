"""Sums over the ways to write a shape as the union of two smaller ones."""

from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np

from planted.runtime.budget import Budget
from planted.runtime.jit import Array, kernel
from planted.runtime.streams import random_word
from planted.runtime.vectors import lowest_bit
from planted.shapes.rooted import Family

MAX_MARKED_DEGREE = (6, 5, 5)
"""With no, one and two roots: up to this many edges, different shapes have different marks."""

_ROUNDS = 3
_UNIONS_PER_PIECE = 2048
_DIGIT_BYTES = 4  # Fewer than 2³¹ digits of 32 bits are ever added up, so their sum fits an int64.

_known_kinds: WeakKeyDictionary[Family, dict[int, list[tuple[Array, Array]]]] = WeakKeyDictionary()


@kernel
def _mark(edges: Array, is_root: Array, subsets: Array, marks: Array) -> None:
    """Set marks[g, s] to a hash of the shape of subset s of graph g: its cycle rank and a few rounds of refinement."""
    size = is_root.shape[1]
    colors, parents = np.empty((_ROUNDS + 1, size), np.uint64), np.empty(size, np.int64)
    ends = np.empty((edges.shape[1], 2), np.int64)
    for g in range(len(edges)):
        for s in range(len(subsets)):
            rest, count, mark = subsets[s], 0, np.uint64(0)
            while rest:
                ends[count, 0], ends[count, 1] = edges[g, lowest_bit(rest), 0], edges[g, lowest_bit(rest), 1]
                for v in (ends[count, 0], ends[count, 1]):
                    parents[v] = v
                    for step in range(_ROUNDS + 1):
                        colors[step, v] = is_root[g, v]
                rest, count = rest & (rest - 1), count + 1
            for step in range(_ROUNDS):
                for i in range(count):
                    u, v = ends[i, 0], ends[i, 1]
                    to_u = random_word(colors[step, v], colors[step, u] << np.uint64(1))
                    to_v = random_word(colors[step, u], colors[step, v] << np.uint64(1))
                    colors[step + 1, u] += to_u
                    colors[step + 1, v] += to_v
                    mark += to_u + to_v
            for i in range(count):
                u, v = ends[i, 0], ends[i, 1]
                mark += colors[_ROUNDS, u] * colors[_ROUNDS, v]
                while parents[u] != u:
                    u = parents[u]
                while parents[v] != v:
                    v = parents[v]
                parents[u] = v
                mark += np.uint64(u == v)
            marks[g, s] = mark


@kernel
def _add_covers(kinds: Array, first: Array, second: Array, digits: Array, sums: Array) -> None:
    for g in range(len(kinds)):
        for cover in range(len(first)):
            a, b = kinds[g, first[cover]], kinds[g, second[cover]]
            for digit in range(digits.shape[1]):
                sums[a, b, digit] += digits[g, digit]


@lru_cache(maxsize=32)
def _covers(edges: int, degree: int) -> tuple[Array, Array, Array]:
    """The subsets of at most `degree` of `edges` edges that are needed, and the pairs i < j that cover all edges."""
    sizes = np.bitwise_count(np.arange(1 << edges))
    subsets = np.flatnonzero((edges - degree <= sizes) & (sizes <= degree))
    first, second = np.nonzero(np.triu(subsets[:, None] | subsets == (1 << edges) - 1, 1))
    return subsets, first.astype(np.int32), second.astype(np.int32)


def _marks(family: Family, members: Array, subsets: Array) -> Array:
    """The marks of `subsets` of consecutive shapes of one degree."""
    degree, start = family.degrees[members[0]], family.degrees[: members[0]].sum()
    edges = family.edges[start : start + degree * len(members), 1:].reshape(len(members), degree, 2)
    marks = np.empty((len(members), len(subsets)), np.uint64)
    _mark(np.ascontiguousarray(edges), family.is_root[members], subsets, marks)
    return marks


def marks_of(family: Family) -> Array:
    """A hash of each shape that does not depend on how its vertices are numbered."""
    levels = [np.flatnonzero(family.degrees == degree) for degree in range(family.degree + 1)]
    return np.concatenate([_marks(family, level, np.array([(1 << e) - 1]))[:, 0] for e, level in enumerate(levels)])


def _kinds(parts: Family, unions: Family, budget: Budget) -> list[tuple[Array, Array]]:
    """The unions in batches, each with the shapes of its members' subsets. They depend on no model, and are kept."""
    marks = marks_of(parts)
    order = np.argsort(marks).astype(np.int16)

    def classify(members: Array) -> tuple[Array, Array]:
        budget.report("pairs of shapes", members[0], len(unions))
        subsets = _covers(unions.degrees[members[0]], parts.degree)[0]
        return members, order[np.searchsorted(marks[order], _marks(unions, members, subsets))]

    known = _known_kinds.setdefault(unions, {})
    if parts.degree not in known:
        levels = [np.flatnonzero(unions.degrees == degree) for degree in range(1, unions.degree + 1)]
        batches = [
            level[i : i + _UNIONS_PER_PIECE] for level in levels for i in range(0, len(level), _UNIONS_PER_PIECE)
        ]
        known[parts.degree] = budget.map(classify, batches, quick=len(unions) < _UNIONS_PER_PIECE)
    return known[parts.degree]


def sum_over_covers(parts: Family, unions: Family, weights: Array, budget: Budget) -> Array:
    """Entry [a, b] adds a union's weight for each pair of its subsets, of shapes a and b, that covers its edges.

    The weights are Python integers, none negative. They are added up digit by digit.
    """
    length = max(weights).bit_length() // (8 * _DIGIT_BYTES) + 1
    sums = np.zeros((len(parts), len(parts), length), np.int64)
    for members, kinds in _kinds(parts, unions, budget):
        budget.report("mean products", members[0], len(unions))
        _, first, second = _covers(unions.degrees[members[0]], parts.degree)
        digits = b"".join(weight.to_bytes(length * _DIGIT_BYTES, "little") for weight in weights[members])
        _add_covers(kinds, first, second, np.frombuffer(digits, "<u4").reshape(-1, length), sums)
    total = sum((sums[:, :, i] + sums[:, :, i].T).astype(object) << 8 * _DIGIT_BYTES * i for i in range(length))
    return total + np.diag(weights[unions.index_of(parts.forms)])  # A shape also covers itself, twice over.
