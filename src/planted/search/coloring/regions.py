"""Equal classes that are compact regions of a mesh or a map, by cutting breadth-first orders in two."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import reverse_cuthill_mckee

from planted.graph import Graph
from planted.runtime.budget import Budget
from planted.runtime.effort import Steps
from planted.runtime.jit import Array
from planted.runtime.streams import generator

_MOST_CUTS = 10  # Levels of cuts. The pieces that are left are sliced along their order.
_CUT_WORK, _EDGE_WORK = 200_000, 60


def regions(graph: Graph, q: int, budget: Budget, key: int) -> Steps[Array]:
    """The labels of `q` classes of equal size. Each level of cuts takes time linear in the edges."""
    labels, rng = np.empty(graph.n, np.int64), generator(key, "regions")
    waiting = [(np.arange(graph.n), 0, q, 0)]
    while waiting:
        vertices, first, count, level = waiting.pop()
        if count > 1:
            vertices = rng.permutation(vertices)  # The order decides between the vertices that a search may start at.
            part = graph.subgraph(vertices, budget)
            starts, ends = part.neighbor_lists()
            matrix = csr_array((np.ones(len(ends), bool), ends, starts.astype(np.int32)), shape=(part.n, part.n))
            vertices = vertices[reverse_cuthill_mckee(matrix, symmetric_mode=True)]
            yield _CUT_WORK + _EDGE_WORK * (part.n + part.edge_count)
        if count == 1 or level == _MOST_CUTS:
            labels[vertices] = first + np.arange(len(vertices)) * count // len(vertices)
            continue
        half = count // 2
        cut = len(vertices) * half // count
        waiting += [(vertices[:cut], first, half, level + 1), (vertices[cut:], first + half, count - half, level + 1)]
    return labels
