"""DIMACS graphs, ASCII and binary, and PACE's, whose edges have no tag. Comments are never read for meaning."""

import re
from collections.abc import Hashable, Iterator
from typing import Any, BinaryIO, NamedTuple, TypeAlias

import numpy as np

from planted.formats.names import as_cell
from planted.formats.printing import write_edges
from planted.formats.scanner import Rules, Scanner
from planted.formats.source import BLOCK, Source
from planted.formats.tables import cells_on
from planted.formats.vertices import Collector
from planted.graph import Graph, bits
from planted.graph.assembly import Assembly
from planted.graph.cells import clean, name_in, shown, whole_number
from planted.graph.limits import MAX_VERTICES, check_size
from planted.graph.notes import counted, loop_notes

_PACE_KINDS = ("tw", "td", "tdp", "ds", "cep", "tww", "vc")
PROBLEM_LINE = re.compile(
    rf"\s*p\s+(?:edges?|col|band|clq|graph|(?P<pace>{'|'.join(_PACE_KINDS)}))\s+(?P<n>[0-9]{{1,30}})\s+(?P<edges>[0-9]{{1,30}})\s*$",
    re.IGNORECASE,
)
LIST_LINE = re.compile(r"\s*f\s+[0-9]", re.IGNORECASE)

_REVERSED_BITS = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
_IGNORED = {"n": "vertex weights (n lines)"} | dict.fromkeys("dvx", "geometry and parameters (d, v and x lines)")

Lines: TypeAlias = list[tuple[int, str]]


class _Problem(NamedTuple):
    n: int
    edges: int
    line: int
    pace: bool


def _problem(text: str, line: int) -> _Problem | None:
    match = PROBLEM_LINE.match(text)
    return _Problem(int(match["n"]), int(match["edges"]), line, bool(match["pace"])) if match else None


def color_lists(source: Source, lines: Lines, n: int | None) -> dict[Any, Any]:
    """The colors of each vertex that has one of some numbered ``f`` lines. Vertices are 1 to `n`, if it is given."""
    lists: dict[int, tuple[Hashable, ...]] = {}
    for line, text in lines:
        _, name, *cells = filter(None, map(clean, cells_on(source, text, line)))
        if (vertex := whole_number(name)) is None or (n is not None and not 1 <= vertex <= n):
            raise source.fault(f"the graph has no vertex {shown(name)}", line)
        if not (colors := tuple(dict.fromkeys(map(name_in, cells)))):
            raise source.fault(f"vertex {vertex} has an empty list of colors", line)
        if set(lists.setdefault(vertex, colors)) != set(colors):
            raise source.fault(f"vertex {vertex} has two different lists of colors", line)
    return lists


def is_remark(line: str) -> bool:
    """Whether a line of a DIMACS file is blank or a comment."""
    return line.strip().strip("\x1a")[:1] in "cC#%"


def _preamble(source: Source, lists: Lines) -> tuple[_Problem | None, list[str]]:
    """Read up to the p line, or to the first edge if there is none. Returns it, and notes."""
    stray: tuple[str, int] | None = None
    for line in source.lines():
        if problem := _problem(line, source.line):
            notes = [f"skipped the text above the p line, from line {stray[1]}: {shown(stray[0])}"] if stray else []
            return problem, notes
        if re.match(r"\s*[pP](\s|$)", line):
            raise source.fault(f"expected 'p edge VERTICES EDGES', got {shown(line)}", source.line)
        if re.match(r"\s*[eE]\s", line) and not stray:
            source.unread([line])
            return None, ["there is no p line, so the largest vertex in an edge is taken as the last"]
        if LIST_LINE.match(line):
            lists.append((source.line, line))
        elif not stray and not is_remark(line):
            stray = line, source.line
    if stray:
        raise source.fault(f"expected a DIMACS line (c, p or e), got {shown(stray[0])}", stray[1])
    raise source.fault("there is no p line and no edge")


def _edge_batches(source: Source, n: int, notes: list[str], lists: Lines, pace: bool = False) -> Iterator[np.ndarray]:
    """Yield the ends of the edges, from 1 to `n`, and add to `notes` and `lists` what else the lines held."""
    ignored: dict[str, None] = {}

    def other(line: str) -> list[int]:
        if is_remark(line):
            return []
        if LIST_LINE.match(line):
            lists.append((source.line, line))
            return []
        tag, *cells = ["e"] * pace + line.lower().split()
        if tag in _IGNORED:
            ignored[_IGNORED[tag]] = None
            return []
        if tag == "p":
            raise source.fault("a p line must come once, before the edges", source.line)
        if tag != "e" or len(cells) < 2 or not all(re.fullmatch("[+-]?[0-9]{1,30}", cell) for cell in cells[:2]):
            raise source.fault(
                f"expected an edge as '{'' if pace else 'e '}VERTEX VERTEX', got {shown(line)}", source.line
            )
        for vertex in (ends := [int(cell) for cell in cells[:2]]):
            if not 1 <= vertex <= n:
                raise source.fault(f"vertex {vertex} is out of range: vertices are 1 to {n:,}", source.line)
        if "e" in cells or (pace and len(cells) > 2):
            raise source.fault(f"expected one edge on a line, got {shown(line)}", source.line)
        scanner.widest = max(scanner.widest, len(cells))
        return ends

    scanner = Scanner(source, Rules(tag=0 if pace else ord("e"), width=2 if pace else 3, low=1, high=n))
    yield from scanner.batches(other)
    if scanner.widest > 2:
        ignored["edge weights (a third number on e lines)"] = None
    notes += [f"{what} are ignored" for what in ignored]


