"""The proof by a tower of cones, or generalized Mycielskians, over a single edge.

The cone with r layers over a graph T of m vertices has the vertices jm + v, for j < r and v in T, and the apex rm.
Layer 0 carries T. For each edge uv of T, u in one layer is joined to v in the next. The apex is joined to all of the
last layer. By Stiebitz's theorem a tower of t cones over an edge needs t + 2 colors, and so does any graph into which
it maps with edges going to edges. A cone with more than two layers need not add a color to other graphs, so the checker
builds the tower itself.
"""

import math
from collections.abc import Sequence

import numpy as np

from planted.checker.fields import Fields
from planted.checker.proofs.base import Proof
from planted.checker.verdict import Outcome
from planted.graph import Graph
from planted.graph.complements import Complement
from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.runtime.memory import require_memory

MAX_EDGES = 1 << 25
"""The most edges in a tower. The map need not be one to one, so a short proof could describe a vast tower."""

_EDGES_PER_PIECE = 1 << 18
_EDGE_WORK = 100


def tower_size(layers: Sequence[int]) -> tuple[int, int]:
    """The vertices and edges of the tower whose cones have these numbers of layers, from the innermost."""
    vertices, edges = 2, 1
    for count in layers:
        vertices, edges = count * vertices + 1, (2 * count - 1) * edges + vertices
        if edges > MAX_EDGES:
            raise ValueError(f"the tower must have at most {MAX_EDGES:,} edges")
    return vertices, edges


def tower_edges(layers: Sequence[int]) -> Array:
    """The edges of that tower, in two columns."""
    edges = np.empty((tower_size(layers)[1], 2), np.int32)
    edges[0] = 0, 1
    size, filled = 2, 1
    for count in layers:
        lower, base = size * np.arange(count - 1, dtype=np.int32)[:, None, None], edges[:filled]
        for ends in (base, base[:, ::-1]) if count > 1 else ():
            between = (lower + ends + np.array([0, size], np.int32)).reshape(-1, 2)
            edges[filled : filled + len(between)] = between
            filled += len(between)
        edges[filled : filled + size, 0] = np.arange((count - 1) * size, count * size)
        edges[filled : filled + size, 1] = count * size
        size, filled = count * size + 1, filled + size
    return edges


def _are_edges(graph: Graph, pairs: Array) -> Array:
    """Whether each of the `pairs` is an edge. The cost does not depend on how many other edges there are."""
    u, v = pairs.T
    if isinstance(graph, Complement):
        return (u != v) & ~_are_edges(graph.original, pairs)
    if not graph.sparse:
        return (graph.rows[u, v >> 6] >> (v & 63).astype(np.uint64) & np.uint64(1)).astype(bool)
    starts, ends = graph.neighbor_lists()
    at, stop, found = starts[u], starts[u + 1], np.zeros(len(pairs), bool)
    while (searching := np.flatnonzero(at < stop)).size:  # A binary search in all the lists at once.
        middle = (at[searching] + stop[searching]) // 2
        found[searching] |= ends[middle] == v[searching]
        later = ends[middle] < v[searching]
        at[searching[later]], stop[searching[~later]] = middle[later] + 1, middle[~later]
    return found


class Cones(Proof):
    """The graph needs as many colors as a tower of cones that maps into it."""

    fault = "the proof sends an edge of its tower to two vertices that are not adjacent"

    def _read(self, fields: Fields) -> None:
        self.layers = fields.integers("layers", 1, MAX_EDGES).tolist()
        self.images = fields.integers("images", 0, self.n - 1)
        if self.images.size != (size := tower_size(self.layers)[0]):
            raise ValueError(f'"images" must have {size} entries, and has {self.images.size}')
        self.bound = len(self.layers) + 2

    def check(self, budget: Budget, *, work_limit: float = math.inf, announce: bool = False) -> Outcome:
        require_memory(48 * tower_size(self.layers)[1], "the tower")
        images, edges = self.vertices[self.images], tower_edges(self.layers)
        work = _EDGE_WORK * len(edges)
        for start in range(0, len(edges), _EDGES_PER_PIECE):
            if budget.exhausted or not _are_edges(self.whole, images[edges[start : start + _EDGES_PER_PIECE]]).all():
                return Outcome(False, [], work)
        return Outcome(True, [], work)
