"""The exact largest clique of a sparse graph, by many tiny dense searches along a degeneracy order."""

from collections.abc import Callable

import numpy as np

from planted.checker.sparse_cliques import CliqueSearch
from planted.graph import Graph
from planted.graph.cores import cores
from planted.runtime.budget import Budget
from planted.runtime.effort import Steps
from planted.runtime.jit import Array


def core_clique(graph: Graph, free: Array | None = None) -> Array:
    """A maximal clique, grown greedily from the innermost core outward. It takes no time once the cores are known.

    With a mask, it is among the `free` vertices.
    """
    numbers, order, clique = cores(graph).numbers, cores(graph).order, []
    candidates = order[:1] if free is None else order[free[order]][:1]
    while len(candidates):
        clique.append(int(candidates[numbers[candidates].argmax()]))
        nearby = graph.neighbors(clique[-1])
        nearby = nearby if free is None else nearby[free[nearby]]
        candidates = nearby if len(clique) == 1 else np.intersect1d(candidates, nearby, assume_unique=True)
    return np.sort(np.array(clique, np.int64))


def largest_clique(
    graph: Graph, budget: Budget, *, known: int = 0, on_found: Callable[[Array], object] = lambda clique: None
) -> Steps[Array | None]:
    """The positions of a largest clique, or None if no clique has more than `known` vertices.

    It returns only when that is proved. Large cliques come early, and `on_found` is called with each that beats the
    ones before it. For a graph of degeneracy d the time is linear in n, and at worst exponential in d.
    """
    best = core_clique(graph)
    if len(best) > known:
        on_found(best)
    search = CliqueSearch(graph, max(known, len(best)))
    while not search.finished:
        work = search.step(budget)
        if search.best is not None and len(search.best) > len(best):
            on_found(best := search.best)
        yield work
    return best if len(best) > known else None
