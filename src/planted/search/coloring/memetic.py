"""Two colorings that breed and improve by tabu search, with an elder for variety (after Moalic and Gondran, 2018)."""

import math
from collections.abc import Iterator
from itertools import count, islice

import numpy as np

from planted.runtime.jit import Array, kernel
from planted.runtime.streams import derive, random_below
from planted.runtime.tasks import Need, Turns
from planted.search.coloring.question import Answer, Question
from planted.search.coloring.repair import LONGEST_RUN, SHORT_TENURE, repair, run_pair
from planted.search.coloring.tabu import TabuRun, affordable

_CYCLE = 10  # Generations between visits of the elder.
_SHORT_RUN = 14  # The work of a first attempt's tabu runs, for each of the n² pairs.
_LONG_RUN = 140  # The same with long tenures, which must be given time to freeze.
_LONG_GENERATIONS = 3  # Long tenures find a hidden coloring at once or not at all, so fresh pairs do better.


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


def generations(question: Question, key: int, *, length: int, tenure: int) -> Iterator[tuple[TabuRun, int]]:
    """Evolve one fresh pair until the two have become alike. Yield each generation's better run, and its work."""
    colors, pair = question.colors, [np.full(question.graph.n, -1)] * 2
    elder, champion, record = None, pair[0], math.inf
    for generation in count(1):
        runs = run_pair(question, pair, derive(key, generation), length=length, tenures=(tenure, tenure))
        pair, best = [run.best for run in runs], min(runs, key=lambda run: run.conflicts)
        yield best, sum(run.work for run in runs)
        if best.conflicts < record:
            record, champion = best.conflicts, best.best
        if generation % _CYCLE == 0:
            pair[0] = pair[0] if elder is None else elder
            elder, record = champion, math.inf
        if _alike(pair[0], pair[1], colors):
            break
        pair = [_child(pair[i], pair[1 - i], colors, derive(key, generation, "cross", i)) for i in range(2)]


def _breed(question: Question, key: int, *, length: int, tenure: int, most: int | None = None) -> Turns[Array | None]:
    """A proper coloring, if one turns up within the `most` generations of one pair."""
    for best, work in islice(generations(question, key, length=length, tenure=tenure), most):
        if best.conflicts == 0:
            return best.best
        yield work
    return None


def by_breeding(question: Question) -> Turns[Answer]:
    """Repair the start, then breed; again and again with longer runs. This suits dense random graphs."""
    found, attempt = None, 0
    while found is None and affordable(question.graph, question.start, question.colors):
        length, key = min(_SHORT_RUN * question.graph.n**2 << attempt, LONGEST_RUN), derive(question.key, attempt)
        yield Need(length)
        found = yield from repair(question, derive(key, "repair"), length=2 * length)
        if found is None:
            found = yield from _breed(question, key, length=length, tenure=SHORT_TENURE)
        attempt += 1
    return found


def by_long_tenures(question: Question) -> Turns[Answer]:
    """A few long runs at a time, in which a hidden coloring with large classes freezes out without flaws."""
    n, found, attempt = question.graph.n, None, 0
    while found is None and affordable(question.graph, question.start, question.colors):
        length, tenure = min(_LONG_RUN * n**2 * (1 + attempt // 8), LONGEST_RUN), n // (3 + attempt % 2) + 1
        yield Need(length)
        key = derive(question.key, attempt)
        found = yield from _breed(question, key, length=length, tenure=tenure, most=_LONG_GENERATIONS)
        attempt += 1
    return found
