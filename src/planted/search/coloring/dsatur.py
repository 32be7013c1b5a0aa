"""DSATUR (Brélaz, 1979): color next the vertex that sees the most colors."""

import numpy as np

from planted.graph import Graph
from planted.runtime.jit import Array, kernel
from planted.runtime.memory import aligned_zeros
from planted.runtime.vectors import LANES, lane_min, load, minimum, select, splat, store

# A rank packs (−saturation, −degree, vertex) into one integer, so that the least rank is the next vertex.
_FIELD = 20
_COLORED = 1 << 62


@kernel
def _color(rows: Array, ranks: Array, least: Array, blocked: Array, labels: Array) -> None:
    """`least` holds the least rank of each 64 vertices, and `blocked` the neighbors of each color."""
    n, words = rows.shape
    step = splat(np.int64(1 << 2 * _FIELD))
    for _ in range(n):
        best = load(least, 0)
        for w in range(LANES, words, LANES):
            best = minimum(best, load(least, w))
        v = lane_min(best) & ((1 << _FIELD) - 1)
        color = 0
        while blocked[color, v >> 6] >> np.uint64(v & 63) & np.uint64(1):
            color += 1
        labels[v] = color
        ranks[v] = _COLORED
        for w in range(words):
            fresh = rows[v, w] & ~blocked[color, w]
            if fresh or w == v >> 6:
                blocked[color, w] |= fresh
                best = splat(np.int64(_COLORED))
                for at in range(64 * w, 64 * w + 64, LANES):
                    rank = load(ranks, at)
                    rank = select(fresh, rank - step, rank)
                    store(ranks, at, rank)
                    best = minimum(best, rank)
                    fresh >>= np.uint64(LANES)
                least[w] = lane_min(best)


def dsatur(graph: Graph) -> Array:
    """A proper coloring, with ties broken by degree and then by position. It takes about n²/8 vector steps."""
    n, words = graph.rows.shape
    degrees = graph.degrees()
    ranks = aligned_zeros((64 * words,), np.int64)
    ranks[:n] = np.arange(n) - (degrees << _FIELD)
    ranks[n:] = _COLORED
    labels = np.empty(n, np.int64)
    blocked = np.zeros((degrees.max(initial=0) + 1, words), np.uint64)  # Pages are touched only for colors in use.
    _color(graph.rows, ranks, ranks.reshape(words, 64).min(axis=1), blocked, labels)
    return labels
