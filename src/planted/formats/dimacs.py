"""DIMACS graphs, ASCII and binary. Comments are never read for meaning."""

import re
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

import numpy as np

from planted.formats.scanner import Rules, Scanner, write_edges
from planted.formats.source import BLOCK, Source, shown
from planted.formats.vertices import Collector
from planted.graph import Graph, bits
from planted.graph.assembly import Assembly
from planted.graph.notes import counted, loop_notes

PROBLEM_LINE = re.compile(r"\s*p\s+(?:edges?|col|band|clq|graph)\s+([0-9]{1,30})\s+([0-9]{1,30})\s*$", re.IGNORECASE)

_REVERSED_BITS = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
_IGNORED = {"n": "vertex weights (n lines)", "f": "color lists (f lines)"}
_IGNORED |= dict.fromkeys("dvx", "geometry and parameters (d, v and x lines)")


class _Problem(NamedTuple):
    n: int
    edges: int
    line: int


def is_remark(line: str) -> bool:
    """Whether a line of a DIMACS file is blank or a comment."""
    return line.strip().strip("\x1a")[:1] in "cC#%"


def _preamble(source: Source) -> tuple[_Problem | None, list[str]]:
    """Read up to the p line, or to the first edge if there is none. Returns it, and notes."""
    stray: tuple[str, int] | None = None
    for line in source.lines():
        if match := PROBLEM_LINE.match(line):
            notes = [f"skipped the text above the p line, from line {stray[1]}: {shown(stray[0])}"] if stray else []
            return _Problem(int(match[1]), int(match[2]), source.line), notes
        if re.match(r"\s*[pP](\s|$)", line):
            raise source.fault(f"expected 'p edge VERTICES EDGES', got {shown(line)}", source.line)
        if re.match(r"\s*[eE]\s", line) and not stray:
            source.unread([line])
            return None, ["there is no p line, so the largest vertex in an edge is taken as the last"]
        if not stray and not is_remark(line):
            stray = line, source.line
    if stray:
        raise source.fault(f"expected a DIMACS line (c, p or e), got {shown(stray[0])}", stray[1])
    raise source.fault("there is no p line and no edge")


def _edge_batches(source: Source, n: int, notes: list[str]) -> Iterator[np.ndarray]:
    """Yield the ends of the edges, from 1 to `n`, and add to `notes` what else the lines held."""
    ignored: dict[str, None] = {}

    def other(line: str) -> list[int]:
        if is_remark(line):
            return []
        tag, *cells = line.lower().split()
        if tag in _IGNORED:
            ignored[_IGNORED[tag]] = None
            return []
        if tag == "p":
            raise source.fault("a p line must come once, before the edges", source.line)
        if tag != "e" or len(cells) < 2 or not all(re.fullmatch("[+-]?[0-9]{1,30}", cell) for cell in cells[:2]):
            raise source.fault(f"expected an edge as 'e VERTEX VERTEX', got {shown(line)}", source.line)
        for vertex in (ends := [int(cell) for cell in cells[:2]]):
            if not 1 <= vertex <= n:
                raise source.fault(f"vertex {vertex} is out of range: vertices are 1 to {n:,}", source.line)
        if "e" in cells:
            raise source.fault(f"expected one edge on a line, got {shown(line)}", source.line)
        scanner.widest = max(scanner.widest, len(cells))
        return ends

    scanner = Scanner(source, Rules(tag=ord("e"), width=3, low=1, high=n))
    yield from scanner.batches(other)
    if scanner.widest > 2:
        ignored["edge weights (a third number on e lines)"] = None
    notes += [f"{what} are ignored" for what in ignored]


def _count_notes(source: Source, problem: _Problem, edges: int, loops: int, listed: int | None) -> list[str]:
    """Hold the p line's count against the edges found, of which `listed` were written out if the file is ASCII."""
    if problem.edges in [count + extra for count in (edges, listed or edges) for extra in (0, loops)]:
        return []
    cause = f"the p line promises {counted(problem.edges, 'edge')} and the file has {listed or edges:,}"
    if problem.edges in (2 * edges, 2 * edges + loops, 2 * (edges + loops)):
        return [] if listed is None else [f"{cause}; it is taken to count each edge twice"]
    if source.options.any_count:
        return [cause]
    raise source.fault(f"{cause}, so it may be cut off or damaged; --any-count reads it as it is", problem.line)


