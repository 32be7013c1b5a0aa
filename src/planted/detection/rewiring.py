"""Random graphs with a given graph's degrees, by swapping the ends of edges."""

import numpy as np

from planted.counts.pieces import Unfinished
from planted.graph import Graph
from planted.runtime.budget import Budget
from planted.runtime.jit import Array, kernel
from planted.runtime.streams import random_below

BYTES_PER_EDGE = 80
"""The most that `rewired` and the counts on its result hold at once."""

_TRIES_PER_EDGE = 5  # A try moves two edges, so about e⁻¹⁰ of them stay where they were.
_LEAST_TRIES = 10_000  # In a small graph most tries fail.
_TRIES_PER_PIECE = 1 << 18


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
def _swap(starts: Array, ends: Array, twins: Array, key: int, first: int, last: int) -> None:
    """Try to turn random edges uv and xy into uy and xv. `twins` has the place of each edge in its other end's list.

    A try that would make a loop or repeat an edge changes nothing, which keeps all graphs equally likely.
    """
    for step in range(first, last):
        uv, xy = random_below(key, 2 * step, len(ends)), random_below(key, 2 * step + 1, len(ends))
        vu, yx = twins[uv], twins[xy]
        u, v, x, y = ends[vu], ends[uv], ends[yx], ends[xy]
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


def rewired(graph: Graph, key: int, budget: Budget) -> Graph:
    """A nearly uniform draw from the graphs in which each vertex has the degree that it has in `graph`."""
    starts, original = graph.neighbor_lists()
    ends, twins = np.empty_like(original), np.empty_like(original)
    _transpose(starts.copy(), original, twins, ends)
    tries = max(_LEAST_TRIES, _TRIES_PER_EDGE * graph.edge_count) if graph.edge_count else 0
    for first in range(0, tries, _TRIES_PER_PIECE):
        if budget.exhausted:
            raise Unfinished
        _swap(starts, ends, twins, key, first, min(tries, first + _TRIES_PER_PIECE))
    ordered = np.empty_like(ends)
    _transpose(starts.copy(), ends, twins, ordered)
    return Graph.from_lists(starts, ordered)
