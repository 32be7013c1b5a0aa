"""What a prover may choose about the formula: the order of the vertices, and the cliques that it names."""

import numpy as np
from numpy.random import Generator

from planted.checker.encoding import Encoding
from planted.graph import Graph
from planted.refutation.integer_sets import as_set
from planted.runtime.effort import LONGEST_STEP, SHORTEST_STEP, Steps
from planted.runtime.jit import Array
from planted.runtime.streams import generator

_STARTS = 16  # Vertices of the largest degrees, from each of which a clique is grown.
_RIVALS = 4  # The best of so many is good, and yet differs from one call to the next.
_LEAST_EDGES = 0.6  # Of the first clique's. Much fewer means that the first is special, as the anchors of lists are.
_EDGE_WORK = 1000  # Spent on rivals before the first attempt: less than loading the edge's clauses takes.
_MEMBER_WORK = 10_000
_PLACED_ONE_BY_ONE = 4096  # Each placing scans every vertex.
_MOST_FREE_VERTICES = 20_000  # The search for cliques holds two bits for each pair of them.
_SHORT_LISTS = 2 / 3  # Of the other vertices, joined to a member of the clique on average.
_MISSES = 3  # At one vertex. Rows, columns and boxes turn up within so many tries, and other graphs waste no more.


def _greedy_clique(graph: Graph, degrees: Array, start: int, most: int, chance: Generator) -> Steps[Array]:
    """A clique of at most `most` vertices, grown from `start` by choices that lean to large degrees."""
    members, candidates = [start], graph.neighbors(start)
    while candidates.size and len(members) < most:
        members.append(int(candidates[(degrees[candidates] * chance.random(candidates.size)).argmax()]))
        candidates = np.intersect1d(candidates, graph.neighbors(members[-1]), assume_unique=True)
    yield _MEMBER_WORK * len(members) + 20 * int(degrees[members].sum())
    return np.array(members, np.int64)


def first_clique(graph: Graph, clique: Array, colors: int, key: int) -> Steps[Array]:
    """The largest among `clique` and a few others, and of those the one with most edges, which strikes most colors."""
    degrees, chance, found = graph.degrees(), generator(key, "cliques"), [clique]
    for v in np.argsort(-degrees, kind="stable")[: _STARTS if colors else 0].tolist():
        found.append((yield from _greedy_clique(graph, degrees, v, colors, chance)))
    best = max(found, key=lambda members: (len(members), degrees[members].sum()))
    rival = yield from rival_clique(graph, best, key, min(LONGEST_STEP, _EDGE_WORK * graph.edge_count))
    return max(best, rival, key=lambda members: degrees[members].sum())


def rival_clique(graph: Graph, first: Array, key: int, work: float) -> Steps[Array]:
    """A clique as large as `first` from anywhere in the graph, or `first` itself if `work` finds no good one."""
    degrees, chance = graph.degrees(), generator(key, "rivals")
    found: list[Array] = []
    while work > 0 and len(found) < _RIVALS:
        members = yield from _greedy_clique(graph, degrees, int(chance.integers(graph.n)), len(first), chance)
        work -= _MEMBER_WORK * len(members)
        if len(members) == len(first):
            found.append(members)
    best = max(found, key=lambda members: degrees[members].sum(), default=first)
    return best if degrees[best].sum() >= _LEAST_EDGES * degrees[first].sum() else first


def vertex_order(graph: Graph, clique: Array, key: int) -> Steps[Array]:
    """The clique, then again and again the vertex with most neighbors before it; ties go by degree, then by chance.

    The encoding fixes colors from the front, and the solver starts on variables that are near in number.
    """
    scores = (graph.degrees() + generator(key, "ties").random(graph.n)) / (graph.n + 1)
    starts, neighbors = graph.neighbor_lists()
    order, work = [], 30.0 * neighbors.size
    others = graph.n - len(clique)
    if graph.degrees()[clique].sum() > len(clique) * (len(clique) + _SHORT_LISTS * others):
        # The clique stands for short lists. The solver starts from the back, so the busiest vertices go there.
        scores = generator(key, "ties").random(graph.n) / 2 - graph.degrees()
    for place in range(max(len(clique), min(graph.n, _PLACED_ONE_BY_ONE))):
        v = int(clique[place] if place < len(clique) else scores.argmax())
        order.append(v)
        scores[neighbors[starts[v] : starts[v + 1]]] += 1
        scores[v] = -np.inf
        work += 1500 + graph.n / 8 + 3 * int(starts[v + 1] - starts[v])
        if work > 4 * SHORTEST_STEP:
            yield work
            work = 0
    yield work
    return np.append(order, np.argsort(-scores, kind="stable")[: graph.n - len(order)]).astype(np.int64)


def _grow(rows: list[int], members: list[int]) -> list[int]:
    """Extend an edge to a maximal clique."""
    candidates = rows[members[0]] & rows[members[1]]
    while candidates:
        members.append(candidates.bit_length() - 1)
        candidates &= rows[members[-1]]
    return members


def tight_cliques(encoding: Encoding) -> Steps[list[Array]]:
    """Cliques of vertices not yet fixed that have as many members as colors between them, found greedily."""
    is_free = encoding.lists.sum(axis=1) > 1
    free = np.flatnonzero(is_free)
    if free.size > _MOST_FREE_VERTICES:
        return []
    rows, lists, places = [], [], is_free.cumsum() - 1
    for v in free.tolist():
        nearby = encoding.neighbors[encoding.starts[v] : encoding.starts[v + 1]]
        rows.append(as_set(places[nearby[is_free[nearby]]], free.size))
        lists.append(as_set(encoding.lists[v], encoding.colors))
        yield 5000 + free.size / 4
    untried, cliques = rows.copy(), []
    for v in range(free.size):
        misses = grown = 0
        while untried[v] and misses < _MISSES:
            members = _grow(rows, [v, untried[v].bit_length() - 1])
            inside = colors = 0
            for u in members:
                inside, colors = inside | 1 << u, colors | lists[u]
            untried[v] &= ~inside
            grown += len(members)
            if colors.bit_count() <= len(members) <= encoding.colors:
                cliques.append(free[sorted(members)])
                for u in members:
                    untried[u] &= ~inside
            else:
                misses += 1
        yield grown * (200 + free.size / 20)
    return cliques
