"""Two colorings that breed and improve by tabu search, with an elder for variety (after Moalic and Gondran, 2018)."""

import math
from collections.abc import Generator

import numpy as np

from planted.graph import Graph
from planted.runtime.budget import Budget
from planted.runtime.effort import SECOND, SHORTEST_STEP
from planted.runtime.jit import Array, kernel
from planted.runtime.streams import derive, random_below
from planted.search.tabu import tabu_search

_CYCLE = 10  # Generations between visits of the elder.
_SHORT_TENURE = 10
_STRETCH = 10
_LONGEST_RUN = SECOND // 4


@kernel
def _cross(first: Array, second: Array, colors: int, key: int, child: Array) -> None:
    """Take the largest remaining class from each parent in turn (Galinier and Hao, 1999); scatter what is left."""
    sizes = np.zeros((2, colors), np.int64)
    for v in range(child.size):
        child[v] = -1
        sizes[0, first[v]] += 1
        sizes[1, second[v]] += 1
    for color in range(colors):
        side, parent = color & 1, second if color & 1 else first
        start = largest = random_below(key, color, colors)
        for c in range(start, start + colors):
            largest = c % colors if sizes[side, c % colors] > sizes[side, largest] else largest
        for v in range(child.size):
            if parent[v] == largest and child[v] < 0:
                child[v] = color
                sizes[0, first[v]] -= 1
                sizes[1, second[v]] -= 1
    for v in range(child.size):
        if child[v] < 0:
            child[v] = random_below(key, colors + v, colors)


def _child(first: Array, second: Array, colors: int, key: int) -> Array:
    child = np.empty_like(first)
    _cross(first, second, colors, key, child)
    return child


def _alike(first: Array, second: Array, colors: int) -> bool:
    """Whether two colorings are all but the same partition."""
    return np.unique(first * colors + second).size <= colors + max(1, colors // 20)


def _improve(
    graph: Graph, starts: list[Array], colors: int, budget: Budget, key: int, *, length: int, tenures: tuple[int, int]
) -> tuple[list[Array], list[int], int]:
    """Run tabu search on two colorings side by side. Return the results, their conflicts and the work done."""
    results = budget.map(
        lambda i: tabu_search(graph, starts[i], colors, budget, derive(key, i), work=length, tenure=tenures[i]),
        range(2),
        quick=length < SHORTEST_STEP // 4,
    )
    return [result[0] for result in results], [result[1] for result in results], sum(result[2] for result in results)


def _breed(
    graph: Graph, colors: int, budget: Budget, key: int, *, length: int, tenure: int, generations: int = 1 << 62
) -> Generator[int, None, tuple[Array | None, int]]:
    """Evolve one fresh pair until it is proper, or has become alike. Return the coloring and the generations used."""
    pair = [np.full(graph.n, -1)] * 2
    elder, champion, record = None, pair[0], math.inf
    for generation in range(1, generations + 1):
        pair, conflicts, work = _improve(
            graph, pair, colors, budget, derive(key, generation), length=length, tenures=(tenure, tenure)
        )
        yield work
        best = conflicts.index(min(conflicts))
        if conflicts[best] == 0:
            return pair[best], generation
        if conflicts[best] < record:
            record, champion = conflicts[best], pair[best]
        if generation % _CYCLE == 0:
            pair[0] = pair[0] if elder is None else elder
            elder, record = champion, math.inf
        if _alike(pair[0], pair[1], colors):
            break
        pair = [_child(pair[i], pair[1 - i], colors, derive(key, generation, "cross", i)) for i in range(2)]
    return None, generation


def repair(
    graph: Graph, start: Array, colors: int, budget: Budget, key: int, *, length: int
) -> tuple[Array | None, int]:
    """Two tabu runs from `start`, where −1 marks a vertex still to place. A proper coloring or None, and the work."""
    tenures = (_SHORT_TENURE, 3 * _SHORT_TENURE)
    pair, conflicts, work = _improve(graph, [start, start], colors, budget, key, length=length, tenures=tenures)
    return pair[conflicts.index(0)] if 0 in conflicts else None, work


def evolve(graph: Graph, start: Array, colors: int, budget: Budget, key: int) -> Generator[int, None, Array]:
    """Search for a proper coloring with `colors` colors until one is found, yielding the work of each step.

    Each attempt repairs `start`, then breeds a pair with short tenures, which suits dense random graphs. Then it makes
    as much work of long runs with long tenures, in which a sparse graph's hidden coloring freezes out without flaws.
    Runs lengthen from one attempt to the next, so that no length has to be chosen for the graph.
    """
    length = min(14 * graph.n**2, _LONGEST_RUN)
    while True:
        found, work = repair(graph, start, colors, budget, key, length=2 * length)
        yield work
        if found is None:
            found, generations = yield from _breed(
                graph, colors, budget, derive(key, "short"), length=length, tenure=_SHORT_TENURE
            )
        while found is None and generations > 0:
            long = min(_STRETCH * length, _LONGEST_RUN)
            found, used = yield from _breed(
                graph, colors, budget, derive(key, generations), length=long, tenure=graph.n // 3 + 1, generations=3
            )
            generations -= used * _STRETCH
        if found is not None:
            return found
        length, key = min(2 * length, _LONGEST_RUN), derive(key, "next")
