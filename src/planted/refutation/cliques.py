"""Method ``clique``: a clique needs a color for each vertex, and holds at most one vertex of an independent set."""

import numpy as np

from planted.graph import Graph
from planted.refutation.attempt import Attempt
from planted.runtime.budget import Budget
from planted.runtime.effort import SECOND
from planted.runtime.jit import Array
from planted.runtime.streams import derive
from planted.search.coloring.dsatur import dsatur
from planted.search.sets.walks import large_clique

_SEARCHED_VERTICES = 4000


def quick_coloring(graph: Graph, budget: Budget) -> Array:
    """A DSATUR coloring, or one color a vertex if time is short: DSATUR cannot be interrupted."""
    return dsatur(graph) if graph.n**2 < (budget.seconds_left + 1) * SECOND else np.arange(graph.n)


def find_clique(attempt: Attempt, work: float) -> Array:
    """A large clique, found with at most `work`. In a large graph only a dense part is searched."""
    vertices, subgraph = attempt.densest(_SEARCHED_VERTICES)
    key = derive(attempt.key, "clique")
    attempt.spend(work)
    return vertices[large_clique(subgraph, attempt.budget, key, work=work, goal=attempt.target)]


def by_clique(attempt: Attempt, work: float) -> None:
    """Bound the colors by a clique."""
    attempt.offer("clique", {"kind": "clique", "vertices": find_clique(attempt, work).tolist()})


def by_partition(attempt: Attempt) -> None:
    """Bound the independent sets by a partition into cliques."""
    attempt.spend(attempt.graph.n**2 / 4)
    labels = quick_coloring(attempt.complement, attempt.budget)
    attempt.offer("clique", {"kind": "partition", "labels": labels.tolist()})
