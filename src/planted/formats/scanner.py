"""The fast path of the text formats: lines that hold two plain numbers are parsed in bulk."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from planted.formats.source import Source
from planted.runtime.jit import Array, kernel

LARGEST = 10**18 - 1
"""The largest number that the fast path reads."""

_NEWLINE, _TAB, _SPACE, _QUOTE, _HASH, _PERCENT, _ZERO = b'\n\t "#%0'


class Rules(NamedTuple):
    """What a plain line looks like. Letters are byte values, and a space as separator means any blanks.

    Where the cell in column `weight` is zero or empty, the line's first number u is given as ~u, which is negative.
    """

    tag: int = 0
    separator: int = _SPACE
    first: int = 0
    second: int = 1
    width: int = LARGEST
    low: int = 0
    high: int = LARGEST
    weight: int = -1


@kernel
def _scan(data: Array, at: int, rules: Array, out: Array, count: int) -> tuple[int, int, int, int]:
    """Append the ends on plain lines to ``out[:count]``, from byte `at` to the first line that is not plain or blank.

    Returns the new `at` and `count`, the lines passed, and the most cells on one. `data` ends with a newline.
    """
    tag, separator, first, second, width = rules[0], rules[1], rules[2], rules[3], rules[4]
    low, high, weight = rules[5], rules[6], rules[7]
    spaced = separator == _SPACE
    tab = _SPACE if separator == _TAB else _TAB  # A tab that separates cells is no padding.
    lines = widest = 0
    while at < data.size:
        p, one = np.uint64(at), np.uint64(1)
        while data[p] == _SPACE or data[p] == tab:
            p += one
        if data[p] != _NEWLINE:
            if data[p] == _HASH or data[p] == _PERCENT:
                break
            if tag:
                if data[p] | 32 != tag or (data[p + one] != _SPACE and data[p + one] != _TAB):
                    break
                p += one
            u = v = np.int64(-1)
            cell = filled = 0
            zero = weight >= 0
            while data[p] != _NEWLINE:
                while data[p] == _SPACE or data[p] == tab:
                    p += one
                start, value = p, np.int64(0)
                while _ZERO <= data[p] < _ZERO + 10:
                    value = 10 * value + (np.int64(data[p]) - _ZERO)
                    p += one
                if p == start or p - start > 18 or (data[start] == _ZERO and p - start > 1):
                    value = np.int64(-1)
                while data[p] != _NEWLINE and data[p] != separator and not (spaced and data[p] == _TAB):
                    if data[p] != _SPACE and data[p] != tab:
                        value = np.int64(-1)
                    if data[p] == _QUOTE:
                        return at, count, lines, widest
                    p += one
                if cell == weight:
                    for digit in data[start:p]:
                        zero &= not _ZERO < digit < _ZERO + 10
                u, v = value if cell == first else u, value if cell == second else v
                cell += 1
                filled = cell if p > start else filled
                if data[p] != _NEWLINE:
                    p += one
            if min(u, v) < low or max(u, v) > high or filled > width:
                break
            out[count], out[count + 1] = ~u if zero else u, v
            count += 2
            widest = max(widest, filled)
        at = np.int64(p) + 1  # type: ignore[assignment]
        lines += 1
    return at, count, lines, widest


class Scanner:
    """Reads the plain lines of a source in bulk.

    Attributes
    ----------
    widest : int
        The most cells seen on a plain line, not counting its tag.
    """

    def __init__(self, source: Source, rules: Rules) -> None:
        self._source, self._rules, self.widest = source, np.array(rules, np.int64), 0

    def batches(self, other: Callable[[str], Sequence[int] | None]) -> Iterator[Array]:
        """Yield edges as arrays of u, v, u, v, ...

        A line that is not plain goes to `other`, which returns its two ends, or nothing to skip it, or None to stop
        and leave that line and all after it in the source.
        """
        source = self._source
        while data := source.block().encode(errors="surrogateescape"):
            array, out = np.frombuffer(data, np.uint8), np.empty(len(data), np.int64)
            at = count = 0
            while at < len(data):
                at, count, lines, widest = _scan(array, at, self._rules, out, count)
                source.line += lines
                self.widest = max(self.widest, widest)
                if at == len(data):
                    break
                stop = data.index(b"\n", at) + 1
                source.line += 1
                if (ends := other(data[at:stop].decode(errors="surrogateescape"))) is None:
                    rest = [line.decode(errors="surrogateescape") for line in data[at:].splitlines(keepends=True)]
                    source.line += len(rest) - 1
                    source.unread(rest)
                    yield out[:count]
                    return
                if ends:
                    out[count : count + 2] = ends
                at, count = stop, count + len(ends)
            yield out[:count]
