"""The number of K4s: the one shape on four vertices that no sum over pairs gives."""

import numpy as np

from planted.counts.pieces import add_up
from planted.graph import Graph, bits
from planted.runtime.budget import Budget
from planted.runtime.jit import Array, kernel
from planted.runtime.memory import aligned_zeros
from planted.runtime.vectors import BLOCK, LANES, lane_sum, load, lowest_bit, popcount, splat, store

_WORK_PER_PIECE = 1 << 24


@kernel
def _count_by_last_vertex(rows: Array, start: int, stop: int, below: Array, shared: Array) -> int:
    """Cliques u > v > w > x with start <= u < stop. Row i of `below` has the first i bits of a vector set."""
    words = rows.shape[1]
    counts = splat(np.uint64(0))
    for u in range(start, stop):
        for v_word in range((u >> 6) + 1):
            neighbors = rows[u, v_word]
            while neighbors:
                v = 64 * v_word + lowest_bit(neighbors)
                neighbors &= neighbors - np.uint64(1)
                if v > u:
                    break
                last = (v >> 9) * LANES
                for at in range(0, last + 1, LANES):
                    store(shared, at, load(rows, u * words + at) & load(rows, v * words + at))
                store(shared, last, load(shared, last) & load(below, (v & 511) * LANES))
                for w_word in range((v >> 6) + 1):
                    thirds, top = shared[w_word], w_word & -LANES
                    while thirds:
                        w = 64 * w_word + lowest_bit(thirds)
                        thirds &= thirds - np.uint64(1)
                        for at in range(0, top, LANES):
                            counts += popcount(load(shared, at) & load(rows, w * words + at))
                        mask = load(shared, top) & load(below, (w & 511) * LANES)
                        counts += popcount(mask & load(rows, w * words + top))
    return lane_sum(counts)


def four_clique_work(graph: Graph, triangles: int) -> float:
    """Roughly, the vector operations that `four_cliques` takes."""
    return triangles * (4 + graph.n / 512) + graph.edge_count * (4 + graph.n / 64)


def four_cliques(graph: Graph, triangles: int, budget: Budget) -> int:
    """The number of K4s in a graph with this many triangles, by intersecting the three rows of each triangle."""
    below = bits.pack(np.tri(BLOCK, k=-1, dtype=bool))
    step = max(1, int(graph.n * _WORK_PER_PIECE / (1 + four_clique_work(graph, triangles))))

    def piece(start: int) -> list[int]:
        shared = aligned_zeros(graph.rows.shape[1:], np.uint64)
        return [_count_by_last_vertex(graph.rows, start, min(graph.n, start + step), below, shared)]

    return add_up(piece, range(0, graph.n, step)[::-1], "K4s", budget, quick=step >= graph.n)[0]
