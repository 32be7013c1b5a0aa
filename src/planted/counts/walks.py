"""Sums over closed walks of up to five steps, as exact integers. A is the adjacency matrix, and C = A²."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from planted.counts.codegrees import PANEL, as_panel, is_small, panel_products
from planted.counts.pieces import Unfinished, add_up, exact_sum
from planted.counts.sparse import adjacency_matrix
from planted.graph import Graph
from planted.runtime.budget import Budget
from planted.runtime.jit import Array, kernel
from planted.runtime.vectors import load, splat, store

_OPERATIONS_PER_SPARSE_STEP = 40
_SPARSE_VERTICES = 5000
_SPARSE_EDGES = 10**7  # At most (2 · edges)^(5/2) closed walks have five steps, which then fits an int64.
_SPARSE_STEPS_PER_PIECE = 1 << 21


class ShortWalks(NamedTuple):
    """Sums over ordered pairs (u, v), u = v included, from which all shapes on four vertices but K4 follow."""

    cubes: int
    """Σ A·C, the trace of A³."""
    fourth_powers: int
    """Σ C², the trace of A⁴."""
    chords: int
    """Σ A·C²."""
    tails: int
    """Σ A·C·(degree of u + degree of v)."""


def _dense_work(graph: Graph, length: int) -> float:
    passes = 1 if length == 4 else 2 + int(graph.degrees().max(initial=0)).bit_length()
    return passes * graph.n**3 / 1024


def _sparse_work(graph: Graph, length: int) -> float:
    """Infinite where the whole dense pass is quicker than importing SciPy, or where a sum could overflow."""
    if _dense_work(graph, length) < _SPARSE_VERTICES**3 / 1024 or graph.edge_count > _SPARSE_EDGES:
        return np.inf
    degrees = graph.degrees().astype(float)
    return _OPERATIONS_PER_SPARSE_STEP * float(np.sum(degrees ** (length - 2)))


def walk_work(graph: Graph, length: int) -> float:
    """Roughly, the vector operations that `short_walks` (length 4) or `closed_five_walks` (length 5) takes."""
    return min(_dense_work(graph, length), _sparse_work(graph, length))


@kernel
def _add_short_walks(products: Array, edges: Array, degrees: Array, sums: Array) -> None:
    """Each lane sums at most n terms of at most n², which fits an int64."""
    for v in range(len(products)):
        adjacent, degree = edges[v], np.uint64(np.uint32(degrees[v]))
        for lane in range(PANEL):
            shared = np.uint64(products[v, lane])
            closing = shared if adjacent >> np.uint64(lane) & np.uint64(1) else np.uint64(0)
            sums[lane] += closing
            sums[PANEL + lane] += shared * shared
            sums[2 * PANEL + lane] += closing * closing
            sums[3 * PANEL + lane] += closing * degree


@kernel
def _bit_plane(products: Array, bit: int, panel: Array) -> None:
    """Gather one binary digit of every product into a panel."""
    for w in range(len(panel)):
        for lane in range(0, PANEL, 16):
            word = splat(np.uint32(0))
            for v in range(32 * w, min(32 * w + 32, len(products))):
                digit = load(products, v * PANEL + lane) >> splat(np.uint32(bit)) & splat(np.uint32(1))
                word |= digit << splat(np.uint32(v & 31))
            store(panel, w * PANEL + lane, word)


@kernel
def _add_products(left: Array, right: Array, sums: Array) -> None:
    for v in range(len(left)):
        for lane in range(PANEL):
            sums[lane] += np.uint64(left[v, lane]) * np.uint64(right[v, lane])


def _over_panels(graph: Graph, piece: Callable[[int, int], list[int]], stage: str, budget: Budget) -> list[int]:
    spans = [(start, min(graph.n, start + PANEL)) for start in range(0, graph.n, PANEL)]
    return add_up(lambda span: piece(*span), spans[::-1], stage, budget, quick=is_small(graph))


def _halves(start: int, stop: int) -> tuple[tuple[int, slice], ...]:
    """The rows that a panel meets in a symmetric sum, and their weights: earlier rows stand for their mirror images."""
    return (2, slice(0, start)), (1, slice(start, stop))


def _sparse_sums(graph: Graph, length: int, stage: str, budget: Budget) -> list[int]:
    adjacency, degrees = adjacency_matrix(graph), graph.degrees()
    steps = degrees if length == 4 else adjacency @ degrees
    pieces = np.cumsum(np.minimum(adjacency @ steps, graph.n)) // _SPARSE_STEPS_PER_PIECE
    cuts = [0, *(np.flatnonzero(np.diff(pieces)) + 1), graph.n]

    def piece(rows: slice) -> list[int]:
        shared = adjacency[rows] @ adjacency
        if length == 5:
            return [int((shared @ adjacency).multiply(shared).sum())]
        closing = shared.multiply(adjacency[rows]).tocsr()
        tails = 2 * (closing @ degrees).sum()
        return [int(total) for total in (closing.sum(), shared.data @ shared.data, closing.data @ closing.data, tails)]

    return add_up(piece, list(map(slice, cuts, cuts[1:])), stage, budget)


def short_walks(graph: Graph, budget: Budget) -> ShortWalks:
    """One pass over all pairs: n³/1024 vector operations and 256 n bytes a thread, or less in a sparse graph."""
    stage = "triangles and 4-cycles"
    if _sparse_work(graph, 4) < _dense_work(graph, 4):
        return ShortWalks(*_sparse_sums(graph, 4, stage, budget))
    degrees = graph.degrees()

    def piece(start: int, stop: int) -> list[int]:
        products = panel_products(as_panel(graph.rows[start:stop], graph.n), graph.rows[:stop])
        edges = graph.rows[:stop, start // PANEL].copy()
        sums = np.zeros((4, PANEL), np.uint64)
        for weight, rows in _halves(start, stop):
            part = np.zeros_like(sums)
            _add_short_walks(products[rows], edges[rows], degrees[rows], part.ravel())
            sums += weight * part
        sums[3, : stop - start] += sums[0, : stop - start] * degrees[start:stop].astype(np.uint64)
        return [exact_sum(lanes) for lanes in sums]

    return ShortWalks(*_over_panels(graph, piece, stage, budget))


def closed_five_walks(graph: Graph, budget: Budget) -> int:
    """The trace of A⁵, as Σ C·(AC). The product AC takes a pass over all pairs for each binary digit of C."""
    stage = "5-cycles"
    if _sparse_work(graph, 5) < _dense_work(graph, 5):
        return _sparse_sums(graph, 5, stage, budget)[0]

    def piece(start: int, stop: int) -> list[int]:
        panel = as_panel(graph.rows[start:stop], graph.n)
        shared = panel_products(panel, graph.rows)
        total = 0
        for bit in range(int(shared.max()).bit_length()):
            if budget.exhausted:
                raise Unfinished
            _bit_plane(shared, bit, panel)
            products = panel_products(panel, graph.rows[:stop])
            for weight, rows in _halves(start, stop):
                sums = np.zeros(PANEL, np.uint64)
                _add_products(products[rows], shared[rows], sums)
                total += weight * exact_sum(sums) << bit
        return [total]

    return _over_panels(graph, piece, stage, budget)[0]
