"""Rows and cells of text tables, as people and spreadsheets save them."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from planted.formats.names import unguarded
from planted.formats.source import Source
from planted.graph.cells import NUMBER, SPREADSHEET_ERROR, clean
from planted.graph.tables import SAMPLE_ROWS, objection

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "space": " "}
"""In order of preference. A space stands for any run of blanks."""

TITLE_ROWS = 30
"""How far down a header is looked for."""

_SAMPLE_CHARACTERS = 1 << 17
_COMMENT = re.compile(rf"\s*(?!{SPREADSHEET_ERROR})[#%]")
_PLAIN_COMMENT = re.compile(r"\s*[#%](?:[\s#%]|$)")
_QUOTED = re.compile(r'"[^"]*"')
# Two names with blanks between them, then commas that separate nothing: in attributes, a comment or a decimal.
_SPACED = re.compile(r"\s*[^\s,;]+ +[^\s,;]+ +(?:[{#]|-?\d+,\d+\s*$)")


class Row(NamedTuple):
    """The cells of a row, and the line where it starts."""

    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        """How many cells are not empty."""
        return sum(map(bool, self.cells))

    def is_numeric(self, columns: Iterable[int] = (0, 1)) -> bool:
        """Whether there is a number in each of `columns`."""
        return all(column < len(self.cells) and NUMBER.fullmatch(self.cells[column]) for column in columns)


class _QuoteError(ValueError):
    """A quoted cell cannot be read. The arguments are the cause, and the line where its row starts."""


def is_comment(line: str, exact_names: bool = False) -> bool:
    """Whether a line is a comment. With `exact_names` its mark must stand apart, since ``#tag`` may be a name."""
    return bool((_PLAIN_COMMENT if exact_names else _COMMENT).match(line))


def _split_rows(
    lines: Iterable[str], separator: str, skip: Callable[[str, int], bool], line: int = 0
) -> Iterator[tuple[int, list[str]]]:
    """Yield the line number and raw cells of each row after `line`. `skip` is asked about lines with # or %."""
    lines = iter(lines)
    splitter = None if separator == " " else separator

    def continued(first: str) -> Iterator[str]:
        yield " ".join(first.split()) if splitter is None else first
        for following in lines:
            more.append(following)
            yield following
        raise _QuoteError("a quotation mark is never closed", line)

    more: list[str] = []
    for text in lines:
        line += 1
        if ("#" in text or "%" in text) and skip(text, line):
            continue
        if '"' not in text:
            yield line, text.split(splitter)
            continue
        try:
            cells = next(csv.reader(continued(text), delimiter=separator, skipinitialspace=True))
        except csv.Error:
            cause = f"a quoted cell is longer than {csv.field_size_limit():,} characters, or is never closed"
            raise _QuoteError(cause, line) from None
        if more and not re.match(rf'(?:[^"]|"")*+" *(?:{re.escape(separator)}|$)', more[-1]):
            raise _QuoteError(f"a quotation mark is closed only by one inside line {line + len(more)}", line)
        yield line, cells
        line += len(more)
        more.clear()


def read_rows(source: Source, separator: str, skip: Callable[[str, int], bool]) -> Iterator[tuple[int, list[str]]]:
    """`_split_rows` on what is left of a source."""
    try:
        yield from _split_rows(source.lines(), separator, skip, source.line)
    except _QuoteError as error:
        raise source.fault(*error.args) from None


def tidy(line: int, cells: list[str]) -> Row:
    """A row with clean cells, and no empty ones at its end."""
    cells = list(map(clean, cells))
    while cells and not cells[-1]:
        cells.pop()
    return Row(line, cells)


def _peek_lines(source: Source) -> tuple[list[str], bool]:
    """The first lines of a source, which stay in it, and whether they are all."""
    lines, rows, characters, whole = [], 0, 0, True
    for line in source.lines():
        lines.append(line)
        if line.strip() and not _PLAIN_COMMENT.match(line):
            rows, characters = rows + 1, characters + len(line)
        if rows == SAMPLE_ROWS or (characters > _SAMPLE_CHARACTERS and rows > 4):
            whole = False
            break
    source.unread(lines)
    return lines, whole


