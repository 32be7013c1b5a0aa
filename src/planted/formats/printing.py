"""Lines of numbers, and of names, printed in bulk."""

from collections.abc import Hashable, Sequence
from itertools import pairwise
from typing import BinaryIO

import numpy as np

from planted.formats.names import cells_of, integers
from planted.graph import Graph
from planted.runtime.jit import Array, kernel

_NEWLINE, _ZERO = b"\n0"
_NUMBERS_AT_ONCE = 1 << 17
_LONGEST_NUMBER = 19


@kernel
def _print(numbers: Array, marks: Array, tag: Array, out: Array) -> int:
    """Print each number, unless it is negative, and then its mark. `tag` starts each line. Returns the length."""
    at, ten = 0, np.uint64(10)
    for i in range(numbers.size):
        if i == 0 or marks[i - 1] == _NEWLINE:
            for letter in tag:
                out[at] = letter
                at += 1
        if numbers[i] >= 0:
            value, digits, power = np.uint64(numbers[i]), 1, ten
            while power <= value:
                digits, power = digits + 1, power * ten
            for place in range(at + digits - 1, at - 1, -1):
                out[place] = np.uint64(_ZERO) + value % ten
                value //= ten
            at += digits
        out[at] = marks[i]
        at += 1
    return at


def write_numbers(stream: BinaryIO, numbers: Array, marks: Array, tag: bytes = b"") -> None:
    """Write each number that is not negative, each followed by its byte of `marks`, with `tag` before each line."""
    out = np.empty(numbers.size * (_LONGEST_NUMBER + 1 + len(tag)), np.uint8)
    stream.write(out[: _print(numbers, marks, np.array(list(tag), np.uint8), out)].data)


def _write_names(graph: Graph, stream: BinaryIO, names: Sequence[Hashable], separator: str) -> None:
    cells = np.array([str(cell).encode() for cell in cells_of(names, separator)], object)
    for block in graph.edge_blocks():
        starts = np.flatnonzero(np.diff(block[:, 0], prepend=-1, append=-1)).tolist()
        partners = cells[block[:, 1]].tolist()
        for start, stop in pairwise(starts):
            before = cells[block[start, 0]] + separator.encode()
            stream.write(before + (b"\n" + before).join(partners[start:stop]) + b"\n")


def write_edges(
    graph: Graph,
    stream: BinaryIO,
    names: Sequence[Hashable],
    separator: str = " ",
    tag: bytes = b"",
    *,
    swap: bool = False,
) -> None:
    """Write a line for each edge, with its earlier end first. Numbered ones may have a `tag`, and `swap` the ends."""
    numbers = integers(names)
    if numbers is None or numbers.min(initial=0) < 0:
        _write_names(graph, stream, names, separator)
        return
    for block in graph.edge_blocks():
        ends = block[:, ::-1].ravel() if swap else block.ravel()
        for start in range(0, ends.size, _NUMBERS_AT_ONCE):
            piece = ends[start : start + _NUMBERS_AT_ONCE]
            marks = np.tile(np.array([ord(separator), _NEWLINE], np.uint8), piece.size // 2)
            write_numbers(
                stream,
                piece + np.int64(names.start) if isinstance(names, range) and names.step == 1 else numbers[piece],
                marks,
                tag,
            )
