"""Where the edges of an edge list start, and which columns hold them."""

import re
from dataclasses import dataclass
from itertools import takewhile

from planted.formats.scanner import LARGEST
from planted.formats.source import FormatError, Source
from planted.formats.tables import TITLE_ROWS, Row, Sample, is_comment, take_sample, tidy, tidy_rows
from planted.graph import tables
from planted.graph.cells import NUMBER, shown, whole_number
from planted.graph.columns import end_columns, heading


@dataclass(frozen=True)
class Layout:
    """How to read an edge list.

    Attributes
    ----------
    start : int
        The first line to read edges from, or comments among them.
    width : int
        The most cells that a row may have, besides attributes, a comment or decimal weights where there is no header.
    header : list of str
        The titles of the columns, if they are known.
    weight : int or None
        The column of weights.
    first : Row or None
        A row above `start` that may be an edge, a header or counts. Only the rest of the file can tell.
    """

    separator: str
    columns: tuple[int, int]
    start: int
    width: int
    header: list[str]
    weight: int | None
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


def sample_edges(source: Source) -> Sample:
    """The start of a table that may be an edge list."""
    return take_sample(source, lambda cells: _named_columns(source, cells, doubtful=False))


def _find_header(source: Source, rows: list[Row]) -> tuple[int, tuple[int, int]] | None:
    """The index of a header that needs no option, and the columns it names."""
    for at, row in enumerate(rows[:TITLE_ROWS]):
        if columns := _named_columns(source, row.cells, doubtful=False):
            return at, columns
        above_edges = not any(other.is_numeric() for other in rows[:at]) and (below := rows[at + 1 :])
        if above_edges and (columns := _named_columns(source, row.cells, doubtful=True)):
            kinds = {_kind(cell) for other in [*rows[:at], *below] for cell in other.cells}
            unlike = all(_kind(row.cells[column]) not in kinds for column in columns) and not row.is_numeric([2])
            topmost = all(above.filled < 2 for above in rows[:at])
            if (unlike and (topmost or below[0].is_numeric(columns))) or (topmost and source.options.header):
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
    if not source.options.header and len(listed := [row for row in titles if row.cells[0] in names]) > 1:
        raise source.fault("this may be a list of vertices above the edges: list only edges", listed[0].line)
    for row in titles:
        if not source.options.header and (row.cells[0] in names or row.is_numeric(columns)):
            cause = f"{shown(' '.join(row.cells))} may be a title or a part of the graph"
            raise source.fault(f"{cause}: --header skips it, and --no-header reads every row as an edge", row.line)
    return [f"skipped the text above the table, from {shown(' '.join(titles[0].cells))}"] if titles else []


def _refuse_other_kinds(
    source: Source, rows: list[Row], titles: list[str], first: int = 0, below_counts: bool = False
) -> None:
    """Refuse a table whose two columns from `first` on would make a graph, but the wrong one."""
    if found := tables.objection([row.cells[first:] for row in rows], titles[first:]):
        header = "--header " * (bool(titles) and not first and not source.options.header)
        choices = " or ".join(f"{header}--columns {first + u + 1},{first + v + 1}" for u, v in found.ends)
        advice = f": if each row is an edge, name its ends with {choices}" if choices else ""
        advice += "; if it is a matrix, pass --format matrix" * found.may_be_matrix
        advice += "; for a METIS file, pass --format metis" * (below_counts and not found.may_be_matrix)
        raise source.fault(found.cause + advice, rows[found.row].line)


def _no_edges(source: Source, sample: Sample, cause: str, line: int | None = None) -> FormatError:
    """The error for a sample that ends too soon. Reading on raises a better one if a quoted cell is at fault."""
    if any(row.line > (line or 0) for row in tidy_rows(source, sample.separator)):
        cause = "a quoted cell runs over more lines than are read to find the columns"
    return source.fault(cause, line)


def _headed(source: Source, sample: Sample, at: int, titles: list[str], columns: tuple[int, int]) -> Layout:
    """The layout of a table whose header is row `at`."""
    body = sample.rows[at + 1 :]
    if not body:
        raise _no_edges(source, sample, "there is no edge below the header", sample.rows[at].line)
    # Where blanks separate, a header often leaves out the weights. But then the first column must not number the rows.
    numbers_rows = all(row.cells[0] == str(i) and "." not in row.cells[-1] for i, row in enumerate(body, 1))
    loose = sample.separator == " " and body[0].is_numeric(range(len(titles), len(body[0].cells))) and not numbers_rows
    width = LARGEST if source.options.columns else max(len(titles), len(body[0].cells) if loose else 2)
    weight = tables.weight_column([row.cells for row in body], titles, columns)
    notes = _title_notes(source, sample.rows[:at], body, columns)
    comments = takewhile(is_comment, reversed(sample.lines[sample.rows[at].line : body[0].line - 1]))
    return Layout(
        sample.separator, columns, body[0].line - sum(1 for _ in comments), width, titles, weight, None, notes
    )


