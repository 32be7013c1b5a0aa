"""Simulated annealing for a large independent set in a sparse graph. A sweep takes time linear in the edges.

A vertex enters the set and its neighbors leave: always if it has none there, half the time if one, and seldom if two.
"""

import numpy as np

from planted.graph import Graph
from planted.graph.neighbors import pieces
from planted.runtime.effort import Steps
from planted.runtime.jit import Array, kernel
from planted.runtime.streams import derive, random_below

_ODDS = 1 << 30
_HOT, _COLD = 0.2, 0.001  # The chance of entering in place of two, in the first sweep and in the last.
_VERTEX_WORK, _NEIGHBOR_WORK = 4, 3


@kernel
def _enter(starts: Array, ends: Array, inside: Array, blockers: Array, v: int) -> int:
    """Bring v in, and keep `blockers`, each vertex's number of neighbors in the set. Return the neighbors visited."""
    inside[v], visited = True, starts[v + 1] - starts[v]
    for u in ends[starts[v] : starts[v + 1]]:
        blockers[u] += 1
        if inside[u]:
            inside[u] = False
            visited += starts[u + 1] - starts[u]
            for w in ends[starts[u] : starts[u + 1]]:
                blockers[w] -= 1
    return visited


@kernel
def _sweep(
    starts: Array, ends: Array, inside: Array, blockers: Array, first: int, stop: int, odds: Array, key: int
) -> int:
    """Let each vertex of a range enter, with the `odds` for its number of blockers. Return the work."""
    visited = 0
    for v in range(first, stop):
        if blockers[v] < odds.size and not inside[v] and random_below(key, v, _ODDS) < odds[blockers[v]]:
            visited += _enter(starts, ends, inside, blockers, v)
    return _VERTEX_WORK * (stop - first) + _NEIGHBOR_WORK * visited


def annealed_set(graph: Graph, sweeps: int, key: int) -> Steps[Array]:
    """The positions of a maximal independent set, after cooling for so many `sweeps`."""
    starts, ends = graph.neighbor_lists()
    inside, blockers, spans = np.zeros(graph.n, bool), np.zeros(graph.n, np.int32), pieces(starts)
    chances = [(1, 0.5, chance) for chance in np.geomspace(_HOT, _COLD, sweeps)] + [(1, 0, 0)]
    for sweep, chance in enumerate(chances):
        odds = (_ODDS * np.array(chance)).astype(np.int64)
        for first, stop in spans:
            yield _sweep(starts, ends, inside, blockers, first, stop, odds, derive(key, sweep))
    return np.flatnonzero(inside)
