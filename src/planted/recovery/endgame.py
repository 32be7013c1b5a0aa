"""From some classes to a proper coloring of the whole graph."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from planted.graph import Graph, bits
from planted.graph.partitions import labels_of
from planted.recovery.chance import surprising_size
from planted.recovery.remainder import Remainder, non_neighbors
from planted.runtime.budget import Budget
from planted.runtime.effort import SECOND, SHORTEST_STEP
from planted.runtime.jit import Array
from planted.runtime.streams import derive, generator
from planted.runtime.tasks import Turns
from planted.search.coloring.descent import descend, polish
from planted.search.coloring.dsatur import dsatur
from planted.search.sets.beam import DEPTH, beam_search

_TABU_VERTICES = 600
"""Above about this many vertices, taking out large sets beats coloring by local search."""

_EXTRACTING_SHARE = 0.7  # Of the work. Local search colors what is left with the rest.
_MOST_MENDING = SECOND / 2


def extraction_cost(n: int, density: float) -> float:
    """The least work in which large sets can be taken out of `n` vertices; 0 if local search would do better."""
    suitable = n > 2 * _TABU_VERTICES and surprising_size(n, density, 0) < DEPTH
    return 40_000 * n + n**2 if suitable else 0


def _grow(remainder: Remainder, power: float, pivots: Array) -> tuple[Array, int]:
    pools = non_neighbors(remainder.rows, pivots, remainder.alive)
    sets, work = beam_search(remainder.rows, pivots, pools, width=int(power / 16), breadth=int(min(1024, 8 * power)))
    return remainder.origin[sets[0]], work


def _extract(graph: Graph, budget: Budget, key: int, work: float) -> Turns[list[Array]]:
    """Take out the largest sets that beams find, surprising or not. The beams widen or narrow so that `work` lasts."""
    remainder, rng = Remainder(graph, budget), generator(key, "extract")
    classes: list[Array] = []
    power = 2.0
    while remainder.size > _TABU_VERTICES:
        seeds = rng.choice(bits.members(remainder.alive), (2, math.ceil(power / 256)), replace=False)
        reports = budget.map(partial(_grow, remainder, power), seeds, quick=power < 64 and remainder.size < 20_000)
        sets = sorted((found for found, _ in reports), key=len, reverse=True)
        sets = sets if len(sets[0]) == len(sets[1]) and not np.intersect1d(sets[0], sets[1]).size else sets[:1]
        classes += sets
        remainder.remove(np.concatenate(sets))
        cost = 200_000 + 10 * remainder.size + sum(spent for _, spent in reports)
        yield cost
        work -= cost
        allowance = work * len(sets[0]) / max(len(sets[0]), remainder.size - _TABU_VERTICES)
        power = float(np.clip(power * np.clip(allowance / cost, 0.5, 2), 1, 16 * 4096))
    return classes


def _color_rest(
    graph: Graph, classes: Sequence[Array], budget: Budget, key: int, work: float, floor: int
) -> Turns[Array]:
    labels = labels_of(classes, graph.n)
    rest, floor = np.flatnonzero(labels < 0), floor - len(classes)
    part = graph.subgraph(rest, budget) if classes else graph
    if extraction_cost(part.n, part.density):
        more = yield from _extract(part, budget, key, work * _EXTRACTING_SHARE)
        found = yield from _color_rest(part, more, budget, key, work * (1 - _EXTRACTING_SHARE), floor)
    else:
        found = yield from descend(part, dsatur(part), budget, derive(key, "rest"), work=work, floor=floor)
    labels[rest] = found + len(classes)
    return labels


def complete(
    graph: Graph, classes: Sequence[Array], budget: Budget, key: int, *, work: float, floor: int
) -> Turns[Array]:
    """Color the vertices outside `classes`, then let tabu search move any vertex to dissolve classes, down to `floor`.

    That mends the classes too: one may hold a stray vertex that keeps a true member out, or be an accident.
    """
    mending = min(work / 2, _MOST_MENDING)
    labels = yield from _color_rest(graph, classes, budget, key, work - mending, floor)
    return (yield from polish(graph, labels, budget, derive(key, "polish"), work=mending, floor=floor))


def complete_greedily(graph: Graph, classes: Sequence[Array], budget: Budget) -> Array:
    """Color the vertices outside `classes` by DSATUR alone."""
    labels = labels_of(classes, graph.n)
    if (rest := np.flatnonzero(labels < 0)).size:
        labels[rest] = dsatur(graph.subgraph(rest, budget)) + len(classes)
    return labels


def completion_work(graph: Graph, left: int) -> float:
    """The least work that is worth spending to complete classes that leave `left` vertices."""
    searched = min(left, 2 * _TABU_VERTICES)
    return 4 * SHORTEST_STEP + graph.n**2 / 8 + max(50 * searched**2, extraction_cost(left, graph.density))
