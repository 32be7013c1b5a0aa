"""Reading solutions: DIMACS, tables and JSON, ours or another solver's."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from planted.checker.certificates import FORMAT
from planted.formats.dimacs import PROBLEM_LINE
from planted.formats.listings import Listing, listing_of
from planted.formats.matching import Misfit, StatedSolution, match
from planted.formats.solution_tables import dimacs_listing, is_dimacs, table_listing
from planted.formats.source import FormatError, Options, Source, opened, suffix_of
from planted.graph import Graph, GraphLike, as_graph
from planted.graph.cells import shown
from planted.graph.notes import counted, warn
from planted.runtime.files import PathLike

_BYTES_PER_VERTEX = 256
_DEEPEST = 30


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


def _is_deep(document: Any) -> bool:
    """Whether JSON has more levels than any solution."""
    level = [document]
    for _ in range(_DEEPEST):
        inner = (
            value.values() if isinstance(value, dict) else value for value in level if isinstance(value, dict | list)
        )
        level = [value for values in inner if {dict, list} & set(map(type, values)) for value in values]
    return bool(level)


def read_claim(path: PathLike, graph: Graph, encoding: str = "utf-8-sig") -> Listing | Mapping[str, Any]:
    """What a file holds about `graph`: a solution, or a certificate. A ``.json`` file is UTF-8 by definition."""
    with opened(path, Options() if suffix_of(path) == ".json" else Options(encoding=encoding)) as source:
        source.expect(_BYTES_PER_VERTEX * graph.n)
        source.require_text()
        source.load()
        opening = source.opening()
        if re.match(r'\s*(?:\{|\[\s*(?:[-\d\[\]{"]|null|$))', opening) or suffix_of(path) == ".json":
            if is_certificate(document := _json_document(source)):
                return document
            if _is_deep(document):
                raise source.fault("the JSON is nested too deeply")
            listing = listing_of(document)
        elif is_dimacs(opening):
            listing = dimacs_listing(source, graph.n)
        elif any(map(PROBLEM_LINE.match, opening.split("\n"))):
            raise source.fault("this is a graph, where a solution or a certificate is needed")
        else:
            listing = table_listing(source, graph.names)
        return replace(listing, path=source.name)


def read_solution(
    path: PathLike, graph: GraphLike, *, count_from: int | None = None, encoding: str = "utf-8-sig"
) -> StatedSolution:
    """Read a coloring, a partition or some disjoint sets of the vertices of `graph`, without checking them.

    The format (DIMACS, JSON or a table) is told from the content. Time and memory are linear in the file.

    Parameters
    ----------
    path : str or os.PathLike
        The file, or ``"-"`` for standard input. It may be compressed.
    graph : GraphLike
    count_from : {0, 1}, optional
        Take vertices as numbered in order from this number, whatever their names.
    encoding : str, optional
        The encoding of the text. By default UTF-8.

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
    graph = as_graph(graph)
    if not isinstance(listing := read_claim(path, graph, encoding), Listing):
        raise FormatError(f"{path}: a certificate is not a solution")
    try:
        solution = match(graph.names, listing, count_from)
    except Misfit as error:
        raise FormatError(f"{path}: {error}") from None
    unplaced = 0 if solution.partial else int(np.count_nonzero(solution.labels < 0))
    warn([*solution.notes, *[f"{path} puts {counted(unplaced, 'vertex', 'vertices')} in no class"] * bool(unplaced)])
    return solution
