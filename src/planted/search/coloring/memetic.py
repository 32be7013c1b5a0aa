"""Two colorings that breed and improve by tabu search, with an elder for variety (after Moalic and Gondran, 2018)."""

import math
from collections.abc import Iterator
from itertools import count, islice
from typing import NamedTuple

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
_CLOSE = 0.1  # Two colorings are close if they differ in at most this share of the vertices.
_PATIENCE = 300  # The most generations that a pair may spend close together without a new record.
_FIRST_APART, _APART_GROWTH = 1000, 1.1  # Generations that a pair should spend apart, and their growth by attempt.
_OVERDUE = 2  # A pair is dropped after so many times that number.
_LEAST_SCALE = 0.7  # Where many vertices are free to wander, no length of run brings a pair together.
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


class Generation(NamedTuple):
    """The `best` of a generation's two runs, their `work`, and for how many generations the pair has been `apart`."""

    best: TabuRun
    work: int
    apart: int


def generations(question: Question, key: int, *, length: int, tenure: int) -> Iterator[Generation]:
    """Evolve one fresh pair, until the two have long been close without getting better."""
    n, colors = question.graph.n, question.colors
    pair = [np.full(n, -1)] * 2
    elder, champion, champion_conflicts = None, pair[0], math.inf
    record, apart, stale = math.inf, 0, 0
    for generation in count(1):
        runs = run_pair(question, pair, derive(key, generation), length=length, tenures=(tenure, tenure))
        pair, best = [run.best for run in runs], min(runs, key=lambda run: run.conflicts)
        yield Generation(best, sum(run.work for run in runs), apart)
        if best.conflicts < record:
            record, stale = best.conflicts, 0
        if best.conflicts < champion_conflicts:
            champion, champion_conflicts = best.best, best.conflicts
        if generation % _CYCLE == 0:
            pair[0] = pair[0] if elder is None else elder
            elder, champion_conflicts = champion, math.inf
        if _distance(pair[0], pair[1], colors) > _CLOSE * n:
            apart += 1
        else:
            stale += 1
        if stale > min(apart + 2 * _CYCLE, _PATIENCE):  # A pair that merged quickly is cheap to replace.
            break
        pair = [_child(pair[i], pair[1 - i], colors, derive(key, generation, "cross", i)) for i in range(2)]


def _breed(question: Question, key: int, *, length: int, tenure: int, most: int) -> Turns[tuple[Array | None, int]]:
    """A proper coloring, if one turns up within the `most` generations of one pair; and how many they spent apart."""
    apart = 0
    for best, work, apart in islice(generations(question, key, length=length, tenure=tenure), most):
        if best.conflicts == 0:
            return best.best, apart
        yield work
    return None, apart


def by_breeding(question: Question) -> Turns[Answer]:
    """Repair the start, then breed; again and again. This suits dense random graphs.

    Longer tabu runs keep a pair apart for more generations. It then ends nearer to a coloring, but with runs a little
    too long it never comes together. So each attempt sets the length of the next, for a slowly growing time apart.
    """
    graph, found, attempt = question.graph, None, 0
    first = max(_SHORT_RUN * graph.edge_count, min(_REPAIR * graph.n**2 / 2, _WORTH_A_THREAD), graph.n**2)
    scale, wanted = 1.0, float(_FIRST_APART)
    while found is None and affordable(graph, question.start, question.colors):
        key = derive(question.key, attempt)
        mending = min(int(scale * _REPAIR * graph.n**2), 2 * LONGEST_RUN)
        length = min(int(scale * first), LONGEST_RUN)
        yield Need(mending / 2)
        found = yield from repair(question, derive(key, "repair"), length=mending)
        if found is None:
            most = int(_OVERDUE * wanted)
            found, apart = yield from _breed(question, key, length=length, tenure=SHORT_TENURE, most=most)
            scale = max(length / first * min(math.sqrt(wanted / (apart + 1)), 2), _LEAST_SCALE)
        attempt, wanted = attempt + 1, wanted * _APART_GROWTH
    return found


def by_long_tenures(question: Question) -> Turns[Answer]:
    """A few long runs at a time, in which a hidden coloring with large classes freezes out without flaws."""
    n, found, attempt = question.graph.n, None, 0
    while found is None and affordable(question.graph, question.start, question.colors):
        length, tenure = min(_LONG_RUN * n**2 * (1 + attempt // 8), LONGEST_RUN), n // (3 + attempt % 2) + 1
        yield Need(length)
        key = derive(question.key, attempt)
        found, _ = yield from _breed(question, key, length=length, tenure=tenure, most=_LONG_GENERATIONS)
        attempt += 1
    return found
