"""Connected components."""

import numpy as np

from planted.graph import Graph, bits
from planted.runtime.jit import Array, kernel
from planted.runtime.vectors import lowest_bit

_ONE = np.uint64(1)


@kernel
def _unite(starts: Array, ends: Array, parents: Array) -> None:
    """Union-find, in which a parent is never later than its child. It reads the lists in order, unlike a search."""
    for v in range(parents.size):
        if parents[v] < 0:
            continue
        root = v
        for u in ends[starts[v] : starts[v + 1]]:
            if u > v:
                break
            if parents[u] >= 0:
                while parents[u] != u:
                    parents[u] = parents[parents[u]]
                    u = parents[u]
                parents[root] = parents[u] = min(root, u)
                root = parents[u]
    for v in range(parents.size):
        if parents[v] >= 0:
            parents[v] = parents[parents[v]]


@kernel
def _search(rows: Array, unseen: Array, stack: Array, labels: Array) -> None:
    for first in range(len(rows)):
        if labels[first] != first:
            continue
        stack[0], height = first, 1
        unseen[first >> 6] ^= _ONE << np.uint64(first & 63)
        while height:
            height -= 1
            v = stack[height]
            labels[v] = first
            for w in range(first >> 6, unseen.size):
                word = unseen[w] and rows[v, w] & unseen[w]
                unseen[w] ^= word
                while word:
                    stack[height] = 64 * w + lowest_bit(word)
                    word &= word - _ONE
                    height += 1


def component_labels(graph: Graph, within: Array | None = None) -> Array:
    """For each vertex, the first vertex of its component. Those outside the mask `within` are left out, and get −1."""
    labels = np.arange(graph.n, dtype=np.int32)
    if within is not None:
        labels[~within] = -1
    if graph.sparse:
        _unite(*graph.neighbor_lists(), labels)
    else:
        _search(graph.rows, bits.pack(labels >= 0), np.empty(graph.n, np.int32), labels)
    return labels