def read_ascii(source: Source) -> Iterator[Graph]:
    """Yield the graph of an ASCII file."""
    problem, notes = _preamble(source)
    if problem is None:
        with Collector() as collector:
            n = 0
            for ends in _edge_batches(source, bits.MAX_VERTICES, notes):
                n = max(n, int(ends.max(initial=0)))
                collector.add(ends)
            assembly = collector.assemble(n, np.arange(-1, n))
    else:
        try:
            assembly = Assembly(n := problem.n)
        except ValueError as error:
            raise source.fault(str(error), problem.line) from None
        for ends in _edge_batches(source, n, notes):
            assembly.add(ends, first=1)
    graph = Graph(assembly.finish(), names=range(1, n + 1))
    if problem is not None:
        notes += _count_notes(source, problem, graph.edge_count, assembly.loops, assembly.listed)
    graph.notes = (*loop_notes(assembly.loops), *notes)
    yield graph


def _binary_preamble(source: Source) -> _Problem:
    length = source.stream.readline(12).strip()
    if not length.isdigit() or int(length) > 64 * BLOCK:
        raise source.fault("a binary DIMACS file must start with the length of its preamble", 1)
    preamble = source.stream.read(int(length))
    if len(preamble) < int(length):
        raise source.fault("the file is cut off in its preamble")
    for number, line in enumerate(preamble.splitlines(), 2):
        if match := PROBLEM_LINE.match(line.decode("latin-1")):
            return _Problem(int(match[1]), int(match[2]), number)
    raise source.fault("the preamble has no line 'p edge VERTICES EDGES'")


def read_binary(source: Source) -> Iterator[Graph]:
    """Yield the graph of a binary file: row v is v // 8 + 1 bytes, high bit first, up to and with the diagonal."""
    problem = _binary_preamble(source)
    rows, loops = bits.zero_rows(problem.n), 0
    for v, row in enumerate(rows.view(np.uint8)):
        size = v // 8 + 1
        data = source.stream.read(size).translate(_REVERSED_BITS)
        if len(data) < size:
            raise source.fault(f"the file is cut off at vertex {v + 1:,} of {problem.n:,}")
        if (diagonal := data[-1] >> v % 8) > 1:
            raise source.fault(f"the file is damaged: the row of vertex {v + 1:,} runs past the diagonal")
        row[:size] = np.frombuffer(data, np.uint8)
        if diagonal:
            row[size - 1] ^= 1 << v % 8
            loops += 1
    if source.stream.read(BLOCK).strip():
        raise source.fault(f"the file is damaged: it goes on after the last of its {problem.n:,} vertices")
    bits.mirror_lower(rows)
    graph = Graph(rows, names=range(1, problem.n + 1))
    graph.notes = (*loop_notes(loops), *_count_notes(source, problem, graph.edge_count, loops, None))
    yield graph


def _problem_line(graph: Graph) -> bytes:
    return b"p edge %d %d\n" % (graph.n, graph.edge_count)


def write_ascii(graph: Graph, stream: BinaryIO) -> None:
    """Write an ASCII file, with each edge once."""
    stream.write(_problem_line(graph))
    write_edges(graph, stream, range(1, graph.n + 1), "e {u} {v}")


def write_binary(graph: Graph, stream: BinaryIO) -> None:
    """Write a binary file."""
    preamble = _problem_line(graph)
    stream.write(b"%d\n%s" % (len(preamble), preamble))
    for v, row in enumerate(graph.rows.view(np.uint8)):
        data = bytearray(row[: v // 8 + 1].data)
        data[-1] &= (1 << v % 8) - 1
        stream.write(data.translate(_REVERSED_BITS))
