"""Local search for one large clique, with vertex penalties (after Pullan and Hoos, 2006).

A walk adds a vertex while it can, swaps one in when it cannot, and then starts over from where it stands. Vertices
that keep ending up in cliques are penalized, which is what uncovers a clique hidden among low degrees.
"""

import math
from collections.abc import Iterator

import numpy as np

from planted.graph import Graph, bits
from planted.runtime.budget import Budget
from planted.runtime.effort import LONGEST_STEP, SHORTEST_STEP
from planted.runtime.jit import Array, kernel
from planted.runtime.streams import derive, random_below
from planted.runtime.vectors import lowest_bit, popcount

# How many rounds pass between reductions of the penalties. At 1 they never build up. No one value suits every graph.
_DELAYS = (1, 2, 15, 45)
_ONE = np.uint64(1)


@kernel
def _admit(rows: Array, v: int, free: Array, near: Array) -> None:
    """Keep `free`, the vertices adjacent to every member, and `near`, those that miss exactly one, as v joins."""
    for w in range(free.size):
        row = rows[v, w]
        near[w] = near[w] & row | free[w] & ~row
        free[w] &= row


@kernel
def _choose(among: Array, used: Array, penalties: Array, key: int, position: int, ties: Array) -> int:
    """A random vertex of least penalty in `among` and not in `used`, or −1."""
    count, least = 0, 1 << 62
    for w in range(among.size):
        word = among[w] & ~used[w]
        while word:
            v = 64 * w + lowest_bit(word)
            word &= word - _ONE
            count = 0 if penalties[v] < least else count
            least = min(least, penalties[v])
            ties[count] = v
            count += penalties[v] == least
    return ties[random_below(key, position, count)] if count else -1


@kernel
def _walk(
    rows: Array, everyone: Array, delay: int, key: int, work: int, goal: int, penalties: Array, best: Array
) -> int:
    """Leave the largest clique met in `best`, and return its size."""
    n, words = rows.shape
    members, ties = np.empty(n + 1, np.int64), np.empty(n + 1, np.int64)
    free, near, used = np.empty(words, np.uint64), np.empty(words, np.uint64), np.zeros(words, np.uint64)
    size, record, rounds, swaps, moves = 0, 0, 0, 0, 0
    v = random_below(key, 0, n)
    while work > 0 and record < goal:
        # Bring v in, and drop the members that it misses.
        kept = 0
        for i in range(size):
            members[kept] = members[i]
            kept += rows[v, members[i] >> 6] >> np.uint64(members[i] & 63) & _ONE != 0
        members[kept] = v
        rebuild = kept < size or size == 0
        size = kept + 1
        if rebuild:
            for w in range(words):
                free[w], near[w] = everyone[w], 0
        for i in range(0 if rebuild else kept, size):
            _admit(rows, members[i], free, near)
            used[members[i] >> 6] |= _ONE << np.uint64(members[i] & 63)
            work -= 3 + words // 4
        if size > record:
            record = size
            for i in range(size):
                best[i] = members[i]
        moves += 1
        work -= 40 + words
        for w in range(words):
            work -= popcount(free[w])
        v = _choose(free, used, penalties, key, moves, ties)
        if v < 0 and swaps < size:
            swaps += 1
            v = _choose(near, used, penalties, key, moves, ties)
        if v < 0:
            rounds += 1
            for i in range(size):
                penalties[members[i]] += delay > 1
            if delay > 1 and rounds % delay == 0:
                for u in range(n):
                    penalties[u] -= penalties[u] > 0
            for w in range(words):
                used[w] = 0
            v = random_below(key, moves, n) if delay == 1 or size == 1 else members[size - 1]
            size, swaps = size if delay == 1 else 0, 0
    return record


def growing_cliques(graph: Graph, budget: Budget, key: int, *, goal: float = math.inf) -> Iterator[tuple[Array, int]]:
    """Search without end, in steps of growing length. Each yields the largest clique so far and the work it took."""
    best = np.arange(min(1, graph.n))
    everyone = bits.pack(np.ones(graph.n, bool))
    penalties = np.zeros((len(_DELAYS), graph.n), np.int64)
    ceiling = int(min(goal, graph.n))
    work = min(SHORTEST_STEP, 50 * graph.n**2 + 1)

    def walk(i: int) -> Array:
        found = np.empty(graph.n, np.int64)
        return found[: _walk(graph.rows, everyone, _DELAYS[i], derive(key, i), work, ceiling, penalties[i], found)]

    while True:
        best = max([best, *budget.map(walk, range(len(_DELAYS)), quick=work < SHORTEST_STEP)], key=len)
        yield np.sort(best), work * len(_DELAYS)
        key, work = derive(key, "next"), min(2 * work, LONGEST_STEP)


def large_clique(graph: Graph, budget: Budget, key: int, *, work: float, goal: float = math.inf) -> Array:
    """The positions of the largest clique found with `work`, stopping early at size `goal` or with the budget."""
    steps = growing_cliques(graph, budget, key, goal=goal)
    while True:
        clique, spent = next(steps)
        work -= spent
        if work <= 0 or len(clique) >= min(goal, graph.n) or budget.exhausted:
            return clique
