"""Method ``theta``: bounds from the Lovász number."""

import math

import numpy as np

from planted.graph import Graph
from planted.refutation.attempt import Attempt
from planted.refutation.matrix.rounding import (
    affordable_sizes,
    colors_within_reach,
    offer_hoffman,
    offer_lovasz,
    size_within_reach,
)
from planted.refutation.matrix.theta.solver import BYTES_PER_ENTRY, STEPS_PER_ROUND, brackets, iteration_work
from planted.runtime.jit import Array

_FEWEST_STEPS = 15
_USUAL_STEPS = 35
_SETTLED_GAP = 2e-4


def _bound_subgraph(attempt: Attempt, vertices: Array, graph: Graph) -> None:
    if graph.density in (0, 1):  # Theta is then 1 or n, and the plainest matrices say so.
        if attempt.upper and graph.edge_count:
            offer_lovasz(attempt, "theta", vertices, 0.0, 0.0)
        elif graph.edge_count:
            offer_hoffman(attempt, "theta", vertices, 1.0, np.ones(graph.n), graph.n - 1, 1)
        return
    round_work = (STEPS_PER_ROUND + 1) * iteration_work(graph.n)
    subject, labels = (attempt.complement, None) if attempt.upper else (graph, attempt.witness[vertices])
    for number, (primal, dual) in enumerate(brackets(subject, attempt.budget, labels)):
        attempt.spend(round_work)
        if attempt.upper:
            proved, possible = size_within_reach(graph.n, dual.value - 1), math.floor(primal.value)
        else:
            proved, possible = colors_within_reach(graph.n, primal.value - 1, 1), math.ceil(dual.value)
        settled = proved == possible or not attempt.improves(possible) or primal.value > (1 - _SETTLED_GAP) * dual.value
        attempt.converged = settled and graph.n == attempt.graph.n
        last = settled or attempt.left < 2 * round_work
        if last or number >= 2 or (proved <= attempt.target if attempt.upper else proved >= attempt.target):
            if attempt.upper:
                offer_lovasz(attempt, "theta", vertices, dual.matrix[np.triu(graph.to_numpy())], dual.value - 1)
            else:
                on_edges = primal.weights[np.triu(graph.to_numpy())]
                offer_hoffman(attempt, "theta", vertices, on_edges, primal.vector, primal.value - 1, 1)
        if last or attempt.over:
            return


def theta_sizes(attempt: Attempt) -> list[int]:
    """The sizes of subgraph that `by_theta` would work on."""
    steps = _FEWEST_STEPS if attempt.upper else _USUAL_STEPS  # An upper bound has no subgraph to fall back on.
    return affordable_sizes(attempt, lambda n: steps * iteration_work(n), BYTES_PER_ENTRY)


def by_theta(attempt: Attempt) -> None:
    """Bound by the Lovász number, iterating only until the integer that it gives is settled."""
    for size in theta_sizes(attempt):
        if not attempt.over:
            _bound_subgraph(attempt, *attempt.densest(size))
