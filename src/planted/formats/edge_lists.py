"""Edge lists: two vertices on each row, as numbers or names."""

import re
from collections.abc import Hashable, Iterator
from itertools import takewhile
from typing import BinaryIO

import numpy as np

from planted.formats import matrix_tables, names
from planted.formats.edge_rows import Reader
from planted.formats.layout import Layout, find_layout, sample_edges
from planted.formats.printing import write_edges
from planted.formats.source import Source
from planted.formats.tables import Row, Sample
from planted.formats.vertices import Collector
from planted.graph import Graph
from planted.graph.cells import MISSING, NUMBER, shown, whole_number
from planted.graph.columns import is_untitled
from planted.graph.limits import check_size
from planted.graph.notes import counted, loop_notes, repeat_notes
from planted.graph.tables import bare, doubt_about_zeros, overflows
from planted.runtime.jit import Array

_EXACT_HINT = "--exact-names takes every name as it is written"
_HEADER_OR_EDGE = "may be a header or an edge: pass --header to skip it, or --no-header to keep it"
_PUNCTUATED_NUMBER = re.compile(r"[(\[{]\d+[,;]?|\d+[,;:)\]}]+")


def _with_numbers(bulk: Array, numbers: list[int]) -> Array:
    """The sorted array `bulk` with some more integers, of any size."""
    more = np.unique(np.array(numbers, np.int64 if names.integers(numbers) is not None else object))
    places = np.searchsorted(bulk := bulk.astype(more.dtype, copy=False), more)
    new = bulk[places.clip(max=bulk.size - 1)] != more if bulk.size else slice(None)
    return np.insert(bulk, places[new], more[new])


def _counted_vertices(row: Row, numbers: Array | None) -> range | None:
    """The vertices that a first row of counts would declare, if all the others, `numbers`, are among them."""
    counts = list(takewhile(lambda count: count is not None, map(whole_number, row.cells)))
    usual = len(counts) == len(row.cells) < 4 or len(counts) == 2 < len(row.cells)
    if numbers is None or not usual or not (n := counts[0]):
        return None
    vertices = range(n) if 0 in numbers[:1] else range(1, n + 1)
    return vertices if all(int(v) in vertices for v in (*numbers[:1], *numbers[-1:])) else None


def _may_be_counts(row: Row, reader: Reader, numbers: Array | None) -> bool:
    if numbers is None or _counted_vertices(row, numbers) is None:
        return False
    n, *rest = (whole_number(cell) or 0 for cell in row.cells)
    if not rest:
        return True
    edges = rest[1] if len(rest) == 2 and rest[0] == n else rest[0]
    cut_off = max(reader.rows, n + 1) < edges <= n * (n - 1) // 2 and reader.rows > 0 and len(numbers) > n // 2
    return reader.rows in (edges, 2 * edges) or cut_off or len(row.cells) < reader.widest


def _settle_first_row(reader: Reader, row: Row, bulk: Array) -> range | None:
    """Add the first row if it is an edge, or refuse to guess. Returns the vertices if it counts them."""
    source, texts, columns = reader.source, reader.register.texts, reader.layout.columns
    spelled = names.as_numbers(list(texts))
    numbers = None if spelled is None else _with_numbers(bulk, spelled)
    n, edges, *_ = *map(whole_number, row.cells), None
    by_vertex = edges and n == reader.rows and n not in (edges, 2 * edges)
    if by_vertex and len(row.cells) == 2 < reader.widest and not source.options.columns:
        cause = "there is a row for each vertex that the first row counts, as in an adjacency list"
        raise source.fault(f"{cause}: list one edge on each row", row.line)
    if source.options.header:
        return _counted_vertices(row, numbers)
    text = shown(reader.layout.separator.join(row.cells))
    has_text = not all(NUMBER.fullmatch(cell.replace(",", ".")) for cell in bare(row.cells))
    wider = reader.rows and overflows(row.cells, reader.widest) and not source.options.columns
    if wider and has_text:
        raise source.fault(f"{text} has more cells than the rows below it: if it is a header, pass --header", row.line)
    if _may_be_counts(row, reader, numbers):
        cause = f"{text} may count the vertices and edges, or be an edge"
        raise source.fault(f"{cause}: pass --header for counts, or --no-header for an edge", row.line)
    if wider:
        raise source.fault("rows differ in length, as in an adjacency list: list one edge on each row", row.line)
    ends = [names.unguarded(row.cells[column]) for column in columns if column < len(row.cells)]
    if not all(ends):
        raise source.fault(f"{text} lacks a vertex: if it is a header, pass --header and --columns", row.line)
    if reader.rows and not any(map(NUMBER.fullmatch, row.cells)) and not any(end in texts for end in ends):
        raise source.fault(f"{text} {_HEADER_OR_EDGE}", row.line)
    reader.add_row(row)
    return None


