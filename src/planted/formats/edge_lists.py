"""Edge lists: two vertices on each row, as numbers or names."""

import re
from collections.abc import Hashable, Iterator
from itertools import islice
from typing import BinaryIO

import numpy as np

from planted.formats import names
from planted.formats.layout import Layout, find_layout
from planted.formats.scanner import Rules, Scanner, write_edges
from planted.formats.source import BLOCK, Source, shown
from planted.formats.tables import Row, is_comment, read_rows, tidy
from planted.formats.vertices import Collector, Register
from planted.graph import Graph
from planted.graph.assembly import check_size
from planted.graph.columns import end_columns
from planted.graph.notes import counted, loop_notes, repeat_notes

_EXACT_HINT = "--exact-names takes every name as it is written"
_HEADER_OR_EDGE = "may be a header or an edge: pass --header to skip it, or --no-header to keep it"
_PUNCTUATED_NUMBER = re.compile(r"[(\[{]\d+[,;]?|\d+[,;:)\]}]+")
_SPACED_NUMBERS = re.compile(r"\s*\d+ +\d+\s*")


class _Reader:
    """One pass over an edge list: in bulk while its vertices are plain numbers, and then a row at a time."""

    def __init__(self, source: Source, layout: Layout, collector: Collector) -> None:
        self.source, self.layout, self.collector = source, layout, collector
        self.register = Register()
        self.rows = self.widest = 0
        self.first_lines: dict[str, int] = {}
        self.doubtful_comment: Row | None = None

    def skips(self, text: str, line: int) -> bool:
        """Whether a line is a comment. The first that could be an edge from a name like ``#tag`` is remembered."""
        if not is_comment(text, self.source.options.exact_names):
            return False
        if self.doubtful_comment is None and not is_comment(text, exact_names=True):
            row = tidy(line, text.split(None if self.layout.separator == " " else self.layout.separator))
            if row.filled > 1 and not end_columns(row.cells, doubtful=True):
                self.doubtful_comment = row
        return True

    def read_numbers(self) -> None:
        source, layout = self.source, self.layout
        for text in islice(source.lines(), layout.start - 1):
            self.skips(text, source.line)
        blank = " \t\n\x1a" + layout.separator
        scanner = Scanner(source, Rules(0, ord(layout.separator), *layout.columns, layout.width))
        for ends in scanner.batches(
            lambda text: () if not text.strip(blank) or self.skips(text, source.line) else None
        ):
            self.collector.add(self.register.number_slots(ends))
            self.rows += ends.size // 2
        self.widest = scanner.widest
        self.register.close_numbers()

    def ends_of(self, row: Row) -> list[str]:
        """The two names on a row, or none if it is blank or repeats the header."""
        layout = self.layout
        if not row.cells or row.cells == layout.header:
            return []
        ends = [row.cells[column] if column < len(row.cells) else "" for column in layout.columns]
        if not all(ends) or (layout.separator == " " and ends[1] == "#" and len(row.cells) > 2):
            text = layout.separator.join(row.cells)
            hint = ": pass --separator" if len(row.cells) == 1 and re.search(r"\w[,;|:]\w", text) else ""
            raise self.source.fault(f"expected two vertices, got {shown(text)}{hint}", row.line)
        if len(row.cells) > layout.width:
            cause = f"the row has {len(row.cells)} cells and the header {len(layout.header)}"
            raise self.source.fault(f"{cause}: quote names that hold the separator, or pass --columns", row.line)
        if re.search("[\ud800-\udfff]", "".join(ends)):
            raise self.source.fault("a name is not UTF-8 text: name the encoding, as in --encoding cp1252", row.line)
        self.widest = max(self.widest, len(row.cells))
        return ends if layout.separator == " " else [names.unguarded(end) for end in ends]

    def slots_of(self, row: Row) -> list[int]:
        ends = self.ends_of(row)
        for end in ends:
            self.first_lines.setdefault(end, row.line)
        return [self.register.slot(end) for end in ends]

    def read_names(self) -> None:
        first, second = self.layout.columns
        known: dict[str, int] = {}  # Spellings met before, which need no cleaning or checking.
        slots: list[int] = []
        usual = -1
        rows = read_rows(self.source, self.layout.separator, self.skips)
        while True:
            taken = 0
            for line, cells in islice(rows, BLOCK // 8):
                taken += 1
                if len(cells) == 1 and self.layout.separator == "\t" and _SPACED_NUMBERS.fullmatch(cells[0]):
                    cells = cells[0].split()  # A row typed by hand, with a space for the tab.
                if len(cells) == usual and cells[first] in known and cells[second] in known:
                    slots += known[cells[first]], known[cells[second]]
                elif ends := self.slots_of(tidy(line, cells)):
                    if any("\n" in cells[column].strip() for column in (first, second)):
                        raise self.source.fault("a name runs over several lines: is a quotation mark missing?", line)
                    known[cells[first]], known[cells[second]] = ends
                    slots += ends
                    usual = len(cells) if len(cells) <= max(self.widest, len(self.layout.header)) else -1
            if not taken:
                return
            self.collector.add(np.array(slots, np.int32))
            self.rows += len(slots) // 2
            slots.clear()


def _counted_vertices(row: Row, numbers: list[int | None]) -> range | None:
    """The vertices that a first row of counts would declare, if all the others are among them."""
    counts, others = [names.whole_number(cell) for cell in row.cells], [v for v in numbers if v is not None]
    if None in counts or len(others) < len(numbers) or len(counts) > 3 or not (n := counts[0]):
        return None
    vertices = range(n) if 0 in others else range(1, n + 1)
    return vertices if all(v in vertices for v in others) else None


def _may_be_counts(row: Row, reader: _Reader, numbers: list[int | None]) -> bool:
    if _counted_vertices(row, numbers) is None:
        return False
    n, *rest = (names.whole_number(cell) or 0 for cell in row.cells)
    if not rest:
        return True
    edges = rest[1] if len(rest) == 2 and rest[0] == n else rest[0]
    cut_off = max(reader.rows, n + 1) < edges <= n * (n - 1) // 2 and reader.rows > 0 and len(numbers) > n // 2
    return reader.rows in (edges, 2 * edges) or cut_off or len(row.cells) < reader.widest


def _settle_first_row(reader: _Reader, row: Row) -> range | None:
    """Add the first row if it is an edge, or refuse to guess. Returns the vertices if it counts them."""
    source, slots, columns = reader.source, reader.register.slots, reader.layout.columns
    numbers = [names.whole_number(text) for text in slots]
    if source.options.header:
        return _counted_vertices(row, numbers)
    text = shown(reader.layout.separator.join(row.cells))
    if _may_be_counts(row, reader, numbers):
        cause = f"{text} may count the vertices and edges, or be an edge"
        raise source.fault(f"{cause}: pass --header for counts, or --no-header for an edge", row.line)
    ends = [names.unguarded(row.cells[column]) for column in columns if column < len(row.cells)]
    if not all(ends):
        raise source.fault(f"{text} lacks a vertex: if it is a header, pass --header and --columns", row.line)
    has_number = any(names.NUMBER.fullmatch(cell) for cell in row.cells)
    if slots and not has_number and not any(end in slots for end in ends):
        raise source.fault(f"{text} {_HEADER_OR_EDGE}", row.line)
    first = reader.slots_of(row)
    reader.collector.add(np.array(first, np.int32))
    reader.register.slots = {end: slots[end] for end in reader.ends_of(row)} | slots
    return None


def _check_header(reader: _Reader) -> None:
    """Refuse to drop a row such as ``source target`` where its titles are also vertices, as in a flow network."""
    source, layout = reader.source, reader.layout
    titles = [cell for column, cell in enumerate(layout.header) if column in layout.columns]
    others = [cell for column, cell in enumerate(layout.header) if column not in layout.columns]
    doubtful = any(title in reader.register.slots for title in titles) and all(map(names.NUMBER.fullmatch, others))
    if doubtful and not source.options.header:
        raise source.fault(f"{shown(layout.separator.join(layout.header))} {_HEADER_OR_EDGE}")


def _as_numbers(texts: list[str]) -> list[int] | None:
    """The names as integers, unless one is none, or that would lose zeros (007) or merge a thousand (1.000) with 1."""
    numbers = [number for text in texts if (number := names.whole_number(text)) is not None]
    if len(numbers) < len(texts) or any(re.match(r"[+-]?0\d", text) for text in texts):
        return None
    thousands = {text[:-4] for text in texts if text.endswith(".000")}
    return numbers if thousands.isdisjoint(texts) else None


def _text_notes(reader: _Reader, graph: Graph, texts: list[str]) -> list[str]:
    """Refuse names that are more likely slips than vertices, and note those that may be."""
    source, words = reader.source, [v for v, text in enumerate(texts) if names.whole_number(text) is None]
    if words and (row := reader.doubtful_comment) and len(row.cells) <= reader.widest:
        cause = f"{shown(row.cells[0])} may start a comment or be a name: put a space after the mark of a comment"
        raise source.fault(f"{cause}; {_EXACT_HINT}", row.line)
    stuck = next((texts[v] for v in words if _PUNCTUATED_NUMBER.fullmatch(texts[v])), None)
    if stuck and len(words) < len(texts):
        cause = f"{shown(stuck)} is a number with punctuation: correct it, or pass --separator; {_EXACT_HINT}"
        raise source.fault(cause, reader.first_lines[stuck])
    notes = names.lookalike_notes(texts, "vertices")
    missing = [v for v in words if names.MISSING.fullmatch(texts[v])]
    if words and len(words) < len(texts) - len(words):
        stray = texts[(missing or words)[0]]
        if missing or 3 * graph.degrees()[words].sum() <= graph.edge_count:
            cause = f"{shown(stray)} stands among vertices that are whole numbers: correct it; {_EXACT_HINT}"
            raise source.fault(cause, reader.first_lines[stray])
        notes.append(f"vertices are named both by numbers and by text, such as {shown(stray)}")
    elif missing:
        notes.append(f"{shown(texts[missing[0]])} is taken as the name of a vertex, not as a missing value")
    elif decimal := next((texts[v] for v in words if "." in texts[v] and names.NUMBER.fullmatch(texts[v])), None):
        notes.append(f"{shown(decimal)} is taken as the name of a vertex; if it is a weight, pass --columns")
    return notes


def read(source: Source) -> Iterator[Graph]:
    """Yield the graph of an edge list. Numbered vertices are in order of number, and others in order of mention."""
    layout = find_layout(source)
    with Collector() as collector:
        reader = _Reader(source, layout, collector)
        reader.read_numbers()
        reader.read_names()
        _check_header(reader)
        declared = _settle_first_row(reader, layout.first) if layout.first else None
        slots = reader.register.slots
        if not slots and declared is None:
            raise source.fault("the file has no edges")
        numbers = _as_numbers(texts := list(slots))
        if source.options.exact_names and [str(number) for number in numbers or ()] != texts:
            numbers = None
        vertices: list[Hashable] = list(texts if numbers is None else sorted(set(numbers)))
        if declared is not None and numbers is not None:
            check_size(declared.stop - declared.start)
            vertices = list(declared)
        position = {name: v for v, name in enumerate(vertices)}
        positions = np.zeros(reader.register.size, np.int64)
        positions[list(slots.values())] = [position[name] for name in numbers or texts]
        assembly = collector.assemble(len(vertices), positions)
    graph = Graph(assembly.finish(), names=vertices)
    notes = layout.notes + loop_notes(assembly.loops) + repeat_notes(assembly.listed, graph.edge_count)
    if declared is not None:
        notes.append(f"the header is taken to declare {counted(graph.n, 'vertex', 'vertices')}")
    if reader.widest > 2:
        first, second = (column + 1 for column in layout.columns)
        notes.append(f"each row is an edge between columns {first} and {second}: weights and other columns are ignored")
    if numbers is None and not source.options.exact_names:
        notes += _text_notes(reader, graph, texts)
    graph.notes = tuple(notes)
    yield graph


def write(graph: Graph, stream: BinaryIO, separator: str) -> None:
    """Write an edge list. A header, as a comment where blanks separate, keeps the first edge from looking like one."""
    cells = [names.as_cell(text, separator) for text in names.spellings(graph.names)]
    if separator != " ":
        stream.write(f"source{separator}target\n".encode())
    elif not isinstance(graph.names, range):
        stream.write(b"# source target\n")
    write_edges(graph, stream, cells, f"{{u}}{separator}{{v}}")
