"""Pools: the vertices that are adjacent to none of some pivots, and the search for an independent set in one.

Each true pivot shrinks the pool and keeps the hidden set. A pool is copied into a matrix of its own, which fits a cache
where the graph would not.
"""

import sys

import numpy as np

from planted.graph.bits import fill_induced, word_count
from planted.runtime.budget import Budget
from planted.runtime.jit import Array, kernel
from planted.runtime.memory import aligned
from planted.runtime.vectors import BLOCK, LANES, halted, lowest_bit
from planted.search.sets.propagation import propagate

_ONE = np.uint64(1)


@kernel
def _round(rows: Array, listed: Array, costs: Array) -> Array:
    """A maximal independent set of the `listed` vertices, cheapest first. The list is used up."""
    blocked, chosen = np.zeros(rows.shape[1], np.uint64), np.empty(listed.size, np.int64)
    count, size = listed.size, 0
    while count:
        least = costs[listed[0]]
        for i in range(count):
            least = min(least, costs[listed[i]])
        kept = 0
        for i in range(count):
            v = listed[i]
            if blocked[v >> 6] >> np.uint64(v & 63) & _ONE:
                continue
            if costs[v] == least:
                chosen[size] = v
                size += 1
                for w in range(blocked.size):
                    blocked[w] |= rows[v, w]
            else:
                listed[kept] = v
                kept += 1
        count = kept
    return chosen[:size]


def greedy_set(rows: Array, vertices: Array, costs: Array) -> Array:
    """A maximal independent set among `vertices`, taken in order of ``costs[vertex]``."""
    return _round(rows, vertices.astype(np.int64), costs.astype(np.int64))


def _room(pools: Array) -> Array:
    """Space for the matrix of the largest pool. NumPy asks for large pages, which a kernel's own arrays do not get."""
    largest = int(np.bitwise_count(pools).sum(axis=-1).max())
    return np.empty((largest + 1) * word_count(largest) + LANES, np.uint64)


@kernel
def _copy_pool(rows: Array, pool: Array, room: Array) -> tuple[Array, Array, int]:
    """The vertices of a bit row; their matrix, with a row of zeros after it, in `room`; and the work done."""
    vertices, size = np.empty(len(rows), np.int64), 0
    for w in range(pool.size):
        word = pool[w]
        while word:
            vertices[size] = 64 * w + lowest_bit(word)
            size += 1
            word &= word - _ONE
    blocks = max(1, (size + BLOCK - 1) // BLOCK)
    matrix = aligned(room)[: (size + 1) * blocks * LANES].reshape(size + 1, blocks * LANES)
    square = aligned(np.empty((BLOCK + 1) * LANES, np.uint64)).reshape(BLOCK, LANES)
    fill_induced(rows, vertices[:size], np.arange(size), np.int64(0), size, square, matrix)
    matrix[size] = 0
    return vertices[:size], matrix, 2000 + 230 * blocks * pool.size


def narrow(rows: Array, pool: Array) -> tuple[Array, Array, int]:
    """The vertices of the bit row `pool`, their own matrix, and the work done."""
    vertices, matrix, work = _copy_pool(rows, pool, _room(pool))
    return vertices, matrix[:-1], work


@kernel
def _search(rows: Array, pools: Array, excess: Array, enough: int, room: Array, halt: Array) -> tuple[Array, int, int]:
    largest, source, work = np.empty(0, np.int64), 0, 0
    for i in range(len(pools)):
        if len(largest) >= enough or halted(halt):
            break
        vertices, matrix, copying = _copy_pool(rows, pools[i], room)
        size, work = vertices.size, work + copying
        if size:
            costs, passing = propagate(matrix, excess[vertices])
            found = _round(matrix, np.arange(size), costs)
            work += passing + 4 * size
            if len(found) > len(largest):
                largest, source = vertices[found], i
    return largest, source, work


def search_pools(
    rows: Array, pools: Array, excess: Array, budget: Budget, *, enough: int = sys.maxsize
) -> tuple[Array, int, int]:
    """The largest independent set that `propagate` finds in any bit row of `pools`, which that is, and the work done.

    The set is maximal in its pool. The search ends at a set of `enough` vertices.
    """
    return _search(rows, pools, excess, enough, _room(pools), budget.halt)
