"""The vertices that no class has taken yet."""

import math

import numpy as np

from planted.graph import Graph, bits
from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.search.sets.pools import greedy_set, search_pools

_COMPACT_BELOW = 0.85
_LAST_FEW = 64  # Vertices. Beliefs mix up the two or three classes of so few, unless each member is tried as a pivot.
_FEW_CONFLICTS = 2  # A set is final if every outsider has more neighbors in it, and over a quarter of the usual number.
_TELLING_NEIGHBORS = 32  # Members are read until an outsider has about this many neighbors among them.


def non_neighbors(rows: Array, pivots: Array, among: Array) -> Array:
    """For each pivot, the bit row of the other vertices of `among` that it is not adjacent to."""
    pools = among & ~rows[pivots]
    bits.flip(pools, np.arange(len(pivots)), pivots)
    return pools


def _fewest_neighbors_first(rows: Array, vertices: Array) -> Array:
    """A maximal independent set of `vertices`. Where they are nearly all one set, that trades one stray for two."""
    costs = np.zeros(len(rows), np.int64)
    costs[vertices] = bits.count_within(rows[vertices], bits.as_row(vertices, len(rows)))
    return greedy_set(rows, vertices, costs)


def refined(rows: Array, among: Array, members: Array, density: float, budget: Budget) -> tuple[Array, int]:
    """Trade the strays of an independent set for the vertices of `among` that they keep out. Also returns the work."""
    work, no_excess = 0, np.zeros(len(rows), np.float32)
    while True:
        telling = members[: math.ceil(_TELLING_NEIGHBORS / max(density, 1 / len(rows)))]
        conflicts = bits.column_sums(rows, telling)[among].clip(max=255).astype(np.uint8)
        if np.sum(conflicts <= max(_FEW_CONFLICTS, density * len(telling) / 4)) == len(members):
            return members, work + 10_000 + (len(telling) // 8 + 1) * len(rows)
        wanted = max(2 * len(members) + 16, min(int(np.sum(conflicts == 0)), 16 * len(members))) + len(members)
        nearest = among[np.argsort(conflicts, kind="stable")[:wanted]]
        pools = bits.as_row(nearest, len(rows))[None]
        if len(among) <= _LAST_FEW:
            pools = np.vstack([pools, pools & ~rows[members]])
        better, _, spent = search_pools(rows, pools, no_excess, budget)
        if len(better) <= len(members) and np.any(conflicts == 1):
            better = _fewest_neighbors_first(rows, nearest[: np.sum(conflicts <= 1)])
        work += spent + 50_000 + (len(telling) // 8 + 8) * len(rows)
        if len(better) <= len(members):
            return members, work
        members = better


class Remainder:
    """A graph, or some `vertices` of it, that vertices leave. It is copied into a smaller matrix whenever that pays.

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
        Each row's number of neighbors among those.
    """

    def __init__(self, graph: Graph, budget: Budget, vertices: Array | None = None) -> None:
        self._graph, self._budget = graph, budget
        self._adopt(np.arange(graph.n) if vertices is None else vertices)

    def _adopt(self, origin: Array) -> None:
        self.rows = rows = self._graph.rows  # This frees the last copy. Two at once could double the peak memory.
        if len(origin) < self._graph.n:
            self.rows = rows = bits.induce(rows, origin, self._budget)
        self.origin, self.size = origin, len(origin)
        self.alive = bits.pack(np.ones(self.size, bool))
        self.degrees = bits.count_within(rows, self.alive, self._budget)

    @property
    def excess(self) -> Array:
        """Each row's density of neighbors among those that remain, less the mean, as float32."""
        mean = self.degrees[bits.members(self.alive)].mean()
        return ((self.degrees - mean) / self.size).astype(np.float32)

    def vertices(self) -> Array:
        """The positions, in the whole graph, of those that remain."""
        return self.origin[bits.members(self.alive)]

    def remove(self, vertices: Array) -> None:
        """Take out those that it has of some vertices, given as positions in the whole graph."""
        rows = np.searchsorted(self.origin, vertices).clip(max=len(self.origin) - 1)
        rows = rows[self.origin[rows] == vertices]
        self.alive = self.alive ^ bits.as_row(rows, len(self.rows))
        self.size -= len(rows)
        if self.size < _COMPACT_BELOW * len(self.rows):
            self._adopt(self.vertices())
        else:
            self.degrees = self.degrees - bits.column_sums(self.rows, rows)

    def refine(self, members: Array) -> tuple[Array, int]:
        """`refined`, for an independent set of rows."""
        return refined(self.rows, bits.members(self.alive), members, self._graph.density, self._budget)
