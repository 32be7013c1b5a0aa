"""Lists of allowed colors: from a dict, a table of vertices and colors, or the ``f`` lines of a DIMACS file."""

import os
import re
from collections.abc import Hashable, Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from planted.checker.lists import Lists
from planted.formats import dimacs
from planted.formats.listings import is_group
from planted.formats.matching import StatedSolution, name_finder
from planted.formats.names import lookalike_notes, require_text
from planted.formats.solution_tables import VERTEX_TITLE
from planted.formats.source import Options, Source, opened
from planted.formats.tables import TITLE_ROWS, Row, take_sample, tidy_rows
from planted.graph import Graph
from planted.graph.cells import MISSING, clean, entry_in, name_in, shown
from planted.graph.columns import heading, is_untitled
from planted.graph.notes import warn
from planted.runtime.jit import Array

_COLOR_TITLE = re.compile(
    r"(?:allowed|fixed|possible)?(?:time)?(?:colou?r|slot|period|time|day|room|channel|class|list)(?:e?s)?\d*"
    "|allowed|fixed|frequenc(?:y|ies)"
)


class _Entry(NamedTuple):
    vertex: Any
    colors: Sequence[Hashable]
    line: int | None = None


def _of_mapping(mapping: Any) -> list[_Entry]:
    entries = []
    for vertex, value in mapping.items():
        colors = (
            sorted(value, key=repr) if isinstance(value, set | frozenset) else value if is_group(value) else [value]
        )
        if not set(map(type, colors := tuple(colors))) <= {int, str}:
            colors = tuple(color.item() if isinstance(color, np.generic) else color for color in colors)
            if any(color is None or color != color or not isinstance(color, Hashable) for color in colors):
                raise ValueError(f"lists: vertex {vertex} must have a color or some colors, got {value!r}")
        entries.append(_Entry(vertex, colors))
    return entries


def _is_header(cells: list[str]) -> bool:
    titles = [heading(cell) for cell in cells]
    return len(cells) > 1 and any(VERTEX_TITLE.fullmatch(title) or _COLOR_TITLE.fullmatch(title) for title in titles)


def _of_grid(header: Row, rows: list[Row]) -> list[_Entry] | None:
    """The lists in a table with a column for each color, marked where it is allowed; None if it is not one."""
    if len(header.cells) < 3 or any(_COLOR_TITLE.fullmatch(heading(title)) for title in header.cells[1:2]):
        return None
    if any(len(row.cells) > len(header.cells) or not set(map(entry_in, row.cells[1:])) <= {0, 1} for row in rows):
        return None
    marked = (zip(header.cells[1:], row.cells[1:], strict=False) for row in rows)
    lists = ([name_in(title) for title, cell in pairs if entry_in(cell)] for pairs in marked)
    return [_Entry(row.cells[0], colors, row.line) for row, colors in zip(rows, lists, strict=True)]


def _columns(titles: list[str]) -> tuple[int, set[int]]:
    """The column of the vertices, and the columns that hold no colors. Where some titles name colors, others do not."""
    headings = [heading(title) for title in titles]
    colors = {at for at, title in enumerate(headings) if _COLOR_TITLE.fullmatch(title)}
    titled = [at for at, title in enumerate(titles) if at not in colors and not is_untitled(title)]
    vertex = next((at for at in titled if VERTEX_TITLE.fullmatch(headings[at])), titled[0] if titled else 0)
    unused = {at for at in range(vertex) if at not in colors} | set(titled if colors else ())
    return vertex, unused | {vertex}


def _check_cells(source: Source, entries: list[_Entry]) -> None:
    """Refuse a color that may be several in one cell. Spaces and commas may also be a part of one name."""
    first = {color: entry for entry in reversed(entries) for color in entry.colors}
    warn(lookalike_notes(map(str, first), "colors"))
    for color, entry in first.items():
        if isinstance(color, str):
            require_text(source, color, entry.line)
            numbers = re.fullmatch(r"[\[({]?\d+(?:[, ]+\d+)+[\])}]?|[\[({].*", color)
            if (
                numbers
                or re.search("[;|]", color)
                or ("," in color and not first.keys().isdisjoint(re.split(", ?", color)))
            ):
                cause = f"vertex {entry.vertex} has the color {shown(color)}, which may be several"
                raise source.fault(f"{cause}: put each in a cell of its own", entry.line)


def _of_table(source: Source, names: Sequence[Hashable]) -> list[_Entry]:
    sample, find = take_sample(source, _is_header), name_finder(names)
    rows = list(tidy_rows(source, sample.separator))
    start = next(
        (at for at, row in enumerate(rows[:TITLE_ROWS]) if any(find(cell) >= 0 for cell in row.cells[:1])), TITLE_ROWS
    )
    if start and rows[start:] and (grid := _of_grid(rows[start - 1], rows[start:])):
        return grid
    at = next((at for at, row in enumerate(rows[:start]) if _is_header(row.cells)), None)
    vertex, unused = _columns([] if at is None else rows[at].cells)

    @cache  # Many vertices have the same list.
    def colors_in(*cells: str) -> tuple[Hashable, ...]:
        return tuple(name_in(cell) for cell in cells if not MISSING.fullmatch(cell))

    entries = []
    for line, cells in rows[0 if at is None else at + 1 :]:
        colors = colors_in(*[cell for column, cell in enumerate(cells) if column not in unused])
        entries.append(_Entry(cells[vertex] if vertex < len(cells) else "", colors, line))
    if entries and at is None and find(entries[0].vertex) < 0:
        cause = f"the graph has no vertex {shown(entries[0].vertex)}: a header must have titles such as vertex,color"
        raise source.fault(cause, entries[0].line)
    _check_cells(source, entries)
    return entries


