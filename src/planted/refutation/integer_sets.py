"""Sets of vertices as the bits of Python's integers, for searches too short to repay compiling a kernel."""

from collections.abc import Iterator

import numpy as np

from planted.runtime.jit import Array


def as_set(vertices: Array, n: int) -> int:
    """The set of some of `n` vertices, given as positions or as a mask."""
    flags = np.zeros(n, bool)
    flags[vertices] = True
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def members(vertices: int) -> Iterator[int]:
    """The vertices of a set, from the last."""
    while vertices:
        yield (v := vertices.bit_length() - 1)
        vertices ^= 1 << v
