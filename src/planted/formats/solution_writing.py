"""Writing solutions as DIMACS, a table or JSON."""

import json
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

import numpy as np

from planted.formats import names
from planted.formats.listings import SOLUTION_FORMAT, SOLUTION_VERSION, is_result, listing_of
from planted.formats.matching import match
from planted.formats.source import created, suffix_of
from planted.graph import GraphLike, as_graph
from planted.graph.partitions import classes_of
from planted.runtime.files import PathLike
from planted.runtime.jit import Array


def _json_names(vertices: Any) -> list[Hashable]:
    """Vertex names as JSON holds them: integers and strings as they are, and anything else as text."""
    return [int(name) if isinstance(name, int | np.integer) else str(name) for name in vertices]


def _dimacs_text(labels: Array, vertices: Any, cliques: bool) -> str:
    classes = classes_of(labels)
    texts = names.spellings(range(1, len(labels) + 1) if isinstance(vertices, range) else vertices)
    cells, gaps = [names.as_cell(text, " ") for text in texts], bool((labels < 0).any())
    if len(classes) == 1 and (cliques or gaps):
        members = classes[0].tolist()
        return f"s {'clq' if cliques else 'ind'} {len(members)}\n" + "".join(f"v {cells[v]}\n" for v in members)
    kind = "col" if not gaps else "clqs" if cliques else "inds"
    lines = (f"l {cell} {label + 1}\n" for cell, label in zip(cells, labels.tolist(), strict=True) if label >= 0)
    return f"s {kind} {len(classes)}\n" + "".join(lines)


def _table_text(labels: Array, vertices: Any, cliques: bool, separator: str) -> str:
    titles = ("independent_set", "disjoint_clique") if (labels < 0).any() else ("color", "clique")
    rows = zip(names.spellings(vertices), labels.tolist(), strict=True)
    lines = (f"{names.as_cell(text, separator)}{separator}{label}\n" for text, label in rows if label >= 0)
    return f"vertex{separator}{titles[cliques]}\n" + "".join(lines)


def _json_text(labels: Array, vertices: Any, cliques: bool) -> str:
    record: dict[str, Any] = {"format": SOLUTION_FORMAT, "version": SOLUTION_VERSION}
    classes, shown_names = classes_of(labels), _json_names(vertices)
    if (labels < 0).any():
        record |= {"independent": not cliques, "sets": [[shown_names[v] for v in members] for members in classes]}
    else:
        record |= {"cliques": cliques, "colors": len(classes), "labels": labels.tolist()}
        record |= {} if isinstance(vertices, range) else {"names": shown_names}
    return json.dumps(record) + "\n"


_WRITERS: dict[str, Callable[[Array, Any, bool], str]] = {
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
        its vertices and whether its classes are cliques.
    path : str or os.PathLike
        CSV, TSV or JSON if the suffix says so, and DIMACS otherwise. ``"-"`` is standard output.
    graph : GraphLike, optional
        The graph, for the names of its vertices. By default they are numbered from 1.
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
    array = np.asarray(getattr(labels, "labels", labels))
    cliques = cliques or getattr(labels, "cliques", not getattr(labels, "independent", True))
    if array.ndim != 1 or (array.size and array.dtype.kind not in "iu"):
        raise ValueError(f"labels must be one integer for each vertex, got shape {array.shape} of {array.dtype}")
    vertices = getattr(labels, "names", range(1, array.size + 1)) if graph is None else as_graph(graph).names
    if graph is not None and is_result(labels):
        array = match(vertices, listing_of(labels)).labels
    if len(vertices) != array.size:
        raise ValueError(f"labels must have one entry for each of the {len(vertices)} vertices, got {array.size}")
    text = _WRITERS.get(suffix_of(path), _dimacs_text)(array.astype(np.int64), vertices, bool(cliques))
    with created(path) as stream:
        stream.write(text.encode())
