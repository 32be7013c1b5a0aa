"""The parts of a graph that need the most colors: dense subgraphs, cores and components."""

import numpy as np

from planted.graph import Graph, bits
from planted.runtime.budget import Budget
from planted.runtime.jit import Array

_FINE_BELOW = 4000


def densest_first(graph: Graph, budget: Budget) -> Array:
    """The reverse of the order in which vertices go when those of least degree are peeled off, a share at a time."""
    rows, names = graph.rows, np.arange(graph.n)
    active, peeled = names, []
    while len(active) > 16:
        if 2 * len(active) < len(rows):
            rows, names, active = bits.induce(rows, active, budget), names[active], np.arange(len(active))
        degrees = bits.count_within(rows, bits.as_row(active, len(rows)), budget)[active]
        active = active[np.argsort(-degrees, kind="stable")]
        kept = len(active) - len(active) // (16 if len(active) < _FINE_BELOW else 4)
        peeled.append(names[active[kept:]])
        active = active[:kept]
    return np.concatenate([names[active], *reversed(peeled)])


def peel(graph: Graph, degree: int, budget: Budget) -> tuple[Array, Array]:
    """Remove vertices with fewer than `degree` neighbors left, for as long as it pays: those kept, and those removed.

    A coloring of the first with `degree` colors extends greedily to the second, in the order given.
    """
    kept, removed = np.arange(graph.n), np.arange(0)
    while True:
        weak = bits.count_within(graph.rows, bits.as_row(kept, graph.n), budget)[kept] < degree
        kept, removed = kept[~weak], np.concatenate([kept[weak], removed])
        if weak.sum() <= len(kept) // 64 or budget.exhausted:
            return kept, removed


def components(graph: Graph, vertices: Array) -> list[Array]:
    """The connected components of the subgraph on `vertices`."""
    unseen = bits.as_row(vertices, graph.n)
    placed = np.zeros(graph.n, bool)
    parts = []
    for start in vertices.tolist():
        if placed[start]:
            continue
        queue = [start]
        bits.flip(unseen[None], np.array([0]), np.array([start]))
        for v in queue:
            if (fresh := graph.rows[v] & unseen).any():
                unseen ^= fresh
                queue += np.flatnonzero(bits.unpack(fresh, graph.n)).tolist()
        placed[queue] = True
        parts.append(np.sort(queue))
    return parts
