"""Products of the adjacency matrix with vectors, in either storage. No dense matrix of numbers is formed.

For a bit matrix, real vectors are rounded to 32-bit fixed point and summed exactly. Neighbor lists are summed in order.
So a product is the same on any machine and any number of threads.
"""

import numpy as np

from planted.counts.codegrees import is_small
from planted.graph import Graph, bits, neighbors
from planted.runtime.budget import Budget
from planted.runtime.jit import Array, kernel
from planted.runtime.memory import aligned_zeros, require_memory
from planted.runtime.prefetch import prefetch
from planted.runtime.vectors import lane_sum, load, select, splat, store

_WIDTH = 16
_ROWS_PER_TABLE = 4096
_AHEAD = 24  # Neighbors whose rows are on their way from memory, enough to hide the wait.


@kernel
def _sum_lists(starts: Array, ends: Array, first: int, last: int, vectors: Array, out: Array) -> None:
    """Add the rows of each vertex's neighbors to its row of `out`, which starts at zero."""
    for v in range(first, last):
        total = out[v]
        if len(total) == 1:
            single = total[0]
            for at in range(starts[v], starts[v + 1]):
                single += vectors[np.uint32(ends[np.uint64(at)]), 0]
            total[0] = single
            continue
        for at in range(starts[v], starts[v + 1]):
            coming = ends[min(at + _AHEAD, ends.size - 1)] * len(total)
            prefetch(vectors, coming)
            prefetch(vectors, coming + len(total) - 1)
            row = vectors[np.uint32(ends[np.uint64(at)])]
            for column in range(len(total)):
                total[column] += row[column]


def list_product(graph: Graph, vectors: Array, budget: Budget) -> Array:
    """The adjacency matrix times a vector or a block of columns, from neighbor lists and in their own type."""
    starts, ends = graph.neighbor_lists()
    columns = np.ascontiguousarray(vectors if vectors.ndim == 2 else vectors[:, None])
    out, spans = np.zeros_like(columns), neighbors.pieces(starts)
    budget.map(lambda span: _sum_lists(starts, ends, *span, columns, out), spans, quick=len(spans) < 2)
    return out.reshape(vectors.shape)


def neighbor_sums(graph: Graph, weights: Array, budget: Budget) -> Array:
    """The adjacency matrix times a vector of non-negative int64, exactly if the sums fit."""
    if graph.sparse:
        return list_product(graph, weights, budget)
    sums = np.zeros(graph.n, np.int64)
    for bit in range(int(weights.max(initial=0)).bit_length()):
        sums += bits.count_within(graph.rows, bits.pack(weights >> bit & 1 == 1), budget) << bit
    return sums


@kernel
def _sum_by_tables(octets: Array, columns: Array, tables: Array, out: Array) -> None:
    """The method of four Russians: tabulate the 256 sums of each eight entries, and look up one a byte."""
    for first in range(0, len(columns), 64):
        for table in range(8):
            base = table * 256 * _WIDTH
            for bit in range(8):
                entry = load(columns, (first + 8 * table + bit) * _WIDTH)
                for low in range(base, base + (_WIDTH << bit), _WIDTH):
                    store(tables, low + (_WIDTH << bit), load(tables, low) + entry)
        for v in range(len(out)):
            total = load(out, v * _WIDTH)
            for table in range(8):
                total += load(tables, (table * 256 + octets[v, (first >> 3) + table]) * _WIDTH)
            store(out, v * _WIDTH, total)


@kernel
def _sum_by_masks(quarters: Array, column: Array, out: Array) -> None:
    """For a single vector: each 16 bits of a row choose among 16 entries."""
    zero = splat(np.int32(0))
    for v in range(len(out)):
        a = b = c = d = zero
        for w in range(len(column) // 64):
            a += select(quarters[v, 4 * w], load(column, 64 * w), zero)
            b += select(quarters[v, 4 * w + 1], load(column, 64 * w + 16), zero)
            c += select(quarters[v, 4 * w + 2], load(column, 64 * w + 32), zero)
            d += select(quarters[v, 4 * w + 3], load(column, 64 * w + 48), zero)
        out[v] = lane_sum(a + b + c + d)


def _fixed_point(vectors: Array, width: int) -> tuple[Array, Array]:
    """Columns as int32, padded to whole words, and their units. No sum of a column's entries can overflow."""
    mass = np.abs(vectors).sum(axis=0, dtype=np.float64)
    unit = np.where(mass > 0, mass, 1) / 2.1e9
    columns = aligned_zeros((-(-len(vectors) // 64) * 64, width), np.int32)
    columns[: len(vectors), : vectors.shape[1]] = np.rint(vectors / unit)
    return columns, unit


def adjacency_product(graph: Graph, vectors: Array, budget: Budget | None = None) -> Array:
    """The 0/1 adjacency matrix times a vector, or times a block of column vectors.

    For each 16 columns it takes n²/8 vector additions in a dense graph, and two an edge in a sparse one. Each entry of
    a column is rounded by at most 2.4e-10 of the column's 1-norm.

    Parameters
    ----------
    graph : Graph
    vectors : numpy.ndarray
        Finite reals, of shape (n,) or (n, k).
    budget : Budget, optional
        Only its threads are used: the result is always complete.

    Returns
    -------
    numpy.ndarray
        float32, of the same shape as `vectors`.

    Examples
    --------
    >>> adjacency_product(Graph.from_edges(3, [(0, 1), (1, 2)]), np.array([1.0, 2.0, 4.0])).tolist()
    [2.0, 5.0, 2.0]
    """
    if vectors.ndim not in (1, 2) or len(vectors) != graph.n:
        raise ValueError(f"vectors must have one row for each of the {graph.n} vertices, got shape {vectors.shape}")
    require_memory((20 if graph.sparse else 4) * vectors.size, "a product with the adjacency matrix")
    budget = budget or Budget()
    if graph.sparse:
        return list_product(graph, vectors.astype(float, copy=False), budget).astype(np.float32)
    out = np.empty(vectors.shape, np.float32)
    if vectors.ndim == 1:
        column, unit = _fixed_point(vectors[:, None], 1)
        quarters, grain = graph.rows.view(np.uint16), max(1, (1 << 24) // max(1, graph.n))
        budget.split(
            lambda start, stop: _sum_by_masks(quarters[start:stop], column, out[start:stop]), graph.n, grain=grain
        )
        return (out * unit).astype(np.float32)

    def fill(first: int) -> None:
        columns, unit = _fixed_point(vectors[:, first : first + _WIDTH], _WIDTH)
        tables = aligned_zeros((8, 256, _WIDTH), np.int32)
        for start in range(0, graph.n, _ROWS_PER_TABLE):
            octets = graph.rows[start : start + _ROWS_PER_TABLE].view(np.uint8)
            sums = aligned_zeros((len(octets), _WIDTH), np.int32)
            _sum_by_tables(octets, columns, tables, sums)
            out[start : start + len(octets), first : first + _WIDTH] = sums[:, : len(unit)] * unit

    budget.map(fill, range(0, vectors.shape[1], _WIDTH), quick=is_small(graph))
    return out
