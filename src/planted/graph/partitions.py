"""Partitions of the vertices, held as one label a vertex. A negative label means no class."""

from collections.abc import Hashable, Sequence

import numpy as np

from planted.graph import bits
from planted.graph.packed import Graph
from planted.runtime.jit import Array


def canonical_labels(labels: Array) -> Array:
    """The same partition with classes numbered 0, 1, ... in order of their first vertex, and −1 for no class."""
    placed = labels >= 0
    _, first, inverse = np.unique(labels[placed], return_index=True, return_inverse=True)
    out = np.full(len(labels), -1, np.int64)
    out[placed] = np.argsort(np.argsort(first))[inverse]
    return out


def class_count(labels: Array) -> int:
    """The number of classes."""
    return len(np.unique(labels[labels >= 0]))


def classes_of(labels: Array) -> list[Array]:
    """The positions in each class, in order of label."""
    order = np.argsort(labels, kind="stable")
    order = order[labels[order] >= 0]
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1) if order.size else []


def labels_of(classes: Sequence[Array], n: int) -> Array:
    """The labels that put ``classes[i]`` in class i and every other vertex in none."""
    labels = np.full(n, -1, np.int64)
    for label, members in enumerate(classes):
        labels[members] = label
    return labels


def named_sets(classes: Sequence[Array], names: Sequence[Hashable]) -> list[set[Hashable]]:
    """Sets of positions as sets of the user's own vertex names."""
    return [{names[v] for v in members.tolist()} for members in classes]


def movable(graph: Graph, labels: Array) -> Array:
    """For each vertex of a proper coloring, whether some other class holds none of its neighbors."""
    once, twice = np.zeros((2, graph.rows.shape[1]), np.uint64)
    for members in classes_of(labels):
        fits = ~bits.union(graph.rows, members)  # Every vertex fits its own class.
        twice |= once & fits
        once |= fits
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
