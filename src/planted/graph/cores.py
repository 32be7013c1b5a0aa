"""The dense subgraphs of a graph, which are the parts that need the most colors.

The k-core is what is left when vertices of degree under k are removed again and again. A vertex's core number is the
largest k whose core holds it, and the largest of those is the graph's degeneracy.
"""

from dataclasses import dataclass

import numpy as np

from planted.graph import Graph, bits
from planted.graph.neighbors import gather
from planted.runtime.budget import Budget
from planted.runtime.jit import Array, kernel
from planted.runtime.prefetch import prefetch

_FINE_BELOW = 4000
_CAREFULLY_ORDERED = 250_000  # Vertices. No method takes a dense part larger than this.
_AHEAD = 8  # Vertices: about as many lists as are read while one is fetched from memory.


@dataclass(frozen=True)
class Cores:
    """A graph's cores. The arrays must not be changed.

    Attributes
    ----------
    numbers : numpy.ndarray
        The core number of each vertex (int32).
    order : numpy.ndarray
        A degeneracy order, the innermost core first: no vertex has more earlier neighbors than its core number.
    sizes : numpy.ndarray
        The size of the k-core, for k from 0 to the degeneracy.
    """

    numbers: Array
    order: Array
    sizes: Array

    @property
    def degeneracy(self) -> int:
        """The largest core number. One color more than this always suffices."""
        return len(self.sizes) - 1

    def size(self, k: int) -> int:
        """The number of vertices in the k-core, which are the first of `order`."""
        return int(self.sizes[max(0, k)]) if k <= self.degeneracy else 0


@kernel
def _peel(starts: Array, ends: Array, degrees: Array, left: Array, queue: Array) -> None:
    """Turn `degrees` into core numbers, and list the vertices in `queue` as they go. `queue` has a spare place."""
    head = tail = k = 0
    count = left.size
    while count:
        kept = 0
        for v in left[:count]:
            queue[tail] = left[kept] = v
            tail += degrees[v] == k
            kept += degrees[v] > k
        while head < tail:
            if head + 2 * _AHEAD < tail:
                prefetch(starts, queue[head + 2 * _AHEAD])
                prefetch(ends, starts[queue[head + _AHEAD]])
                prefetch(ends, starts[queue[head + _AHEAD]] + 16)
                for u in ends[starts[queue[head + 2]] : starts[queue[head + 2] + 1]]:
                    prefetch(degrees, u)
            v = queue[head]
            head += 1
            for u in ends[starts[v] : starts[v + 1]]:
                degree = degrees[np.uint32(u)]
                degrees[np.uint32(u)] = degree - (degree > k)
                queue[np.uint64(tail)] = u
                tail += degree == k + 1
        count, k = kept, k + 1


def cores(graph: Graph) -> Cores:
    """The cores of a graph, from its neighbor lists, in linear time. The graph remembers them."""
    if "cores" not in graph.derived:
        numbers, queue = graph.degrees().astype(np.int32), np.empty(graph.n + 1, np.int32)
        _peel(*graph.neighbor_lists(), numbers, np.arange(graph.n, dtype=np.int32), queue)
        sizes = np.bincount(numbers, minlength=1)[::-1].cumsum()[::-1]
        graph.derived["cores"] = Cores(numbers, queue[: graph.n][::-1].astype(np.int64), sizes)
    return graph.derived["cores"]


def _split(active: Array, degrees: Array) -> tuple[Array, Array]:
    """The vertices that stay, and the share of least degree that goes."""
    active = active[np.argsort(-degrees, kind="stable")]
    kept = len(active) - len(active) // (16 if len(active) < _FINE_BELOW else 4)
    return active[:kept], active[kept:]


def densest_first(graph: Graph, budget: Budget) -> Array:
    """The reverse of the order in which vertices go when those of least degree are peeled off, a share at a time."""
    if graph.n > _CAREFULLY_ORDERED:
        order = cores(graph).order
        inner = np.sort(order[:_CAREFULLY_ORDERED])
        return np.concatenate([inner[densest_first(graph.subgraph(inner, budget), budget)], order[len(inner) :]])
    names, peeled = np.arange(graph.n), []
    active, degrees = names, graph.degrees()
    while len(active) > 16:
        active, gone = _split(active, degrees[active])
        peeled.append(names[gone])
        if 2 * len(active) < graph.n:
            graph, names, active = graph.subgraph(active, budget), names[active], np.arange(len(active))
            degrees = graph.degrees()
        elif graph.sparse:
            degrees -= np.bincount(gather(graph.neighbor_lists(), gone), minlength=graph.n)
        else:
            degrees = bits.count_within(graph.rows, bits.as_row(active, graph.n), budget)
    return np.concatenate([names[active], *reversed(peeled)])
