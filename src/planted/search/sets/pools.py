"""Pools: the vertices that are adjacent to none of some pivots, and the search for an independent set in one.

Each true pivot shrinks the pool and keeps the hidden set. A pool is copied into a matrix of its own, which fits a cache
where the graph would not.
"""

import sys

import numpy as np

from planted.graph.bits import fill_counts_within, fill_induced
from planted.runtime.budget import Budget
from planted.runtime.jit import Array, kernel
from planted.runtime.memory import aligned_words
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
    return _round(rows, vertices.astype(np.int64), costs.astype(np.int32))


@kernel
def _copy_pool(rows: Array, pool: Array) -> tuple[Array, Array, int]:
    """The vertices of a bit row; their matrix, with a row of zeros after it; and the work done."""
    vertices, size = np.empty(len(rows), np.int64), 0
    for w in range(pool.size):
        word = pool[w]
        while word:
            vertices[size] = 64 * w + lowest_bit(word)
            size += 1
            word &= word - _ONE
    blocks = max(1, (size + BLOCK - 1) // BLOCK)
    matrix = aligned_words((size + 1) * blocks * LANES).reshape(size + 1, blocks * LANES)
    square = aligned_words(BLOCK * LANES).reshape(BLOCK, LANES)
    fill_induced(rows, vertices[:size], np.arange(size), np.int64(0), size, square, matrix)
    matrix[size] = 0
    return vertices[:size], matrix, 2000 + 230 * blocks * pool.size


@kernel
def narrow(rows: Array, pool: Array, excess: Array) -> tuple[Array, Array, Array, int]:
    """The vertices and the matrix of a `pool`, how many neighbors each has there beyond its `excess`, and the work."""
    vertices, matrix, work = _copy_pool(rows, pool)
    size, counts = vertices.size, np.empty(vertices.size, np.int64)
    fill_counts_within(matrix, np.full(matrix.shape[1], ~np.uint64(0)), np.int64(0), size, counts)
    surplus = np.empty(size, np.float32)
    for i in range(size):
        surplus[i] = counts[i] - size * excess[vertices[i]]
    return vertices, matrix[:size], surplus, work + matrix.size // 8


@kernel
def _search(rows: Array, pools: Array, excess: Array, enough: int, halt: Array) -> tuple[Array, int, int]:
    largest, source, work = np.empty(0, np.int64), 0, 0
    for i in range(len(pools)):
        if len(largest) >= enough or halted(halt):
            break
        vertices, matrix, copying = _copy_pool(rows, pools[i])
        size, work = vertices.size, work + copying
        if size:
            sums, passing = propagate(matrix, excess[vertices])
            found = _round(matrix, np.arange(size), sums.astype(np.int32))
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
    return _search(rows, pools, excess, enough, budget.halt)
