"""The exhaustive search of a sparse graph for a clique larger than a limit.

Vertices are ranked in a degeneracy order. Each is the *root* of the search for the cliques in which it comes last.
Those lie among its earlier neighbors, of which it has at most its core number, so they fit a tiny bit matrix. There
the search colors the candidates greedily, and branches only on those left over when the colors run out.
"""

import numpy as np

from planted.graph import Graph
from planted.graph.cores import cores
from planted.graph.neighbors import pieces, starts_of
from planted.runtime.budget import Budget
from planted.runtime.effort import LONGEST_STEP, SHORTEST_STEP
from planted.runtime.jit import Array, kernel
from planted.runtime.memory import require_memory
from planted.runtime.prefetch import prefetch
from planted.runtime.vectors import lowest_bit

_LANES = 32  # Lane i has the roots i, i + 32, ..., and can pause anywhere. Threads take whole lanes.
_LISTING_WORK = 3  # For each entry of a neighbor list.
_SLOTS_PER_VERTEX = 16  # In a root's hash table. Most look-ups then meet an empty slot.
_ONE = np.uint64(1)
_ROOT, _DEPTH, _SIZE, _FOUND = range(4)  # A lane's state. The depth is −1 between roots.
_CANDIDATES, _BRANCHES = range(2)  # What `sets` holds for each depth.
_MEMBERS, _PATH, _CLIQUE = range(3)  # The rows of `names`.


@kernel
def _list_earlier(lists: tuple, order: Array, ranks: Array, first: int, stop: int, earlier: tuple) -> None:
    """For the ranks from `first` to `stop`, list the ranks of the earlier neighbors. Each list has a spare place."""
    starts, ends = lists
    firsts, lasts, listed = earlier
    for rank in range(first, stop):
        prefetch(starts, order[min(rank + 16, stop - 1)])
        prefetch(ends, starts[order[min(rank + 8, stop - 1)]])
        at = firsts[rank]
        for u in ends[starts[order[rank]] : starts[order[rank] + 1]]:
            listed[at] = ranks[np.uint32(u)]
            at += ranks[np.uint32(u)] < rank
        lasts[rank] = at


@kernel
def _slot(table: Array, members: Array, rank: int, mask: int) -> int:
    """The slot of `table` that holds the place of `rank` in `members`, or else an empty one."""
    slot = (rank * 0x9E3779B1 >> 24) & mask
    while table[slot] >= 0 and members[table[slot]] != rank:
        slot = (slot + 1) & mask
    return slot


@kernel
def _enter(earlier: tuple, root: int, members: Array, table: Array, rows: Array, candidates: Array) -> int:
    """Make the bit matrix of the earlier neighbors of `root`, in order, and admit them all. Return the work."""
    firsts, lasts, listed = earlier
    nearby = listed[firsts[root] : lasts[root]]
    size, mask = nearby.size, 1
    while mask < _SLOTS_PER_VERTEX * size - 1:
        mask = 2 * mask + 1
    table[: mask + 1], candidates[:] = -1, 0
    for u in nearby:
        prefetch(listed, firsts[u])
        place = 0
        for i in range(size):
            place += nearby[i] < u
        members[place] = u
        table[_slot(table, members, np.int64(u), mask)] = place
        rows[place, : (size + 63) >> 6] = 0
        candidates[place >> 6] |= _ONE << np.uint64(place & 63)
    work = 50 + 40 * size
    for i in range(size):
        work += 3 * (lasts[members[i]] - firsts[members[i]])
        for u in listed[firsts[members[i]] : lasts[members[i]]]:
            j = table[_slot(table, members, np.int64(u), mask)]
            if j >= 0:
                rows[i, j >> 6] |= _ONE << np.uint64(j & 63)
                rows[j, i >> 6] |= _ONE << np.uint64(i & 63)
    return work


@kernel
def _leave_uncolored(rows: Array, words: int, colors: int, sets: Array, depth: int, free: Array) -> int:
    """Set the branches at `depth` to the candidates that `colors` greedy classes leave out. Return the work."""
    steps = 0
    for w in range(words):
        sets[depth, _BRANCHES, w] = sets[depth, _CANDIDATES, w]
    for _ in range(colors):
        before = steps
        for w in range(words):
            free[w] = sets[depth, _BRANCHES, w]
        for w in range(words):
            word = free[w]
            while word:
                v = 64 * w + lowest_bit(word)
                sets[depth, _BRANCHES, w] ^= word & -word
                word &= (word - _ONE) & ~rows[v, w]
                for later in range(w + 1, words):
                    free[later] &= ~rows[v, later]
                steps += 1
        if steps == before:
            break
    return 20 + steps * (4 + words)


