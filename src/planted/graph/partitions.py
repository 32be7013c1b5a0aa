"""Partitions of the vertices, held as one label a vertex. A negative label means no class."""

from collections.abc import Hashable, Sequence
from itertools import pairwise

import numpy as np

from planted.graph import bits
from planted.graph.neighbors import starts_of
from planted.graph.packed import Graph
from planted.runtime.jit import Array, kernel
from planted.runtime.vectors import popcount

_ROWS_PER_LOOK = 32  # In a dense graph, so many members of a class usually have every other vertex as a neighbor.


def _small(labels: Array) -> tuple[Array, int]:
    """The same partition, its labels in the same order and small enough to index a table; and that table's size."""
    labels = np.require(labels, np.int64, ["C", "W"])
    if (size := int(labels.max(initial=-1)) + 1) <= 2 * len(labels) + 256:
        return labels, size
    return np.where(labels < 0, -1, np.unique(labels, return_inverse=True)[1]), len(labels)


@kernel
def _renumber(labels: Array, numbers: Array, out: Array) -> None:
    count = 0
    for v in range(labels.size):
        if labels[v] >= 0 and numbers[labels[v]] < 0:
            numbers[labels[v]] = count
            count += 1
        out[v] = numbers[labels[v]] if labels[v] >= 0 else -1


def canonical_labels(labels: Array) -> Array:
    """The same partition with classes numbered 0, 1, ... in order of their first vertex, and −1 for no class."""
    labels, size = _small(labels)
    out = np.empty(len(labels), np.int64)
    _renumber(labels, np.full(size, -1, np.int64), out)
    return out


def _sizes(labels: Array, size: int) -> Array:
    return np.bincount(labels if labels.min(initial=0) >= 0 else labels[labels >= 0], minlength=size)


def class_count(labels: Array) -> int:
    """The number of classes."""
    return int(np.count_nonzero(_sizes(*_small(labels))))


@kernel
def _place(labels: Array, cursors: Array, members: Array) -> None:
    for v in range(labels.size):
        if labels[v] >= 0:
            members[cursors[labels[v]]] = v
            cursors[labels[v]] += 1


def grouped(labels: Array) -> tuple[Array, Array]:
    """Where each class starts, with the total last; and the positions in all the classes, in order of label."""
    labels, size = _small(labels)
    sizes = _sizes(labels, size)
    cursors = starts_of(sizes)
    bounds, members = starts_of(sizes[sizes > 0]), np.empty(cursors[-1], np.int64)
    _place(labels, cursors, members)
    return bounds, members


def classes_of(labels: Array) -> list[Array]:
    """The positions in each class, in order of label."""
    bounds, members = grouped(labels)
    return [members[start:stop] for start, stop in pairwise(bounds.tolist())]


def labels_of(classes: Sequence[Array], n: int) -> Array:
    """The labels that put ``classes[i]`` in class i and every other vertex in none."""
    labels = np.full(n, -1, np.int64)
    for label, members in enumerate(classes):
        labels[members] = label
    return labels


def named_sets(classes: Sequence[Array], names: Sequence[Hashable]) -> list[set[Hashable]]:
    """Sets of positions as sets of the user's own vertex names."""
    return [{names[v] for v in members.tolist()} for members in classes]


@kernel
def _count_labels_nearby(starts: Array, ends: Array, labels: Array, seen_from: Array, out: Array) -> None:
    for v in range(labels.size):
        count = 0
        for u in ends[starts[v] : starts[v + 1]]:
            count += seen_from[labels[u]] != v and labels[u] >= 0
            seen_from[labels[u]] = v
        out[v] = count


@kernel
def _fit_twice(rows: Array, bounds: Array, members: Array, nearby: Array, once: Array, twice: Array) -> None:
    """Mark the vertices that have no neighbor in at least one class, and in at least two."""
    for label in range(bounds.size - 1):
        inside = members[bounds[label] : bounds[label + 1]]
        for first in range(0, inside.size, _ROWS_PER_LOOK):
            for v in inside[first : first + _ROWS_PER_LOOK]:
                for w in range(nearby.size):
                    nearby[w] |= rows[v, w]
            reached = 0
            for w in range(nearby.size):
                reached += popcount(nearby[w])
            if reached + inside.size == len(rows):
                break
        for w in range(nearby.size):
            twice[w] |= once[w] & ~nearby[w]
            once[w] |= ~nearby[w]
            nearby[w] = 0


def movable(graph: Graph, labels: Array) -> Array:
    """For each vertex of a proper coloring, whether some other class holds none of its neighbors."""
    if graph.sparse:
        labels, nearby = canonical_labels(labels).astype(np.int32), np.empty(graph.n, np.int32)
        classes = int(labels.max(initial=-1)) + 1
        _count_labels_nearby(*graph.neighbor_lists(), labels, np.full(classes + 1, -1, np.int32), nearby)
        return nearby <= classes - 2
    nearby, once, twice = np.zeros((3, graph.rows.shape[1]), np.uint64)
    _fit_twice(graph.rows, *grouped(labels), nearby, once, twice)  # Every vertex fits its own class.
    return bits.unpack(twice, graph.n)


def overlap(labels: Array, truth: Array) -> float:
    """The share of vertices on which two partitions agree, under the best matching of their classes.

    Vertices in no class agree only with vertices in no class.

    >>> overlap(np.array([0, 0, 1, 1]), np.array([5, 5, 5, 2]))
    0.75
    """
    from scipy.sparse import coo_array, eye_array, hstack
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    if len(labels) != len(truth):
        raise ValueError(f"truth must have a label for each of the {len(labels)} vertices, got {len(truth)}")
    both = (labels >= 0) & (truth >= 0)
    agreed = int(np.sum((labels < 0) & (truth < 0)))
    if both.any():
        pairs = (canonical_labels(labels[both]).astype(np.int32), canonical_labels(truth[both]).astype(np.int32))
        table = coo_array((np.ones(len(pairs[0])), pairs)).tocsr()
        # A nearly weightless spare partner for each class makes a full matching exist.
        padded = hstack([table, eye_array(table.shape[0]) * (0.25 / table.shape[0])], format="csr")
        agreed += round(padded[min_weight_full_bipartite_matching(padded, maximize=True)].sum())
    return agreed / len(labels) if len(labels) else 1.0
