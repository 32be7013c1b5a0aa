"""graph6 and sparse6, nauty's formats: a graph on each line, six bits in each character."""

import binascii
import re
import string
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from typing import BinaryIO

import numpy as np

from planted.formats.source import BLOCK, Source
from planted.graph import Graph, bits
from planted.graph.assembly import Assembly
from planted.graph.cells import shown
from planted.graph.notes import counted, loop_notes, repeat_notes
from planted.runtime.jit import Array

# Both formats are base64 under another alphabet.
_BASE64 = (string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/").encode()
_FROM_BASE64 = bytes.maketrans(_BASE64, bytes(range(63, 127)))
_TO_BASE64 = b"!" * 63 + _BASE64 + b"!" * 129

_START = re.compile(r"\s*(?:>>(?:graph|sparse)6<<)?(:?)(~~[?-~]{6}|~[?-}][?-~]{2}|[?-}])?")
_WHOLE_LINE = re.compile(r"(~[?-}][?-~]{2}|[?-}])([?-~]*)\n")
_SMALL = 400
_BATCH_VERTICES = 2048


def _decode(text: str) -> Array:
    """The bits of some characters, one a byte."""
    data = text.encode("ascii", "replace").translate(_TO_BASE64) if text.isascii() else b"!"
    if b"!" in data:
        stray = next(character for character in text if not "?" <= character <= "~")
        raise ValueError(f"{stray!r} is not a character of graph6 or sparse6")
    data = binascii.a2b_base64(data + b"A" * (-len(data) % 4))
    return np.unpackbits(np.frombuffer(data, np.uint8), count=6 * len(text))


def _binary_digits(numbers: Array, width: int) -> Array:
    """A row of `width` bits for each number, highest first."""
    return np.unpackbits(numbers.astype(">u4").view(np.uint8).reshape(-1, 4), axis=1)[:, 32 - width :]


def _length(n: int) -> int:
    """The characters in the body of a graph6 line."""
    return -(-n * (n - 1) // 12)


def _dense(n: int, pieces: Iterable[str]) -> Graph:
    """Decode graph6, which lists the rows of the lower triangle one after another."""
    rows = bits.zero_rows(n)
    row_bytes, held, v = rows.view(np.uint8), np.empty(0, np.uint8), 1
    needed, seen = _length(n), 0
    for piece in (piece.rstrip("\n") for piece in pieces):
        held, at = np.concatenate((held, _decode(piece))), 0
        if (seen := seen + len(piece)) > needed:
            raise ValueError(f"the line is too long for a graph6 graph of {counted(n, 'vertex', 'vertices')}")
        while v < n and at + v <= held.size:
            row_bytes[v, : (v + 7) // 8] = np.packbits(held[at : at + v], bitorder="little")
            at, v = at + v, v + 1
        held = held[at:]
    if seen < needed:
        raise ValueError(
            f"the line is cut off: {n:,} vertices need {counted(needed, 'character')}, and it has {seen:,}"
        )
    bits.mirror_lower(rows)
    return Graph(rows)


def _sparse(n: int, pieces: Iterable[str], any_count: bool) -> Graph:
    """Decode sparse6. Each unit is a bit that advances the current vertex, then a vertex to join or to jump to.

    Nothing gives the length of the line, so only its line end, or a step past the last vertex, shows that it is whole.
    """
    assembly, width = Assembly(n), max(1, (n - 1).bit_length())
    held, current, piece = np.empty(0, np.uint8), 0, ""
    for piece in pieces:
        held = np.concatenate((held, _decode(piece.rstrip("\n"))))
        whole = held.size - held.size % (width + 1)
        units, held = held[:whole].reshape(-1, width + 1), held[whole:]
        other = units[:, 1:] @ (1 << np.arange(width)[::-1])
        steps = np.cumsum(units[:, 0], dtype=np.int64)
        # The current vertex is the steps so far plus an offset, which only a jump can raise.
        offsets = np.maximum.accumulate(np.concatenate(([current], other - steps)))
        own = steps + offsets[:-1]
        past = np.maximum(own, other) >= n
        if n > 1 and not units[past].all():
            raise ValueError(f"the sparse6 line is damaged: it names a vertex past the last of {n:,}")
        assembly.add(np.column_stack((own, other))[(other <= own) & ~past])
        current = int(offsets[-1] + steps[-1:].sum())
    if not (piece.endswith("\n") or current >= n or n < 2 or any_count):
        raise ValueError("the sparse6 line has no line end, so it may be cut off; --any-count reads it as it is")
    graph = Graph(assembly.finish())
    graph.notes = (*loop_notes(assembly.loops), *repeat_notes(assembly.listed, graph.edge_count))
    return graph


def _pieces(source: Source, piece: str) -> Iterator[str]:
    """The line that starts with `piece`, in parts of bounded size. Of the blanks at its end, only a newline is kept."""
    following = ""
    while not piece.endswith("\n") and (following := source.text.readline(BLOCK)).strip():
        yield piece
        piece = following
    yield piece.rstrip() + "\n" * ("\n" in (piece[-1:], following[-1:]))


@lru_cache(maxsize=64)
def _size(text: str) -> int:
    """The number of vertices, from the one, four or eight characters that start a graph."""
    return sum((ord(character) - 63) << 6 * i for i, character in enumerate(text[min(2, len(text) // 4) :][::-1]))


def _small_batch(n: int, bodies: list[str]) -> Iterator[Graph]:
    """Decode well-formed graph6 lines of one small size together. One at a time, NumPy's overhead would dominate."""
    if bodies:
        flags = _decode("".join(bodies)).reshape(len(bodies), 6 * len(bodies[0]))[:, : n * (n - 1) // 2]
        matrices = np.zeros((len(bodies), n, n), bool)
        matrices[np.broadcast_to(np.tri(n, k=-1, dtype=bool), matrices.shape)] = flags.view(bool).ravel()
        yield from map(Graph, bits.pack(matrices | matrices.transpose(0, 2, 1)))


def _any_line(source: Source, line: str) -> Iterator[Graph]:
    """Yield the graph of the line that starts with `line`, unless it is blank."""
    start = _START.match(line)
    if start is None or start[2] is None:
        if line.strip() in ("", ">>graph6<<", ">>sparse6<<"):
            return
        raise source.fault(f"expected a graph in graph6 or sparse6, got {shown(line)}", source.line)
    try:
        n, pieces = _size(start[2]), _pieces(source, line[start.end() :])
        graph = _sparse(n, pieces, source.options.any_count) if start[1] else _dense(n, pieces)
    except ValueError as error:
        raise source.fault(str(error), source.line) from None
    yield graph


def read(source: Source) -> Iterator[Graph]:
    """Yield the graph on each line, in either format."""
    size, bodies, room, alike = 0, list[str](), 0, _WHOLE_LINE.fullmatch
    while line := source.text.readline(BLOCK):
        source.line += 1
        if 0 < len(bodies) < room and (whole := alike(line)):  # Nearly every line has the size of the one before.
            bodies.append(whole[1])
            continue
        whole = _WHOLE_LINE.fullmatch(line.removeprefix(">>graph6<<")) if len(line) < _SMALL**2 // 12 else None
        n = _size(whole[1]) if whole else -1
        yield from _small_batch(size, bodies)
        size, bodies = n, []
        if whole and len(whole[2]) == _length(n):
            bodies, room = [whole[2]], _BATCH_VERTICES // (n + 1)
            alike = re.compile(rf"{re.escape(whole[1])}([?-~]{{{_length(n)}}})\n").fullmatch
        else:
            yield from _any_line(source, line)
    yield from _small_batch(size, bodies)


def _encode(flags: Array) -> bytes:
    """The characters for some bits, padded with zeros."""
    text = binascii.b2a_base64(np.packbits(flags).tobytes() + b"\0\0")
    return text[: -(-flags.size // 6)].translate(_FROM_BASE64)


def _write_bits(stream: BinaryIO, n: int, pieces: Iterable[Array]) -> Array:
    """Write the size of a graph and then bits, and return those left over from the last whole character."""
    mark, width = (b"", 6) if n < 63 else (b"~", 18) if n < 63 << 12 else (b"~~?", 30)
    stream.write(mark)
    held = np.empty(0, np.uint8)
    for piece in chain([_binary_digits(np.array([n]), width)], pieces):
        held = np.concatenate((held, piece.ravel()))
        whole = held.size - held.size % 6
        stream.write(_encode(held[:whole]))
        held = held[whole:]
    return held


def _lower_strips(rows: Array) -> Iterator[Array]:
    """The bits of the lower triangle, row after row."""
    step = max(1, 8 * BLOCK // max(1, len(rows)))
    for start in range(0, len(rows), step):
        strip = bits.unpack(rows[start : start + step], min(len(rows), start + step))
        yield np.concatenate([row[:v] for v, row in enumerate(strip, start)])


def write_graph6(graph: Graph, stream: BinaryIO) -> None:
    """Write one line of graph6."""
    stream.write(_encode(_write_bits(stream, graph.n, _lower_strips(graph.rows))) + b"\n")


def write_sparse6(graph: Graph, stream: BinaryIO) -> None:
    """Write one line of sparse6."""
    width, current = max(1, (graph.n - 1).bit_length()), 0

    def units() -> Iterator[Array]:
        nonlocal current
        for block in graph.edge_blocks(lower=True):
            own, other = block.T
            gap = np.diff(own, prepend=current)
            joins = (gap == 1) << width | other
            jumps = np.flatnonzero(gap > 1)
            yield _binary_digits(np.insert(joins, jumps, 1 << width | own[jumps]), width + 1)
            current = int(own.max(initial=current))

    stream.write(b":")
    held = _write_bits(stream, graph.n, units())
    padding = np.ones(-held.size % 6, np.uint8)
    if graph.n == 1 << width and current == graph.n - 2 and padding.size > width:
        padding[0] = 0  # All ones would read as a loop at the last vertex.
    stream.write(_encode(np.concatenate((held, padding))) + b"\n")
