"""Simulated annealing for a coloring with a fixed number of colors, on neighbor lists.

A step costs the same however many vertices are in conflict, which tabu search cannot offer on a large sparse graph.
"""

import numpy as np

from planted.runtime.budget import Budget
from planted.runtime.jit import Array, kernel
from planted.runtime.streams import random_word
from planted.runtime.vectors import halted

# The chance of accepting one more conflict falls geometrically, from 1/2 to about 1/500.
_HOTTEST = 0.5
_STAGES = 64
_COOLING = 0.917
_LOW_BITS = np.uint64((1 << 20) - 1)


@kernel
def _cool(
    starts: Array, ends: Array, labels: Array, counts: Array, sweeps: int, key: int, halt: Array
) -> tuple[int, int]:
    """Anneal `labels` from a random coloring, in `sweeps` passes. Return the conflicts and the work."""
    n, colors = counts.shape
    conflicts = work = draws = 0
    for v in range(n):
        labels[v] = random_word(key, -1 - v) % np.uint64(colors)
        conflicts += counts[v, labels[v]]
        for i in range(starts[v], starts[v + 1]):
            counts[ends[i], labels[v]] += 1
    odds, chance, stage = np.empty(16, np.int64), _HOTTEST / _COOLING, -1
    for sweep in range(sweeps):
        if conflicts == 0 or halted(halt):
            break
        while stage < sweep * _STAGES // sweeps:
            stage, chance, odds[0] = stage + 1, chance * _COOLING, 1 << 44
            for rise in range(1, odds.size):
                odds[rise] = odds[rise - 1] * chance
        for v in range(n):
            word, old = random_word(key, draws + v), labels[v]
            new = np.int64(word & _LOW_BITS) * colors >> 20
            change = counts[v, new] - counts[v, old]
            if np.int64(word >> np.uint64(20)) < odds[min(max(change, 0), odds.size - 1)] and new != old and conflicts:
                labels[v], conflicts = new, conflicts + change
                work += 10 + starts[v + 1] - starts[v]
                for i in range(starts[v], starts[v + 1]):
                    counts[np.uint64(ends[i]), np.uint64(old)] -= 1
                    counts[np.uint64(ends[i]), np.uint64(new)] += 1
        draws += n
    return conflicts, work + 3 * draws + ends.size


def anneal(lists: tuple[Array, Array], colors: int, budget: Budget, key: int, *, sweeps: int) -> tuple[Array, int, int]:
    """Labels for the graph with these `Graph.neighbor_lists`, their number of conflicts, and the work done."""
    n = len(lists[0]) - 1
    labels = np.empty(n, np.int64)
    conflicts, work = _cool(*lists, labels, np.zeros((n, colors), np.int16), sweeps, key, budget.halt)
    return labels, conflicts, work
