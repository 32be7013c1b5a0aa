"""All products of bit rows: how many neighbors each pair of vertices shares."""

from functools import cache
from itertools import product

import numpy as np
from numba.core.registry import cpu_target
from numpy.typing import ArrayLike

from planted.graph import Graph
from planted.runtime.budget import Budget
from planted.runtime.jit import Array, kernel
from planted.runtime.memory import aligned_zeros, require_memory
from planted.runtime.vectors import load, popcount, splat, store

PANEL = 64
"""Rows in a panel. They lie side by side, one a lane, so that no product needs a sum across lanes."""

_THREADED_VERTICES = 1024
_PAIRS = PANEL // 2
_TABLES = 16  # They take 256 kB, and the sum of one entry from each is at most 128, which fits a byte.
_BYTES_PER_SUM = 4096  # Their 32,768 bits fit a uint16.
_FEWEST_TABLE_ROWS, _ROWS_PER_TABLE = 256, 8192  # Enough to repay making the tables; few enough to stay in cache.


def is_small(graph: Graph) -> bool:
    """Whether a pass over all pairs takes too little time to be worth threads."""
    return graph.n < _THREADED_VERTICES


def as_panel(rows: Array, n: int) -> Array:
    """Up to `PANEL` rows of `n` bits, transposed: entry (w, lane) is the w-th 32 bits of that lane's row."""
    panel = aligned_zeros((-(-n // 32), PANEL), np.uint32)
    panel[:, : len(rows)] = rows.view(np.uint32)[:, : len(panel)].T
    return panel


@kernel
def _multiply(panel: Array, halves: Array, out: Array) -> None:
    """Two rows at a time against the panel's four vectors, with all eight sums in registers."""
    for v in range(0, len(out), 2):
        u = min(v + 1, len(out) - 1)
        a0 = a1 = a2 = a3 = b0 = b1 = b2 = b3 = splat(np.uint32(0))
        for w in range(len(panel)):
            a, b = splat(halves[v, w]), splat(halves[u, w])
            at = w * PANEL
            p0, p1, p2, p3 = load(panel, at), load(panel, at + 16), load(panel, at + 32), load(panel, at + 48)
            a0 += popcount(a & p0)
            a1 += popcount(a & p1)
            a2 += popcount(a & p2)
            a3 += popcount(a & p3)
            b0 += popcount(b & p0)
            b1 += popcount(b & p1)
            b2 += popcount(b & p2)
            b3 += popcount(b & p3)
        store(out, v * PANEL, a0)
        store(out, v * PANEL + 16, a1)
        store(out, v * PANEL + 32, a2)
        store(out, v * PANEL + 48, a3)
        store(out, u * PANEL, b0)
        store(out, u * PANEL + 16, b1)
        store(out, u * PANEL + 32, b2)
        store(out, u * PANEL + 48, b3)


@kernel
def _look_up(columns: Array, octets: Array, first: int, tables: Array, sums: Array) -> None:
    """The method of four Russians, for the bytes of each row from `first` on: one vector addition stands for 8 bits.

    A table has, for each value of a byte, the bits that it shares with each lane. Lanes j and 32 + j have the two bytes
    of the j-th 16 bits, in `columns` as in the tables.
    """
    ones, low = splat(np.uint16(0x0101)), splat(np.uint16(0xFF))
    for group in range(0, len(columns), _TABLES):
        for table in range(_TABLES):
            base, column = table * 256 * _PAIRS, load(columns, (group + table) * _PAIRS)
            for bit in range(8):
                entry = column >> splat(np.uint16(bit)) & ones
                for at in range(base, base + (_PAIRS << bit), _PAIRS):
                    store(tables, at + (_PAIRS << bit), load(tables, at) + entry)
        for v in range(len(sums)):
            row, total = octets[v], splat(np.uint16(0))
            for table in range(_TABLES):
                total += load(tables, (table * 256 + row[np.uint64(first + group + table)]) * _PAIRS)
            store(sums, v * PANEL, load(sums, v * PANEL) + (total & low))
            store(sums, v * PANEL + _PAIRS, load(sums, v * PANEL + _PAIRS) + (total >> splat(np.uint16(8))))


def _products_by_tables(panel: Array, rows: Array) -> Array:
    octets = np.zeros((-(-4 * len(panel) // _TABLES) * _TABLES, _PAIRS, 2), np.uint8)
    octets.reshape(-1, 4, _PAIRS, 2)[: len(panel)] = (
        panel.view(np.uint8).reshape(-1, 2, _PAIRS, 4).transpose(0, 3, 2, 1)
    )
    columns, tables = octets.view(np.uint16), aligned_zeros((_TABLES, 256, _PAIRS), np.uint16)
    out = np.zeros((len(rows), PANEL), np.uint32)
    step = -(-len(rows) // -(-len(rows) // _ROWS_PER_TABLE))
    for start, first in product(range(0, len(rows), step), range(0, len(columns), _BYTES_PER_SUM)):
        block = rows[start : start + step].view(np.uint8)
        sums = aligned_zeros((len(block), PANEL), np.uint16)
        _look_up(columns[first : first + _BYTES_PER_SUM], block, first, tables, sums)
        out[start : start + step] += sums
    return out


@cache
def _counts_bits_slowly() -> bool:
    """Whether kernels are compiled for an x86 processor that has no instruction to count the bits of a vector."""
    machine, _, features = cpu_target.target_context.codegen().magic_tuple()
    return "x86" in machine and "+avx512vpopcntdq" not in features


def panel_products(panel: Array, rows: Array) -> Array:
    """Entry (v, lane) is the number of bits that ``rows[v]`` shares with that lane of `panel`."""
    if len(rows) >= _FEWEST_TABLE_ROWS and _counts_bits_slowly():
        return _products_by_tables(panel, rows)
    out = np.empty((len(rows), PANEL), np.uint32)
    _multiply(panel, rows.view(np.uint32), out)
    return out


def common_neighbor_counts(graph: Graph, vertices: ArrayLike, budget: Budget | None = None) -> Array:
    """The rows `vertices` of the squared adjacency matrix.

    Takes n²/512 vector operations a row, in blocks of 64 rows on the budget's threads. In a sparse graph a
    row takes n steps, and one for each path of two edges from its vertex.

    Parameters
    ----------
    graph : Graph
    vertices : sequence of int
        Positions, such as ``range(start, stop)``.
    budget : Budget, optional
        Only its threads are used: the result is always complete.

    Returns
    -------
    numpy.ndarray
        int32, of shape (len(vertices), n). Entry (i, v) is the number of neighbors that ``vertices[i]`` shares with v.
        A vertex shares all its neighbors with itself.

    Examples
    --------
    >>> common_neighbor_counts(Graph.from_edges(3, [(0, 1), (1, 2)]), range(2)).tolist()
    [[1, 0, 1], [0, 2, 0]]
    """
    chosen = np.asarray(vertices, np.int64)
    require_memory(4 * chosen.size * graph.n, f"the common neighbors of {chosen.size:,} vertices")
    out = np.empty((chosen.size, graph.n), np.int32)

    def fill(start: int) -> None:
        if graph.sparse:
            out[start : start + PANEL] = [graph.common_neighbors(vertex) for vertex in chosen[start : start + PANEL]]
            return
        block = graph.rows[chosen[start : start + PANEL]]
        panel = as_panel(block, graph.n)
        for first in range(0, graph.n, 1024):  # A piece that is still in cache transposes several times faster.
            products = panel_products(panel, graph.rows[first : first + 1024])
            out[start : start + PANEL, first : first + 1024] = products.T[: len(block)]

    (budget or Budget()).map(fill, range(0, chosen.size, PANEL), quick=is_small(graph))
    return out
