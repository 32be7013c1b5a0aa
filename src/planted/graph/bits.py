"""Bit rows: vertex v of a set is bit v % 64 of word v // 64, and every padding bit is zero."""

from typing import Any

import numpy as np

from planted.runtime.budget import Budget
from planted.runtime.jit import Array, kernel
from planted.runtime.memory import NotEnoughMemory, aligned_zeros, require_memory
from planted.runtime.vectors import LANES, lane_sum, load, popcount, splat, store

MAX_VERTICES = 250_000
"""The most vertices a bit matrix may have. It then takes 7.8 GB."""

BLOCK = 64 * LANES
"""Bits in a vector."""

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
def _exchange(upper: Any, lower: Any, span: int, low: int) -> tuple[Any, Any]:
    """Swap the high `span` bits of each field of `upper` with the `low` bits of `lower`."""
    shift = splat(np.uint64(span))
    swapped = (upper >> shift ^ lower) & splat(np.uint64(low))
    return upper ^ swapped << shift, lower ^ swapped


@kernel
def _transpose_tile(tile: Array) -> None:
    """Transpose the eight 64 × 64 bit squares that lie side by side in a (64, LANES) array."""
    for span, low in ((32, 0x00000000FFFFFFFF), (8, 0x00FF00FF00FF00FF), (2, 0x3333333333333333)):
        half = span // 2
        wide, narrow = low, low ^ low << half
        for first in range(0, 64, 2 * span):
            for i in range(first * LANES, (first + half) * LANES, LANES):
                j, k, m = i + half * LANES, i + span * LANES, i + (span + half) * LANES
                a, c = _exchange(load(tile, i), load(tile, k), span, wide)
                b, d = _exchange(load(tile, j), load(tile, m), span, wide)
                a, b = _exchange(a, b, half, narrow)
                c, d = _exchange(c, d, half, narrow)
                store(tile, i, a)
                store(tile, j, b)
                store(tile, k, c)
                store(tile, m, d)


@kernel
def _mirror(rows: Array, block: int, tile: Array, square: Array) -> None:
    n, words = rows.shape
    for source in range(block, words // LANES):
        for strip in range(LANES):
            for i in range(64):
                v = source * BLOCK + 64 * strip + i
                store(tile, i * LANES, load(rows, v * words + block * LANES) if v < n else splat(np.uint64(0)))
            _transpose_tile(tile)
            for lane in range(LANES):
                for i in range(64):
                    square[64 * lane + i, strip] = tile[i, lane]
        for i in range(min(BLOCK, n - block * BLOCK)):
            at = (block * BLOCK + i) * words + source * LANES
            store(rows, at, load(rows, at) | load(square, i * LANES))


def mirror_lower(rows: Array, budget: Budget | None = None) -> None:
    """Make a strictly lower triangular bit matrix symmetric, in place."""

    def mirror(block: int) -> None:
        _mirror(rows, block, aligned_zeros((64, LANES), np.uint64), aligned_zeros((BLOCK, LANES), np.uint64))

    (budget or Budget()).map(mirror, range(rows.shape[1] // LANES), quick=len(rows) <= 4 * BLOCK)


@kernel
def fill_induced(rows: Array, vertices: Array, start: int, stop: int, tiles: Array, columns: Array, out: Array) -> None:
    """Fill columns start..stop of the induced matrix. By symmetry they are the rows of those vertices, transposed.

    The scratch arrays have shapes (words / LANES, 64, LANES) and (len(vertices), LANES).
    """
    words, size = rows.shape[1], vertices.size
    places, flat = np.empty(size, np.uint32), tiles.reshape(tiles.size)  # Unsigned indices need no check for sign.
    for j in range(size):
        places[j] = (vertices[j] & ~511) + (vertices[j] & 63) * LANES + (vertices[j] >> 6 & 7)
    for first in range(start, stop, BLOCK):
        for strip in range(LANES):
            count = min(64, size - first - 64 * strip)
            for i in range(64):
                source = vertices[first + 64 * strip + i] * words if i < count else 0
                for tile in range(words // LANES):
                    value = load(rows, source + tile * LANES) if i < count else splat(np.uint64(0))
                    store(tiles, (64 * tile + i) * LANES, value)
            for tile in range(words // LANES if count > 0 else 0):
                _transpose_tile(tiles[tile])
            for j in range(size):
                columns[np.uint64(j), np.uint64(strip)] = flat[places[j]]
        for j in range(size):
            store(out, j * out.shape[1] + first // 64, load(columns, j * LANES))


def induce(rows: Array, vertices: Array, budget: Budget | None = None) -> Array:
    """The symmetric bit matrix whose vertex i is ``vertices[i]`` of `rows`."""
    vertices = np.array(vertices, np.int64)
    out = zero_rows(vertices.size)

    def fill(start: int, stop: int) -> None:
        tiles = aligned_zeros((rows.shape[1] // LANES, 64, LANES), np.uint64)
        fill_induced(rows, vertices, start, stop, tiles, aligned_zeros((vertices.size, LANES), np.uint64), out)

    (budget or Budget(workers=1)).split(fill, vertices.size, grain=8 * BLOCK)
    return out
