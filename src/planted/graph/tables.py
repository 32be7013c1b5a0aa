"""What a table is: the one set of rules for files and frames.

A table is an edge list only if nothing in it says otherwise. The rules see its first rows as clean text, without empty
cells at their ends.
"""

import re
from collections.abc import Hashable, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple, TypeAlias

from planted.graph.cells import NUMBER, entry_in, name_in, shown, whole_number
from planted.graph.columns import heading, is_untitled, is_weight_title
from planted.graph.notes import counted
from planted.graph.packed import Graph

Rows: TypeAlias = Sequence[Sequence[str]]

SAMPLE_ROWS = 200
"""How many rows the rules see."""

_FRACTION = re.compile(r"[+-]?\d*[.,]\d+(?:[eE][+-]?\d+)?")
_LISTED = re.compile(r"[^\s,;|'\[\]{}]+")
_ADJACENCY_LIST = "this looks like an adjacency list: list one edge on each row"
_TOTAL = re.compile("(?:grand)?totals?|sum|all")


class MatrixForm(NamedTuple):
    """An adjacency matrix: whether a row of titles is above it and a column of labels beside it, and its side."""

    titled: bool
    labeled: bool
    n: int


class Objection(NamedTuple):
    """Why the first two columns may not be edges: the row that shows it, and any pairs of columns that may be."""

    cause: str
    row: int = 0
    ends: tuple[tuple[int, int], ...] = ()
    may_be_matrix: bool = False


def _counts_rows(cells: Sequence[str], starts: Sequence[int] = (0, 1)) -> bool:
    return any(all(whole_number(cell) == i for i, cell in enumerate(cells, start)) for start in starts)


def _entries(rows: Rows, first: int, n: int) -> list[list[float | None]] | None:
    """The `n` entries of each row from column `first` on; None unless there are only entries."""
    block = [[*map(entry_in, row[first:]), *[0.0] * (first + n - len(row))] for row in rows]
    return None if any(len(row) > n or None in row for row in block) else block


def _is_binary(block: list[list[float | None]]) -> bool:
    return all(value in (0, 1) or value != value for row in block for value in row)


def _is_symmetric(block: list[list[float | None]]) -> bool:
    return all(block[u][v] == block[v][u] for u, v in combinations(range(len(block)), 2))


def _has_zero_diagonal(block: list[list[float | None]]) -> bool:
    return not any(row[v] for v, row in enumerate(block))


def _matched_form(top: Sequence[str], body: Rows) -> MatrixForm | None:
    """The form of a matrix whose rows are labeled with the titles of its columns."""
    labels = [name_in(row[0]) for row in body]
    cornerless = len(top) > 2 and name_in(top[0]) == labels[0] and len(body[0]) > len(top)
    titles = top if cornerless else top[1:]
    if len(set(labels)) < len(labels) or not set(labels) <= set(map(name_in, titles)):
        return None
    if (block := _entries(body, 1, n := len(titles))) is None or (len(body) < 2 and (top[0] or n > 1)):
        return None
    if not cornerless and NUMBER.fullmatch(top[0]) and not (n > 2 and _is_binary(block)):
        return None
    # Titles and labels of 0, 1, 2, ... are also what pandas gives to any table.
    if _counts_rows(titles, [0]) and _counts_rows([row[0] for row in body], [0]):
        likely = _is_binary(block) or _is_symmetric(block)
        if not likely or (n == 2 and not _has_zero_diagonal(block)):
            return None
    return MatrixForm(True, True, n)


def matrix_form(rows: Rows, *, whole: bool, certain: bool = False) -> MatrixForm | None:
    """The form of the adjacency matrix that starts with `rows`, or None if they do not show one.

    They show one if the labels of the rows are the titles of the columns. So does a square of 0 and 1, and a symmetric
    square with a zero diagonal and names on one side. `whole` means that there are no more rows, and `certain` that
    the user calls it a matrix.

    >>> matrix_form([["", "a", "b"], ["a", "0", "1"], ["b", "1", "0"]], whole=True)
    MatrixForm(titled=True, labeled=True, n=2)
    """
    if len(rows) > 1 and (form := _matched_form(rows[0], rows[1:])):
        return form
    for titled, labeled in ((False, False), (True, False), (False, True), (True, True)):
        body, n = rows[titled:], len(rows[0]) - labeled
        square = len(body) == n if whole else len(body) <= n
        if not square or n < (1 if certain else 3) or (block := _entries(body, labeled, n)) is None:
            continue
        labels = [row[0] for row in body]
        names = rows[0][labeled:] if titled else labels if labeled else []
        if len(set(names)) < len(names) or (titled and labeled and not _counts_rows(labels)):
            continue
        if certain or _is_binary(block) or (names and _is_symmetric(block) and _has_zero_diagonal(block)):
            return MatrixForm(titled, labeled, n)
    return None


