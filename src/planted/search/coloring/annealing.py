"""Simulated annealing for a coloring with a fixed number of colors, on neighbor lists.

A step costs the same however many vertices are in conflict, which tabu search cannot offer on a large sparse graph.
"""

from itertools import count

import numpy as np

from planted.runtime.effort import LONGEST_STEP
from planted.runtime.jit import Array, kernel
from planted.runtime.streams import derive, random_word
from planted.runtime.tasks import Need, Turns
from planted.search.coloring.question import Answer, Question

# The chance of accepting one more conflict falls geometrically, from 1/2 to about 1/500.
_HOTTEST, _COLDEST = 0.5, 0.002
_STEEPEST_RISE = 15  # Moves that add more conflicts than this are as unlikely as those that add this many.
_FIRST_SWEEPS = 100
_MOST_ENTRIES = 1 << 27  # Of the table of counts, which then takes 0.5 GB.
_COLOR_BITS = 20  # Of a random word, these choose the new color and the others decide on it.
_LOW_BITS = np.uint64((1 << _COLOR_BITS) - 1)


@kernel
def _scatter(starts: Array, ends: Array, labels: Array, counts: Array, key: int) -> int:
    """Color at random, and count each vertex's neighbors of each color. Return the conflicts."""
    n, colors = counts.shape
    conflicts = 0
    for v in range(n):
        labels[v] = random_word(key, -1 - v) % np.uint64(colors)
        conflicts += counts[v, labels[v]]
        for i in range(starts[v], starts[v + 1]):
            counts[ends[i], labels[v]] += 1
    return conflicts


@kernel
def _cool(
    starts: Array, ends: Array, labels: Array, counts: Array, conflicts: int, sweep: int, sweeps: int, key: int
) -> tuple[int, int, int]:
    """Go on from pass `sweep` of `sweeps`, for one step's work. Return the conflicts, the next pass and the work."""
    n, colors = counts.shape
    odds, work = np.empty(_STEEPEST_RISE + 1, np.int64), 0
    while conflicts and sweep < sweeps and work < LONGEST_STEP // 4:
        chance, odds[0] = _HOTTEST * (_COLDEST / _HOTTEST) ** (sweep / sweeps), 1 << 64 - _COLOR_BITS
        for rise in range(1, odds.size):
            odds[rise] = odds[rise - 1] * chance
        for v in range(n):
            word, old = random_word(key, sweep * n + v), labels[v]
            new = np.int64(word & _LOW_BITS) * colors >> _COLOR_BITS
            change = counts[v, new] - counts[v, old]
            accepted = np.int64(word >> np.uint64(_COLOR_BITS)) < odds[min(max(change, 0), _STEEPEST_RISE)]
            if accepted and new != old and conflicts:
                labels[v], conflicts = new, conflicts + change
                work += 10 + starts[v + 1] - starts[v]
                for i in range(starts[v], starts[v + 1]):
                    counts[np.uint64(ends[i]), np.uint64(old)] -= 1
                    counts[np.uint64(ends[i]), np.uint64(new)] += 1
        sweep, work = sweep + 1, work + 3 * n + 100
    return conflicts, sweep, work


def by_annealing(question: Question) -> Turns[Answer]:
    """Cool a random coloring, again and again and ever more slowly."""
    graph, colors = question.graph, question.colors
    if graph.n * colors > _MOST_ENTRIES:
        return None
    yield Need(_FIRST_SWEEPS * graph.edge_count / 4)
    lists, labels = graph.neighbor_lists(), np.empty(graph.n, np.int64)
    for attempt in count():
        counts, key = np.zeros((graph.n, colors), np.int32), derive(question.key, attempt)
        conflicts, sweep, sweeps = _scatter(*lists, labels, counts, key), 0, _FIRST_SWEEPS << attempt
        work = 2 * graph.edge_count
        while conflicts and sweep < sweeps:
            yield work
            conflicts, sweep, work = _cool(*lists, labels, counts, conflicts, sweep, sweeps, key)
        if conflicts == 0:
            break
    return labels
