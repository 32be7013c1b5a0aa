"""Adjacency matrices in Matrix Market and NumPy files. NumPy does the parsing."""

import re
import tokenize
import warnings
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
from numpy.lib import format as npy

from planted.formats.printing import write_edges
from planted.formats.source import Source
from planted.graph import Graph, bits
from planted.graph.assembly import pack_matrix, side_of
from planted.graph.cells import shown
from planted.graph.entries import Entries
from planted.graph.limits import check_size
from planted.runtime.jit import Array
from planted.runtime.memory import require_memory

_FIELDS = {"pattern": 0, "integer": 1, "real": 1, "double": 1, "complex": 2}
_BYTES_PER_ENTRY = 128


def _content(source: Source) -> tuple[list[str], str]:
    """The words of the banner, and the next line that is not blank or a comment."""
    banner: list[str] = []
    for line in source.lines():
        if not banner and re.match(r"\s*%+\s*matrixmarket", line, re.IGNORECASE):
            banner = line.lower().split()
        elif line.strip()[:1] not in "%":
            return banner, line
    raise source.fault("the file ends before the line with the size of the matrix")


def _parsed(lines: list[str], n: int, indices: int, values: int) -> Array:
    """The entries on some lines; ValueError if any is malformed, and IndexError if any is outside the matrix."""
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # There may be only comments.
        entries = np.loadtxt(lines, [("at", np.int64, (indices,)), ("value", float, (values,))], "%", ndmin=1)
    if not entries["at"].min(initial=1) >= 1 or entries["at"].max(initial=0) > n:
        raise IndexError
    return entries


def _entry_batches(source: Source, n: int, indices: int, values: int | None) -> Iterator[tuple[Array, Array | None]]:
    """Yield the indices, from 0, and the values of the entries. A bare banner leaves `values` to the first one."""
    for block in source.blocks():
        lines = block.replace("\x1a", "").split("\n")
        if values is None and (first := next((line for line in lines if line.strip()[:1] not in "%"), "")):
            values = min(1, max(0, len(first.split()) - indices))
        try:
            entries = _parsed(lines, n, indices, values or 0)
        except (ValueError, IndexError):
            for number, line in enumerate(lines, source.line + 1):
                try:
                    _parsed([line], n, indices, values or 0)
                except IndexError:
                    raise source.fault(f"{shown(line)} is out of bounds: indices are 1 to {n:,}", number) from None
                except ValueError:
                    cause = f"expected an entry of {indices + (values or 0)} numbers, got {shown(line)}"
                    raise source.fault(cause, number) from None
            raise
        numbers = entries["value"].copy().view(complex) if values == 2 else entries["value"]
        yield entries["at"] - 1, numbers[:, 0] if values else None


def _add_columns(entries: Entries, batches: Iterator[tuple[Array, Array | None]], starts: Array, n: int) -> int:
    """Add a dense matrix whose column c is entries ``starts[c]`` to ``starts[c + 1]``, and ends in the last row."""
    count = 0
    for _, values in batches:
        if values is not None:
            at = np.flatnonzero(values[: max(0, starts[-1] - count)])
            columns = np.searchsorted(starts, at + count, "right") - 1
            entries.add(n - (starts[columns + 1] - at - count), columns, values[at])
            count += values.size
    return count


def read_matrix_market(source: Source) -> Iterator[Graph]:
    """Yield the graph of a Matrix Market file, whose banner may be shortened or missing."""
    source.expect(0)
    banner, size_line = _content(source)
    dense, first = "array" in banner, source.line
    sizes = [int(cell) for cell in size_line.split() if re.fullmatch("[0-9]{1,18}", cell)]
    if not len(sizes) == len(size_line.split()) == 3 - dense:
        raise source.fault(f"expected the size of the matrix, got {shown(size_line)}", first)
    n = side_of((sizes[0], sizes[1]))
    if dense and n > bits.MAX_VERTICES:
        raise source.fault(f"a dense matrix may have at most {bits.MAX_VERTICES:,} rows, got {n:,}", first)
    check_size(n, 0 if dense or source.options.any_count else sizes[2] // 2)
    entries, count = Entries(n), 0
    symmetry = next((word for word in banner if word in ("symmetric", "skew-symmetric", "hermitian")), "general")
    values = next((_FIELDS[word] for word in banner if word in _FIELDS), None)
    if dense:
        lengths = np.full(n, n) if symmetry == "general" else np.arange(n, 0, -1) - (symmetry == "skew-symmetric")
        starts = np.append(0, np.cumsum(lengths))
        source.expect(_BYTES_PER_ENTRY * (promised := int(starts[-1])))
        count = _add_columns(entries, _entry_batches(source, n, 0, values or 1), starts, n)
    else:
        source.expect(_BYTES_PER_ENTRY * min(promised := sizes[2], n * n))
        for at, numbers in _entry_batches(source, n, 2, values):
            entries.add(at[:, 0], at[:, 1], numbers)
            count += len(at)
    if count != promised and (dense or not source.options.any_count):
        cause = f"the size line promises {promised:,} entries and the file has {count:,}, so it may be cut off"
        raise source.fault(cause + ("" if dense else "; --any-count reads it as it is"), first)
    yield entries.graph(range(1, n + 1), one_sided=symmetry != "general" or "general" not in banner)


def write_matrix_market(graph: Graph, stream: BinaryIO) -> None:
    """Write the lower triangle of a symmetric pattern, without ever holding a list of all the edges."""
    stream.write(b"%%MatrixMarket matrix coordinate pattern symmetric\n")
    stream.write(b"%d %d %d\n" % (graph.n, graph.n, graph.edge_count))
    write_edges(graph, stream, range(1, graph.n + 1), swap=True)


def read_npy(source: Source) -> Iterator[Graph]:
    """Yield the graph of a ``.npy`` file. Nothing in it is unpickled."""
    version = npy.read_magic(source.stream)
    try:
        shape, _, dtype = (npy.read_array_header_1_0 if version == (1, 0) else npy.read_array_header_2_0)(source.stream)
    except (SyntaxError, TypeError, tokenize.TokenError):
        raise source.fault("the header of the .npy file is damaged") from None
    if dtype.kind not in "biufc":
        raise source.fault(f"an adjacency matrix must hold numbers, got {dtype}")
    check_size(n := side_of(shape))
    require_memory(n * n * dtype.itemsize, f"a dense matrix of {n:,} vertices")
    matrix = np.empty(shape, dtype)  # The order of the axes does not matter: the transpose is the same graph.
    if source.stream.readinto(matrix.reshape(-1).view(np.uint8).data) < matrix.nbytes:
        raise source.fault("the file is cut off")
    if source.stream.read(1):  # This also makes a decompressor reach its checksum.
        raise source.fault("the file is damaged: it goes on after its matrix")
    rows, notes = pack_matrix(matrix)
    yield Graph(rows, notes=notes)


def write_npy(graph: Graph, stream: BinaryIO) -> None:
    """Write the adjacency matrix as bytes of 0 and 1."""
    step = bits.rows_per_piece(graph.rows)
    npy.write_array_header_1_0(stream, {"descr": "|u1", "fortran_order": False, "shape": (graph.n, graph.n)})
    for start in range(0, graph.n, step):
        stream.write(bits.unpack(graph.rows[start : start + step], graph.n).tobytes())
