"""Writing solutions as DIMACS, a table or JSON."""

import json
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress
from typing import Any

import numpy as np

from planted.formats import names
from planted.formats.kinds import check_solution_suffix
from planted.formats.listings import SOLUTION_FORMAT, SOLUTION_VERSION, Listing, is_result, listing_of
from planted.formats.matching import match
from planted.formats.source import created, suffix_of
from planted.graph import GraphLike, as_graph
from planted.graph.notes import warn
from planted.graph.partitions import class_count, classes_of
from planted.runtime.files import PathLike
from planted.runtime.jit import Array

_LINES_AT_ONCE = 1 << 16
_NUMBERS = range(2**63)

Colors = list[Hashable] | None
"""The user's own name for each label, if there are such names."""


def _json_names(vertices: Any) -> list[Hashable]:
    """Vertex names as JSON holds them: integers and strings as they are, and anything else as text."""
    return [int(name) if isinstance(name, int | np.integer) else str(name) for name in vertices]


def _lines(template: str, cells: Sequence[Hashable], labels: Array, colors: Sequence[Hashable]) -> Iterator[str]:
    """`template` filled in with the cell and the color of each vertex that is in a class."""
    for start in range(0, len(labels), _LINES_AT_ONCE):
        piece = labels[start : start + _LINES_AT_ONCE]
        placed = compress(cells[start : start + _LINES_AT_ONCE], (piece >= 0).tolist())
        yield "".join(map(template.format, placed, map(colors.__getitem__, piece[piece >= 0].tolist())))


def _dimacs_text(labels: Array, vertices: Any, cliques: bool, colors: Colors) -> Iterator[str]:
    cells = names.cells_of(range(1, len(labels) + 1) if isinstance(vertices, range) else vertices, " ")
    classes, gaps = class_count(labels), bool((labels < 0).any())
    if classes == 1 and (cliques or gaps):
        yield f"s {'clq' if cliques else 'ind'} {np.count_nonzero(labels >= 0)}\n"
        yield from _lines("v {}\n", cells, labels, _NUMBERS)
    else:
        yield f"s {'col' if not gaps else 'clqs' if cliques else 'inds'} {classes}\n"
        yield from _lines("l {} {}\n", cells, labels, names.cells_of(colors, " ") if colors else _NUMBERS[1:])


def _table_text(labels: Array, vertices: Any, cliques: bool, colors: Colors, separator: str) -> Iterator[str]:
    titles = ("independent_set", "disjoint_clique") if (labels < 0).any() else ("color", "clique")
    cells = names.cells_of(vertices, separator)
    yield f"vertex{separator}{titles[cliques]}\n"
    yield from _lines(
        "{}" + separator + "{}\n", cells, labels, names.cells_of(colors, separator) if colors else _NUMBERS
    )


def _json_text(labels: Array, vertices: Any, cliques: bool, colors: Colors) -> Iterator[str]:
    record: dict[str, Any] = {"format": SOLUTION_FORMAT, "version": SOLUTION_VERSION}
    if (labels < 0).any():
        sets = [_json_names(map(vertices.__getitem__, members.tolist())) for members in classes_of(labels)]
        record |= {"independent": not cliques, "sets": sets}
    else:
        named = _json_names(map(colors.__getitem__, labels.tolist())) if colors else labels.tolist()
        record |= {"cliques": cliques, "colors": class_count(labels), "labels": named}
        record |= {} if isinstance(vertices, range) else {"names": _json_names(vertices)}
    yield json.dumps(record) + "\n"


_WRITERS: dict[str, Callable[[Array, Any, bool, Colors], Iterator[str]]] = {
    ".csv": partial(_table_text, separator=","),
    ".tsv": partial(_table_text, separator="\t"),
    ".json": _json_text,
}


def write_solution(labels: Any, path: PathLike, *, graph: GraphLike = None, cliques: bool = False) -> None:
    """Write a partition or some disjoint sets, whole or not at all, in a form that `verify` reads.

    Parameters
    ----------
    labels : array of int, or a result
        The class of each vertex, from 0, or −1 for none. A result of `solve`, `recover` or `find_cliques` also knows
        its vertices, whether its classes are cliques, and the colors of its lists.
    path : str or os.PathLike
        CSV, TSV or JSON if the suffix says so, and DIMACS otherwise. ``"-"`` is standard output. The suffix of another
        format, such as ``.xlsx``, is refused.
    graph : GraphLike, optional
        The graph, for the names and the order of its vertices. A result is matched to it by name. By default vertices
        have the result's names, or are numbered from 1.
    cliques : bool, optional
        Whether the classes are cliques, and not independent sets.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write_solution([0, -1, 0], f"{folder}/clique.sol", cliques=True)
    ...     print(pathlib.Path(folder, "clique.sol").read_text(), end="")
    s clq 2
    v 1
    v 3
    """
    check_solution_suffix(path)
    if not getattr(labels, "feasible", True):
        raise ValueError("there is no coloring to write: none was found that keeps the lists")
    listing = listing_of(labels) if is_result(labels) else Listing(None, np.asarray(labels))
    colors = None
    if is_result(labels) and getattr(labels, "palette", None):
        listing, colors = replace(listing, colors=labels.class_numbers), list(dict.fromkeys(labels.labels.tolist()))
    array = np.asarray(listing.colors)
    if array.ndim != 1 or (array.size and array.dtype.kind not in "iu"):
        raise ValueError(f"labels must be one integer for each vertex, got shape {array.shape} of {array.dtype}")
    vertices: Any = listing.vertices if graph is None else as_graph(graph).names
    vertices = range(1, array.size + 1) if vertices is None else vertices
    if len(vertices) != array.size:
        raise ValueError(f"labels must have one entry for each of the {len(vertices)} vertices, got {array.size}")
    if graph is not None and listing.vertices is not None:
        solution = match(vertices, listing)
        warn(solution.notes)
        array = solution.labels
    write = _WRITERS.get(suffix_of(path), _dimacs_text)
    texts = write(array.astype(np.int64), vertices, bool(cliques or listing.terms.cliques), colors)
    with created(path) as stream:
        stream.writelines(text.encode() for text in texts)