def check_totals(graph: Graph, names: Sequence[Hashable]) -> None:
    """Refuse a labeled matrix that ends in a row and a column of sums, which would be a neighbor of every vertex."""
    if len(names) > 1 and _TOTAL.fullmatch(heading(names[-1])):
        degrees = graph.degrees()
        if degrees[-1] == (degrees[:-1] > 0).sum():
            raise ValueError(f"the last row and column, {shown(str(names[-1]))}, seem to hold sums: remove them")


def index_columns(titles: Sequence[str], rows: Rows) -> int:
    """How many columns on the left have no title and hold row numbers, as pandas and R write them."""
    count = 0
    while count + 2 < len(titles) and is_untitled(titles[count]):
        if not all(count < len(row) and whole_number(row[count]) is not None for row in rows):
            break
        count += 1
    own = titles[count:]
    return count if _counts_rows(own, [0]) or not any(map(NUMBER.fullmatch, own)) else 0


def bare(cells: Sequence[str]) -> Sequence[str]:
    """The cells of a row before any attributes in braces, or a comment."""
    return cells[: next((i for i, cell in enumerate(cells) if i > 1 and cell.startswith(("{", "#", "%"))), None)]


def overflows(cells: Sequence[str], width: int) -> bool:
    """Whether a row holds anything past its first `width` cells that could be a vertex."""
    return not all(map(_FRACTION.fullmatch, bare(cells)[width:]))


def _column(rows: Rows, at: int) -> list[str]:
    return [row[at] for row in rows if at < len(row) and row[at]]


def _in_cells(rows: Rows) -> Objection | None:
    """What the first two cells of the rows hold besides one vertex each."""
    first = [row[0] for row in rows]
    if all(re.fullmatch(r"\w*[(\[][^)\]]*", cell) for cell in first):
        return Objection("the pairs or their names are in brackets: remove those, or quote each name")
    heads = {cell.partition(":")[0] for cell in first if re.fullmatch(r"\S+:(?: .*)?", cell)}
    if len(heads) == len(rows) and not heads.isdisjoint(_column(rows, 1)):
        return Objection(_ADJACENCY_LIST)
    vertices, numbered = set(first), all(map(str.isdecimal, first))
    for at, row in enumerate(rows):
        parts = set(_LISTED.findall(row[1] if len(row) > 1 else ""))
        listed = len(parts & vertices) > 1 or (numbered and len(parts) > 1 and all(map(str.isdecimal, parts)))
        if (listed and len(vertices) == len(rows) and not NUMBER.fullmatch(row[1])) or list(row[1:2]) == ["{}"]:
            return Objection(f"{shown(row[1])} is not one vertex, so {_ADJACENCY_LIST}", at)
    return None


def _as_mislabeled(rows: Rows, titles: Sequence[str]) -> Objection | None:
    """A matrix in which most rows are labeled with the title of a column, and one is not."""
    top, start = (titles, 0) if titles else (rows[0], 1)
    names, body = set(top[1:]), rows[start:]
    fits = [row[0] in names and None not in map(entry_in, row[1:]) for row in body]
    labels = {row[0] for row, fit in zip(body, fits, strict=True) if fit and not NUMBER.fullmatch(row[0])}
    if all(fits) or len(labels) < 2 or 2 * len(labels) < len(body):
        return None
    label, *entries = body[at := fits.index(False)]
    cause = f"no column has the title {shown(label)}"
    if label in names:
        cause = f"{shown(next(cell for cell in entries if entry_in(cell) is None))} is not a number"
    return Objection(f"this looks like a matrix, but {cause}", start + at)


def _as_square(rows: Rows, width: int) -> Objection | None:
    block = _entries(rows, 0, width) if 2 < len(rows) <= width else None
    if block and (_has_zero_diagonal(block) or _is_symmetric(block)):
        cause = "the table is symmetric or has a zero diagonal, like an adjacency matrix"
        return Objection(cause, ends=((0, 1),) * (width == 3), may_be_matrix=True)
    return None


def _as_rectangle(rows: Rows, width: int) -> Objection | None:
    cause = "this looks like a matrix, but its rows are not labeled with the titles of its columns"
    entries = {entry_in(cell) for row in rows for cell in row[1:]}
    if entries <= {0, 1} and len(rows) + width > 5 and len({tuple(row[1:]) for row in rows}) > 1:
        return Objection(cause)
    first, second = ({bool(NUMBER.fullmatch(cell)) for cell in _column(rows, at)} for at in range(2))
    if first == {False} and None not in entries:
        return Objection(cause, ends=((0, 1),) * (width == 3))
    if len(rows) == 1 and width > 3 and first == second == {False} and entries == {None}:
        return Objection("the table is one long row of names: list one edge on each row")
    if len(first) == len(second) == 1 and first != second:
        cause = "one of the first two columns holds numbers and the other text, as in a table of vertices"
        return Objection(cause, ends=((0, 1), (0, 2), (1, 2)))
    return None


