"""Gathering edges before the vertices are known, in memory that grows only with the vertices."""

from tempfile import SpooledTemporaryFile
from typing import Self

import numpy as np

from planted.formats.source import BLOCK
from planted.graph.assembly import Assembly
from planted.graph.limits import MAX_VERTICES, check_size
from planted.runtime.jit import Array, kernel
from planted.runtime.memory import require_memory

_SPOOLED_BYTES = 1 << 24
_SMALL = 1 << 27  # Numbers below this are their own slots. Memory is used only up to the largest one met.


class Collector:
    """Holds the ends of edges as small integers, called slots: up to 16 MB in memory, and more in a temporary file."""

    def __enter__(self) -> Self:
        self._spool = SpooledTemporaryFile(_SPOOLED_BYTES)
        return self

    def __exit__(self, *_: object) -> None:
        self._spool.close()

    def add(self, slots: Array) -> None:
        """Add edges, given as u, v, u, v, ..."""
        self._spool.write(slots.astype(np.int32, copy=False).data)

    def assemble(self, n: int, positions: Array) -> Assembly:
        """The edges among `n` vertices, where slot s is the vertex at ``positions[s]``."""
        assembly = Assembly(n)
        self._spool.seek(0)
        while data := self._spool.read(4 * BLOCK):
            assembly.add(positions.take(np.frombuffer(data, np.int32)))
        return assembly


@kernel
def _intern(numbers: Array, seen: Array, table: Array, count: int, slots: Array) -> int:
    """Give each number a slot. Large ones go into a hash table of (number, slot), which has `count`; returns that."""
    mask = len(table) - 1
    for i in range(numbers.size):
        number = numbers[i]
        if number < seen.size:
            seen[number], slots[i] = True, number
            continue
        at = (number * 0x5851F42D4C957F2D) >> 32 & mask
        while table[at, 0] != number and table[at, 0] != 0:
            at = (at + 1) & mask
        if table[at, 0] == 0:
            count += 1
            table[at, 0], table[at, 1] = number, -count
        slots[i] = table[at, 1]
    return count


class Register:
    """Gives a slot to each vertex that an edge list mentions: first to plain numbers in bulk, then to any text.

    Small numbers are their own slots, and all others count down from −1.

    Attributes
    ----------
    texts : dict
        The slot of each name that came as text, in order of mention. It may spell a number that has a slot already.
    """

    def __init__(self) -> None:
        self._seen, self._top = np.zeros(_SMALL, bool), 0
        self._table, self._large = np.zeros((1, 2), np.int64), 0
        self.texts: dict[str, int] = {}

    def _large_numbers(self) -> Array:
        """The numbers of the slots −1, −2, ..."""
        used, numbers = self._table[self._table[:, 0] != 0], np.empty(self._large, np.int64)
        numbers[-1 - used[:, 1]] = used[:, 0]
        return numbers

    def _check_room(self, count: int) -> None:
        if count > MAX_VERTICES:
            raise ValueError(f"the file has more than {MAX_VERTICES:,} vertices, the most that a graph may have")

    def _grow(self, needed: int) -> None:
        old, size = self._large_numbers(), 1 << (2 * needed).bit_length()
        require_memory(16 * size, f"numbering {needed:,} vertices")
        self._table = np.zeros((size, 2), np.int64)
        _intern(old, self._seen, self._table, 0, np.empty(old.size, np.int32))

    def number_slots(self, numbers: Array) -> Array:
        """The slots of some integers, none negative."""
        largest = int(numbers.max(initial=0))
        if largest >= _SMALL:
            largest = int(numbers.max(initial=0, where=numbers < _SMALL))
            if 3 * (self._large + numbers.size) > 2 * len(self._table):
                self._grow(self._large + numbers.size)
        self._top = max(self._top, largest + 1)
        slots = np.empty(numbers.size, np.int32)
        self._large = _intern(numbers, self._seen, self._table, self._large, slots)
        self._check_room(self._large)
        return slots

    def text_slot(self, text: str) -> int:
        """The slot of a name. No more numbers may be entered in bulk after this."""
        slot = self.texts.setdefault(text, -1 - self._large - len(self.texts))
        self._check_room(len(self.texts))
        return slot

    def numbers(self) -> tuple[Array, Array]:
        """The numbers that were entered in bulk, in order, and their slots."""
        small, large = np.flatnonzero(self._seen[: self._top]), self._large_numbers()
        check_size(small.size + large.size)
        order = np.argsort(large)
        return np.concatenate((small, large[order])), np.concatenate((small, -1 - order))

    def blank_positions(self) -> Array:
        """An array that every slot is an index of."""
        return np.zeros(self._top + self._large + len(self.texts), np.int32)
