"""Two colorings that breed and improve by tabu search, with an elder for variety (after Moalic and Gondran, 2018)."""

import math
from collections.abc import Iterator
from itertools import count, islice

import numpy as np

from planted.runtime.effort import SHORTEST_STEP
from planted.runtime.jit import Array, kernel
from planted.runtime.streams import derive, random_below
from planted.runtime.tasks import Need, Turns
from planted.search.coloring.question import Answer, Question
from planted.search.coloring.repair import LONGEST_RUN, SHORT_TENURE, repair, run_pair
from planted.search.coloring.tabu import TabuRun, affordable

_CYCLE = 10  # Generations between visits of the elder.
_CLASSES_PER_DRAW = 21  # A child takes one class at random for so many colors.
_CLOSE = 0.2  # Two colorings are close if they differ in at most this share of the vertices.
_PATIENCE = 5  # A pair may seem settled for so many times the generations that its record took, and still beat it.
_FIRST_SWEEP, _LENGTH_STEP = 3, 1.5  # The lengths of run that the first sweep tries, and the ratio between them.
_FIRST_GENERATIONS, _GENERATIONS_GROWTH = 1500, 1.3  # The most for a pair, and their growth from sweep to sweep.
_REPAIR = 28  # The work of a first attempt's repair, for each of the n² pairs.
_SHORT_RUN = 25  # The work of a first attempt's tabu runs, for each edge.
_WORTH_A_THREAD = 2 * SHORTEST_STEP  # Runs are no shorter than this, unless the graph is tiny.
_LONG_RUN = 140  # The work of a run with long tenures, which must be given time to freeze, for each of the n² pairs.
_LONG_GENERATIONS = 3  # Long tenures find a hidden coloring at once or not at all, so fresh pairs do better.


@kernel
def _cross(first: Array, second: Array, colors: int, key: int, child: Array) -> None:
    """Take the largest remaining class from each parent in turn (Galinier and Hao, 1999); scatter what is left.

    The first few classes are taken at random. Otherwise small classes are never handed down, and a pair soon merges.
    """
    sizes = np.zeros((2, colors), np.int64)
    for v in range(child.size):
        child[v] = -1
        sizes[0, first[v]] += 1
        sizes[1, second[v]] += 1
    for color in range(colors):
        side, parent = color & 1, second if color & 1 else first
        start = largest = random_below(key, color, colors)
        for c in range(start, start + colors if color >= colors // _CLASSES_PER_DRAW else start):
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


@kernel
def _distance(first: Array, second: Array, colors: int) -> int:
    """The vertices that `second` does not keep with the majority of their class in `first`, found by a running vote.

    It is exact if every class has such a majority, and otherwise may be too large.
    """
    leaders, leads = np.zeros(colors, np.int64), np.zeros(colors, np.int64)
    for v in range(first.size):
        if leads[first[v]] == 0:
            leaders[first[v]] = second[v]
        leads[first[v]] += 1 if leaders[first[v]] == second[v] else -1
    strays = 0
    for v in range(first.size):
        strays += leaders[first[v]] != second[v]
    return strays


def generations(question: Question, key: int, *, length: int, tenure: int) -> Iterator[tuple[TabuRun, int]]:
    """Evolve one fresh pair, until it has settled. Yield each generation's better run, and its work.

    The signs of having settled are that the two are close, or that they only tie their record.
    """
    colors, pair = question.colors, [np.full(question.graph.n, -1)] * 2
    elder, champion, champion_conflicts = None, pair[0], math.inf
    record, patience = math.inf, math.inf
    for generation in count(1):
        runs = run_pair(question, pair, derive(key, generation), length=length, tenures=(tenure, tenure))
        pair, best = [run.best for run in runs], min(runs, key=lambda run: run.conflicts)
        yield best, sum(run.work for run in runs)
        if best.conflicts == record or _distance(pair[0], pair[1], colors) <= _CLOSE * pair[0].size:
            patience -= 1
        if best.conflicts < record:  # A pair that got there quickly is cheap to replace.
            record, patience = best.conflicts, _PATIENCE * (generation + _CYCLE)
        if patience == 0:
            break
        if best.conflicts < champion_conflicts:
            champion, champion_conflicts = best.best, best.conflicts
        if generation % _CYCLE == 0:
            pair[0] = pair[0] if elder is None else elder
            elder, champion_conflicts = champion, math.inf
        pair = [_child(pair[i], pair[1 - i], colors, derive(key, generation, "cross", i)) for i in range(2)]


def _breed(question: Question, key: int, *, length: int, tenure: int, most: int) -> Turns[Array | None]:
    """A proper coloring, if one turns up within the `most` generations of one pair."""
    for best, work in islice(generations(question, key, length=length, tenure=tenure), most):
        if best.conflicts == 0:
            return best.best
        yield work
    return None


def _attempts() -> Iterator[tuple[float, int]]:
    """How much longer than at first each attempt's tabu runs are, and its most generations.

    A pair ends far from a coloring if its runs are too short, and never settles if they are a little too long. Its
    progress does not tell which it was, so the lengths go up in sweeps, each of which reaches further than the last.
    """
    for sweep in count():
        for step in range(sweep // 2, _FIRST_SWEEP + sweep):
            yield _LENGTH_STEP**step, int(_FIRST_GENERATIONS * _GENERATIONS_GROWTH**sweep)


def by_breeding(question: Question) -> Turns[Answer]:
    """Repair the start, then breed; again and again with runs of other lengths. This suits dense random graphs."""
    graph = question.graph
    if not affordable(graph, question.start, question.colors):
        return None
    first = max(_SHORT_RUN * graph.edge_count, min(_REPAIR * graph.n**2 / 2, _WORTH_A_THREAD), graph.n**2)
    for attempt, (scale, most) in enumerate(_attempts()):
        key, length = derive(question.key, attempt), min(int(scale * first), LONGEST_RUN)
        mending = min(int(scale * _REPAIR * graph.n**2), 2 * LONGEST_RUN)
        yield Need(mending / 2)
        found = yield from repair(question, derive(key, "repair"), length=mending)
        if found is None:
            found = yield from _breed(question, key, length=length, tenure=SHORT_TENURE, most=most)
        if found is not None:
            break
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
