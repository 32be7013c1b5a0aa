"""Reading solutions: DIMACS, tables and JSON, ours or another solver's."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from planted.checker.certificates import FORMAT
from planted.formats import names
from planted.formats.dimacs import PROBLEM_LINE, is_remark
from planted.formats.listings import Listing, Misfit, Terms, listing_of
from planted.formats.matching import StatedSolution, UnknownVertex, match, name_finder
from planted.formats.source import FormatError, Options, Source, opened, shown, suffix_of
from planted.formats.tables import TITLE_ROWS, Row, choose_separator, is_comment, peek_lines, read_rows, tidy
from planted.graph import Graph, GraphLike, as_graph
from planted.graph.columns import heading
from planted.graph.notes import counted, warn
from planted.runtime.files import PathLike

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

_VERTEX_TITLE = re.compile("(?:vertex|node)(?:id|name)?|id|name")
_COLOR_TITLE = re.compile("(?:colou?r|colou?rclass|class|label|cluster|group|part|partition|community|clique)(?:id)?")
_SET_TITLES = {"disjointclique": Terms(partial=True, cliques=True), "independentset": Terms(partial=True)}


def is_certificate(document: object) -> bool:
    """Whether a mapping is meant as a certificate, even a damaged one."""
    if not isinstance(document, Mapping):
        return False
    return str(document.get("format")) == FORMAT or isinstance(document.get("proof"), Mapping)


def _json_document(source: Source) -> Any:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(mapping := dict(pairs)) < len(pairs):
            repeated = next(key for (key, _), kept in zip(pairs, [*mapping, None], strict=False) if key != kept)
            raise source.fault(f"the key {shown(repeated)} stands twice in one JSON object")
        return mapping

    try:
        return json.load(source.text, object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        raise source.fault(f"the JSON is damaged or cut off ({error.msg})", error.lineno) from None
    except RecursionError:
        raise source.fault("the JSON is nested too deeply") from None
    except ValueError as error:  # Python's limit on the digits of an integer has no exception class of its own.
        raise source.fault("the JSON holds a number that is too long") if type(error) is ValueError else error from None


def _dimacs_listing(source: Source) -> Listing:
    kind = stated = None
    entries: list[tuple[Any, ...]] = []
    for line, cells in read_rows(source, " ", lambda text, _: is_remark(text), ask_always=True):
        tag, *rest = [cells[0].lower(), *cells[1:]]
        if tag == "s" and kind is None and len(rest) == 2 and rest[0].lower() in _DIMACS_KINDS and rest[1].isdecimal():
            kind, stated = rest[0].lower(), int(rest[1])
        elif tag == "l" and len(rest) == 2:
            entries.append((rest[0], rest[1], line, tag))
        elif tag == "v" and rest:
            entries += [(vertex, "1", line, tag) for vertex in rest]
        elif tag != "b":  # A bound that comes with no proof.
            cause = "expected one line such as 's col COLORS', then 'l VERTEX COLOR' or 'v VERTEX' lines"
            raise source.fault(f"{cause}, got {shown(' '.join(cells))}", line)
    kind = kind or ("clq" if entries and entries[0][3] == "v" else "col")
    for *_, line, tag in entries:
        if (tag == "v") != (kind in _ONE_SET):
            raise source.fault(f"a line that starts with {tag} has no place in a solution of kind {kind}", line)
    terms = _DIMACS_KINDS[kind]
    terms = replace(terms, stated_size=stated) if kind in _ONE_SET else replace(terms, stated_classes=stated)
    vertices, colors, lines = ([entry[i] for entry in entries] for i in range(3))
    return Listing(vertices, colors, terms, lines, dimacs=True)


def _titled_columns(cells: list[str]) -> tuple[int | None, int] | None:
    """The columns of vertices (if there is one) and of colors, if `cells` is a header."""
    titles = [heading(cell) for cell in cells]
    vertex = next((i for i, title in enumerate(titles) if _VERTEX_TITLE.fullmatch(title)), None)
    colors = [i for i, title in enumerate(titles) if title in _SET_TITLES or _COLOR_TITLE.fullmatch(title)]
    if not colors:
        return None
    color = next((i for i in colors if titles[i].startswith("colo")), colors[-1])
    if vertex is None and len(cells) > 1:
        vertex = int(color == 0)
    return vertex, color


def _table_listing(source: Source, graph: Graph) -> Listing:
    separator = choose_separator(source, peek_lines(source), lambda cells: len(cells) > 1 and _titled_columns(cells))
    rows = [row for raw in read_rows(source, separator, lambda text, _: is_comment(text)) if (row := tidy(*raw)).cells]
    find, terms = name_finder(graph.names), Terms()

    def is_title(row: Row) -> bool:
        return not row.is_numeric([0]) and find(names.unguarded(row.cells[0])) < 0

    start = next((at for at, row in enumerate(rows[:TITLE_ROWS]) if not is_title(row)), min(len(rows), TITLE_ROWS))
    for at, row in enumerate(rows[: start + (len(rows) > graph.n or start == 0)]):
        if (found := _titled_columns(row.cells)) and (is_title(row) or _VERTEX_TITLE.fullmatch(heading(row.cells[0]))):
            (vertex, color), rows = found, rows[at + 1 :]
            terms = _SET_TITLES.get(heading(row.cells[color]), terms)
            break
    else:
        if len(rows) == 1 and (len(rows[0].cells) != 2 or graph.n == 2) and rows[0].is_numeric([0]):
            return Listing(None, rows[0].cells)
        if all(len(row.cells) == 1 for row in rows) and len(rows) == graph.n:
            return Listing(None, [row.cells[0] for row in rows])
        if start == len(rows) or _VERTEX_TITLE.fullmatch(heading("".join(rows[max(0, start - 1)].cells))):
            raise source.fault("expected a solution: DIMACS, JSON, or a table of vertices and their colors")
        rows = rows[start:]
        vertex, color = (0, 1) if any(len(row.cells) > 1 for row in rows) else (None, 0)

    def column(at: int) -> list[str]:
        cells = (row.cells[at] if at < len(row.cells) else "" for row in rows)
        return [cell if separator == " " else names.unguarded(cell) for cell in cells]

    return Listing(None if vertex is None else column(vertex), column(color), terms, [row.line for row in rows])


def read_claim(
    path: PathLike, graph: Graph, count_from: int | None = None
) -> StatedSolution | Misfit | Mapping[str, Any]:
    """What a file holds: a solution, the reason why its solution does not fit `graph`, or a certificate."""
    with opened(path, Options()) as source:
        source.require_text(hint="")
        opening = source.opening()
        try:
            if re.match(r'\s*(?:\{|\[\s*(?:[-\d\[\]{"]|null|$))', opening) or suffix_of(path) == ".json":
                if is_certificate(document := _json_document(source)):
                    return document
                return match(graph.names, listing_of(document), count_from)
            dimacs = _DIMACS_LINE.search(opening) or re.fullmatch(r"(?:\s*(?:c\b.*|v[ \t]+\d+)\n)+.*", opening + "\n")
            if not dimacs and any(map(PROBLEM_LINE.match, opening.split("\n"))):
                raise source.fault("this is a graph, where a solution or a certificate is needed")
            return match(graph.names, _dimacs_listing(source) if dimacs else _table_listing(source, graph), count_from)
        except UnknownVertex as error:
            raise source.fault(str(error), error.line) from None
        except Misfit as error:
            return error


def read_solution(path: PathLike, graph: GraphLike, *, count_from: int | None = None) -> StatedSolution:
    """Read a coloring, a partition or some disjoint sets of the vertices of `graph`, without checking them.

    The format (DIMACS, JSON or a table) is told from the content. Time and memory are linear in the file.

    Parameters
    ----------
    path : str or os.PathLike
        The file, or ``"-"`` for standard input. It may be compressed.
    graph : GraphLike
    count_from : {0, 1}, optional
        Take vertices as numbered in order from this number, whatever their names.

    Raises
    ------
    FormatError
        If the file is malformed, or lists a vertex twice or one that the graph does not have.

    Examples
    --------
    >>> import tempfile
    >>> from planted import write_solution
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write_solution([0, 1, -1], f"{folder}/two.sol")
    ...     read_solution(f"{folder}/two.sol", Graph.from_edges(3, [(0, 1)])).labels.tolist()
    [0, 1, -1]
    """
    solution = read_claim(path, as_graph(graph), count_from)
    if not isinstance(solution, StatedSolution):
        raise FormatError(f"{path}: {solution if isinstance(solution, Misfit) else 'a certificate is not a solution'}")
    unplaced = 0 if solution.partial else int(np.count_nonzero(solution.labels < 0))
    warn([*solution.notes, *[f"{path} puts {counted(unplaced, 'vertex', 'vertices')} in no class"] * bool(unplaced)])
    return solution
