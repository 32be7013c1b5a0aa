"""Gathering edges before the vertices are known, in memory that does not grow with the edges."""

from tempfile import SpooledTemporaryFile
from typing import Self

import numpy as np

from planted.formats.source import BLOCK
from planted.graph import bits
from planted.graph.assembly import Assembly
from planted.runtime.jit import Array, kernel

_SPOOLED_BYTES = 1 << 24
_TABLE_SIZE = 1 << (2 * bits.MAX_VERTICES).bit_length()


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
        while data := self._spool.read(BLOCK):
            assembly.add(positions.take(np.frombuffer(data, np.int32)))
        return assembly


@kernel
def _intern(table: Array, numbers: Array, room: int, slots: Array) -> int:
    """Find or give each number a slot of a hash table that holds it plus one. Returns the room left, or −1."""
    mask = table.size - 1
    for i in range(numbers.size):
        key = numbers[i] + 1
        slot = key & mask  # Small numbers never collide, and stay close together.
        while table[slot] != key:
            if table[slot] == 0:
                if room == 0:
                    return -1
                table[slot] = key
                room -= 1
            else:
                slot = (slot + ((key * 0x5851F42D4C957F2D) >> 40 | 1)) & mask
        slots[i] = slot
    return room


class Register:
    """Gives a slot to each vertex that an edge list mentions: first to plain numbers in bulk, then to any text.

    Attributes
    ----------
    slots : dict
        The slot of each name, as text. It has the numbers only after `close_numbers`.
    """

    def __init__(self) -> None:
        self._table = np.zeros(_TABLE_SIZE, np.int64)
        self._room = bits.MAX_VERTICES
        self.slots: dict[str, int] = {}

    @property
    def size(self) -> int:
        """A bound on the slots in use."""
        return _TABLE_SIZE + len(self.slots)

    def _check_room(self) -> None:
        if self._room < 0:
            raise ValueError(f"the file has more than {bits.MAX_VERTICES:,} vertices, the most that a graph may have")

    def number_slots(self, numbers: Array) -> Array:
        """The slots of some integers, none negative."""
        slots = np.empty(numbers.size, np.int32)
        self._room = _intern(self._table, numbers, self._room, slots)
        self._check_room()
        return slots

    def close_numbers(self) -> None:
        """Enter the numbers met so far in `slots`, in order."""
        used = np.flatnonzero(self._table != 0)
        used = used[np.argsort(self._table[used])]
        self.slots = dict(zip(map(str, (self._table[used] - 1).tolist()), used.tolist(), strict=True))

    def slot(self, text: str) -> int:
        """The slot of a name."""
        if text not in self.slots:
            self._room -= 1
            self._check_room()
            self.slots[text] = self.size
        return self.slots[text]
