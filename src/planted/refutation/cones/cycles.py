"""Odd cycles. One of length 2r + 1 is the cone with r layers over an edge."""

from typing import Any

import numpy as np

from planted.graph import Graph
from planted.runtime.jit import Array, kernel


@kernel
def _closing_edge(starts: Array, ends: Array, first: int, parents: Array) -> tuple:
    """Search breadth first, from `first` and then from the other vertices, for an edge within a level. Or (−1, −1)."""
    n = parents.size
    depths, queue = np.zeros(n, np.int32), np.empty(n, np.int32)
    head = tail = 0
    for offset in range(n):
        root = (first + offset) % n
        if depths[root] == 0:
            depths[root], queue[tail] = 1, root
            tail += 1
        while head < tail:
            u = np.int64(queue[head])
            head += 1
            for at in range(starts[u], starts[u + 1]):
                v = np.int64(ends[at])
                if depths[v] == depths[u]:
                    return u, v
                if depths[v] == 0:
                    depths[v], parents[v], queue[tail] = depths[u] + 1, u, v
                    tail += 1
    return -1, -1


def odd_cycle_proof(graph: Graph) -> dict[str, Any] | None:
    """The fields of a proof that `graph` needs three colors, or None if it is bipartite. It takes linear time."""
    if graph.n < 3:
        return None
    parents = np.empty(graph.n, np.int32)
    u, v = _closing_edge(*graph.neighbor_lists(), int(graph.degrees().argmax()), parents)
    if u < 0:
        return None
    images: list[int] = []
    while u != v:  # The two paths to the root change sides at each layer, and the apex is where they meet.
        images += u, v
        u, v = int(parents[v]), int(parents[u])
    return {"kind": "cones", "layers": [len(images) // 2], "images": [*images, u]}
