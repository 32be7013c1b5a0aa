"""The complement of a graph, for those who may need only a small part of it."""

from functools import cached_property

from numpy.typing import ArrayLike

from planted.graph.packed import Graph
from planted.runtime.budget import Budget
from planted.runtime.jit import Array


class Complement(Graph):
    """The complement of `original`, which costs nothing until its rows or neighbor lists are asked for.

    Its degrees, its subgraphs and its own complement come from the original, however large that is.

    >>> Complement(Graph.from_edges(10**6, [(0, 1)])).subgraph([0, 1, 2])
    Graph(3 vertices, 2 edges)
    """

    def __init__(self, original: Graph) -> None:
        self.original, self.n, self.names, self.notes = original, original.n, original.names, original.notes
        self.lists, self.derived = None, {}

    @cached_property
    def rows(self) -> Array:
        return self.original.complement().rows

    @cached_property
    def _row_degrees(self) -> Array:
        return self.n - 1 - self.original.degrees()

    def complement(self) -> Graph:
        return self.original.renamed(self.names)

    def subgraph(self, vertices: ArrayLike, budget: Budget | None = None) -> Graph:
        return self.complement().subgraph(vertices, budget).complement()
