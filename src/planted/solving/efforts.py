"""How much work each entry point does by default. The caller's ``effort`` multiplies all of these."""

import math

import numpy as np

from planted.engine.colorings import ColoringState
from planted.engine.sets import SetState
from planted.graph import Graph
from planted.runtime.effort import SECOND, default_effort

_SMALLEST = 90  # A smaller graph gets the effort of one of this size, which its exact methods may need.
_SPARSE_EFFORT, _SPARSE_EDGE_WORK = 40 * SECOND, 300  # A sparse graph gets at most this, and so much for each edge.
_PROVING = 0.5  # What `solve` gets beyond the effort of the search alone.
_LONGEST_BOUND = 60 * SECOND
_MATRIX_METHODS, _MATRIX_EFFORT = ("trace", "spectral", "theta"), 2.5  # Enough for n = 3,000, or 10,000, whole.
_CLOSING, _AFTER_GOAL = 3 * SECOND, 0.1
_CONFIRMING, _LONGEST_CONFIRMING = 10, 4 * SECOND
_PATIENCE = 10  # Equal sets take about equally long to find, so one more is overdue after this many mean waits.


def searching(graph: Graph) -> float:
    """The effort of `recover` and `find_cliques`."""
    work = default_effort(max(graph.n, 20))
    return min(work, _SPARSE_EFFORT + _SPARSE_EDGE_WORK * graph.edge_count) if graph.sparse else work


def solving(graph: Graph) -> float:
    """The effort of `solve`."""
    return searching(graph) + _PROVING * min(_LONGEST_BOUND, max(searching(graph), 2 * default_effort(_SMALLEST)))


def bounding(graph: Graph, method: str) -> float:
    """The effort of `lower_bound` and `clique_bound`."""
    work = min(_LONGEST_BOUND, default_effort(max(graph.n, _SMALLEST)))
    return _MATRIX_EFFORT * work if method in _MATRIX_METHODS else work


def closing(graph: Graph, reason: str) -> float:
    """What the provers still get once the search has ended for `reason`."""
    if graph.sparse and reason == "planted":  # Only a clique or an odd cycle can be proved there, and both are quick.
        return _SPARSE_EDGE_WORK * graph.edge_count
    work = min(_CLOSING, default_effort(max(graph.n, _SMALLEST))) + _SPARSE_EDGE_WORK * graph.sparse * graph.edge_count
    return _AFTER_GOAL * work if reason == "goal" else work


def confirming(state: ColoringState) -> float:
    """How long to try for one color fewer than a planted coloring has, whose smallest classes may be mixed up.

    Mixed classes leave many vertices movable, so it grows with their number, and is nothing if there are none.
    """
    share = _CONFIRMING * state.loose / state.graph.n
    return min(share * state.colored_at + default_effort(state.loose) / 2, _LONGEST_CONFIRMING)


def next_set(state: SetState, k: int | None, count: int | None, effort: float) -> float:
    """How long `find_cliques` looks for one more set."""
    taken, timed = len(state.taken_at), state.budget.timed
    usual = effort * min(searching(state.graph), default_effort(max(state.peeling.left, _SMALLEST * (not taken), 20)))
    if taken and count is None:
        overdue = max(_PATIENCE * float(np.mean(state.taken_at)), min(usual / 50, SECOND))
        return overdue if timed else min(overdue, usual * taken**2 / 25)
    to_come = count - taken if count and not k else 1  # Without k, each set will want a search of its own.
    if not timed:
        return (usual if taken else max(usual, effort * default_effort(_SMALLEST))) / math.sqrt(to_come)
    return math.inf if to_come == 1 else state.work_in_time / to_come
