"""A graph with few edges as a SciPy matrix, whose products cost far less than a pass over all pairs."""

from typing import Any

import numpy as np

from planted.graph import Graph


def adjacency_matrix(graph: Graph) -> Any:
    """The 0/1 adjacency matrix as a `scipy.sparse.csr_array` of int64."""
    from scipy.sparse import csr_array

    offsets, columns = graph.neighbor_lists()
    return csr_array((np.ones_like(columns), columns, offsets), shape=(graph.n, graph.n))
