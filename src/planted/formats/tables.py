"""Rows and cells of text tables, as people and spreadsheets save them."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from planted.formats.names import NUMBER, SPREADSHEET_ERROR, clean
from planted.formats.source import Source

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "space": " "}
"""In order of preference. A space stands for any run of blanks."""

TITLE_ROWS = 30
"""How far down a header is looked for."""

_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 1 << 22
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


class QuoteError(ValueError):
    """A quoted cell does not end. The argument is the line where its row starts."""


def is_comment(line: str, exact_names: bool = False) -> bool:
    """Whether a line is a comment. With `exact_names` its mark must stand apart, since ``#tag`` may be a name."""
    return bool((_PLAIN_COMMENT if exact_names else _COMMENT).match(line))


def split_rows(
    lines: Iterable[str], separator: str, skip: Callable[[str, int], bool], line: int = 0, ask_always: bool = False
) -> Iterator[tuple[int, list[str]]]:
    """Yield the line number and raw cells of each row after `line`. `skip` is asked about lines with # or %, or all."""
    lines = iter(lines)
    splitter = None if separator == " " else separator

    def continued(first: str) -> Iterator[str]:
        nonlocal line
        start = line
        yield " ".join(first.split()) if splitter is None else first
        for following in lines:
            line += 1
            yield following
        raise QuoteError(start)

    for text in lines:
        line += 1
        if (ask_always or "#" in text or "%" in text) and skip(text, line):
            continue
        if '"' not in text:
            yield line, text.split(splitter)
            continue
        start = line
        try:
            yield start, next(csv.reader(continued(text), delimiter=separator, skipinitialspace=True))
        except csv.Error:
            raise QuoteError(start) from None


def read_rows(
    source: Source, separator: str, skip: Callable[[str, int], bool], ask_always: bool = False
) -> Iterator[tuple[int, list[str]]]:
    """`split_rows` on what is left of a source."""
    try:
        yield from split_rows(source.lines(), separator, skip, source.line, ask_always)
    except QuoteError as error:
        raise source.fault("a quotation mark is never closed", error.args[0]) from None


def tidy(line: int, cells: list[str]) -> Row:
    """A row with clean cells, and no empty ones at its end."""
    cells = [clean(cell) for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return Row(line, cells)


def peek_lines(source: Source) -> list[str]:
    """The first lines of a source, which stay in it."""
    lines, rows, characters = [], 0, 0
    for line in source.lines():
        lines.append(line)
        if line.strip() and not _PLAIN_COMMENT.match(line):
            rows, characters = rows + 1, characters + len(line)
        if rows == _SAMPLE_ROWS or characters > _SAMPLE_CHARACTERS:
            break
    source.unread(lines)
    return lines


def sample_rows(lines: list[str], separator: str, exact_names: bool = False) -> list[Row]:
    """The rows of some first lines that are not blank or comments."""
    rows = []
    with suppress(QuoteError):  # The quote may close after the sample.
        for line, cells in split_rows(lines, separator, lambda text, _: is_comment(text, exact_names)):
            rows.append(tidy(line, cells))
    return [row for row in rows if row.cells]


def choose_separator(source: Source, lines: list[str], is_header: Callable[[list[str]], object]) -> str:
    """The separator that the user named, or else the one that makes the most sense of the first lines."""
    if (named := source.options.separator) is not None:
        if (separator := SEPARATORS.get(named, named)) not in "\t ,;|:" or len(separator) != 1:
            raise ValueError(f"separator must be {', '.join(SEPARATORS)} or one of , ; | :, got {named!r}")
        return separator
    lines = [_QUOTED.sub(lambda quoted: re.sub(r"[\t;, ]", "_", quoted[0]), line) for line in lines]
    tables = {mark: sample_rows(lines, mark, source.options.exact_names) for mark in SEPARATORS.values()}
    for mark, rows in tables.items():
        at = next((i for i, row in enumerate(rows[:TITLE_ROWS]) if is_header(row.cells)), len(rows))
        if rows[at:] and 2 * sum(row.filled > 1 for row in rows[at:]) > len(rows) - at:
            return mark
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