def _check_header(reader: Reader) -> None:
    """Refuse to drop a row such as ``source target`` where its titles are also vertices, as in a flow network."""
    source, layout = reader.source, reader.layout
    titles = [cell for column, cell in enumerate(layout.header) if column in layout.columns]
    others = [cell for column, cell in enumerate(layout.header) if column not in layout.columns]
    doubtful = any(title in reader.register.texts for title in titles) and all(map(NUMBER.fullmatch, others))
    if doubtful and not source.options.header:
        raise source.fault(f"{shown(layout.separator.join(layout.header))} {_HEADER_OR_EDGE}")


def _check_comments(reader: Reader, has_words: bool) -> None:
    """Refuse to skip a line as a comment where it may be more than that."""
    source, row = reader.source, reader.doubtful_comment
    if reader.divider and reader.divider < source.line:
        cause = "a lone # among the rows may end a list of vertices, as in Trivial Graph Format, which is not supported"
        raise source.fault(f"{cause}: keep only the edges", reader.divider)
    if not row or len(row.cells) > max(reader.widest, len(reader.layout.header)):
        return
    if has_words or (0 not in reader.layout.columns and row.is_numeric(reader.layout.columns)):
        cause = f"{shown(row.cells[0])} may start a comment or a row: put a space after the mark of a comment"
        raise source.fault(f"{cause}; {_EXACT_HINT}", row.line)


def _text_notes(reader: Reader, graph: Graph, texts: list[str]) -> list[str]:
    """Refuse names that are more likely slips than vertices, and note those that may be."""
    is_word = np.array([whole_number(text) is None for text in texts])
    source, words = reader.source, [texts[v] for v in np.flatnonzero(is_word).tolist()]
    stuck = next(filter(_PUNCTUATED_NUMBER.fullmatch, words), None)
    if stuck and len(words) < len(texts):
        cause = f"{shown(stuck)} is a number with punctuation: correct it, or pass --separator; {_EXACT_HINT}"
        raise source.fault(cause, reader.first_lines[stuck])
    notes = names.lookalike_notes(texts, "vertices")
    missing = next(filter(MISSING.fullmatch, words), None)
    decimal = next((word for word in words if "." in word and NUMBER.fullmatch(word)), None)
    if words and 2 * len(words) <= len(texts):
        stray = missing or decimal or words[0]
        two_sided = all((is_word[block[:, 0]] != is_word[block[:, 1]]).all() for block in graph.edge_blocks())
        if missing or decimal or not two_sided:
            cause = f"{shown(stray)} stands among vertices that are whole numbers"
            # Several words that each stand only once, from the top, are the labels in a list of vertices.
            if len(words) > 1 and is_word[:2].any() and graph.degrees()[is_word].max() == 1:
                raise source.fault(
                    f"{cause}: list only edges, not vertices and their labels", reader.first_lines[stray]
                )
            raise source.fault(f"{cause}: correct it; {_EXACT_HINT}", reader.first_lines[stray])
    elif missing:
        notes.append(f"{shown(missing)} is taken as the name of a vertex, not as a missing value")
    elif decimal:
        notes.append(f"{shown(decimal)} is taken as the name of a vertex; if it is a weight, pass --columns")
    return notes


