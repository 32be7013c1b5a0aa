"""Greedy answers for a sparse graph, in linear time: take a vertex of least remaining degree, and remove its class.

Both are optimal on a forest, where they meet.
"""

import numpy as np

from planted.graph import Graph
from planted.graph.neighbors import starts_of
from planted.graph.partitions import grouped
from planted.runtime.jit import Array, kernel

_DEGREE, _PLACE = range(2)  # What `states` holds for each vertex. The degree of one that is taken is −1.


@kernel
def _grow_clique(starts: Array, ends: Array, states: Array, members: Array, count: int) -> int:
    """Cut the first `count` of `members`, a vertex and its neighbors, down to a clique. Low degrees are preferred."""
    size = 1
    while size < count:
        best = size
        for i in range(size + 1, count):
            if states[members[i], _DEGREE] < states[members[best], _DEGREE]:
                best = i
        v, kept = members[best], size
        at, stop = starts[v], starts[v + 1]
        for u in members[size:count]:  # Both lists are in order.
            while at < stop and ends[at] < u:
                at += 1
            if at < stop and ends[at] == u:
                members[kept] = u
                kept += 1
        for i in range(kept, size, -1):
            members[i] = members[i - 1]
        members[size], size, count = v, size + 1, kept + 1
    return size


@kernel
def _take(
    starts: Array, ends: Array, states: Array, queue: Array, firsts: Array, cliques: bool, leaders: Array
) -> None:
    """Set the leader of each vertex: the one of least degree that took it, with all its neighbors or with a clique.

    `queue` is kept in order of degree, and those of degree d start at ``firsts[d]``, or at its head if that is later.
    """
    members = np.empty(firsts.size, np.int32)
    for head in range(queue.size):
        v, count = queue[head], np.int64(1)
        if states[v, _DEGREE] < 0:
            continue
        members[0] = v
        for u in ends[starts[v] : starts[v + 1]]:
            members[count] = u
            count += states[u, _DEGREE] >= 0
        if cliques:
            count = _grow_clique(starts, ends, states, members, count)
        for gone in members[:count]:
            states[gone, _DEGREE], leaders[gone] = -1, v
        for gone in members[:count]:
            for u in ends[starts[gone] : starts[gone + 1]]:
                degree, place = states[u, _DEGREE], states[u, _PLACE]
                if degree > 0:
                    first = max(firsts[degree], head + 1)
                    queue[place], states[queue[first], _PLACE] = queue[first], place
                    queue[first], states[u, _PLACE], states[u, _DEGREE] = u, first, degree - 1
                    firsts[degree] = first + 1


def _leaders(graph: Graph, cliques: bool) -> Array:
    degrees, states = graph.degrees(), np.empty((graph.n, 2), np.int32)
    queue, leaders = grouped(degrees)[1].astype(np.int32), np.empty(graph.n, np.int64)
    states[:, _DEGREE], states[queue, _PLACE] = degrees, np.arange(graph.n)
    _take(*graph.neighbor_lists(), states, queue, starts_of(np.bincount(degrees)), cliques, leaders)
    return leaders


def greedy_independent_set(graph: Graph) -> Array:
    """The positions of a maximal independent set."""
    return np.flatnonzero(_leaders(graph, False) == np.arange(graph.n))


def greedy_clique_cover(graph: Graph) -> Array:
    """The labels of a partition into cliques, numbered from 0."""
    leaders = _leaders(graph, True)
    return (np.cumsum(leaders == np.arange(graph.n)) - 1)[leaders]
