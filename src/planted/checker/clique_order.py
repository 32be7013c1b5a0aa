"""An order of the vertices that lists large cliques one after another. It affects only the speed of a search."""

import numpy as np

from planted.graph import Graph, bits
from planted.runtime.jit import Array, kernel
from planted.runtime.vectors import lowest_bit, popcount

_ONE = np.uint64(1)


@kernel
def _grow(rows: Array, left: Array, v: int, joinable: Array, members: Array) -> int:
    """Grow a clique from v within `left`, each time by the vertex that keeps the most joinable. Return its size."""
    size = 0
    for w in range(left.size):
        joinable[w] = left[w]
    while v >= 0:
        members[size] = v
        size += 1
        for w in range(left.size):
            joinable[w] &= rows[v, w]
        v, most = -1, -1
        for word in range(left.size):
            rest = joinable[word]
            while rest:
                u, kept = 64 * word + lowest_bit(rest), 0
                rest &= rest - _ONE
                for w in range(left.size):
                    kept += popcount(joinable[w] & rows[u, w])
                if kept > most:
                    v, most = u, kept
    return size


@kernel
def _peel(rows: Array, left: Array, most: int, sizes: Array, labels: Array) -> bool:
    """Label the largest clique that grows from any vertex, again and again. `sizes` holds what each last gave."""
    joinable, members, label, uncovered = np.empty_like(left), np.empty_like(sizes), 0, sizes.size
    while uncovered:
        v = 0
        for u in range(sizes.size):
            v = u if sizes[u] > sizes[v] else v
        if uncovered > (most - label) * sizes[v]:
            return False
        size = _grow(rows, left, v, joinable, members)
        if size < sizes[v]:
            sizes[v] = size
            continue
        for u in members[:size]:
            labels[u], sizes[u] = label, 0
            left[u >> 6] ^= _ONE << np.uint64(u & 63)
        label, uncovered = label + 1, uncovered - size
    return True


def clique_order(graph: Graph, most: int) -> Array | None:
    """The vertices, clique by clique, or None if a greedy cover takes more than `most` cliques."""
    labels, degrees = np.empty(graph.n, np.int64), graph.degrees()
    covered = _peel(graph.rows, bits.pack(np.ones(graph.n, bool)), most, degrees + 1, labels)
    return np.lexsort((degrees, labels)) if covered else None