@kernel
def _advance(earlier: tuple, stop: int, limit: int, allowed: int, state: Array, scratch: tuple) -> int:
    """Go on with one lane's roots below `stop`, for about the work `allowed`. Return the work done.

    At each depth the clique in hand is the root and the path so far. Cliques larger than `limit` raise it.
    """
    names, table, rows, sets, free = scratch
    root, depth, size, work = state[_ROOT], state[_DEPTH], state[_SIZE], 0
    while work < allowed and root < stop:
        words = (size + 63) >> 6
        if depth < 0:
            size = earlier[1][root] - earlier[0][root]
            if size < limit:
                root, work = root + _LANES, work + 5
                continue
            work += _enter(earlier, root, names[_MEMBERS], table, rows, sets[0, _CANDIDATES])
            names[_PATH, 0], words = root, (size + 63) >> 6
        else:
            w = 0
            while w < words and not sets[depth, _BRANCHES, w]:
                w += 1
            if w == words:
                depth -= 1
                root += _LANES * (depth < 0)
                continue
            v = 64 * w + lowest_bit(sets[depth, _BRANCHES, w])
            sets[depth, _BRANCHES, w] ^= _ONE << np.uint64(v & 63)
            for w in range(words):  # A clique that holds a later branch belongs to that branch.
                sets[depth + 1, _CANDIDATES, w] = sets[depth, _CANDIDATES, w] & ~sets[depth, _BRANCHES, w] & rows[v, w]
            names[_PATH, depth + 1] = names[_MEMBERS, v]
        depth += 1
        if depth + 1 > limit:
            limit = state[_FOUND] = depth + 1
            for i in range(limit):
                names[_CLIQUE, i] = names[_PATH, i]
        work += _leave_uncolored(rows, words, limit - depth - 1, sets, depth, free)
    state[_ROOT], state[_DEPTH], state[_SIZE] = root, depth, size
    return work


class CliqueSearch:
    """The search of `graph` for cliques of more than `limit` vertices, a short step at a time.

    Its course does not depend on the number of workers.

    Attributes
    ----------
    limit : int
        It rises to the size of each clique that is found, and a caller may raise it between steps.
    best : numpy.ndarray or None
        The largest clique found.
    """

    def __init__(self, graph: Graph, limit: int) -> None:
        self.limit = limit
        self.best: Array | None = None
        self._lists, self._cores = graph.neighbor_lists(), cores(graph)
        self._order = self._cores.order[: self._cores.size(limit)]
        self._states = np.zeros((_LANES, 4), np.int64)
        self._states[:, _ROOT], self._states[:, _DEPTH] = range(_LANES), -1
        self._listed, self._allowed = 0, SHORTEST_STEP
        if not self.finished:
            self._allocate(graph.n)

    def _allocate(self, n: int) -> None:
        order, size = self._order, self._cores.degeneracy + 2
        firsts, words = starts_of(self._cores.numbers[order] + 1), (size + 63) // 64
        require_memory(4 * firsts[-1] + 20 * n + 24 * _LANES * size * words, "an exhaustive search for cliques")
        self._ranks = np.full(n, n, np.int32)
        self._ranks[order] = np.arange(len(order), dtype=np.int32)
        self._earlier = firsts, np.empty(len(order), np.int64), np.empty(firsts[-1], np.int32)
        self._volumes = starts_of(self._lists.starts[order + 1] - self._lists.starts[order])
        self._scratch = [
            (
                np.zeros((3, size), np.int32),
                np.empty(2 * _SLOTS_PER_VERTEX * size, np.int32),
                np.empty((size, words), np.uint64),
                np.empty((size, 2, words), np.uint64),
                np.empty(words + 8, np.uint64),  # Padded, so that two threads share no cache line.
            )
            for _ in range(_LANES)
        ]

    @property
    def roots(self) -> int:
        """How many roots there are. A clique larger than the limit lies within the core of that number."""
        return self._cores.size(self.limit)

    @property
    def searched(self) -> int:
        """How many of the first roots are done with."""
        return min(self.roots, int(self._states[:, _ROOT].min()))

    @property
    def finished(self) -> bool:
        """Whether it is proved that no clique has more than `limit` vertices."""
        return self.searched == self.roots

    def _list_more(self, budget: Budget) -> int:
        """List the earlier neighbors of more roots, if a lane has come to the end of those listed."""
        first, volumes = self._listed, self._volumes
        if first >= self.roots or self._states[:, _ROOT].max() < first:
            return 0
        stop = min(self.roots, int(np.searchsorted(volumes, volumes[first] + self._allowed // _LISTING_WORK, "right")))
        spans = [(first + start, first + end) for start, end in pieces(volumes[first : stop + 1] - volumes[first])]
        budget.map(
            lambda span: _list_earlier(tuple(self._lists), self._order, self._ranks, *span, self._earlier),
            spans,
            quick=len(spans) < 2,
        )
        self._listed = stop
        return _LISTING_WORK * int(volumes[stop] - volumes[first])

    def step(self, budget: Budget) -> int:
        """Search on, for twice as long as last time up to some hundredths of a second. Return the work done."""
        work = self._list_more(budget)
        stop, limit, allowed = min(self._listed, self.roots), self.limit, self._allowed // _LANES
        lanes = np.flatnonzero(self._states[:, _ROOT] < stop).tolist()
        work += sum(
            budget.map(
                lambda lane: _advance(self._earlier, stop, limit, allowed, self._states[lane], self._scratch[lane]),
                lanes,
                quick=self._allowed <= 4 * SHORTEST_STEP,
            )
        )
        lane = int(self._states[:, _FOUND].argmax())
        if (size := int(self._states[lane, _FOUND])) > self.limit:
            self.limit, self.best = size, np.sort(self._order[self._scratch[lane][0][_CLIQUE, :size]])
        self._allowed = min(2 * self._allowed, LONGEST_STEP)
        return work + 2000 * len(lanes)
