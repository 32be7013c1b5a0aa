"""Other libraries' graphs as a `Graph`."""

from typing import Any, TypeAlias

from planted.graph.packed import Graph

GraphLike: TypeAlias = Any


def as_graph(graph: GraphLike) -> Graph:
    """Return `graph` as a `Graph`."""
    return graph if isinstance(graph, Graph) else Graph.from_numpy(graph)
