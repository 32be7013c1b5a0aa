"""A weighted sum of bit rows, by carry-save adders: about three vector operations for 512 entries.

The running sums are held as bit planes: plane b has bit b of every column's sum. A row is added once for each set bit
of its weight, so small and zero weights, which are nearly all of them in message passing, cost little or nothing.
"""

from typing import Any

import numpy as np

from planted.runtime.jit import Array, kernel
from planted.runtime.vectors import LANES, equal, load, lowest_bit, select, splat, store

PLANES = 32
"""Bit planes of scratch space that a sum needs."""

GROUP = 16
"""Rows added at once. The scratch list needs this many spare places."""

_ONE = np.uint64(1)


@kernel
def _add_three(a: Any, b: Any, c: Any) -> tuple[Any, Any]:
    """A full adder in every bit position: the sum and the carry."""
    partial = a ^ b
    return partial ^ c, a & b | partial & c


@kernel
def _add_four(rows: Array, listed: Array, first: int, w: int, ones: Any, twos: Any) -> tuple[Any, Any, Any]:
    ones, left = _add_three(ones, load(rows, listed[first] + w), load(rows, listed[first + 1] + w))
    ones, right = _add_three(ones, load(rows, listed[first + 2] + w), load(rows, listed[first + 3] + w))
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
def weighted_row_sum(
    rows: Array, size: int, words: int, weights: Array, listed: Array, planes: Array, out: Array
) -> int:
    """Set the int32 `out` to the sum of ``weights[v]`` times row v, over v < size. Return how many rows were added.

    Rows are `words` apart, and row `size` must be zero: it pads the last group. The int16 `weights` are not negative,
    and are zero from `size` to the next multiple of 64.
    """
    present = 0
    for v in range(size):
        present |= weights[v]
    for at in range(0, PLANES * words, LANES):
        store(planes, at, splat(np.uint64(0)))
    level, reached, top, added = int(np.int64(0)), 0, int(np.int64(0)), 0
    while present >> level:
        bit, count = splat(np.int16(1 << level)), 0
        for first in range(0, size, 64):
            word = equal(load(weights, first) & bit, bit) | equal(load(weights, first + 32) & bit, bit) << np.uint64(32)
            while word:
                listed[count] = (first + lowest_bit(word)) * words
                count += 1
                word &= word - _ONE
        for i in range(GROUP):
            listed[count + i] = size * words
        for first in range(0, count, GROUP):
            reached += min(GROUP, count - first) << level
            while reached >> top:
                top += 1
            _add_group(rows, words, listed, first, level, top, planes)
        added += count
        level += 1
    for w in range((size + 63) >> 6):
        a = b = c = d = splat(np.int32(0))
        for level in range(top):
            word, value = planes[level * words + w], splat(np.int32(1 << level))
            a = select(word, a | value, a)
            b = select(word >> np.uint64(16), b | value, b)
            c = select(word >> np.uint64(32), c | value, c)
            d = select(word >> np.uint64(48), d | value, d)
        store(out, 64 * w, a)
        store(out, 64 * w + 16, b)
        store(out, 64 * w + 32, c)
        store(out, 64 * w + 48, d)
    return added