def _count_notes(source: Source, problem: _Problem, edges: int, loops: int, listed: int | None) -> list[str]:
    """Hold the p line's count against the edges found, of which `listed` were written out if the file is ASCII."""
    if problem.edges in [count + extra for count in (edges, listed or edges) for extra in (0, loops)]:
        return []
    cause = f"the p line promises {counted(problem.edges, 'edge')} and the file has {listed or edges:,}"
    if not problem.pace and problem.edges in (2 * edges, 2 * edges + loops, 2 * (edges + loops)):
        return [] if listed is None else [f"{cause}; it is taken to count each edge twice"]
    if source.options.any_count:
        return [cause]
    raise source.fault(f"{cause}, so it may be cut off or damaged; --any-count reads it as it is", problem.line)


def read_ascii(source: Source) -> Iterator[Graph]:
    """Yield the graph of an ASCII file."""
    lists: Lines = []
    problem, notes = _preamble(source, lists)
    if problem is None:
        with Collector() as collector:
            n = 0
            for ends in _edge_batches(source, MAX_VERTICES, notes, lists):
                n = max(n, int(ends.max(initial=0)))
                collector.add(ends)
            assembly = collector.assemble(n, np.arange(-1, n))
    else:
        try:
            check_size(n := problem.n, 0 if source.options.any_count else problem.edges // 2)
            assembly = Assembly(n)
        except ValueError as error:
            raise source.fault(str(error), problem.line) from None
        for ends in _edge_batches(source, n, notes, lists, problem.pace):
            assembly.add(ends, first=1)
    graph = Graph(assembly.finish(), names=range(1, n + 1))
    graph.lists = color_lists(source, lists, n) or None
    if problem is not None:
        notes += _count_notes(source, problem, graph.edge_count, assembly.loops, assembly.listed)
    graph.notes = (*loop_notes(assembly.loops), *notes)
    yield graph


def _binary_preamble(source: Source) -> tuple[_Problem, Lines]:
    length = source.stream.readline(12).strip()
    if not length.isdigit() or int(length) > 64 * BLOCK:
        raise source.fault("a binary DIMACS file must start with the length of its preamble", 1)
    preamble = source.stream.read(int(length))
    if len(preamble) < int(length):
        raise source.fault("the file is cut off in its preamble")
    lines = [(number, line.decode("latin-1")) for number, line in enumerate(preamble.splitlines(), 2)]
    if not (problem := next(filter(None, (_problem(text, line) for line, text in lines)), None)):
        raise source.fault("the preamble has no line 'p edge VERTICES EDGES'")
    return problem, [(line, text) for line, text in lines if LIST_LINE.match(text)]


def read_binary(source: Source) -> Iterator[Graph]:
    """Yield the graph of a binary file: row v is v // 8 + 1 bytes, high bit first, up to and with the diagonal."""
    problem, lists = _binary_preamble(source)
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
    graph.lists = color_lists(source, lists, problem.n) or None
    graph.notes = (*loop_notes(loops), *_count_notes(source, problem, graph.edge_count, loops, None))
    yield graph


def _problem_line(graph: Graph) -> bytes:
    return b"p edge %d %d\n" % (graph.n, graph.edge_count)


def write_ascii(graph: Graph, stream: BinaryIO) -> None:
    """Write an ASCII file, with each edge once, and then any lists of colors."""
    stream.write(_problem_line(graph))
    write_edges(graph, stream, range(1, graph.n + 1), tag=b"e ")
    for v, name in enumerate(graph.names if graph.lists else (), 1):
        if colors := (graph.lists or {}).get(name):
            stream.write(f"f {v} {' '.join(as_cell(clean(str(color)), ' ') for color in colors)}\n".encode())


def write_pace(graph: Graph, stream: BinaryIO) -> None:
    """Write a PACE file, as its treewidth challenge has them."""
    stream.write(b"p tw %d %d\n" % (graph.n, graph.edge_count))
    write_edges(graph, stream, range(1, graph.n + 1))


def write_binary(graph: Graph, stream: BinaryIO) -> None:
    """Write a binary file."""
    preamble, rows = _problem_line(graph), graph.rows
    stream.write(b"%d\n%s" % (len(preamble), preamble))
    for v, row in enumerate(rows.view(np.uint8)):
        data = bytearray(row[: v // 8 + 1].data)
        data[-1] &= (1 << v % 8) - 1
        stream.write(data.translate(_REVERSED_BITS))
