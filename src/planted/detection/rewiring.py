"""Random graphs with a given graph's degrees, by swapping the ends of edges.

Degrees alone do not say how often hubs meet: Chung and Lu's model joins them far more often than a uniform graph with
the same degrees does, and that is no sign of hidden structure. So vertices are put in bands of similar degree, and the
draws also keep the number of edges between each two bands. A large graph without hubs has a single band.
"""

import numpy as np

from planted.counts.pieces import Unfinished
from planted.graph import Graph
from planted.runtime.budget import Budget
from planted.runtime.jit import Array, kernel
from planted.runtime.streams import random_below

BYTES_PER_EDGE = 80
"""The most that a draw and the counts on it hold at once."""

_TRIES_PER_EDGE = 5  # A try moves two edges, so about e⁻¹⁰ of them stay where they were.
_LEAST_TRIES = 10_000  # In a small graph most tries fail.
_TRIES_PER_PIECE = 1 << 18
# Across a band, the chance of an edge to a hub of degree d varies by this over √d, too little for its edges to show.
_BAND_WIDTH = 0.25


@kernel
def _adjacent(starts: Array, ends: Array, u: int, v: int) -> bool:
    """Searches the shorter list."""
    if starts[u + 1] - starts[u] > starts[v + 1] - starts[v]:
        u, v = v, u
    found, wanted = False, np.int32(v)
    for at in range(np.uint64(starts[u]), np.uint64(starts[u + 1])):
        found |= ends[at] == wanted
    return found


@kernel
def _swap(starts: Array, ends: Array, twins: Array, bands: Array, key: int, first: int, last: int) -> None:
    """Try to turn random edges uv and xy, with v and y in one band, into uy and xv.

    `twins` has the place of each edge in its other end's list, and row v of `bands` the span of its band's lists.
    A try that would make a loop or repeat an edge changes nothing, which keeps all graphs equally likely.
    """
    for step in range(first, last):
        uv = random_below(key, 2 * step, len(ends))
        v, vu = ends[uv], twins[uv]
        yx = bands[v, 0] + random_below(key, 2 * step + 1, bands[v, 1] - bands[v, 0])
        xy = twins[yx]
        u, x, y = ends[vu], ends[yx], ends[xy]
        if u != y and x != v and not _adjacent(starts, ends, u, y) and not _adjacent(starts, ends, x, v):
            ends[uv], ends[yx], ends[xy], ends[vu] = y, u, v, x
            twins[uv], twins[yx], twins[xy], twins[vu] = yx, uv, vu, xy


@kernel
def _transpose(places: Array, ends: Array, twins: Array, ordered: Array) -> None:
    """Write the lists again, in order, and where each edge's other half went. `places` starts as the lists' starts."""
    starts = places.copy()
    for u in range(len(starts) - 1):
        for at in range(starts[u], starts[u + 1]):
            twins[at] = places[ends[at]]
            ordered[twins[at]] = u
            places[ends[at]] += 1


class Rewiring:
    """The graphs with the same degrees as one that has an edge. Their vertices are renumbered by rising degree."""

    def __init__(self, graph: Graph, budget: Budget) -> None:
        ranked = graph.subgraph(np.argsort(graph.degrees(), kind="stable"), budget)
        self._starts, self._ends = ranked.neighbor_lists()
        degrees = ranked.degrees()
        bands = degrees // max(1, _BAND_WIDTH * len(self._ends) / degrees[-1] ** 1.5)
        self._bands = self._starts[np.column_stack([np.searchsorted(bands, bands, side) for side in ("left", "right")])]

    def draw(self, key: int, budget: Budget) -> Graph:
        """A nearly uniform draw; `Unfinished` if the budget runs out."""
        starts, ends, twins = self._starts, np.empty_like(self._ends), np.empty_like(self._ends)
        _transpose(starts.copy(), self._ends, twins, ends)
        tries = max(_LEAST_TRIES, _TRIES_PER_EDGE * len(ends) // 2)
        for first in range(0, tries, _TRIES_PER_PIECE):
            if budget.exhausted:
                raise Unfinished
            _swap(starts, ends, twins, self._bands, key, first, min(tries, first + _TRIES_PER_PIECE))
        ordered = np.empty_like(ends)
        _transpose(starts.copy(), ends, twins, ordered)
        return Graph.from_lists(starts, ordered)
