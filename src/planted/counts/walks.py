"""Sums over closed walks of up to six steps in a bit matrix, as exact integers. A is the adjacency matrix; C = A².

A bit matrix has at most 250,000 rows, so 128 n³ fits an int64, and n⁴ does not.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from planted.counts.codegrees import PANEL, as_panel, is_small, panel_products
from planted.counts.pieces import Scratch, Unfinished, add_up, exact_dot
from planted.graph import Graph
from planted.runtime.budget import Budget
from planted.runtime.jit import Array, kernel
from planted.runtime.vectors import load, splat, store


class ShortWalks(NamedTuple):
    """What one pass over the paths of two edges yields. Sums are over ordered pairs (u, v), u = v included."""

    triangles: Array
    """The diagonal of A³: twice the triangles at each vertex."""
    fourth_powers: int
    """Σ C², the trace of A⁴."""
    chords: int
    """Σ A·C²."""
    tails: int
    """Σ C²·(degree of u)."""
    third_powers: int | None
    """Σ C³, if the pass gives it at no extra cost."""


def walk_work(graph: Graph, length: int) -> float:
    """Roughly, the vector operations that `short_walks` (length 4) or `closed_walks` (length 5 or 6) takes."""
    passes = 1 if length == 4 else 2 + int(graph.degrees().max(initial=0)).bit_length()
    return passes * graph.n**3 / 1024


@kernel
def _add_short_walks(products: Array, rows: Array, start: int, lanes: Array, sums: Array) -> None:
    """Add to each vertex's sums of A·C, C², A·C² and C³, the last in two halves of 32 bits.

    Rows before `start` stand for their mirror images too, whose sums of A·C and C² go to `lanes`.
    """
    for v in range(len(products)):
        adjacent, mirrored = rows[v, start // PANEL], np.uint64(v < start)
        triangles = squares = chords = cubes = np.uint64(0)
        for lane in range(PANEL):
            shared = np.uint64(products[v, lane])
            square = shared * shared
            closed = np.uint64(0) - (adjacent >> np.uint64(lane) & np.uint64(1))
            triangles += shared & closed
            squares += square
            chords += square & closed
            cubes += square * shared
            lanes[lane] += shared & closed & -mirrored
            lanes[PANEL + lane] += square & -mirrored
        sums[v, 0] += triangles
        sums[v, 1] += squares
        sums[v, 2] += chords << mirrored
        sums[v, 3] += (cubes & np.uint64(0xFFFFFFFF)) << mirrored
        sums[v, 4] += cubes >> np.uint64(32) << mirrored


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
def _add_shifted(products: Array, bit: int, sums: Array) -> None:
    for at in range(len(sums)):
        sums[at] += np.int64(products[at]) << bit


def _over_panels(graph: Graph, piece: Callable[[int, int], list[int]], stage: str, budget: Budget) -> list[int]:
    spans = [(start, min(graph.n, start + PANEL)) for start in range(0, graph.n, PANEL)]
    return add_up(lambda span: piece(*span), spans[::-1], stage, budget, quick=is_small(graph))


def short_walks(graph: Graph, budget: Budget) -> ShortWalks:
    """One pass over all pairs: n³/1024 vector operations, and 300 n bytes a thread."""
    scratch = Scratch((graph.n, 5), np.uint64)

    def piece(start: int, stop: int) -> list[int]:
        products = panel_products(as_panel(graph.rows[start:stop], graph.n), graph.rows[:stop])
        sums, lanes = scratch.own(), np.zeros((2, PANEL), np.uint64)
        _add_short_walks(products, graph.rows, start, lanes.ravel(), sums)
        sums[start:stop, :2] += lanes.T[: stop - start]
        return []

    _over_panels(graph, piece, "triangles and 4-cycles", budget)
    triangles, squares, chords, low, high = np.sum(list(scratch.arrays.values()), axis=0).T
    cubes = exact_dot(low) + (exact_dot(high) << 32)
    return ShortWalks(
        triangles.astype(np.int64), exact_dot(squares), exact_dot(chords), exact_dot(squares, graph.degrees()), cubes
    )


def closed_walks(graph: Graph, length: int, budget: Budget) -> int:
    """The trace of A⁵ or A⁶, as Σ C·(AC) or Σ (AC)². The product AC takes a pass for each binary digit of C."""

    def piece(start: int, stop: int) -> list[int]:
        panel = as_panel(graph.rows[start:stop], graph.n)
        shared = panel_products(panel, graph.rows)
        walks = np.zeros((stop, PANEL), np.int64)
        for bit in range(int(shared.max()).bit_length()):
            if budget.exhausted:
                raise Unfinished
            _bit_plane(shared, bit, panel)
            _add_shifted(panel_products(panel, graph.rows[:stop]).ravel(), bit, walks.ravel())
        factors = [np.einsum("ij,ij->i", walks, shared[:stop])] if length == 5 else [walks, walks]
        mirrored = exact_dot(*(factor[:start] for factor in factors))
        return [2 * mirrored + exact_dot(*(factor[start:] for factor in factors))]

    return _over_panels(graph, piece, f"{length}-cycles", budget)[0]
