"""Adjacency matrices in Matrix Market and NumPy files. SciPy and NumPy do the parsing."""

import io
import re
import tokenize
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
from numpy.lib import format as npy

from planted.formats.scanner import write_edges
from planted.formats.source import Source, shown
from planted.graph import Graph, bits
from planted.graph.adapters import from_sparse
from planted.graph.assembly import check_size, pack_matrix, side_of
from planted.runtime.memory import require_memory

_FIELDS = {"pattern": 0, "integer": 1, "real": 1, "double": 1, "complex": 2}
_VALUE = r"-?+(?:(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][-+]?+[0-9]++)?+|(?i:nan|inf))"


def _content(source: Source) -> tuple[list[str], str]:
    """The words of the banner, and the next line that is not blank or a comment."""
    banner: list[str] = []
    for line in source.lines():
        if not banner and re.match(r"\s*%+\s*matrixmarket", line, re.IGNORECASE):
            banner = line.lower().split()
        elif line.strip()[:1] not in "%":
            return banner, line
    raise source.fault("the file ends before the line with the size of the matrix")


def _checked_entries(source: Source, indices: int, values: int | None) -> tuple[bytearray, int, int]:
    """The entries, their count and the values in each. SciPy reads 2.7 as the index 2, and skips what follows it."""
    body, count = bytearray(), 0
    while block := source.block():
        block = re.sub(r"(?m)^[ \t]*%.*", "", block) if "%" in block else block
        if values is None and block.strip():
            values = min(1, max(0, len(block.lstrip().partition("\n")[0].split()) - indices))
        cells = ["[0-9]{1,18}+"] * indices + [_VALUE] * (values or 0)
        entry = r"[ \t]++".join(cells)
        good = re.match(rf"(?:[ \t]*+(?:{entry}[ \t]*+)?\n)*+", block)
        if good and good.end() < len(block):
            line = block[good.end() :].partition("\n")[0]
            cause = f"expected an entry of {len(cells)} numbers, got {shown(line)}"
            raise source.fault(cause, source.line + block.count("\n", 0, good.end()) + 1)
        lines = block.count("\n")
        source.line += lines
        count += lines - len(re.findall(r"\n(?=[ \t]*\n)", "\n" + block))
        body += block.encode()
    return body, count, values or 0


def read_matrix_market(source: Source) -> Iterator[Graph]:
    """Yield the graph of a Matrix Market file, whose banner may be shortened or missing."""
    from scipy.io import mmread

    banner, size_line = _content(source)
    dense, first = "array" in banner, source.line
    sizes = [int(cell) for cell in size_line.split() if re.fullmatch("[0-9]{1,18}", cell)]
    if not len(sizes) == len(size_line.split()) == 3 - dense:
        raise source.fault(f"expected the size of the matrix, got {shown(size_line)}", first)
    check_size(n := side_of((sizes[0], sizes[1])))
    symmetry = next((word for word in banner if word in ("symmetric", "skew-symmetric", "hermitian")), "general")
    stated = next((_FIELDS[word] for word in banner if word in _FIELDS), None)
    body, count, values = _checked_entries(source, 0 if dense else 2, max(1, stated or 1) if dense else stated)
    triangle = n * (n - 1) // 2 + n * (symmetry != "skew-symmetric")
    promised = sizes[2] if not dense else n * n if symmetry == "general" else triangle
    if count != promised and (dense or not source.options.any_count):
        cause = f"the size line promises {promised:,} entries and the file has {count:,}, so it may be cut off"
        raise source.fault(cause + ("" if dense else "; --any-count reads it as it is"), first)
    # A symmetric matrix is read as it is stored: the graph is mirrored anyway, and some files hold both triangles.
    kind = f"array {'complex' if values == 2 else 'real'} {symmetry}"
    kind = kind if dense else f"coordinate {('pattern', 'real', 'complex')[values]} general"
    size = f"{n} {n}" if dense else f"{n} {n} {count}"
    body[:0] = f"%%MatrixMarket matrix {kind}\n".encode() + b"%\n" * max(0, first - 2) + f"{size}\n".encode()
    notes: list[str] = []
    if count == 0:
        rows = bits.zero_rows(n)
    elif dense:
        rows, notes = pack_matrix(mmread(io.BytesIO(body), spmatrix=False))
    else:
        graph = from_sparse(
            mmread(io.BytesIO(body), spmatrix=False), one_sided=symmetry != "general" or "general" not in banner
        )
        rows, notes = graph.rows, list(graph.notes)
    yield Graph(rows, names=range(1, n + 1), notes=notes)


def write_matrix_market(graph: Graph, stream: BinaryIO) -> None:
    """Write the lower triangle of a symmetric pattern, without ever holding a list of all the edges."""
    stream.write(b"%%MatrixMarket matrix coordinate pattern symmetric\n")
    stream.write(b"%d %d %d\n" % (graph.n, graph.n, graph.edge_count))
    write_edges(graph, stream, range(1, graph.n + 1), "{v} {u}")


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
    rows, notes = pack_matrix(matrix)
    yield Graph(rows, notes=notes)


def write_npy(graph: Graph, stream: BinaryIO) -> None:
    """Write the adjacency matrix as bytes of 0 and 1."""
    npy.write_array_header_1_0(stream, {"descr": "|u1", "fortran_order": False, "shape": (graph.n, graph.n)})
    step = bits.rows_per_piece(graph.rows)
    for start in range(0, graph.n, step):
        stream.write(bits.unpack(graph.rows[start : start + step], graph.n).tobytes())
