"""Where the edges of an edge list start, and which columns hold them."""

import re
from dataclasses import dataclass

from planted.formats.names import NUMBER, whole_number
from planted.formats.scanner import LARGEST
from planted.formats.source import Source, shown
from planted.formats.tables import TITLE_ROWS, Row, choose_separator, is_comment, peek_lines, sample_rows, tidy
from planted.graph.columns import end_columns, heading

_COLUMNS_HINT = "name the two columns with the ends of each edge, as in --columns 1,2"


@dataclass(frozen=True)
class Layout:
    """How to read an edge list.

    Attributes
    ----------
    start : int
        The first line to read edges from.
    width : int
        The most cells that a row may have.
    header : list of str
        The titles of the columns, if they are known.
    first : Row or None
        A row above `start` that may be an edge, a header or counts. Only the rest of the file can tell.
    """

    separator: str
    columns: tuple[int, int]
    start: int
    width: int
    header: list[str]
    first: Row | None
    notes: list[str]


def _named_columns(source: Source, cells: list[str], doubtful: bool) -> tuple[int, int] | None:
    """The columns of the ends if `cells` is a header: one with the user's titles, or else with usual ones."""
    wanted = source.options.columns or ()
    titles = [heading(cell) for cell in cells]
    if not any(isinstance(column, str) for column in wanted):
        return end_columns(cells, doubtful=doubtful)
    if all(isinstance(column, int) or heading(column) in titles for column in wanted):
        first, second = (column - 1 if isinstance(column, int) else titles.index(heading(column)) for column in wanted)
        return first, second
    return None


def _kind(cell: str) -> str:
    """What names of one series share: node1 is like node7, and u is like any other letter."""
    return "letter" if len(cell) == 1 and cell.isalpha() else heading(cell).rstrip("0123456789")


def _find_header(source: Source, rows: list[Row]) -> tuple[int, tuple[int, int]] | None:
    """The index of a header that needs no option, and the columns it names."""
    for at, row in enumerate(rows[:TITLE_ROWS]):
        if columns := _named_columns(source, row.cells, doubtful=False):
            return at, columns
        if (columns := _named_columns(source, row.cells, doubtful=True)) and (below := rows[at + 1 :]):
            kinds = {_kind(cell) for other in below for cell in other.cells}
            unlike = all(_kind(row.cells[column]) not in kinds for column in columns) and not row.is_numeric([2])
            topmost = all(above.filled < 2 for above in rows[:at])
            numbered = 2 * sum(other.is_numeric(columns) for other in below) > len(below)
            if (numbered and unlike) or (topmost and (unlike or source.options.header)):
                return at, columns
    if any(isinstance(column, str) for column in source.options.columns or ()):
        raise source.fault(f"no header has the columns {source.options.columns}")
    return None


def _commented_header(lines: list[str], row: Row, separator: str) -> tuple[int, int] | None:
    """The columns that a comment such as ``# source target`` names, just above the first row."""
    above = next((line for line in reversed(lines[: row.line - 1]) if line.strip()), "")
    cells = tidy(0, above.strip().lstrip("#%").split(None if separator == " " else separator)).cells
    return end_columns(cells, doubtful=True) if is_comment(above) and len(cells) == len(row.cells) else None


def _count_titles(rows: list[Row], columns: tuple[int, int], header: bool | None) -> int:
    """How many rows at the top of a file without a known header are neither edges nor that header."""
    last = rows[-1]
    numbered = 2 * sum(row.is_numeric(columns) for row in rows) >= len(rows) and last.is_numeric(columns)
    for at, row in enumerate(rows[:-1][:TITLE_ROWS]):
        lone = row.filled == 1 and not NUMBER.fullmatch(row.cells[-1])
        prose = numbered and not any(row.is_numeric([column]) for column in columns)
        above_header = not rows[at + 1].is_numeric([columns[0]])
        apart = len(row.cells) > len(last.cells) or rows[at + 1].line > row.line + 1
        if not (lone or (prose and (above_header if header else apart))):
            return at
    return min(len(rows) - 1, TITLE_ROWS)


def _title_notes(source: Source, titles: list[Row], body: list[Row], columns: tuple[int, int]) -> list[str]:
    names = {row.cells[column] for row in body for column in columns if column < len(row.cells)} - {""}
    for row in titles:
        if not source.options.header and (row.cells[0] in names or row.is_numeric(columns)):
            cause = f"{shown(' '.join(row.cells))} may be a title or a part of the graph"
            raise source.fault(f"{cause}: --header skips it, and --no-header reads every row as an edge", row.line)
    return [f"skipped the text above the table, from {shown(' '.join(titles[0].cells))}"] if titles else []


def _bare(cells: list[str]) -> list[str]:
    """The cells before any attributes in braces, or a comment."""
    return cells[: next((i for i, cell in enumerate(cells) if i > 1 and cell.startswith(("{", "#", "%"))), None)]


def _is_adjacency_list(table: list[list[str]]) -> bool:
    """Whether each row is a vertex and its neighbors, all of which list it in turn."""
    lists = {cells[0]: set(cells[1:]) for cells in table}
    return len(lists) == len(table) and all(u != v and u in lists.get(v, ()) for u in lists for v in lists[u])


