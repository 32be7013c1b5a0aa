"""Neighbor lists: the neighbors of v are ``ends[starts[v] : starts[v + 1]]``, in order, with no repeat and no loop."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from planted.graph import bits
from planted.graph.limits import check_limits
from planted.runtime.budget import Budget
from planted.runtime.jit import Array, kernel
from planted.runtime.memory import require_memory
from planted.runtime.streams import random_word
from planted.runtime.vectors import lowest_bit

_ENDS_PER_PIECE = 1 << 19  # About a millisecond of work.
_LOOKUP_COST = 256  # Clearing this many entries of a table costs as much as one binary search.


class NeighborLists(NamedTuple):
    """Where each vertex's neighbors start, with the total last (int64); and all the neighbors (int32)."""

    starts: Array
    ends: Array


def pieces(starts: Array) -> list[tuple[int, int]]:
    """Consecutive ranges of vertices whose lists are each about a millisecond of work."""
    cuts = np.searchsorted(starts, range(_ENDS_PER_PIECE, starts[-1], _ENDS_PER_PIECE)).tolist()
    return list(pairwise(sorted({0, *cuts, len(starts) - 1})))


def starts_of(degrees: Array) -> Array:
    """Where lists of these lengths start when they are laid end to end, with the total last."""
    starts = np.zeros(len(degrees) + 1, np.int64)
    np.cumsum(degrees, out=starts[1:])
    return starts


@kernel
def _are_lists(starts: Array, ends: Array) -> bool:
    """Symmetry is checked by a 64-bit checksum, to which each pair adds from one side and subtracts from the other."""
    n, checksum = starts.size - 1, np.uint64(0)
    for v in range(n):
        last = -1
        for u in ends[starts[v] : starts[v + 1]]:
            if not last < u < n or u == v:
                return False
            word = random_word(n, max(u, v) * n + min(u, v))
            checksum += word if u < v else -word
            last = u
    return checksum == 0


def checked(starts: ArrayLike, ends: ArrayLike) -> NeighborLists:
    """Someone's arrays as neighbor lists, not copied if they have the right types; ValueError if they are not lists."""
    starts, ends = np.asarray(starts), np.asarray(ends)
    if not all(array.ndim == 1 and (array.dtype.kind in "iu" or not array.size) for array in (starts, ends)):
        raise ValueError("starts and ends must be one-dimensional arrays of integers")
    if not starts.size or starts[0] != 0 or starts[-1] != len(ends) or (starts[1:] < starts[:-1]).any():
        raise ValueError(f"starts must rise from 0 to {len(ends):,}, the length of ends")
    check_limits(n := len(starts) - 1, len(ends) // 2)
    if ends.size and not 0 <= ends.min() <= ends.max() < n:
        raise ValueError(f"ends must be vertices from 0 to {n - 1}, got {ends.min()} to {ends.max()}")
    lists = NeighborLists(np.require(starts, np.int64, ["C", "W"]), np.require(ends, np.int32, ["C", "W"]))
    if not _are_lists(*lists):
        raise ValueError(
            "each list must be in order, with no repeat and no loop, and each edge must be in the lists of both its "
            "vertices: Graph.from_edges takes edges in any order"
        )
    return lists


@kernel
def _list_bits(rows: Array, ends: Array) -> None:
    at = 0
    for v in range(len(rows)):
        for w in range(rows.shape[1]):
            word = rows[v, w]
            while word:
                ends[at] = 64 * w + lowest_bit(word)
                word &= word - np.uint64(1)
                at += 1


def from_rows(rows: Array, degrees: Array) -> NeighborLists:
    """The lists of a bit matrix with these degrees."""
    starts = starts_of(degrees)
    require_memory(4 * starts[-1], f"a list of {starts[-1] // 2:,} edges")
    ends = np.empty(starts[-1], np.int32)
    _list_bits(rows, ends)
    return NeighborLists(starts, ends)


@kernel
def _set_bits(starts: Array, ends: Array, rows: Array) -> None:
    for v in range(len(rows)):
        for u in ends[starts[v] : starts[v + 1]]:
            rows[v, u >> 6] |= np.uint64(1) << np.uint64(u & 63)


def to_rows(lists: NeighborLists) -> Array:
    """The bit matrix of these lists."""
    rows = bits.zero_rows(len(lists.starts) - 1)
    _set_bits(*lists, rows)
    return rows


def some_rows(lists: NeighborLists, start: int, stop: int) -> Array:
    """The rows from `start` to `stop` of that matrix."""
    rows = np.zeros((stop - start, bits.word_count(len(lists.starts) - 1)), np.uint64)
    _set_bits(lists.starts[start:], lists.ends, rows)
    return rows


def edge_blocks(lists: NeighborLists, lower: bool) -> Iterator[Array]:
    """As `Graph.edge_blocks`."""
    starts, ends = lists
    for start, stop in pieces(starts):
        u = np.repeat(np.arange(start, stop), np.diff(starts[start : stop + 1]))
        v = ends[starts[start] : starts[stop]]
        kept = np.flatnonzero(u > v if lower else u < v)
        yield np.column_stack((u[kept], v[kept]))


def gather(lists: NeighborLists, vertices: Array) -> Array:
    """The lists of some vertices, end to end."""
    first = lists.starts[vertices]
    degrees = lists.starts[vertices + 1] - first
    offsets = starts_of(degrees)
    return lists.ends[np.repeat(first - offsets[:-1], degrees) + np.arange(offsets[-1])]


@kernel
def _keep(starts: Array, ends: Array, vertices: Array, places: Array, keys: Array, degrees: Array) -> int:
    """Write i · 2³² + j to `keys` for each neighbor of ``vertices[i]`` whose entry in `places` is j ≥ 0."""
    at = 0
    for i in range(vertices.size):
        before = at
        for u in ends[starts[vertices[i]] : starts[vertices[i] + 1]]:
            place = places[np.uint32(u)]
            keys[at] = (i << 32) + place
            at += place >= 0
        degrees[i] = at - before
    return at


def induce(lists: NeighborLists, vertices: Array, budget: Budget) -> NeighborLists:
    """The lists of the graph whose vertex i is ``vertices[i]``. The cost is that of reading their lists."""
    n, size = len(lists.starts) - 1, len(vertices)
    offsets = starts_of(lists.starts[vertices + 1] - lists.starts[vertices])
    ascending = bool((vertices[1:] > vertices[:-1]).all())
    if size and _LOOKUP_COST * offsets[-1] < n:  # Renumber by binary search, and spare the table of n entries.
        order, seen = np.argsort(vertices), gather(lists, vertices)
        nearest = order[np.searchsorted(vertices[order], seen).clip(max=size - 1)]
        places = np.where(vertices[nearest] == seen, nearest, -1).astype(np.int32)
        lists, vertices = NeighborLists(offsets, np.arange(len(seen), dtype=np.int32)), np.arange(size)
    else:
        places = np.full(n, -1, np.int32)
        places[vertices] = np.arange(size, dtype=np.int32)
    degrees = np.empty(size, np.int32)

    def keep(piece: tuple[int, int]) -> Array:
        start, stop = piece
        keys = np.empty(offsets[stop] - offsets[start], np.int64)
        keys = keys[: _keep(*lists, vertices[start:stop], places, keys, degrees[start:stop])]
        if not ascending:
            keys.sort()
        return keys.astype(np.int32)

    spans = pieces(offsets)
    kept = budget.map(keep, spans, quick=len(spans) < 2)
    return NeighborLists(starts_of(degrees), np.concatenate([np.empty(0, np.int32), *kept]))
