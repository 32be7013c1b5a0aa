"""Transposing a square of 512 × 512 bits, which is how the columns of a bit matrix are reached.

Nine exchanges do it, each swapping the off-diagonal quarters of squares of half the last size: three between whole
words, then six within them. They are done three at a time, on eight vectors that stay in registers.
"""

from typing import Any

import numpy as np

from planted.runtime.jit import Array, kernel
from planted.runtime.memory import aligned_zeros
from planted.runtime.prefetch import prefetch
from planted.runtime.vectors import BLOCK, LANES, exchange_lanes, load, splat, store


def scratch_square() -> Array:
    """Room for `transpose` to fill."""
    return aligned_zeros((BLOCK, LANES), np.uint64)


@kernel
def _exchange_bits(upper: Any, lower: Any, span: int) -> tuple[Any, Any]:
    """Swap the high `span` bits of each 2·`span` of `upper` with the low ones of `lower`."""
    shift, low = splat(np.uint64(span)), splat(~np.uint64(0) // np.uint64((1 << span) + 1))
    return upper & low | lower << shift & ~low, upper >> shift & low | lower & ~low


@kernel
def _finish_bits(square: Array, row: int, span: int, a: Any, b: Any, c: Any, d: Any) -> None:
    a, c = _exchange_bits(a, c, 2 * span)
    b, d = _exchange_bits(b, d, 2 * span)
    _store_four(square, row, span, *_exchange_bits(a, b, span), *_exchange_bits(c, d, span))


@kernel
def _finish_words(square: Array, row: int, a: Any, b: Any, c: Any, d: Any) -> None:
    a, c = exchange_lanes(a, c, 2)
    b, d = exchange_lanes(b, d, 2)
    _store_four(square, row, 64, *exchange_lanes(a, b, 1), *exchange_lanes(c, d, 1))


@kernel
def _store_four(square: Array, row: int, step: int, a: Any, b: Any, c: Any, d: Any) -> None:
    store(square, row * LANES, a)
    store(square, (row + step) * LANES, b)
    store(square, (row + 2 * step) * LANES, c)
    store(square, (row + 3 * step) * LANES, d)


@kernel
def _exchange_eight_rows(square: Array, row: int, span: int) -> None:
    """The exchanges of 4·`span`, 2·`span` and `span` bits, among eight rows that are `span` apart."""
    at, step = row * LANES, span * LANES
    a, e = _exchange_bits(load(square, at), load(square, at + 4 * step), 4 * span)
    b, f = _exchange_bits(load(square, at + step), load(square, at + 5 * step), 4 * span)
    c, g = _exchange_bits(load(square, at + 2 * step), load(square, at + 6 * step), 4 * span)
    d, h = _exchange_bits(load(square, at + 3 * step), load(square, at + 7 * step), 4 * span)
    _finish_bits(square, row, span, a, b, c, d)
    _finish_bits(square, row + 4 * span, span, e, f, g, h)


@kernel
def transpose(rows: Array, starts: Array, w: int, square: Array) -> None:
    """Fill `square` with the transpose of the BLOCK vectors that lie `w` words past the offsets `starts` in `rows`."""
    for i in range(64):
        a, e = exchange_lanes(load(rows, starts[i] + w), load(rows, starts[i + 256] + w), 4)
        b, f = exchange_lanes(load(rows, starts[i + 64] + w), load(rows, starts[i + 320] + w), 4)
        c, g = exchange_lanes(load(rows, starts[i + 128] + w), load(rows, starts[i + 384] + w), 4)
        d, h = exchange_lanes(load(rows, starts[i + 192] + w), load(rows, starts[i + 448] + w), 4)
        _finish_words(square, i, a, b, c, d)
        _finish_words(square, i + 256, e, f, g, h)
    for first in range(0, BLOCK, 64):
        for i in range(8):
            _exchange_eight_rows(square, first + i, 8)
            for j in range(first + 8 * i, first + 8 * i + 8):  # Callers go on to the next vector of the same rows.
                prefetch(rows, starts[j] + w + LANES)
        for i in range(8):
            _exchange_eight_rows(square, first + 8 * i, 1)