def _of_dimacs(source: Source, names: Sequence[Hashable]) -> list[_Entry]:
    lines = [(source.line, line) for line in source.lines() if dimacs.LIST_LINE.match(line)]
    if isinstance(names, range):
        lists = dimacs.color_lists(source, lines, len(names))
        return [_Entry(names[vertex - 1], colors) for vertex, colors in lists.items()]
    return [_Entry(*pair) for pair in dimacs.color_lists(source, lines, None).items()]


def _is_dimacs(source: Source, names: Sequence[Hashable]) -> bool:
    """Whether a file has a p line, or starts with an f line where no vertex is called f."""
    lines = [line for line in source.opening().split("\n") if not dimacs.is_remark(line)]
    starts_with_list = lines and dimacs.LIST_LINE.match(lines[0]) and name_finder(names)("f") < 0
    return bool(starts_with_list) or any(map(dimacs.PROBLEM_LINE.match, lines))


def _by_position(entries: Iterable[_Entry], names: Sequence[Hashable], source: Source | None) -> dict[int, Any]:
    """Join the entries for each vertex. In a table, rows of one color add up; any other repeat must agree."""
    find, lists, stated = name_finder(names), dict[int, dict[Hashable, None]](), set[int]()
    for vertex, colors, line in entries:
        whole = source is None or len(colors) > 1
        if (v := find(vertex)) < 0:
            cause = f"the graph has no vertex {shown(str(vertex))}"
        elif not colors:
            cause = f"vertex {vertex} has an empty list of colors"
        elif v in lists and (whole or v in stated) and lists[v].keys() != set(colors):
            cause = f"vertex {vertex} has two different lists of colors"
        else:
            lists.setdefault(v, {}).update(dict.fromkeys(colors))
            stated.update([v] * whole)
            continue
        raise source.fault(cause, line) if source else ValueError(f"lists: {cause}")
    return {v: tuple(lists[v]) for v in sorted(lists)}


def lists_for(graph: Graph, source: Any, *, encoding: str = "utf-8-sig") -> dict[int, tuple[Hashable, ...]]:
    """The colors that each vertex may take, by position. A vertex that is left out may take any.

    Parameters
    ----------
    graph : Graph
    source : dict or path
        A color, or a collection of colors, for some vertices by name. A file is a table with a vertex and one or more
        colors on each row, a grid with a column for each color, or DIMACS with ``f`` lines. Colors keep their names;
        in a file, whole numbers become integers.
    encoding : str, optional
        That of the file.

    Raises
    ------
    ValueError
        Naming the vertex, if the graph lacks it, or it has an empty list or two different ones.

    Examples
    --------
    >>> lists_for(Graph.from_edges(3, [(0, 1)]).renamed("abc"), {"c": "Mon 9:00", "a": [1, 2]})
    {0: (1, 2), 2: ('Mon 9:00',)}
    """
    if hasattr(source, "items") and not hasattr(source, "columns"):
        return _by_position(_of_mapping(source), graph.names, None)
    if not isinstance(source, str | os.PathLike):
        raise TypeError(f"lists must be a dict from vertices to colors, or a path, got {type(source).__name__}")
    with opened(source, Options(encoding=encoding)) as file:
        file.require_text()
        if not (entries := (_of_dimacs if _is_dimacs(file, graph.names) else _of_table)(file, graph.names)):
            raise file.fault("the file has no lists of colors")
        return _by_position(entries, graph.names, file)


def lists_in_force(graph: Graph, source: Any, *, encoding: str = "utf-8-sig") -> Lists | None:
    """The lists that the argument ``lists=`` asks for: the graph's own if it is None, and none if it is empty."""
    if isinstance(source, Lists):
        return source
    if not (by_position := lists_for(graph, graph.lists or {} if source is None else source, encoding=encoding)):
        return None
    lists, spellings = Lists.of(graph, by_position), set()
    for color in lists.palette:
        spelled = name_in(clean(str(color)))
        if spelled in spellings:
            cause = "a file could not tell from another color"
        elif MISSING.fullmatch(str(spelled)) or (isinstance(spelled, int) and spelled < 0):
            cause = "a solution would take for no color"
        else:
            spellings.add(spelled)
            continue
        vertex = next(graph.names[v] for v, colors in by_position.items() if color in colors)
        raise ValueError(f"lists: vertex {vertex} has the color {color!r}, which {cause}")
    return lists


def numbered_by(palette: Sequence[Hashable], solution: StatedSolution) -> tuple[Array, list[Hashable]]:
    """A solution's labels as places in a list of colors; and that list: the `palette`, then the solution's others."""
    colors, place = list(palette), {name_in(clean(str(color))): at for at, color in enumerate(palette)}
    used = np.unique(solution.labels[solution.labels >= 0])
    places = np.full(used.max(initial=-1) + 2, -1)  # The last is for the label −1.
    for label in used.tolist():
        color = label if solution.color_names is None else solution.color_names[label]
        places[label] = place.get(color, len(colors))
        if color not in place:
            colors.append(color)
    return places[solution.labels], colors
