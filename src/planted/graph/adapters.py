"""Other libraries' graphs as a `Graph`. None of those libraries is imported unless the caller already has."""

import os
import sys
from collections.abc import Hashable
from itertools import chain
from typing import Any, TypeAlias

import numpy as np

from planted.graph.assembly import Assembly, has_weights, pack_matrix, side_of
from planted.graph.columns import end_columns
from planted.graph.notes import loop_notes, matrix_notes, repeat_notes, warn
from planted.graph.packed import Graph

GraphLike: TypeAlias = Any
"""A `Graph`, a networkx graph, a SciPy sparse matrix, a NumPy adjacency matrix or a pandas edge table."""


def _is_a(value: object, module: str, name: str) -> bool:
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def _from_networkx(graph: Any) -> Graph:
    assembly = Assembly(len(graph))
    position = {name: v for v, name in enumerate(graph)}
    weighted = False
    for name, neighbors in graph.adjacency():
        ends = np.full((len(neighbors), 2), position[name])
        ends[:, 1] = np.fromiter(map(position.__getitem__, neighbors), np.int64, len(neighbors))
        assembly.add(ends)
        attributes = neighbors.values()
        if graph.is_multigraph():
            attributes = chain.from_iterable(parallel.values() for parallel in attributes)
        weighted = weighted or any(edge.get("weight", 1) != 1 for edge in filter(None, attributes))
    notes = loop_notes(assembly.loops)
    if graph.is_directed():
        notes.append("the graph is directed: direction is ignored, and an arc either way makes an edge")
    if graph.is_multigraph():
        notes.append("parallel edges count as one")
    if weighted:
        notes.append("weights are ignored: every edge counts, even one of weight 0")
    return Graph(assembly.finish(), names=list(position), notes=notes)


def from_sparse(matrix: Any, *, one_sided: bool = False) -> Graph:
    """The graph of a SciPy sparse matrix, with its notes and no warning. A stored zero is no edge.

    With `one_sided`, a matrix that holds each edge only once needs no note.
    """
    assembly = Assembly(side_of(matrix.shape))
    matrix = matrix.tocsr(copy=True)
    matrix.sum_duplicates()
    weighted = has_weights(matrix.data)
    assembly.add(np.column_stack(matrix.nonzero()))
    rows = assembly.finish()
    edges = Graph(rows).edge_count
    asymmetric = assembly.listed not in (2 * edges, edges if one_sided else 2 * edges)
    return Graph(rows, notes=matrix_notes(loops=assembly.loops, asymmetric=asymmetric, weighted=weighted))


def _from_edge_table(table: Any) -> Graph:
    import pandas

    titles = list(table.columns)
    if len(titles) < 2:
        raise ValueError(f"an edge table needs two columns, got {titles}")
    columns = end_columns(titles, doubtful=True) or (0, 1)
    ends = pandas.concat([table.iloc[:, column] for column in columns], ignore_index=True)
    if (missing := ends.isna().to_numpy()).any():
        raise ValueError(f"row {table.index[missing.argmax() % len(table)]} of the edge table lacks a vertex")
    interleaved = np.arange(len(ends)).reshape(2, -1).T.ravel()
    codes, distinct = pandas.factorize(ends.iloc[interleaved], sort=ends.dtype.kind in "iuf")
    assembly = Assembly(len(distinct))
    assembly.add(codes)
    rows = assembly.finish()
    notes = loop_notes(assembly.loops) + repeat_notes(assembly.listed, Graph(rows).edge_count)
    if len(titles) > 2:
        first, second = (titles[column] for column in columns)
        notes.append(f"each row is an edge between {first!r} and {second!r}: weights and other columns are ignored")
    return Graph(rows, names=distinct.tolist(), notes=notes)


def _from_matrix(matrix: Any, names: list[Hashable] | None = None) -> Graph:
    rows, notes = pack_matrix(matrix)
    return Graph(rows, names=names, notes=notes)


def _from_pandas(table: Any) -> Graph:
    """A frame is an edge table unless its rows and columns have the same labels."""
    labels = list(table.columns)
    if len(table) != len(labels) or set(table.index) != set(labels) or len(set(labels)) < len(labels):
        return _from_edge_table(table)
    matrix = table.loc[labels].to_numpy()
    unlabeled = labels == list(range(len(labels)))
    likely = np.isin(matrix, (0, 1)).all() or (matrix == matrix.T).all()
    if unlabeled and len(labels) == 2 and (not likely or matrix.diagonal().any()):
        return _from_edge_table(table)
    if unlabeled and not likely:
        raise ValueError(
            "this frame may be an edge table or an adjacency matrix: "
            "name two columns source and target, or pass frame.to_numpy()"
        )
    return _from_matrix(matrix, labels)


def _convert(graph: GraphLike) -> Graph:
    if _is_a(graph, "networkx", "Graph"):
        return _from_networkx(graph)
    if _is_a(graph, "scipy.sparse", "sparray") or _is_a(graph, "scipy.sparse", "spmatrix"):
        return from_sparse(graph)
    if _is_a(graph, "pandas", "DataFrame"):
        return _from_pandas(graph)
    if hasattr(graph, "__array__") or (isinstance(graph, list) and all(isinstance(row, list) for row in graph)):
        return _from_matrix(graph)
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
    A listed pair is an edge whatever its weight; in a matrix, an edge is an entry that is not zero. Time is linear in
    the size of the input, and the result takes n²/8 bytes.

    Parameters
    ----------
    graph : Graph, networkx graph, SciPy sparse matrix, NumPy array or pandas.DataFrame
        Matrices are adjacency matrices. A frame is an edge table (columns such as source and target, or else its
        first two), unless its index and columns have the same labels: then it is an adjacency matrix.

    Raises
    ------
    ValueError
        For NaN, infinity, a missing vertex, a matrix that is not square or is all ±1, or too many vertices.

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