def _has_relations(table: list[list[str]]) -> bool:
    """Whether rows are like ``a -> b`` or ``a knows b``: the vertices are in the first and third columns."""
    first, second, third = ({cells[column] for cells in table} for column in range(3))
    if all(re.fullmatch("<?[-=]+>?", cell) for cell in second):
        return True
    return first.isdisjoint(second) and not first.isdisjoint(third) and not any(map(NUMBER.fullmatch, second | third))


def _has_row_numbers(table: list[list[str]]) -> bool:
    """Whether the first column counts the rows, while the next two share vertices with each other and not with it."""
    first, second, third = ([cells[column] for cells in table] for column in range(3))
    counts = first in [[str(start + i) for i in range(len(table))] for start in (0, 1)]
    return counts and set(first).isdisjoint(second) and not set(second).isdisjoint(third)


def _refuse_other_kinds(source: Source, rows: list[Row], separator: str) -> None:
    """Refuse tables without a header whose first two columns would make a graph, but the wrong one."""
    table = [_bare(row.cells) for row in rows]
    widths = {len(cells) for cells in table}
    if min(widths) > 2 and len(table) > 2:
        square = min(widths) >= len(table) and all(whole_number(cells[v]) == 0 for v, cells in enumerate(table))
        if square or all(whole_number(cell) in (0, 1) for cells in table for cell in cells):
            raise source.fault(f"this looks like an adjacency matrix: save it as .npy or .mtx, or {_COLUMNS_HINT}")
    if max(widths) > 2 and _is_adjacency_list(table):
        raise source.fault(f"this looks like an adjacency list: list one edge on a row, or {_COLUMNS_HINT}")
    if min(widths) > 2 and _has_relations(table):
        raise source.fault(f"the second column is {shown(table[0][1])}: for the names beside it, pass --columns 1,3")
    if min(widths) > 2 and _has_row_numbers(table):
        raise source.fault(f"the first column may only number the rows: {_COLUMNS_HINT} or --columns 2,3")
    if all(re.fullmatch(r"[(\[][^)\]]*", cells[0]) for cells in table):
        raise source.fault("the pairs or their names are in brackets: remove those, or quote each name", rows[0].line)
    for row, cells in zip(rows, table, strict=True):
        if len(cells) > max(2, min(widths)):
            words = separator == " " and not row.is_numeric() and not row.is_numeric([len(cells) - 1])
            if words or (len(cells) > 3 and row.is_numeric(range(len(cells)))) or len(widths) > 2:
                cause = "rows differ in length, as in an adjacency list or where names hold spaces"
                raise source.fault(f"{cause}: quote such names, or {_COLUMNS_HINT}", row.line)


def _headed(source: Source, rows: list[Row], separator: str, at: int, columns: tuple[int, int]) -> Layout:
    """The layout of a table whose header is ``rows[at]``."""
    header, body = rows[at], rows[at + 1 :]
    if not body:
        raise source.fault("there is no edge below the header", header.line)
    # Where blanks separate, a header often leaves out the weights. R leaves out a first column of row numbers.
    numbers_rows = all(row.cells[0] == str(i) and "." not in row.cells[-1] for i, row in enumerate(body, 1))
    loose = separator == " " and body[0].is_numeric(range(len(header.cells), len(body[0].cells))) and not numbers_rows
    width = LARGEST if source.options.columns else max(len(header.cells), len(body[0].cells) if loose else 2)
    notes = _title_notes(source, rows[:at], body, columns)
    return Layout(separator, columns, body[0].line, width, header.cells, None, notes)


def find_layout(source: Source) -> Layout:
    """Work out the layout of an edge list from its first lines and the options, consuming nothing."""
    options, lines = source.options, peek_lines(source)
    separator = choose_separator(source, lines, lambda cells: _named_columns(source, cells, doubtful=False))
    if not (rows := sample_rows(lines, separator, options.exact_names)):
        quoted = any('"' in line and not is_comment(line) for line in lines)
        raise source.fault("a quotation mark is never closed" if quoted else "the file has no edges")
    numbered = [column - 1 for column in options.columns or () if isinstance(column, int)]
    chosen = (numbered[0], numbered[1]) if len(numbered) == 2 else None
    if options.header is not False and (found := _find_header(source, rows)):
        return _headed(source, rows, separator, found[0], chosen or found[1])
    commented = None if options.header else _commented_header(lines, rows[0], separator)
    columns = chosen or commented or (0, 1)
    certain = options.header is False or commented is not None
    titles = 0 if certain else _count_titles(rows, columns, options.header)
    first, body = (None, rows) if certain else (rows[titles], rows[titles + 1 :])
    if not chosen and not commented:
        # Counts, or a header above numbers, may be narrower than the rows.
        apart = body and (options.header or (body[0].is_numeric() and len(rows[titles].cells) < len(body[0].cells)))
        _refuse_other_kinds(source, body if apart else rows[titles:], separator)
    start = body[0].line if body else rows[-1].line + 1
    return Layout(separator, columns, start, LARGEST, [], first, _title_notes(source, rows[:titles], body, columns))
