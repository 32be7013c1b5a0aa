"""Other libraries' graphs as a `Graph`. None of those libraries is imported unless the caller already has."""

import os
import sys
from array import array
from itertools import chain, pairwise, repeat
from typing import Any, TypeAlias

import numpy as np

from planted.graph.assembly import Assembly, pack_matrix, side_of
from planted.graph.entries import Entries
from planted.graph.frames import from_frame
from planted.graph.limits import check_size
from planted.graph.notes import loop_notes, warn
from planted.graph.packed import Graph

GraphLike: TypeAlias = Any
"""A `Graph`, a networkx graph, a SciPy sparse matrix, a NumPy adjacency matrix or a pandas frame."""

_ENTRIES_AT_ONCE = 1 << 20


def _is_a(value: object, module: str, name: str) -> bool:
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def from_networkx(graph: Any) -> Graph:
    """The graph of a networkx graph, with its notes and no warning."""
    assembly = Assembly(len(graph))
    position = {name: v for v, name in enumerate(graph)}
    weighted = False
    owners, partners = array("i"), array("i")
    for name, neighbors in graph.adjacency():
        owners.extend(repeat(position[name], len(neighbors)))
        partners.extend(map(position.__getitem__, neighbors))
        attributes = neighbors.values()
        if graph.is_multigraph():
            attributes = chain.from_iterable(parallel.values() for parallel in attributes)
        weighted = weighted or any(edge.get("weight", 1) != 1 for edge in filter(None, attributes))
    assembly.add(np.column_stack((owners, partners)))
    notes = loop_notes(assembly.loops)
    if graph.is_directed():
        notes.append("the graph is directed: direction is ignored, and an arc either way makes an edge")
    if graph.is_multigraph():
        notes.append("parallel edges count as one")
    if weighted:
        notes.append("weights are ignored: every edge counts, even one of weight 0")
    return Graph(assembly.finish(), names=list(position), notes=notes)


def _from_sparse(matrix: Any) -> Graph:
    entries = Entries(n := side_of(matrix.shape))
    check_size(n, matrix.nnz // 2)
    matrix = matrix.tocsr()
    if not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
    starts = matrix.indptr
    cuts = np.unique([0, *np.searchsorted(starts, np.arange(0, matrix.nnz, _ENTRIES_AT_ONCE)), n]).tolist()
    for first, stop in pairwise(cuts):
        piece = slice(starts[first], starts[stop])
        rows = np.repeat(np.arange(first, stop), np.diff(starts[first : stop + 1]))
        entries.add(rows, matrix.indices[piece], matrix.data[piece])
    return entries.graph()


def _convert(graph: GraphLike) -> Graph:
    if _is_a(graph, "networkx", "Graph"):
        return from_networkx(graph)
    if _is_a(graph, "scipy.sparse", "sparray") or _is_a(graph, "scipy.sparse", "spmatrix"):
        return _from_sparse(graph)
    if _is_a(graph, "pandas", "DataFrame"):
        return from_frame(graph)
    if hasattr(graph, "__array__") or (isinstance(graph, list) and all(isinstance(row, list) for row in graph)):
        rows, notes = pack_matrix(graph)
        return Graph(rows, notes=notes)
    hint = "read a file with read_graph" if isinstance(graph, str | os.PathLike) else "for pairs see Graph.from_edges"
    if isinstance(getattr(graph, "graph", None), Graph):
        hint = "pass its .graph"
    raise TypeError(
        "graph must be a Graph, a networkx graph, a SciPy or NumPy adjacency matrix or a pandas edge table, "
        f"got {type(graph).__name__} ({hint})"
    )


def as_graph(graph: GraphLike) -> Graph:
    """Return `graph` as a `Graph`, under the user's own vertex names.

    An arc in either direction makes an edge, weights are ignored and loops are dropped, each with an `InputWarning`.
    In a matrix, an edge is an entry that is not zero. Time and memory are linear in the size of the input.

    Parameters
    ----------
    graph : Graph, networkx graph, SciPy sparse matrix, NumPy array or pandas.DataFrame
        Matrices are adjacency matrices. A frame is an adjacency matrix or an edge table, by the rules for files.

    Raises
    ------
    ValueError
        For NaN, infinity, a missing vertex, a matrix that is not square or is all ±1, too many vertices, or a frame
        that could be read in two ways.

    Examples
    --------
    >>> import networkx as nx
    >>> graph = as_graph(nx.Graph([("ann", "bob"), ("bob", "cy")]))
    >>> graph, graph.names
    (Graph(3 vertices, 2 edges), ['ann', 'bob', 'cy'])
    """
    if isinstance(graph, Graph):
        return graph
    converted = _convert(graph)
    warn(converted.notes)
    return converted
