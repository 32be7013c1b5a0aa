"""A weighted sum of bit rows, by carry-save adders: about three vector operations for 512 entries.

The running sums are held as bit planes: plane b has bit b of every column's sum. A row is added once for each set bit
of its weight, so small and zero weights, which are nearly all of them in message passing, cost little or nothing.
"""

from typing import Any

import numpy as np

from planted.runtime.jit import Array, kernel
from planted.runtime.vectors import LANES, less, load, lowest_bit, select, splat, store

_SUM_BITS = 16

PLANES = _SUM_BITS + 4
"""Bit planes of scratch space that a sum needs."""

GROUP = 16
"""Rows added at once. A scratch list needs this many spare places."""

_ONE = np.uint64(1)


@kernel
def _add_three(a: Any, b: Any, c: Any) -> tuple[Any, Any]:
    """A full adder in every bit position: the sum and the carry."""
    partial = a ^ b
    return partial ^ c, a & b | partial & c


@kernel
def _listed_row(rows: Array, listed: Array, i: int, w: int) -> Any:
    return load(rows, listed[np.uint64(i)] + w)  # An unsigned index needs no check for sign.


@kernel
def _add_four(rows: Array, listed: Array, i: int, w: int, ones: Any, twos: Any) -> tuple[Any, Any, Any]:
    ones, left = _add_three(ones, _listed_row(rows, listed, i, w), _listed_row(rows, listed, i + 1, w))
    ones, right = _add_three(ones, _listed_row(rows, listed, i + 2, w), _listed_row(rows, listed, i + 3, w))
    twos, carry = _add_three(twos, left, right)
    return ones, twos, carry


@kernel
def _add_group(rows: Array, words: int, listed: Array, first: int, level: int, top: int, planes: Array) -> None:
    """Add 2**level times the rows that start at ``listed[first : first + GROUP]``. The sums fit in `top` bits."""
    for w in range(0, words, LANES):
        at = level * words + w
        ones, twos, a = _add_four(rows, listed, first, w, load(planes, at), load(planes, at + words))
        ones, twos, b = _add_four(rows, listed, first + 4, w, ones, twos)
        fours, left = _add_three(load(planes, at + 2 * words), a, b)
        ones, twos, a = _add_four(rows, listed, first + 8, w, ones, twos)
        ones, twos, b = _add_four(rows, listed, first + 12, w, ones, twos)
        fours, right = _add_three(fours, a, b)
        eights, carry = _add_three(load(planes, at + 3 * words), left, right)
        store(planes, at, ones)
        store(planes, at + words, twos)
        store(planes, at + 2 * words, fours)
        store(planes, at + 3 * words, eights)
        for higher in range(level + 4, top):
            plane = load(planes, higher * words + w)
            store(planes, higher * words + w, plane ^ carry)
            carry &= plane


@kernel
def _list_weighted(weights: Array, size: int, waiting: Array) -> int:
    """Put in `waiting` the vertices whose weight is not zero, and return how many."""
    zero, count = splat(np.int16(0)), np.uint64(0)
    for first in range(0, size, 64):
        word = less(zero, load(weights, first)) | less(zero, load(weights, first + 32)) << np.uint64(32)
        while word:
            waiting[count] = first + lowest_bit(word)
            count += _ONE
            word &= word - _ONE
    return int(np.int64(count))


@kernel
def _read_planes(planes: Array, words: int, size: int, top: int, out: Array) -> None:
    for w in range((size + 63) >> 6):
        low = high = splat(np.uint16(0))
        for level in range(top):
            word, value = planes[np.uint64(level * words + w)], splat(np.uint16(1 << level))
            low = select(word, low | value, low)
            high = select(word >> np.uint64(32), high | value, high)
        store(out, 64 * w, low)
        store(out, 64 * w + 32, high)


@kernel
def weighted_row_sum(rows: Array, weights: Array, lists: Array, planes: Array, out: Array) -> int:
    """Set the uint16 `out` to the sum of ``weights[v]`` times row v, modulo 2**16. Return how many rows were added.

    The last row must be zero: it pads the last group. The int16 `weights` are not negative, and are zero from that row
    to the next multiple of 64. The scratch `lists` are two.
    """
    size, words, waiting, listed = len(rows) - 1, rows.shape[1], lists[0], lists[1]
    for at in range(0, PLANES * words, LANES):
        store(planes, at, splat(np.uint64(0)))
    left = _list_weighted(weights, size, waiting)
    level, reached, top, added = int(np.int64(0)), 0, int(np.int64(0)), 0
    while left:
        count = kept = 0
        for i in range(left):  # Without branches, which would be mispredicted half the time.
            v = waiting[i]
            weight = weights[np.uint64(v)] >> level
            listed[np.uint64(count)], waiting[np.uint64(kept)] = v * words, v
            count += weight & 1
            kept += weight > 1
        for i in range(GROUP):
            listed[np.uint64(count + i)] = size * words
        for first in range(0, count, GROUP):
            reached += min(GROUP, count - first) << level
            while reached >> top and top < _SUM_BITS:
                top += 1
            _add_group(rows, words, listed, first, level, top, planes)
        left, level, added = kept, level + 1, added + count
    _read_planes(planes, words, size, top, out)
    return added
