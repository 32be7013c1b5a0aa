"""A graph with few edges as a SciPy matrix, whose products cost far less than a pass over all pairs."""

from typing import Any

import numpy as np

from planted.graph import Graph, bits
from planted.runtime.memory import require_memory


def adjacency_matrix(graph: Graph) -> Any:
    """The 0/1 adjacency matrix as a `scipy.sparse.csr_array` of int64. Only words that hold an edge are unpacked."""
    from scipy.sparse import csr_array

    require_memory(64 * graph.edge_count, f"a list of {graph.edge_count:,} edges")
    words, step = graph.rows.shape[1], bits.rows_per_piece(graph.rows)
    neighbors = [np.empty(0, np.int64)]
    for start in range(0, graph.n, step):
        block = graph.rows[start : start + step].ravel()
        occupied = np.flatnonzero(block != 0)
        found = np.flatnonzero(bits.unpack(block[occupied], 64 * occupied.size))
        neighbors.append(64 * (occupied % words)[found >> 6] + (found & 63))
    columns, offsets = np.concatenate(neighbors), np.append(0, np.cumsum(graph.degrees()))
    return csr_array((np.ones_like(columns), columns, offsets), shape=(graph.n, graph.n))
