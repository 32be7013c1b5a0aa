"""The graph type, its cores and other reductions, and partitions of its vertices."""

from planted.graph.adapters import GraphLike, as_graph
from planted.graph.packed import Graph

__all__ = ["Graph", "GraphLike", "as_graph"]