def _with_row_names(sample: Sample, at: int) -> list[str]:
    """The titles in row `at`, after a blank one if the rows below start with quoted numbers that R gives no title."""
    titles, body = sample.rows[at].cells, sample.rows[at + 1 :]
    named = (len(row.cells) == len(titles) + 1 and re.match(r'"\d+"', sample.lines[row.line - 1]) for row in body)
    return ["", *titles] if body and all(named) else titles


def _headed_layout(source: Source, sample: Sample, chosen: tuple[int, int] | None) -> Layout | None:
    """The layout of a table with a header that needs no option: titles for the ends, or none for row numbers."""
    if found := _find_header(source, sample.rows):
        at, (u, v) = found
        titles = _with_row_names(sample, at)
        shift = len(titles) - len(sample.rows[at].cells)
        return _headed(source, sample, at, titles, chosen or (u + shift, v + shift))
    titles, body = _with_row_names(sample, sample.top), sample.rows[sample.top + 1 :]
    if not (first := tables.index_columns(titles, [row.cells for row in body])):
        return None
    if not chosen:
        _refuse_other_kinds(source, body, titles, first)
    return _headed(source, sample, sample.top, titles, chosen or (first, first + 1))


def _may_head(first: Row, body: list[Row]) -> bool:
    """Whether a first row has another length than rows of numbers that all have the same."""
    widths = {len(tables.bare(row.cells)) for row in body}
    narrower, wider = len(first.cells) < min(widths), len(widths) == 1 and len(tables.bare(first.cells)) > max(widths)
    return narrower or wider


def _is_lad(sample: Sample) -> bool:
    """Whether a count of vertices stands above a row for each, with its degree and then its neighbors."""
    top, *body = (row.cells for row in sample.rows)
    if len(top) > 1 or not all(whole_number(cells[0]) == len(cells) - 1 for cells in body):
        return False
    # In the start of a longer file, rows of two may be the edges of vertex 1.
    return whole_number(top[0]) == len(body) if sample.whole else any(len(cells) > 2 for cells in body)


def find_layout(source: Source, sample: Sample) -> Layout:
    """Work out the layout of an edge list from its first rows and the options."""
    options, rows = source.options, sample.rows
    if not rows:
        raise _no_edges(source, sample, "the file has no edges")
    if len(rows) > 2 and not options.columns and _is_lad(sample):
        cause = "each row holds a degree and then so many neighbors, as in a LAD file, which is not supported"
        raise source.fault(f"{cause}: list one edge on each row", rows[1].line)
    numbered = [column - 1 for column in options.columns or () if isinstance(column, int)]
    chosen = (numbered[0], numbered[1]) if len(numbered) == 2 else None
    if options.header is not False and (layout := _headed_layout(source, sample, chosen)):
        return layout
    commented = None if options.header else _commented_header(sample.lines, rows[0], sample.separator)
    columns = chosen or commented or (0, 1)
    certain = options.header is False or commented is not None
    skipped = 0 if certain else _count_titles(rows, columns, options.header)
    first, body = (None, rows) if certain else (rows[skipped], rows[skipped + 1 :])
    # A header, or counts above numbers, need not be like the rows. `edge_lists` settles which it is.
    apart = first and body and (options.header or (body[0].is_numeric() and _may_head(first, body)))
    table, titles = (body, first.cells) if first and apart else (rows[skipped:], [])
    width = LARGEST
    if not chosen and not commented:
        # Words that stand nowhere below may be titles, and the advice would otherwise be only to call them a header.
        alone = first and set(first.cells).isdisjoint(cell for row in body for cell in row.cells if cell)
        if first and (apart or alone) and not any(map(NUMBER.fullmatch, first.cells)):
            _refuse_other_kinds(source, body, first.cells)
        if not (apart and not any(map(NUMBER.fullmatch, titles))):
            _refuse_other_kinds(source, table, [], below_counts=1 < len(titles) < 5 and "".join(titles).isdecimal())
        width = max(2, len(titles), *(len(row.cells) for row in table))
    weight = tables.weight_column([row.cells for row in table], titles, columns)
    start = body[0].line if body else rows[-1].line + 1
    notes = _title_notes(source, rows[:skipped], rows[skipped + bool(options.header) :], columns)
    return Layout(sample.separator, columns, start, width, [], weight, first, notes)
