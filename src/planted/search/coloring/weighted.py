"""Weighted partial coloring: the conflict optimizer of Crombez, da Fonseca, Gerard and Gonzalez-Lorenzo (2022).

The coloring stays proper, and uncolored vertices wait in a queue. The next one takes the color whose holders among its
neighbors weigh least, and sends those to the queue. A vertex gains weight each time it is sent, so the troublesome ones
come to stay put. A step scans one neighbor list and needs no table, which suits sparse and structured graphs.
"""

from dataclasses import replace
from itertools import cycle
from typing import NamedTuple

import numpy as np

from planted.runtime.effort import LONGEST_STEP, SHORTEST_STEP, Steps
from planted.runtime.jit import Array, kernel
from planted.runtime.streams import derive, random_word
from planted.runtime.tasks import Turns, within
from planted.search.coloring.question import Answer, Question

_CACHED_VERTICES, _UNCACHED = 50_000, 2.5  # With more vertices, a step costs up to so many times as much.
_MOVE_WORK = 80  # A move costs as much as scanning so many neighbors, besides its own.
_FIRST_RUN, _RUN_GROWTH = 200, 1.2  # With restarts: the work for each edge, and its growth from run to run.
_HEAD, _QUEUED, _MOVES = range(3)  # What `cursor` holds.


class Temper(NamedTuple):
    """A vertex that was queued t times weighs 1 + t^`exponent`. Each color's cost is off by up to the share `noise`."""

    exponent: float
    noise: float


# The best temper differs by graph, and a wrong one can be a hundred times slower. Past a noise of 0.4 nothing settles.
_COLD = Temper(1.2, 0.04)  # For dense graphs with many colors.
_MILD = Temper(1.2, 0.15)
_HOT = Temper(1.6, 0.33)  # For sparse networks.


@kernel
def _advance(
    starts: Array, ends: Array, labels: Array, weights: Array, times: Array, queue: Array, cursor: Array,
    costs: Array, exponent: np.float32, noise: np.float32, key: int, allowed: int,
) -> int:  # fmt: skip
    """Color queued vertices until none is left or `allowed` neighbors are scanned. Return the number scanned.

    An uncolored vertex has the label ``costs.size - 1``, whose cost is never read. `queue` is a ring.
    """
    n, colors, scanned = np.uint64(labels.size), costs.size - 1, 0
    head, queued, moves = np.uint64(cursor[_HEAD]), np.uint64(cursor[_QUEUED]), cursor[_MOVES]
    one = np.uint64(1)
    while queued and scanned < allowed:
        v = np.uint64(queue[head])
        head, queued, moves = head + one if head + one < n else np.uint64(0), queued - one, moves + 1
        first, last = np.uint64(starts[v]), np.uint64(starts[v + one])
        for c in range(colors + 1):
            costs[c] = 0
        for i in range(first, last):
            u = np.uint32(ends[i])
            costs[labels[u]] += weights[u]
        stream, chosen, least = random_word(key, moves), 0, np.float32(np.inf)
        for c in range(colors):
            if costs[c] * (np.float32(1) - noise) < least:
                draw = np.float32(random_word(stream, c) >> np.uint64(40)) * np.float32(2.0**-23) - np.float32(1)
                cost = (costs[c] + np.float32(1e-3)) * (np.float32(1) + noise * draw)
                chosen, least = (c, cost) if cost < least else (chosen, least)
        labels[v], weights[v] = chosen, np.float32(1) + np.float32(times[v]) ** exponent
        for i in range(first, last if costs[chosen] > 0 else first):
            u = np.uint32(ends[i])
            if labels[u] == chosen:
                labels[u] = colors
                times[u] += 1
                queue[head + queued if head + queued < n else head + queued - n] = u
                queued += one
        scanned += int(np.int64(last - first)) + _MOVE_WORK + colors // 2
    cursor[_HEAD], cursor[_QUEUED], cursor[_MOVES] = head, queued, moves
    return scanned


def by_weighted_search(question: Question, firmness: Array | None = None, temper: Temper = _MILD) -> Steps[Answer]:
    """Color the vertices that `question.start` leaves out, for as long as it takes.

    A vertex starts as if it had been queued `firmness` times.
    """
    graph, colors = question.graph, question.colors
    starts, ends = graph.neighbor_lists()
    waiting = np.flatnonzero(question.start < 0)
    labels = np.where(question.start < 0, colors, question.start).astype(np.uint32)
    times = np.zeros(graph.n, np.int64) if firmness is None else firmness.astype(np.int64)
    exponent, noise = np.array(temper, np.float32)
    weights = 1 + times.astype(np.float32) ** exponent
    queue = np.empty(graph.n, np.int32)
    queue[: len(waiting)] = waiting
    cursor, costs = np.array([0, len(waiting), 0]), np.empty(colors + 1, np.float32)
    neighbor_work = min(_UNCACHED, 1 + graph.n / _CACHED_VERTICES)
    step, spent = SHORTEST_STEP, 0.0
    while cursor[_QUEUED]:
        allowed = int(step / neighbor_work)
        work = neighbor_work * _advance(
            starts, ends, labels, weights, times, queue, cursor, costs, exponent, noise, question.key, allowed
        )
        if cursor[_QUEUED]:
            yield work
        spent += work
        step = min(max(SHORTEST_STEP, int(spent / 32)), LONGEST_STEP // 4)
    return labels.astype(np.int64)


def by_hot_weighted_search(question: Question) -> Steps[Answer]:
    """One unbroken run with much noise."""
    return by_weighted_search(question, temper=_HOT)


def by_weighted_restarts(question: Question) -> Turns[Answer]:
    """Ever longer runs from the start, with each temper in turn. A run tends to end early or not at all."""
    found, work = None, float(_FIRST_RUN * question.graph.edge_count + SHORTEST_STEP)
    tempers = cycle((_COLD, _MILD, _COLD, _HOT))
    while found is None:
        run = replace(question, key=derive(question.key, int(work)))
        found = yield from within(work, by_weighted_search(run, temper=next(tempers)))
        work *= _RUN_GROWTH
    return found
