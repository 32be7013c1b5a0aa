"""Bit rows: vertex v of a set is bit v % 64 of word v // 64, and every padding bit is zero."""

import numpy as np

from planted.graph.transposing import scratch_square, transpose
from planted.runtime.budget import Budget
from planted.runtime.jit import Array, kernel
from planted.runtime.memory import NotEnoughMemory, aligned_zeros, require_memory
from planted.runtime.vectors import BLOCK, LANES, lane_sum, load, popcount, splat, store

MAX_VERTICES = 250_000
"""The most vertices a bit matrix may have. It then takes 7.8 GB."""

_WORDS_PER_PIECE = 1 << 18


def word_count(n: int) -> int:
    """Words in a row of `n` bits: a whole number of vectors, at least one."""
    return max(1, -(-n // BLOCK)) * LANES


def zero_rows(n: int) -> Array:
    """The bit matrix of `n` vertices and no edges; ValueError, before allocating, if it cannot be held."""
    if not 0 <= n <= MAX_VERTICES:
        raise NotEnoughMemory(
            f"this needs a matrix of n² bits, one for each pair of vertices, which is limited to {MAX_VERTICES:,} "
            f"vertices; the graph has {n:,}"
        )
    require_memory(8 * n * word_count(n), f"a matrix of n² bits for {n:,} vertices")
    return aligned_zeros((n, word_count(n)), np.uint64)


def pack(flags: Array) -> Array:
    """Bit rows from booleans along the last axis."""
    rows = aligned_zeros((*flags.shape[:-1], word_count(flags.shape[-1])), np.uint64)
    packed = np.packbits(flags, axis=-1, bitorder="little")
    rows.view(np.uint8)[..., : packed.shape[-1]] = packed
    return rows


def unpack(rows: Array, n: int) -> Array:
    """The first `n` bits of each row, as booleans."""
    return np.unpackbits(np.ascontiguousarray(rows).view(np.uint8), axis=-1, count=n, bitorder="little").view(bool)


def members(row: Array) -> Array:
    """The vertices of a bit row, in order."""
    return np.flatnonzero(unpack(row, 64 * len(row)))


def set_bits(rows: Array) -> tuple[Array, Array]:
    """The row and column of every set bit, in order. Empty words are skipped, which keeps sparse graphs quick."""
    row, word = np.nonzero(rows != 0)
    at = np.flatnonzero(unpack(rows[row, word], 64 * len(row)))
    return row[at >> 6], 64 * word[at >> 6] + (at & 63)


def as_row(vertices: Array, n: int) -> Array:
    """The bit row of a set of vertices."""
    flags = np.zeros(n, bool)
    flags[vertices] = True
    return pack(flags)


def flip(rows: Array, row_numbers: Array, columns: Array) -> None:
    """Invert one bit in each of some distinct rows."""
    rows[row_numbers, columns >> 6] ^= np.uint64(1) << (columns & 63).astype(np.uint64)


def rows_per_piece(rows: Array) -> int:
    """How many rows make a piece of work that is worth a thread: about 2 MB."""
    return max(1, _WORDS_PER_PIECE // rows.shape[1])


def union(rows: Array, vertices: Array) -> Array:
    """The bitwise OR of some rows: every vertex adjacent to one of `vertices`."""
    out = np.zeros(rows.shape[1], np.uint64)
    for start in range(0, len(vertices), step := rows_per_piece(rows)):
        out |= np.bitwise_or.reduce(rows[vertices[start : start + step]])
    return out


def column_sums(rows: Array, vertices: Array) -> Array:
    """For every vertex, its number of neighbors among `vertices`. Only their rows are read."""
    out = np.zeros(len(rows), np.int32)
    for start in range(0, len(vertices), 255):
        out += unpack(rows[vertices[start : start + 255]], len(rows)).view(np.uint8).sum(axis=0, dtype=np.uint8)
    return out


@kernel
def _count_within(rows: Array, subset: Array, start: int, stop: int, out: Array) -> None:
    words = rows.shape[1]
    for v in range(start, stop):
        counts = splat(np.uint64(0))
        for w in range(0, words, LANES):
            counts += popcount(load(rows, v * words + w) & load(subset, w))
        out[v] = lane_sum(counts)


def count_within(rows: Array, subset: Array, budget: Budget | None = None) -> Array:
    """For each row, how many of its bits lie in the bit row `subset`."""
    out = np.empty(len(rows), np.int64)
    if budget is None:  # No thread: a graph's cached properties call this under a lock.
        _count_within(rows, subset, 0, len(rows), out)
    else:
        budget.split(lambda *span: _count_within(rows, subset, *span, out), len(rows), grain=8 * rows_per_piece(rows))
    return out


@kernel
def _gather_starts(vertices: Array, words: int, starts: Array, present: Array) -> None:
    """Set the `starts` of the rows of up to BLOCK vertices, and the bit row of those `present`. The rest repeat."""
    for w in range(LANES):
        count = min(max(vertices.size - 64 * w, 0), 64)
        present[w] = ~np.uint64(0) >> np.uint64(64 - count) if count else np.uint64(0)
    for i in range(BLOCK):
        starts[i] = vertices[min(i, vertices.size - 1)] * words


@kernel
def _mirror(rows: Array, block: int, square: Array) -> None:
    n, words = rows.shape
    starts, present = np.empty(BLOCK, np.int64), np.empty(LANES, np.uint64)
    for first in range(block * BLOCK, n, BLOCK):
        _gather_starts(np.arange(first, min(n, first + BLOCK)), words, starts, present)
        transpose(rows, starts, block * LANES, square)
        for i in range(min(BLOCK, n - block * BLOCK)):
            at = (block * BLOCK + i) * words + first // 64
            store(rows, at, load(rows, at) | load(square, i * LANES) & load(present, 0))


def mirror_lower(rows: Array, budget: Budget | None = None) -> None:
    """Make a strictly lower triangular bit matrix symmetric, in place."""
    blocks = range(rows.shape[1] // LANES)
    (budget or Budget()).map(lambda block: _mirror(rows, block, scratch_square()), blocks, quick=len(blocks) <= 4)


@kernel
def fill_induced(rows: Array, vertices: Array, order: Array, start: int, stop: int, square: Array, out: Array) -> None:
    """Fill columns start..stop of the induced matrix. By symmetry they are the rows of those vertices, transposed.

    `order` sorts the vertices, and `square` is scratch space.
    """
    starts, present = np.empty(BLOCK, np.int64), np.empty(LANES, np.uint64)
    for first in range(start, stop, BLOCK):
        _gather_starts(vertices[first : first + BLOCK], rows.shape[1], starts, present)
        block, mask = -1, load(present, 0)
        for j in order:
            v = vertices[np.uint64(j)]
            if v // BLOCK != block:
                block = v // BLOCK
                transpose(rows, starts, block * LANES, square)
            store(out, j * out.shape[1] + first // 64, load(square, (v & BLOCK - 1) * LANES) & mask)


def induce(rows: Array, vertices: Array, budget: Budget | None = None) -> Array:
    """The symmetric bit matrix whose vertex i is ``vertices[i]`` of `rows`."""
    vertices = np.array(vertices, np.int64)
    order, out = np.argsort(vertices, kind="stable"), zero_rows(vertices.size)

    def fill(start: int, stop: int) -> None:
        fill_induced(rows, vertices, order, start, stop, scratch_square(), out)

    (budget or Budget(workers=1)).split(fill, vertices.size, grain=8 * BLOCK)
    return out
