"""METIS graphs: a line of counts, and then the neighbors of each vertex on a line of their own."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import BinaryIO, NamedTuple

import numpy as np

from planted.formats.printing import write_numbers
from planted.formats.source import BLOCK, Source
from planted.graph import Graph
from planted.graph.assembly import Assembly
from planted.graph.cells import shown
from planted.graph.limits import check_size
from planted.graph.notes import counted, loop_notes
from planted.runtime.jit import Array, kernel

_HEADER = re.compile(r"\s*([0-9]{1,18})\s+([0-9]{1,18})(?:\s+([01]{1,3})(?:\s+([0-9]{1,3}))?)?\s*")
_NEWLINE, _TAB, _SPACE, _PERCENT, _ZERO = b"\n\t %0"
_BYTES_PER_NUMBER = 32


class _Header(NamedTuple):
    n: int
    edges: int
    skip: int  # The numbers on a line before its first neighbor: a size, and weights of the vertex.
    step: int  # 2 if a weight follows each neighbor.


def _header(line: str) -> _Header | None:
    if not (match := _HEADER.fullmatch(line)):
        return None
    sized, weighted, edges_weighted = map(int, (match[3] or "").zfill(3))
    if int(match[4] or 0) > 1 and not weighted:
        return None
    return _Header(int(match[1]), int(match[2]), sized + weighted * max(1, int(match[4] or 1)), 1 + edges_weighted)


def _could_be_lists(header: _Header, rows: list[list[str]]) -> bool:
    """Whether rows could be the first vertices' neighbors: each one in range, and listing its neighbor in turn."""
    if any(rows[header.n :]) or not all(cell.isdecimal() and len(cell) < 19 for row in rows for cell in row):
        return False
    if any(row and (len(row) < header.skip or (len(row) - header.skip) % header.step) for row in rows):
        return False
    lists = {u: set(map(int, row[header.skip :: header.step])) for u, row in enumerate(rows, 1)}
    return all(0 < v <= header.n and v != u and u in lists.get(v, [u]) for u in lists for v in lists[u])


def recognizes(source: Source, suffixed: bool) -> bool:
    """Whether the start of a text file is METIS. Where it has the suffix, it need only be unlike an edge list."""
    lines = source.opening().splitlines()[: None if source.is_short else -1]
    lines = [line for line in lines if not line.lstrip().startswith("%")]
    start = next((at for at, line in enumerate(lines) if line.strip()), None)
    if start is None or (header := _header(lines[start])) is None:
        return False
    rows = [line.split() for line in lines[start + 1 :]]
    widths = {len(row) for row in rows if row}
    if suffixed and widths != {len(lines[start].split())}:
        return True
    if not widths or not _could_be_lists(header, rows):
        return False
    # Rows of two, as in a cycle, could still be edges: they need more to show.
    in_turn = any(int(cell) <= len(rows) for row in rows for cell in row)
    return widths != {2} or (in_turn and (len(rows) >= header.n or not source.is_short))


@kernel
def _scan(data: Array, vertex: int, n: int, skip: int, step: int, out: Array) -> tuple[int, int, int]:
    """Put u, v in `out` for each neighbor v on the lines of `data`, which follow the line of `vertex`.

    Returns the last vertex, the numbers put out, and where the first bad line starts, or −1.
    """
    at = count = 0
    while at < data.size:
        start, cells = at, 0
        while data[at] == _SPACE or data[at] == _TAB:
            at += 1
        if data[at] == _PERCENT:
            while data[at] != _NEWLINE:
                at += 1
            at += 1
            continue
        vertex += 1
        while data[at] != _NEWLINE:
            first, value = at, 0
            while _ZERO <= data[at] < _ZERO + 10:
                value = 10 * value + (data[at] - _ZERO)
                at += 1
            if at == first or at - first > 18 or vertex > n:
                return vertex, count, start
            if cells >= skip and (cells - skip) & (step - 1) == 0:
                if not 0 < value <= n:
                    return vertex, count, start
                out[count], out[count + 1] = vertex, value
                count += 2
            cells += 1
            while data[at] == _SPACE or data[at] == _TAB:
                at += 1
        if vertex <= n and (cells < skip or (cells - skip) & (step - 1)):
            return vertex, count, start
        at += 1
    return vertex, count, -1


def _read_lists(source: Source, header: _Header) -> tuple[Assembly, int]:
    """The edges on the lines below the header, and how many lines there are."""
    assembly, vertex = Assembly(header.n), 0
    for block in source.blocks():
        data = block.replace("\x1a", " ").encode(errors="surrogateescape")
        out = np.empty(len(data), np.int64)
        vertex, count, bad = _scan(np.frombuffer(data, np.uint8), vertex, header.n, header.skip, header.step, out)
        if bad >= 0:
            expected = f"the neighbors of vertex {vertex:,}, from 1 to {header.n:,}"
            expected += ", with the weights that the header names" * (header.skip + header.step > 1)
            expected = expected if vertex <= header.n else f"no more than the header's {header.n:,} vertices"
            line = data[bad:].partition(b"\n")[0].decode(errors="replace")
            raise source.fault(
                f"METIS: expected {expected}, got {shown(line)}", source.line + data.count(b"\n", 0, bad) + 1
            )
        assembly.add(out[:count], first=1)
    return assembly, vertex


def read(source: Source) -> Iterator[Graph]:
    """Yield the graph of a METIS file."""
    line = next((line for line in source.lines() if line.strip()[:1] not in "%"), "")
    if (header := _header(line)) is None:
        raise source.fault(f"expected the METIS header 'VERTICES EDGES', got {shown(line)}", source.line)
    check_size(header.n, header.edges)
    source.expect(_BYTES_PER_NUMBER * (header.n * (1 + header.skip) + 2 * header.step * header.edges))
    assembly, lines = _read_lists(source, header)
    graph = Graph(assembly.finish(), names=range(1, header.n + 1))
    notes = loop_notes(assembly.loops) + ["weights are ignored"] * (header.skip + header.step > 1)
    cause = None
    # Blank lines for the last vertices may have been trimmed. The count of edges shows if more is missing.
    if graph.edge_count != header.edges or (lines < header.n and assembly.listed != 2 * header.edges):
        cause = (
            f"the METIS header promises {counted(header.n, 'vertex', 'vertices')} and {counted(header.edges, 'edge')}"
        )
        cause += f", and the file has {min(lines, header.n):,} and {graph.edge_count:,}"
    elif assembly.listed != 2 * graph.edge_count:
        cause = "some edges are not listed once at each of their ends, as METIS requires"
    if cause and not source.options.any_count:
        raise source.fault(f"{cause}, so it may be cut off or damaged; --any-count reads it as it is")
    graph.notes = (*notes, *filter(None, [cause]))
    yield graph


def write(graph: Graph, stream: BinaryIO) -> None:
    """Write a METIS file without weights."""
    stream.write(b"%d %d\n" % (graph.n, graph.edge_count))
    starts, ends = graph.neighbor_lists()
    cuts = np.unique([0, *np.searchsorted(starts, np.arange(0, ends.size, BLOCK)), graph.n]).tolist()
    for first, stop in pairwise(cuts):
        bounds = starts[first : stop + 1] - starts[first]
        degrees = np.diff(bounds)
        numbers = np.insert(ends[starts[first] : starts[stop]] + np.int64(1), bounds[:-1][degrees == 0], -1)
        marks = np.full(numbers.size, _SPACE, np.uint8)
        marks[np.cumsum(np.maximum(degrees, 1)) - 1] = _NEWLINE
        write_numbers(stream, numbers, marks)
