"""The dense subgraphs of a graph, which are the parts that need the most colors."""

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
