"""Removing dominated vertices, and the vertices of low degree that this leaves.

A vertex is dominated if another is adjacent to all its neighbors. It can then copy the color of that other.
"""

import numpy as np

from planted.graph import Graph, bits
from planted.runtime.budget import Budget
from planted.runtime.jit import Array, kernel
from planted.runtime.vectors import halted, lowest_bit

_ONE = np.uint64(1)
_NARROWING_ROWS = 24

# On neighbor lists the search for dominated vertices goes on only while it pays. These are counts of look-ups.
_FIRST_CREDIT = 1 << 17
_CREDIT_PER_EDGE_REMOVED = 64


@kernel
def _dominated(rows: Array, alive: Array, v: int, rivals: Array) -> bool:
    """Whether another living vertex is adjacent to every living neighbor of v."""
    words, narrowed = alive.size, 0
    for w in range(words):
        rivals[w] = alive[w] & ~rows[v, w]
    rivals[v >> 6] ^= _ONE << np.uint64(v & 63)
    for w in range(words):
        word = rows[v, w] & alive[w]
        while word and narrowed < _NARROWING_ROWS:
            u = 64 * w + lowest_bit(word)
            word &= word - _ONE
            narrowed += 1
            for i in range(words):
                rivals[i] &= rows[u, i]
    for w in range(words):
        word = rivals[w]
        while word:
            u, i = 64 * w + lowest_bit(word), 0
            word &= word - _ONE
            while i < words and not rows[v, i] & alive[i] & ~rows[u, i]:
                i += 1
            if i == words:
                return True
    return False


@kernel
def _strip_rows(rows: Array, alive: Array, degrees: Array, colors: int, removed: Array, halt: Array) -> int:
    """Clear from `alive` the vertices of degree under `colors` and the dominated ones, listing them in `removed`."""
    rivals = np.empty(alive.size, np.uint64)
    count = cleared = 0
    for sweep in range(4):  # Later sweeps find little, and a long path would need one for each vertex.
        for v in range(len(rows)):
            if degrees[v] < 0 or halted(halt):
                continue
            if degrees[v] < colors or (sweep and _dominated(rows, alive, v, rivals)):
                removed[count], degrees[v] = v, -1
                count += 1
            while cleared < count:
                gone = removed[cleared]
                cleared += 1
                alive[gone >> 6] ^= _ONE << np.uint64(gone & 63)
                for w in range(alive.size):
                    word = rows[gone, w] & alive[w]
                    while word:
                        u = 64 * w + lowest_bit(word)
                        word &= word - _ONE
                        degrees[u] -= 1
                        if 0 <= degrees[u] < colors:
                            removed[count], degrees[u] = u, -1
                            count += 1
        if sweep and count == 0:
            break
    return count


@kernel
def _holds(ends: Array, low: int, high: int, vertex: int) -> bool:
    """Whether `vertex` is in the ordered, nonempty ``ends[low:high]``."""
    while high - low > 1:
        middle = (low + high) >> 1
        low, high = (middle, high) if ends[middle] <= vertex else (low, middle)
    return ends[low] == vertex


@kernel
def _dominated_in_lists(starts: Array, ends: Array, degrees: Array, v: int, credit: int) -> tuple[bool, int]:
    """Whether v was found to be dominated, and the credit left. Its rivals are the neighbors of any one neighbor."""
    nearby, pivot = ends[starts[v] : starts[v + 1]], -1
    for u in nearby:
        if degrees[u] >= 0 and (pivot < 0 or degrees[u] < degrees[pivot]):
            pivot = u
    if pivot < 0:
        return False, credit
    for at in range(starts[pivot + 1] - 1, starts[pivot] - 1, -1):  # Earlier twins are gone, so try the last first.
        rival, credit = ends[at], credit - 1
        if credit < 0:
            break
        if rival != v and degrees[rival] >= degrees[v]:
            for u in nearby:
                credit -= 1
                if degrees[u] >= 0 and not _holds(ends, starts[rival], starts[rival + 1], u):
                    break
            else:
                return True, credit + _CREDIT_PER_EDGE_REMOVED * nearby.size
    return False, credit


@kernel
def _strip_lists(starts: Array, ends: Array, degrees: Array, colors: int, removed: Array, halt: Array) -> int:
    """As `_strip_rows`. A removed vertex has degree −1."""
    count = cleared = 0
    credit = np.int64(_FIRST_CREDIT)
    for _ in range(3):
        before = count
        for v in range(degrees.size):
            easy = 0 <= degrees[v] < colors
            if degrees[v] >= colors and credit > 0 and not halted(halt):
                easy, credit = _dominated_in_lists(starts, ends, degrees, v, credit)
            if easy:
                removed[count], degrees[v] = v, -1
                count += 1
            while cleared < count:
                gone = removed[cleared]
                cleared += 1
                for u in ends[starts[gone] : starts[gone + 1]]:
                    degrees[u] -= degrees[u] > 0
                    if 0 <= degrees[u] < colors:
                        removed[count], degrees[u] = u, -1
                        count += 1
        if count == before:
            break
    return count


def strip(graph: Graph, colors: int, budget: Budget) -> Array:
    """Vertices that can be removed in turn, each being dominated or of degree under `colors` when it goes."""
    removed = np.empty(graph.n, np.int64)

    def run(degrees: Array) -> int:
        if graph.sparse:
            return _strip_lists(*graph.neighbor_lists(), degrees.astype(np.int32), colors, removed, budget.halt)
        return _strip_rows(graph.rows, bits.pack(np.ones(graph.n, bool)), degrees, colors, removed, budget.halt)

    [count] = budget.map(run, [graph.degrees()], quick=graph.n < 2000)
    return removed[:count]
