"""Upper bounds on the size of a clique or an independent set, by a partition and by exhaustive search."""

import numpy as np

from planted.engine.sets import SetState
from planted.graph import bits
from planted.refutation.fractional.weighted_graph import WeightedGraph
from planted.runtime.effort import SECOND
from planted.runtime.jit import Array
from planted.runtime.tasks import Need, Task, Turns, Until
from planted.search.coloring.dsatur import dsatur
from planted.search.sets.least_degree import greedy_clique_cover

_WEAKER_SHARE = 0.7  # Of the work left. A bound that misses the target is not worth all of it.
# A forecast is for a search that finds nothing. On a small structured graph, one that finds often ends at once.
_PROBE, _PROBED_VERTICES = SECOND / 100, 1500


def by_partition(state: SetState, task: Task) -> Turns[bool]:
    """Method ``clique``: a clique has at most one vertex of each color, and an independent set one of each clique."""
    graph = state.graph
    work = 50 * (graph.n + graph.edge_count) if graph.sparse else graph.n**2 / 4
    yield Need(work)
    labels = greedy_clique_cover(graph) if graph.sparse and not state.cliques else dsatur(state.joined)
    yield from state.prove("clique", {"kind": "partition", "labels": labels.tolist()})
    yield work
    return True


def by_degeneracy(state: SetState, task: Task, *, method: str = "degeneracy") -> Turns[bool]:
    """Prove the target for the cliques of a sparse graph, once the search for them has ended."""
    yield Until(lambda: state.searched)
    yield from state.prove(method, {"kind": "degeneracy", "limit": state.target})
    return state.proved


def _extended(state: SetState, members: Array) -> Array:
    """A maximal set that holds `members`: each vertex added leaves as many candidates as possible."""
    rows, chosen = state.joined.rows, members.tolist()
    free = np.bitwise_and.reduce(rows[members])
    while (candidates := bits.members(free)).size:
        chosen.append(int(candidates[bits.count_within(rows[candidates], free).argmax()]))
        free &= rows[chosen[-1]]
    return np.array(chosen)


def by_exhaustion(state: SetState, task: Task, *, method: str = "weights", or_weaker: bool = True) -> Turns[bool]:
    """Prove the target if the work left covers it; else, with `or_weaker`, the least size that it does cover."""
    whole = WeightedGraph(state, task, np.arange(state.graph.n), state.peeling.view, np.ones(state.graph.n, np.int64))
    limit = 1
    while state.improves(limit := max(limit, target := state.target)):
        cost = yield from whole.cost(limit, task.left)
        if limit < state.target:
            continue
        affordable, larger = cost <= task.left * (1 if limit == target else _WEAKER_SHARE), list[Array]()
        if affordable:
            yield Need(cost)
            if limit >= state.target:
                larger = yield from whole.prove(limit, cost, method)
        elif limit == target and state.graph.n <= _PROBED_VERTICES:
            larger = yield from whole.probe(limit, _PROBE)
        if larger:
            yield state.found(_extended(state, max(larger, key=len)), "exhaustive search")
        elif affordable:
            if state.improves(limit) and limit >= state.target:
                return False
        elif or_weaker:
            limit += 1 + limit // 16
        else:
            yield Until(lambda: state.target > target)
    return state.proved
