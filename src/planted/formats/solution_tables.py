"""Solutions as lines of text: DIMACS, tables, and colors in order."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from planted.formats.dimacs import is_remark
from planted.formats.listings import Listing, Terms
from planted.formats.matching import name_finder
from planted.formats.scanner import Rules, Scanner
from planted.formats.source import Source
from planted.formats.tables import TITLE_ROWS, Row, cells_on, is_comment, take_sample, tidy_rows
from planted.graph.cells import shown
from planted.graph.columns import heading
from planted.runtime.jit import Array

_DIMACS_KINDS = {
    "col": Terms(),
    "clq": Terms(partial=True, cliques=True),
    "cqu": Terms(partial=True, cliques=True),
    "ind": Terms(partial=True),
    "clqs": Terms(partial=True, cliques=True),
    "inds": Terms(partial=True),
}
_ONE_SET = ("clq", "cqu", "ind")
_DIMACS_LINE = re.compile(rf"(?im)^\s*(?:s[ \t]+(?:{'|'.join(_DIMACS_KINDS)})\b|l[ \t]+\d+[ \t]+\d+\s*$)")

VERTEX_TITLE = re.compile("(?:vertex|node)(?:id|name)?|id|name")
_COLOR_TITLE = re.compile("(?:colou?r|colou?rclass|class|label|cluster|group|part|partition|community|clique)(?:id)?")
_SET_TITLES = {"disjointclique": Terms(partial=True, cliques=True), "independentset": Terms(partial=True)}
_NUMBERS = re.compile(r"[ \t]*+(?:[0-9]{1,18}+[ \t]*+[,;]?+[ \t]*+)++\n?")

_BULK = 20_000  # Above this many vertices, plain lines are read in bulk, and a message cannot give their line.


def _joined(texts: list[str], numbers: Array) -> Sequence[Any] | Array:
    """Some cells, and then some that were read in bulk."""
    if not numbers.size:
        return texts
    if all(re.fullmatch("0|[1-9][0-9]{0,17}", text) for text in texts):
        return np.concatenate((np.array(texts, np.int64), numbers))
    return [*texts, *numbers.tolist()]


def _pairs(batches: Any) -> Array:
    return np.concatenate([np.empty(0, np.int64), *batches]).reshape(-1, 2)


def is_dimacs(opening: str) -> bool:
    """Whether the start of a file is that of a DIMACS solution."""
    return bool(_DIMACS_LINE.search(opening) or re.fullmatch(r"(?:\s*(?:c\b.*|v[ \t]+\d+)\n)+.*", opening + "\n"))


def dimacs_listing(source: Source, n: int) -> Listing:
    """What a DIMACS solution for `n` vertices lists."""
    header: list[tuple[str, int]] = []
    entries: list[tuple[Any, ...]] = []

    def take(text: str) -> tuple[()]:
        tag, *rest = cells_on(source, text, source.line) if not is_remark(text) else ["b"]
        tag = tag.lower()
        if tag == "s" and not header and len(rest) == 2 and rest[0].lower() in _DIMACS_KINDS and rest[1].isdecimal():
            header.append((rest[0].lower(), int(rest[1])))
        elif tag == "l" and len(rest) == 2:
            entries.append((rest[0], rest[1], source.line, tag))
        elif tag == "v" and rest:
            entries.extend((vertex, "1", source.line, tag) for vertex in rest)
        elif tag != "b":  # A bound that comes with no proof.
            cause = "expected one line such as 's col COLORS', then 'l VERTEX COLOR' or 'v VERTEX' lines"
            raise source.fault(f"{cause}, got {shown(text)}", source.line)
        return ()

    for text in source.lines():
        take(text)
        if entries and n > _BULK:
            break
    one_set = bool(entries) and entries[0][3] == "v"
    rules = Rules(ord("v"), second=0, width=1) if one_set else Rules(ord("l"), width=2)
    bulk = _pairs(Scanner(source, rules).batches(take))
    kind, stated = header[0] if header else ("clq" if one_set else "col", None)
    for *_, line, tag in entries:
        if (tag == "v") != (kind in _ONE_SET):
            raise source.fault(f"a line that starts with {tag} has no place in a solution of kind {kind}", line)
    terms = _DIMACS_KINDS[kind]
    terms = replace(terms, stated_size=stated) if kind in _ONE_SET else replace(terms, stated_classes=stated)
    vertices, colors, lines = ([entry[i] for entry in entries] for i in range(3))
    bulk_colors = np.ones(len(bulk), np.int64) if one_set else bulk[:, 1]
    return Listing(_joined(vertices, bulk[:, 0]), _joined(colors, bulk_colors), terms, lines, dimacs=True)


def _titled_columns(cells: list[str]) -> tuple[int | None, int] | None:
    """The columns of vertices (if there is one) and of colors, if `cells` is a header."""
    titles = [heading(cell) for cell in cells]
    vertex = next((i for i, title in enumerate(titles) if VERTEX_TITLE.fullmatch(title)), None)
    colors = [i for i, title in enumerate(titles) if title in _SET_TITLES or _COLOR_TITLE.fullmatch(title)]
    if not colors:
        return None
    color = next((i for i in colors if titles[i].startswith("colo")), colors[-1])
    if vertex is None and len(cells) > 1:
        vertex = int(color == 0)
    return vertex, color


def _colors_on_a_line(source: Source, n: int) -> Listing | None:
    """The `n` colors of a file that is one line of numbers, perhaps below a shorter line of counts."""
    lines, content = [], list[str]()
    for line in source.lines():
        lines.append(line)
        if line.strip() and not is_comment(line):
            content.append(line)
            if len(content) > 2 or not _NUMBERS.fullmatch(line):
                break
    else:
        *counts, colors = [line.replace(",", " ").replace(";", " ").split() for line in content] or [[]]
        if len(colors) == n and all(len(cells) < n > 2 for cells in counts):
            return Listing(None, np.array(colors, np.int64))
    source.unread(lines)
    return None


def _check_untitled(source: Source, rows: list[Row], n: int, spaced: bool) -> None:
    """Refuse rows without a header that may be something other than a vertex, or its place, and a color."""
    widths = {len(row.cells) for row in rows}
    if len(rows) == n + 1 and rows[0].is_numeric([0]):
        cause = f"there are {n + 1:,} rows for {n:,} vertices: if the first holds counts, remove it"
        raise source.fault(cause, rows[0].line)
    if len(widths) > 1 and (spaced or max(widths) > 2):
        line = next(row.line for row in rows if len(row.cells) != len(rows[0].cells))
        raise source.fault("rows differ in length: expected a vertex and its color on each", line)
    if max(widths) > 2 and len(rows) < min(n, _BULK):
        raise source.fault("expected a vertex and its color on each row, or titles such as vertex,color", rows[0].line)


def _layout(
    source: Source, rows: list[Row], names: Sequence[Hashable], spaced: bool
) -> tuple[list[Row], int | None, int, Terms]:
    """The rows below any header, the columns of vertices (if there is one) and of colors, and what the header says."""
    n, find = len(names), name_finder(names)

    def is_title(row: Row) -> bool:
        return not row.is_numeric([0]) and find(row.cells[0]) < 0

    start = next((at for at, row in enumerate(rows[:TITLE_ROWS]) if not is_title(row)), min(len(rows), TITLE_ROWS))
    for at, row in enumerate(rows[: start + (len(rows) > n or start == 0)]):
        if (found := _titled_columns(row.cells)) and (is_title(row) or VERTEX_TITLE.fullmatch(heading(row.cells[0]))):
            return rows[at + 1 :], *found, _SET_TITLES.get(heading(row.cells[found[1]]), Terms())
    if all(len(row.cells) == 1 for row in rows) and (len(rows) == n or start == TITLE_ROWS):
        return rows, None, 0, Terms()
    if start == len(rows) or VERTEX_TITLE.fullmatch(heading("".join(rows[max(0, start - 1)].cells))):
        raise source.fault("expected a solution: DIMACS, JSON, or a table of vertices and their colors")
    _check_untitled(source, rows := rows[start:], n, spaced)
    return (rows, 0, 1, Terms()) if any(len(row.cells) > 1 for row in rows) else (rows, None, 0, Terms())


def table_listing(source: Source, names: Sequence[Hashable]) -> Listing:
    """What a table lists for a graph with the vertices `names`."""
    if listing := _colors_on_a_line(source, n := len(names)):
        return listing
    separator = take_sample(source, lambda cells: len(cells) > 1 and _titled_columns(cells)).separator
    rows = list(islice(tidy_rows(source, separator), _BULK if n > _BULK else None))
    if len(rows) == 1 and (len(rows[0].cells) != 2 or n == 2) and rows[0].is_numeric([0]):
        return Listing(None, rows[0].cells)
    rows, vertex, color, terms = _layout(source, rows, names, separator == " ")
    rules = Rules(0, ord(separator), color if vertex is None else vertex, color)
    bulk = _pairs(Scanner(source, rules).batches(lambda _: None))
    rest = [tuple(row.cells) for row in tidy_rows(source, separator)]  # The garbage collector skips tuples of text.

    def column(at: int, numbers: Array) -> Sequence[Any] | Array:
        parts = (row.cells for row in rows), rest
        above, below = ([cells[at] if at < len(cells) else "" for cells in part] for part in parts)
        return [*_joined(above, numbers), *below] if below else _joined(above, numbers)

    vertices = None if vertex is None else column(vertex, bulk[:, 0])
    return Listing(vertices, column(color, bulk[:, 1]), terms, [row.line for row in rows])