def _sample_rows(lines: list[str], separator: str, exact_names: bool = False) -> list[Row]:
    """The rows of some first lines that are not blank or comments."""
    rows = []
    with suppress(_QuoteError):  # The quote may close after the sample.
        for line, cells in _split_rows(lines, separator, lambda text, _: is_comment(text, exact_names)):
            rows.append(tidy(line, cells))
    return [row for row in rows if row.cells]


def _lists_neighbors(rows: list[Row]) -> bool:
    """Whether rows that were split at commas are like ``v,a;b``. Split at semicolons, ``1,2;4`` looks like numbers."""
    cells = [row.cells for row in rows]
    if any(len(row) > 2 or ";" in row[0] for row in cells):
        return False
    return any(";" in row[-1] for row in cells) and objection(cells) is not None


def _choose_separator(source: Source, lines: list[str], is_header: Callable[[list[str]], object]) -> str:
    """The separator that the user named, or else the one that makes the most sense of the first lines."""
    if (named := source.options.separator) is not None:
        if (separator := SEPARATORS.get(named, named)) not in "\t ,;|:" or len(separator) != 1:
            raise ValueError(f"separator must be {', '.join(SEPARATORS)} or one of , ; | :, got {named!r}")
        return separator
    lines = [_QUOTED.sub(lambda quoted: re.sub(r"[\t;, ]", "_", quoted[0]), line) for line in lines]
    tables = {mark: _sample_rows(lines, mark, source.options.exact_names) for mark in SEPARATORS.values()}
    for mark, rows in tables.items():
        at = next((i for i, row in enumerate(rows[:TITLE_ROWS]) if is_header(row.cells)), len(rows))
        if rows[at:] and 2 * sum(row.filled > 1 for row in rows[at:]) > len(rows) - at:
            return mark
    if not source.options.columns and _lists_neighbors(tables[","]):
        return ","
    numeric = {mark: sum(row.is_numeric() for row in rows) for mark, rows in tables.items()}
    # Where tabs make even columns, an empty cell must not shift the next one into its place, as blanks would let it.
    even = len({len(row.cells) for row in tables["\t"]}) == 1 and 2 * numeric["\t"] >= len(tables["\t"])
    best = "\t" if even else max(numeric, key=numeric.__getitem__)
    if 2 * numeric[best] >= max(1, len(tables[best])):
        return best
    if 2 * sum(bool(_SPACED.match(line)) for line in lines) > len(tables[" "]):
        return " "
    fitting = [mark for mark, rows in tables.items() if 2 * sum(row.filled > 1 for row in rows) > len(rows)]
    if fitting[:2] == [";", ","] and not any(re.search(r", |\d,\d+\s*(;|$)", line) for line in lines):
        raise source.fault("commas or semicolons may separate the columns: say which with --separator")
    return fitting[0] if fitting else " "


@dataclass(frozen=True)
class Sample:
    """The first lines of a table, their rows, and whether there are no more."""

    lines: list[str]
    separator: str
    rows: list[Row]
    whole: bool

    @property
    def top(self) -> int:
        """The index of the first row that is more than a title: one cell of text."""
        titles = (row.filled == 1 and not NUMBER.fullmatch(row.cells[-1]) for row in self.rows[:-1][:TITLE_ROWS])
        return sum(1 for _ in takewhile(bool, titles))


def take_sample(source: Source, is_header: Callable[[list[str]], object]) -> Sample:
    """The start of a table, consuming nothing. `is_header` knows its usual titles, which show the separator."""
    lines, whole = _peek_lines(source)
    separator = _choose_separator(source, lines, is_header)
    return Sample(lines, separator, _sample_rows(lines, separator, source.options.exact_names), whole)


def tidy_rows(source: Source, separator: str) -> Iterator[Row]:
    """The rows that are left in a source, less blank ones and comments."""
    for line, cells in read_rows(source, separator, lambda text, _: is_comment(text, source.options.exact_names)):
        if (row := tidy(line, cells)).cells:
            guarded = separator != " " and "'" in "".join(cells)
            yield Row(line, list(map(unguarded, row.cells))) if guarded else row


def cells_on(source: Source, text: str, line: int) -> list[str]:
    """The cells between the blanks of one line, where quotation marks may hold blanks."""
    try:
        return next(_split_rows([text], " ", lambda *_: False, line - 1))[1]
    except _QuoteError as error:
        raise source.fault(*error.args) from None
