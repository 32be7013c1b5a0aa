"""The vertices that no class has taken yet."""

import numpy as np

from planted.graph import Graph, bits
from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.search.sets.propagation import search_pools

_COMPACT_BELOW = 0.85


def non_neighbors(rows: Array, pivots: Array, among: Array) -> Array:
    """For each pivot, the bit row of the other vertices of `among` that it is not adjacent to."""
    pools = among & ~rows[pivots]
    bits.flip(pools, np.arange(len(pivots)), pivots)
    return pools


class Remainder:
    """A graph that vertices leave. It is copied into a smaller matrix whenever that pays.

    Attributes
    ----------
    rows : numpy.ndarray
        The bit matrix of the current copy, which still holds some departed vertices.
    origin : numpy.ndarray
        Each row's position in the whole graph, ascending.
    alive : numpy.ndarray
        The bit row of those that remain.
    size : int
        How many remain.
    degrees : numpy.ndarray
        Each row's degree in the current copy.
    """

    def __init__(self, graph: Graph, budget: Budget) -> None:
        self._graph, self._budget = graph, budget
        self._adopt(graph.rows, np.arange(graph.n))

    def _adopt(self, rows: Array, origin: Array) -> None:
        self.rows, self.origin, self.size = rows, origin, len(origin)
        self.alive = bits.pack(np.ones(self.size, bool))
        self.degrees = bits.count_within(rows, self.alive, self._budget)

    def vertices(self) -> Array:
        """The positions, in the whole graph, of those that remain."""
        return self.origin[bits.members(self.alive)]

    def locate(self, vertices: Array) -> Array:
        """The rows of some remaining vertices of the whole graph."""
        return np.searchsorted(self.origin, vertices)

    def remove(self, vertices: Array) -> None:
        """Take out some remaining vertices, given as positions in the whole graph."""
        self.alive = self.alive ^ bits.as_row(self.locate(vertices), len(self.rows))
        self.size -= len(vertices)
        if self.size < _COMPACT_BELOW * len(self.rows):
            origin = self.vertices()
            del self.rows  # Two copies at once could double the peak memory.
            self._adopt(bits.induce(self._graph.rows, origin, self._budget), origin)

    def refine(self, members: Array) -> tuple[Array, int]:
        """Trade the strays of an independent set of rows for the vertices they keep out. Also returns the work."""
        others, work = bits.members(self.alive), 0
        while True:
            conflicts = bits.column_sums(self.rows, members)[others]
            nearest = others[np.argsort(conflicts, kind="stable")[: 3 * len(members) + 16]]
            found, spent = search_pools(self.rows, bits.as_row(nearest, len(self.rows))[None], self._budget)
            work += spent + 50_000 + (len(members) // 8 + 8) * len(self.rows)
            if len(better := bits.members(found[0])) <= len(members):
                return members, work
            members = better