def _vertices(reader: Reader, bulk: Array, slots: Array, declared: range | None) -> tuple[list[Hashable], Array]:
    """The names of the vertices, and the position of each slot. `bulk` has the numbers that came first."""
    texts, positions = list(reader.register.texts), reader.register.blank_positions()
    text_slots = list(reader.register.texts.values())
    numbers = names.as_numbers(texts)
    if reader.source.options.exact_names and [str(number) for number in numbers or ()] != texts:
        numbers = None
    if numbers is None or any(text.endswith(".000") and whole_number(text) in bulk for text in texts):
        first = reader.layout.first
        leading = reader.ends_of(first) if first and not reader.source.options.header else []
        position = {name: v for v, name in enumerate(dict.fromkeys([*leading, *map(str, bulk.tolist()), *texts]))}
        positions[slots] = [position[str(number)] for number in bulk.tolist()]
        positions[text_slots] = [position[text] for text in texts]
        return list(position), positions
    if declared is None:
        vertices = _with_numbers(bulk, numbers)
    else:
        check_size(declared.stop - declared.start)
        vertices = np.arange(declared.start, declared.stop)
    positions[slots] = np.searchsorted(vertices, bulk.astype(vertices.dtype, copy=False))
    positions[text_slots] = np.searchsorted(vertices, np.array(numbers, vertices.dtype))
    return vertices.tolist(), positions


def _column_notes(reader: Reader, graph: Graph, listed: int) -> list[str]:
    """Refuse weights of 0 that may mean no edge, and say which columns were ignored."""
    source, layout, notes = reader.source, reader.layout, []
    if source.options.zero_weights is None and (doubt := doubt_about_zeros(graph, listed, reader.zeros)):
        raise source.fault(f"{doubt}: pass --zero-weights drop if it means none, or else --zero-weights keep")
    if reader.widest - sum(1 for _ in takewhile(is_untitled, layout.header)) > 2:
        first, second = (column + 1 for column in layout.columns)
        notes.append(f"each row is an edge between columns {first} and {second}: weights and other columns are ignored")
    if reader.zeros and reader.drops_zeros:
        return [f"dropped {counted(reader.zeros, 'row')} of weight 0; other weights and columns are ignored"]
    return [note + ", even a weight of 0" * bool(reader.zeros) for note in notes]


def _read_edges(source: Source, sample: Sample, layout: Layout) -> Graph:
    with Collector() as collector:
        reader = Reader(source, layout, collector)
        weights = (
            cell for row in sample.rows[1:] for cell in row.cells[layout.weight :][:1] if row.line >= layout.start
        )
        reader.read_numbers(in_bulk=layout.weight is None or not any(map(str.isalpha, weights)))
        reader.read_names()
        _check_header(reader)
        bulk, slots = reader.register.numbers()
        declared = _settle_first_row(reader, layout.first, bulk) if layout.first else None
        if not reader.rows and declared is None:
            raise source.fault("the file has no edges")
        vertices, positions = _vertices(reader, bulk, slots, declared)
        assembly = collector.assemble(len(vertices), positions)
    graph = Graph(assembly.finish(), names=vertices)
    loops = assembly.loops - reader.zeros * reader.drops_zeros
    notes = layout.notes + loop_notes(loops) + repeat_notes(assembly.listed, graph.edge_count)
    if declared is not None:
        notes.append(f"the header is taken to declare {counted(graph.n, 'vertex', 'vertices')}")
    has_words = isinstance(vertices[0], str)
    _check_comments(reader, has_words)
    if has_words and not source.options.exact_names:
        notes += _text_notes(reader, graph, list(map(str, vertices)))
    graph.notes = (*notes, *_column_notes(reader, graph, assembly.listed))
    return graph


def read(source: Source) -> Iterator[Graph]:
    """Yield the graph of a table: an adjacency matrix if it shows itself to be one, or else an edge list.

    In an edge list, numbered vertices are in order of number, and others in order of mention.
    """
    sample = sample_edges(source)
    if not source.options.columns and (form := matrix_tables.form_of(sample)):
        yield matrix_tables.read_form(source, sample, form)
    else:
        yield _read_edges(source, sample, find_layout(source, sample))


def write(graph: Graph, stream: BinaryIO, separator: str) -> None:
    """Write an edge list. A header, as a comment where blanks separate, keeps the first edge from looking like one."""
    if separator != " ":
        stream.write(f"source{separator}target\n".encode())
    elif not isinstance(graph.names, range):
        stream.write(b"# source target\n")
    write_edges(graph, stream, graph.names, separator)
