"""Searches for a fixed number of colors, sharing the work. Their runs lengthen, so nothing is tuned to the graph."""

import math
from collections.abc import Generator, Iterator
from functools import partial
from itertools import count

from planted.graph import Graph
from planted.runtime.budget import Budget
from planted.runtime.effort import SECOND
from planted.runtime.jit import Array
from planted.runtime.streams import derive
from planted.search.coloring.annealing import anneal
from planted.search.coloring.memetic import SHORT_TENURE, Step, breed, repair

_LONGEST_RUN = SECOND // 4
_LARGE_CLASS = 25
_TABU_VERTICES = 1500
_SPARSE = 0.08
_LISTED_EDGES = 10_000_000


def _short_tenures(graph: Graph, start: Array, colors: int, budget: Budget, key: int) -> Iterator[Step]:
    """Repair `start`, then breed; again and again with longer runs. This suits dense random graphs."""
    for attempt in count():
        length = min(14 * graph.n**2 << attempt, _LONGEST_RUN)
        yield repair(graph, start, colors, budget, derive(key, attempt), length=2 * length)
        yield from breed(graph, colors, budget, derive(key, "breed", attempt), length=length, tenure=SHORT_TENURE)


def _long_tenures(graph: Graph, colors: int, budget: Budget, key: int) -> Iterator[Step]:
    """A few long runs at a time, in which a hidden coloring with large classes freezes out without flaws."""
    for attempt in count():
        length = min(140 * graph.n**2 * (1 + attempt // 8), _LONGEST_RUN)
        tenure = graph.n // (3 + attempt % 2) + 1
        yield from breed(
            graph, colors, budget, derive(key, "long", attempt), length=length, tenure=tenure, generations=3
        )


def _unbroken_runs(graph: Graph, start: Array, colors: int, budget: Budget, key: int) -> Iterator[Step]:
    """Plain tabu runs of growing length. In a large graph a planting takes longer to emerge than a generation lasts."""
    for attempt in count():
        yield repair(graph, start, colors, budget, derive(key, "unbroken", attempt), length=_LONGEST_RUN * 3**attempt)


def suits_annealing(graph: Graph) -> bool:
    """Whether the graph is too large for tabu search to start from nothing, and sparse enough for neighbor lists."""
    return graph.n > _TABU_VERTICES and graph.density < _SPARSE and graph.edge_count < _LISTED_EDGES


def _anneal_once(graph: Graph, lists: tuple[Array, Array], colors: int, budget: Budget, key: int, sweeps: int) -> Step:
    """Cool two colorings, and leave the last conflicts of the better to tabu search if they are few."""
    runs = budget.map(partial(anneal, lists, colors, budget, sweeps=sweeps), [key, derive(key, "twin")])
    work = sum(spent for _, _, spent in runs)
    labels, conflicts, _ = min(runs, key=lambda run: run[1])
    if not 0 < conflicts < graph.n / 100:
        return None if conflicts else labels, work
    found, spent = repair(graph, labels, colors, budget, key, length=min(work // 8, _LONGEST_RUN))
    return found, work + spent


def _annealing(graph: Graph, colors: int, budget: Budget, key: int) -> Iterator[Step]:
    """Cool ever more slowly."""
    lists = graph.neighbor_lists()
    for attempt in count():
        yield _anneal_once(graph, lists, colors, budget, derive(key, "anneal", attempt), 100 << min(attempt, 12))


def few_color_trials(graph: Graph, budget: Budget, key: int) -> Iterator[Step]:
    """Anneal a sparse graph at each number of colors that could be planted and found, ever more slowly.

    Taking away one color after another stalls at what a random graph needs, far above such a planting.
    """
    lists, most = graph.neighbor_lists(), 2 + math.isqrt(2 * graph.edge_count // graph.n)
    for attempt in count():
        for colors in range(3, max(3, most) + 1):
            step = _anneal_once(graph, lists, colors, budget, derive(key, attempt, colors), 200 << min(attempt, 12))
            yield step
            if step[0] is not None:
                most = colors - 1
                break


def fit_colors(graph: Graph, start: Array, colors: int, budget: Budget, key: int) -> Generator[int, None, Array]:
    """Search for a proper coloring with `colors` colors until one is found, yielding the work of each step.

    `start` is a near miss, with −1 for the vertices still to place.
    """
    searches = [_short_tenures(graph, start, colors, budget, key)]
    if suits_annealing(graph):
        searches.insert(0, _annealing(graph, colors, budget, key))
        prices, spent = [1, graph.n / _TABU_VERTICES], [0.0, graph.n**2]
    elif graph.n > _TABU_VERTICES:
        searches.append(_unbroken_runs(graph, start, colors, budget, key))
        prices, spent = [1, 0.5], [0, _LONGEST_RUN]
    else:
        searches.append(_long_tenures(graph, colors, budget, key))
        prices = [1, max(1, _LARGE_CLASS * colors / graph.n) ** 3]
        spent = [0, prices[1] * min(140 * graph.n**2, _LONGEST_RUN)]
    while True:
        turn = spent.index(min(spent))
        found, work = next(searches[turn])
        yield work
        if found is not None:
            return found
        spent[turn] += work * prices[turn]
