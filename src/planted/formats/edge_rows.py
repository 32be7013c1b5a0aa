"""The one pass over the rows of an edge list."""

import re
from itertools import islice, repeat

import numpy as np

from planted.formats import names
from planted.formats.layout import Layout
from planted.formats.scanner import Rules, Scanner
from planted.formats.source import Source
from planted.formats.tables import Row, is_comment, read_rows, tidy
from planted.formats.vertices import Collector, Register
from planted.graph.cells import clean, entry_in, shown
from planted.graph.columns import end_columns
from planted.graph.tables import overflows
from planted.runtime.jit import Array

_SPACED_NUMBERS = re.compile(r"\s*\d+ +\d+\s*")


class Reader:
    """One pass over an edge list: in bulk while its vertices are plain numbers, and then as text.

    Attributes
    ----------
    rows, widest : int
        How many rows were read, and the most cells in one.
    zeros : int
        How many rows, loops aside, have weight 0. If they are dropped, each is kept as a loop, for its vertices.
    """

    def __init__(self, source: Source, layout: Layout, collector: Collector) -> None:
        self.source, self.layout, self.collector = source, layout, collector
        self.register = Register()
        self.rows = self.widest = self.zeros = 0
        self.drops_zeros = source.options.zero_weights == "drop"
        self.first_lines: dict[str, int] = {}
        self.doubtful_comment: Row | None = None
        self.divider: int | None = None  # A lone # among the rows, where it is the only comment.
        self._commented = False
        self._known: dict[str, int] = {}  # The slot of each spelling met so far.

    def skips(self, text: str, line: int) -> bool:
        """Whether a line is a comment. The first that could be an edge from a name like ``#tag`` is remembered."""
        if not is_comment(text, self.source.options.exact_names):
            return False
        if text.strip() == "#" and line > self.layout.start and not self._commented:
            self.divider = line
        else:
            self.divider = None
        self._commented = True
        layout, plain = self.layout, is_comment(text, exact_names=True)
        row = tidy(line, text.split(None if layout.separator == " " else layout.separator))
        if row.filled < 2 or end_columns(row.cells, doubtful=True):
            return True
        in_other_column = layout.header and 0 not in layout.columns and layout.separator != " " and line >= layout.start
        if plain and in_other_column and len(row.cells) == len(layout.header):
            cause = f"{shown(row.cells[0])} may start a comment or a row: remove the line, or quote that cell"
            raise self.source.fault(cause, line)
        if self.doubtful_comment is None and not plain:
            self.doubtful_comment = row
        return True

    def _collect(self, slots: Array, zero: Array) -> None:
        self.rows += zero.size
        if zero.any():
            pairs = slots.reshape(-1, 2)
            zero = zero & (pairs[:, 0] != pairs[:, 1])
            self.zeros += int(zero.sum())
            if self.drops_zeros:
                pairs[zero, 1] = pairs[zero, 0]
        self.collector.add(slots)

    def is_zero(self, cells: list[str]) -> bool:
        """Whether a row has a weight of 0, or an empty cell for it."""
        if (weight := self.layout.weight) is None:
            return False
        value = entry_in(cells[weight]) if weight < len(cells) else 0
        return value is not None and not abs(value) > 0

    def read_numbers(self, in_bulk: bool) -> None:
        """Read the lines above the edges and then, if `in_bulk`, all the plain ones that follow."""
        source, layout = self.source, self.layout
        for text in islice(source.lines(), layout.start - 1):
            self.skips(text, source.line)
        if not in_bulk:
            return
        blank, weight = " \t\n\x1a" + layout.separator, -1 if layout.weight is None else layout.weight
        scanner = Scanner(source, Rules(0, ord(layout.separator), *layout.columns, layout.width, weight=weight))
        for ends in scanner.batches(
            lambda text: () if not text.strip(blank) or self.skips(text, source.line) else None
        ):
            if (zero := ends[::2] < 0).any():
                ends[::2][zero] ^= -1
            self._collect(self.register.number_slots(ends), zero)
        self.widest = scanner.widest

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
        if len(row.cells) > layout.width and (layout.header or overflows(row.cells, layout.width)):
            others = "the header" if layout.header else "those above it"
            cause = f"the row has {len(row.cells)} cells, and {others} {layout.width}"
            raise self.source.fault(f"{cause}: quote names that hold the separator, or pass --columns", row.line)
        names.require_text(self.source, "".join(ends), row.line)
        self.widest = max(self.widest, len(row.cells))
        return ends if layout.separator == " " else [names.unguarded(end) for end in ends]

    def slots_of(self, row: Row) -> list[int]:
        """The slots of the names that `ends_of` gives."""
        ends = self.ends_of(row)
        for end in ends:
            self.first_lines.setdefault(end, row.line)
        return [self.register.text_slot(end) for end in ends]

    def add_row(self, row: Row) -> None:
        """Add one edge."""
        self._collect(np.array(self.slots_of(row), np.int32), np.array([self.is_zero(row.cells)]))

    def _check_quoted_lines(self, line: int, cells: list[str]) -> None:
        """Refuse a quoted cell of several lines that is a name, or that may have swallowed rows."""
        for column, cell in enumerate(cells):
            if column in self.layout.columns and "\n" in cell.strip():
                raise self.source.fault("a name runs over several lines: is a quotation mark missing?", line)
            for text in cell.strip().split("\n")[1:]:
                inner = [clean(part) for part in text.split(self.layout.separator)]
                ends = [inner[at] for at in self.layout.columns if at < len(inner)]
                if len(ends) == 2 and (
                    all(map(str.isdecimal, ends)) or any(end in self.register.texts for end in ends)
                ):
                    cause = f"a quoted cell holds what looks like another row, {shown(text)}"
                    raise self.source.fault(f"{cause}: is a quotation mark missing?", line)

    def _learn(self, line: int, cells: list[str]) -> list[int]:
        """The slots of a row that needs cleaning and checking. Its spellings will not need them again."""
        first, second = self.layout.columns
        if ends := self.slots_of(tidy(line, cells)):
            self._known[cells[first]], self._known[cells[second]] = ends
        return ends

    def _read_rows(self, count: int) -> None:
        """Read so many rows of any form, one at a time."""
        source, layout, known = self.source, self.layout, self._known
        (first, second), usual = layout.columns, -1
        slots: list[int] = []
        zeros: list[bool] = []
        for line, cells in islice(read_rows(source, layout.separator, self.skips), count):
            if len(cells) == 1 and layout.separator == "\t" and _SPACED_NUMBERS.fullmatch(cells[0]):
                cells = cells[0].split()  # A row typed by hand, with a space for the tab.
            if len(cells) == usual and cells[first] in known and cells[second] in known:
                slots += known[cells[first]], known[cells[second]]
            elif ends := self._learn(line, cells):
                slots += ends
                usual = len(cells) if len(cells) <= min(layout.width, max(self.widest, len(layout.header))) else -1
            else:
                continue
            zeros.append(layout.weight is not None and self.is_zero(cells))
            if source.line > line:
                self._check_quoted_lines(line, cells)
        self._collect(np.array(slots, np.int32), np.array(zeros, bool))

    def _plain_cells(self, block: str) -> list[str] | None:
        """The cells of some lines, if all are as wide as the rows so far and none may hold a quotation or a comment."""
        mark, width = self.layout.separator, self.widest
        if not max(self.layout.columns) < width <= self.layout.width or any(sign in block for sign in '"#%'):
            return None
        if mark == " ":
            return block.split() if re.fullmatch(rf"(?:(?:[ \t]*+\S++){{{width}}}[ \t]*+\n)++", block) else None
        row = f"[{mark}]".join([rf"[^\n{mark}]*+"] * width)
        return block[:-1].replace("\n", mark).split(mark) if re.fullmatch(rf"(?:{row}\n)++", block) else None

    def _slots_known(self, spellings: list[str]) -> Array:
        """The slot of each spelling, or 0 for a new one: the slots of names are negative."""
        return np.fromiter(map(self._known.get, spellings, repeat(0)), np.int32, len(spellings))

    def _read_plain(self, cells: list[str]) -> bool:
        """Read the rows of `_plain_cells` at once, but singly where a name is new. False if a row is not an edge."""
        width, (first, second) = self.widest, self.layout.columns
        ends = [""] * (2 * len(cells) // width)
        ends[::2], ends[1::2] = cells[first::width], cells[second::width]
        slots = self._slots_known(ends)
        places = np.flatnonzero(slots == 0)
        new = [ends[place] for place in places.tolist()]
        first_rows = dict(zip(reversed(new), reversed((places // 2).tolist()), strict=True))
        for row in sorted(set(first_rows.values())):
            if not self._learn(self.source.line + row + 1, cells[row * width : (row + 1) * width]):
                return False
        slots[places] = self._slots_known(new)
        zeros = np.zeros(len(ends) // 2, bool)
        if self.layout.weight is not None:
            zeros[:] = [self.is_zero(cells[at : at + width]) for at in range(0, len(cells), width)]
        self._collect(slots, zeros)
        return True

    def read_names(self) -> None:
        """Read the rest of the file."""
        source = self.source
        while block := source.block():
            count = block.count("\n")
            cells = self._plain_cells(block)
            done = cells is not None and self._read_plain(cells)
            source.line += count
            if not done:
                source.unread(re.findall(".*\n", block))
                self._read_rows(count)