def _as_lists(rows: Rows, titled: bool) -> Objection | None:
    lists = {row[0]: set(row[1:]) for row in rows}
    if len(lists) == len(rows) and all(u != v and u in lists.get(v, ()) for u in lists for v in lists[u]):
        return Objection(_ADJACENCY_LIST)
    vertices = {cell for row in rows for cell in row[:2]}
    narrowest = max(2, min(map(len, rows)))
    for at, row in enumerate(rows):
        if not vertices.isdisjoint(row[narrowest:]) if titled else overflows(row, narrowest):
            cause = "rows differ in length, as in an adjacency list or where names hold the separator"
            return Objection(f"{cause}: list one edge on each row, and quote such names", at)
    return None


def _as_two_rows(rows: Rows, width: int) -> Objection | None:
    if any(whole_number(cell) is None for row in rows[:2] for cell in row):
        return None
    # Two rows of three are edges with weights, unless the first is in order and the last column joins in as an edge.
    last, starts = set(_column(rows, 2)), list(map(float, rows[0]))
    joins = len(rows) == len(last) == 2 and any(cell in last for row in rows for cell in row[:2])
    if width > max(3, len(rows)) or (joins and starts == sorted(starts)):
        return Objection("the table is wider than it is long, as if each column were an edge: list one on each row")
    return None


def _in_other_columns(rows: Rows, titles: Sequence[str]) -> Objection | None:
    first, second, third = (_column(rows, at) for at in range(3))
    if all(re.fullmatch("<?[-=]+>?", cell) for cell in second):
        return Objection(f"the second column is {shown(rows[0][1])}", ends=((0, 2),))
    words = {cell for row in rows for cell in row[2:] if cell and not NUMBER.fullmatch(cell)}
    if shared := sorted(words.intersection(first + second)):
        pairs = [(at, 2) for at, column in enumerate((first, second)) if not set(column).isdisjoint(third)]
        ends = tuple(pairs) if set(first).isdisjoint(second) and len(pairs) == 1 else ()
        return Objection(f"{shown(shared[0])} stands in the first two columns, and also in another", ends=ends)
    is_path = all(above[1] == below[0] for above, below in pairwise(rows) if len(above) > 1)
    binary = set(second + third) <= {"0", "1"}
    counts = _counts_rows(first, [whole_number(rows[0][0]) or 0])
    if counts and not (is_path or binary) and len(set(third)) > 1 and not set(second).isdisjoint(third):
        return Objection("the first column may only number the rows", ends=((1, 2), (0, 1)))
    for at, title in enumerate(titles[:2]):
        if is_weight_title(title) or heading(title) in ("id", "edge", "edgeid", "index"):
            return Objection(f"the column {shown(title)} may hold no vertices", ends=((1 - at, 2), (0, 1)))
    return None


def objection(rows: Rows, titles: Sequence[str] = ()) -> Objection | None:
    """What says that the first two columns are not the ends of edges, in a table where no titles name the ends.

    >>> objection([["a", "knows", "b"], ["b", "knows", "c"]]).ends
    ((0, 2),)
    """
    rows = [bare(row) for row in rows if row]
    if not rows:
        return None
    if (found := _in_cells(rows)) or (width := max(map(len, rows))) < 3:
        return found
    if found := _as_mislabeled(rows, titles):
        return found
    titled = not all(map(NUMBER.fullmatch, titles))
    found = _as_square(rows, width) or _as_lists(rows, titled) or (None if titled else _as_two_rows(rows, width))
    found = found or _in_other_columns(rows, titles) or _as_rectangle(rows, width)
    return found._replace(ends=()) if found and width > max(3, len(rows) + titled) else found


def weight_column(rows: Rows, titles: Sequence[str], ends: tuple[int, int]) -> int | None:
    """The column of weights: one with a title for that, or else the first one after the ends that is all numbers."""
    titled = [at for at, title in enumerate(titles) if at not in ends and is_weight_title(title)]
    full = range(max(ends) + 1, min(map(len, rows), default=0))
    return next((at for at in [*titled, *full] if None not in map(entry_in, _column(rows, at))), None)


def doubt_about_zeros(graph: Graph, rows: int, zeros: int) -> str | None:
    """Why `zeros` of `rows` pairs, which have weight 0, may be there to say that they are no edges."""
    all_pairs = zeros and graph.n > 2 and graph.density == 1
    if all_pairs or (1 < zeros < rows <= 4 * zeros):
        listed = "every pair is listed, and " if all_pairs else ""
        return f"{listed}{counted(zeros, 'row has', 'rows have')} weight 0, which may mean an edge or none"
    return None
