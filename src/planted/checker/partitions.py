"""The conflicts of a partition: the edges inside its classes or, where they should be cliques, the missing edges."""

import numpy as np

from planted.graph import Graph
from planted.graph.partitions import canonical_labels, grouped
from planted.runtime.jit import Array, kernel
from planted.runtime.memory import require_memory
from planted.runtime.vectors import popcount

_ONE = np.uint64(1)


@kernel
def _alike_in_rows(rows: Array, bounds: Array, members: Array, inside: Array, out: Array) -> None:
    for label in range(bounds.size - 1):
        for v in members[bounds[label] : bounds[label + 1]]:
            inside[v >> 6] |= _ONE << np.uint64(v & 63)
        for v in members[bounds[label] : bounds[label + 1]]:
            alike = 0
            for w in range(inside.size):
                alike += popcount(rows[v, w] & inside[w])
            out[v] = alike
        for v in members[bounds[label] : bounds[label + 1]]:
            inside[v >> 6] = 0


@kernel
def _alike_in_lists(starts: Array, ends: Array, labels: Array, out: Array) -> None:
    for v in range(labels.size):
        alike = 0
        for u in ends[starts[v] : starts[v + 1]]:
            alike += labels[np.uint32(u)] == labels[v]
        out[v] = alike


def vertex_conflicts(graph: Graph, labels: Array, *, cliques: bool = False) -> Array:
    """For each vertex, the number of its conflicts. Every vertex must be in a class."""
    if labels.shape != (graph.n,) or labels.min(initial=0) < 0:
        raise ValueError(f"a partition must give a class to each of the {graph.n} vertices")
    labels, alike = canonical_labels(labels), np.empty(graph.n, np.int64)
    if graph.sparse:
        _alike_in_lists(*graph.neighbor_lists(), labels.astype(np.int32), alike)
    else:
        _alike_in_rows(graph.rows, *grouped(labels), np.zeros(graph.rows.shape[1], np.uint64), alike)
    return np.bincount(labels)[labels] - 1 - alike if cliques else alike


def count_conflicts(graph: Graph, labels: Array, *, cliques: bool = False) -> int:
    """The number of conflicts, in time linear in the graph.

    >>> path = Graph.from_edges(3, [(0, 1), (1, 2)])
    >>> count_conflicts(path, np.zeros(3, int)), count_conflicts(path, np.zeros(3, int), cliques=True)
    (2, 1)
    """
    return int(vertex_conflicts(graph, labels, cliques=cliques).sum()) // 2


@kernel
def _list_classmates(
    rows: Array | None, lists: tuple | None, labels: Array, bounds: Array, members: Array, joined: bool, out: Array
) -> None:
    """Fill `out` with the first pairs of classmates that are `joined`, or that are not. One storage is None."""
    count, places = 0, bounds.copy()
    for v in range(labels.size):
        places[labels[v]] += 1
        for u in members[places[labels[v]] : bounds[labels[v] + 1]]:
            if rows is not None:
                adjacent = rows[v, u >> 6] >> np.uint64(u & 63) & _ONE != 0
            if lists is not None:
                nearby = lists[1][lists[0][v] : lists[0][v + 1]]
                at = np.searchsorted(nearby, u)
                adjacent = at < nearby.size and nearby[at] == u
            if count == len(out):
                return
            if adjacent == joined:
                out[count, 0], out[count, 1] = v, u
                count += 1


def conflicting_pairs(graph: Graph, labels: Array, *, cliques: bool = False, limit: int | None = None) -> Array:
    """The conflicts (u, v), u < v, in order, as an array with two columns; with a `limit`, only the first so many."""
    count = count_conflicts(graph, labels, cliques=cliques)
    count = count if limit is None else min(count, limit)
    require_memory(32 * count, f"a list of {count:,} conflicts")
    if graph.sparse and not cliques:
        found, left = [np.empty((0, 2), np.int64)], count
        for block in graph.edge_blocks():
            if not left:
                break
            found.append(block[labels[block[:, 0]] == labels[block[:, 1]]][:left])
            left -= len(found[-1])
        return np.concatenate(found)
    labels, pairs = canonical_labels(labels), np.empty((count, 2), np.int64)
    storage = (None, tuple(graph.neighbor_lists())) if graph.sparse else (graph.rows, None)
    _list_classmates(*storage, labels, *grouped(labels), not cliques, pairs)
    return pairs
