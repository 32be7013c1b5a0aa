"""Local search for one large clique, with vertex penalties (after Pullan and Hoos, 2006).

A walk adds a vertex while it can, swaps one in when it cannot, and then starts over from where it stands. Vertices
that keep ending up in cliques are penalized, which is what uncovers a clique hidden among low degrees.
"""

import numpy as np

from planted.graph import Graph, bits
from planted.runtime.budget import Budget
from planted.runtime.effort import LONGEST_STEP, SHORTEST_STEP
from planted.runtime.jit import Array, kernel
from planted.runtime.streams import derive, random_below
from planted.runtime.vectors import lowest_bit, popcount

# How many rounds pass between reductions of the penalties. At 1 they never build up. No one value suits every graph.
_DELAYS = (1, 2, 15, 45)
_MOST_WALKS = 16  # A long search has this many, so that many cores have work.
_FIRST_WALK = 50  # The work of a walk on a tiny graph, for each of the n² pairs.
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
    growing = True  # A clique that can still grow is not left half built.
    while (work > 0 or growing) and record < goal:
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
        growing = v >= 0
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


@kernel
def _greedy(rows: Array, order: Array, members: Array) -> int:
    free, size = rows[order[0]].copy(), 1
    members[0] = order[0]
    for v in order:
        if free[v >> 6] >> np.uint64(v & 63) & _ONE:
            members[size] = v
            size += 1
            for w in range(free.size):
                free[w] &= rows[v, w]
    return size


def greedy_clique(graph: Graph) -> Array:
    """A maximal clique of a graph that has a vertex, taking vertices of high degree first."""
    members = np.empty(graph.n, np.int64)
    return np.sort(members[: _greedy(graph.rows, np.argsort(-graph.degrees(), kind="stable"), members)])


class Walks:
    """Walks with each of the delays, in steps of growing length.

    Attributes
    ----------
    best : numpy.ndarray
        The largest clique so far.
    work, improved_at : float
        The work done, in all and up to that clique.
    """

    def __init__(self, graph: Graph, budget: Budget, key: int) -> None:
        self._graph, self._budget, self._key = graph, budget, key
        self._everyone = bits.pack(np.ones(graph.n, bool))
        self._penalties = np.zeros((_MOST_WALKS, graph.n), np.int64)
        self.best = np.arange(min(1, graph.n))
        self.work = self.improved_at = 0.0

    def step(self, goal: int) -> float:
        """Walk on, stopping early at a clique of `goal` vertices. Return the work done."""
        graph, key = self._graph, derive(self._key, int(self.work))
        length = int(min(max(min(SHORTEST_STEP // 2, _FIRST_WALK * graph.n**2 + 1), self.work / 8), LONGEST_STEP))
        count = _MOST_WALKS if self.work > _MOST_WALKS * LONGEST_STEP else len(_DELAYS)

        def walk(i: int) -> Array:
            found, delay = np.empty(graph.n, np.int64), _DELAYS[i % len(_DELAYS)]
            size = _walk(graph.rows, self._everyone, delay, derive(key, i), length, goal, self._penalties[i], found)
            return np.sort(found[:size])

        largest = max(self._budget.map(walk, range(count), quick=length < SHORTEST_STEP // 2), key=len)
        self.work += length * count
        if len(largest) > len(self.best):
            self.best, self.improved_at = largest, self.work
        return length * count
