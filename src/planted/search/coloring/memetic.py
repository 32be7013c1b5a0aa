"""Two colorings that breed and improve by tabu search, with an elder for variety (after Moalic and Gondran, 2018)."""

import math
from collections.abc import Iterator
from typing import TypeAlias

import numpy as np

from planted.graph import Graph
from planted.runtime.budget import Budget
from planted.runtime.effort import SHORTEST_STEP
from planted.runtime.jit import Array, kernel
from planted.runtime.streams import derive, random_below
from planted.search.coloring.tabu import tabu_search

Step: TypeAlias = tuple[Array | None, int]
"""A proper coloring, if one was found, and the work done."""

_CYCLE = 10  # Generations between visits of the elder.
SHORT_TENURE = 10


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


def breed(
    graph: Graph, colors: int, budget: Budget, key: int, *, length: int, tenure: int, generations: int = 1 << 62
) -> Iterator[Step]:
    """Evolve one fresh pair until the two have become alike."""
    pair = [np.full(graph.n, -1)] * 2
    elder, champion, record = None, pair[0], math.inf
    for generation in range(1, generations + 1):
        pair, conflicts, work = _improve(
            graph, pair, colors, budget, derive(key, generation), length=length, tenures=(tenure, tenure)
        )
        best = conflicts.index(min(conflicts))
        yield pair[best] if conflicts[best] == 0 else None, work
        if conflicts[best] < record:
            record, champion = conflicts[best], pair[best]
        if generation % _CYCLE == 0:
            pair[0] = pair[0] if elder is None else elder
            elder, record = champion, math.inf
        if _alike(pair[0], pair[1], colors):
            return
        pair = [_child(pair[i], pair[1 - i], colors, derive(key, generation, "cross", i)) for i in range(2)]


def repair(graph: Graph, start: Array, colors: int, budget: Budget, key: int, *, length: int) -> Step:
    """Two tabu runs from `start`, where −1 marks a vertex still to place."""
    tenures = (SHORT_TENURE, 3 * SHORT_TENURE)
    pair, conflicts, work = _improve(graph, [start, start], colors, budget, key, length=length, tenures=tenures)
    return pair[conflicts.index(0)] if 0 in conflicts else None, work
