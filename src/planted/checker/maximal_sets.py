"""Listing the maximal independent sets that reach a given weight and meet given cliques. It is not polynomial.

The search is Bron and Kerbosch's. A node has *members*, *candidates* that may join them, and *excluded* vertices that
could join but belong to other branches. It branches on vertices of which every wanted set must have one:

- the candidates in a clique that no member is in;
- the candidates that `pay` leaves unpaid, since the others cannot make up the weight;
- the candidates in the closed neighborhood of a candidate or an excluded vertex, since the set must be maximal.

Which of these it takes affects only the speed.
"""

import numpy as np

from planted.checker.conflicts import Arrays
from planted.checker.heavy_kernels import CANDIDATES, UNPAID, pay
from planted.graph import Graph, bits
from planted.runtime.jit import Array, kernel
from planted.runtime.memory import aligned_zeros
from planted.runtime.vectors import BLOCK, LANES, equal, lane_sum, load, lowest_bit, popcount, splat, store

MAX_VERTICES = BLOCK
"""The most vertices that the graph may have. A set is then one vector."""

_BATCH = 1 << 15
_ONE = np.uint64(1)
_MEMBERS, _EXCLUDED, _BRANCHES = range(3)  # What `path` holds for each depth.
_NO_LANE_SET = 255  # What `equal` gives for an empty set and zero.
_NO_CLIQUE = 2**62


@kernel
def _choose_branches(problem: Arrays, room: int, state: Arrays, depth: int) -> int:
    """Set the branches at `depth`, where the candidates must add more than `room`. Return the work done."""
    rows, closed, weights, cliques = problem
    sets, path, _, owed = state
    at, nothing = 3 * depth * LANES, splat(np.uint64(0))
    members, candidates = load(path, at + _MEMBERS * LANES), load(sets, at + CANDIDATES * LANES)
    key, work = _NO_CLIQUE, 15 + 3 * len(cliques) // 2
    for c in range(len(cliques)):
        clique = load(cliques, c * LANES)
        if equal(clique & members, nothing) == _NO_LANE_SET:
            key = min(key, lane_sum(popcount(clique & candidates)) << 32 | c)
    if key != _NO_CLIQUE:
        branches = candidates & load(cliques, (key & 0xFFFFFFFF) * LANES)
    else:
        work += pay(rows, weights, np.int64(0), len(closed), room, sets, depth, owed, None)
        branches = load(sets, at + UNPAID * LANES)
        fewest = lane_sum(popcount(branches))
        for w in range((len(closed) + 63) >> 6):
            pivots = sets[depth, CANDIDATES, w] | path[depth, _EXCLUDED, w]
            while pivots and fewest:
                near = candidates & load(closed, (64 * w + lowest_bit(pivots)) * LANES)
                pivots &= pivots - _ONE
                work += 3
                if lane_sum(popcount(near)) < fewest:
                    branches, fewest = near, lane_sum(popcount(near))
    store(path, at + _BRANCHES * LANES, branches)
    return work


@kernel
def _advance(problem: Arrays, state: Arrays, depth: int, allowed: int, found: Array) -> tuple[int, int, int]:
    """Go on from the new node at `depth`. Return the next such depth or −1, the number of sets found, and the work."""
    _, closed, weights, cliques = problem
    sets, path, rooms, _ = state
    count, work, nothing = 0, 0, splat(np.uint64(0))
    while work < allowed and count < len(found):
        at = 3 * depth * LANES
        if equal(load(sets, at + CANDIDATES * LANES), nothing) == _NO_LANE_SET:
            wanted = rooms[depth] < 0 and equal(load(path, at + _EXCLUDED * LANES), nothing) == _NO_LANE_SET
            for c in range(len(cliques) if wanted else 0):
                wanted &= equal(load(cliques, c * LANES) & load(path, at + _MEMBERS * LANES), nothing) != _NO_LANE_SET
            for w in range(found.shape[1]):
                found[count, w] = path[depth, _MEMBERS, w]
            count += wanted
            depth -= 1
        else:
            work += _choose_branches(problem, rooms[depth], state, depth)
        while depth >= 0 and equal(load(path, (3 * depth + _BRANCHES) * LANES), nothing) == _NO_LANE_SET:
            depth -= 1
        if depth < 0:
            break
        at, below = 3 * depth * LANES, 3 * (depth + 1) * LANES
        later = load(path, at + _BRANCHES * LANES)
        word = lowest_bit(~equal(later, nothing))
        v = 64 * word + lowest_bit(path[depth, _BRANCHES, word])
        near = load(closed, v * LANES)
        itself = near & ~load(problem[0], v * LANES)
        store(path, at + _BRANCHES * LANES, later & ~itself)
        # A set that holds the vertex of a later branch belongs to that branch.
        store(sets, below + CANDIDATES * LANES, load(sets, at + CANDIDATES * LANES) & ~later & ~near)
        store(path, below + _EXCLUDED * LANES, (load(path, at + _EXCLUDED * LANES) | later) & ~near)
        store(path, below + _MEMBERS * LANES, load(path, at + _MEMBERS * LANES) | itself)
        rooms[depth + 1] = rooms[depth] - weights[0, v]
        depth += 1
        work += 20
    return depth, count, work


class Listing:
    """The search of `graph` for the maximal independent sets that weigh `floor` or more and meet all the `cliques`.

    The `weights` are from 0 to 2³⁰. `cliques` has a row of vertices for each.
    """

    def __init__(self, graph: Graph, weights: Array, floor: int, cliques: Array) -> None:
        n = graph.n
        padded = np.zeros((1, MAX_VERTICES), np.int32)
        padded[0, :n] = weights
        flags = np.zeros((len(cliques), n), bool)
        np.put_along_axis(flags, cliques, True, axis=1)
        self._problem = graph.rows[None], graph.rows | bits.pack(np.eye(n, dtype=bool)), padded, bits.pack(flags)
        self._sets, self._path = aligned_zeros((2, n + 1, 3, LANES), np.uint64)
        self._rooms = np.zeros(n + 1, np.int64)
        self._state = self._sets, self._path, self._rooms, np.zeros(MAX_VERTICES, np.int32)
        self._found = np.empty((_BATCH, max(1, -(-n // 64))), np.uint64)
        self._graph, self._floor = graph, floor
        self.restart(np.empty(0, np.int64))

    def restart(self, members: Array) -> None:
        """Begin again, and list only the sets that hold these independent `members`."""
        n, closed, weights = self._graph.n, self._problem[1], self._problem[2]
        self._sets[0, CANDIDATES] = bits.pack(np.ones(n, bool)) & ~bits.union(closed, members)
        self._path[0, _MEMBERS] = bits.as_row(members, n)
        self._rooms[0] = self._floor - 1 - weights[0, members].sum(dtype=np.int64)
        self._depth = 0

    @property
    def ended(self) -> bool:
        """Whether every set has been listed."""
        return self._depth < 0

    def advance(self, work: float) -> tuple[Array, int]:
        """Search on for about `work`. Return the new sets, as rows of ⌈n/64⌉ words, and the work done."""
        self._depth, count, spent = _advance(self._problem, self._state, self._depth, int(work), self._found)
        return self._found[:count].copy(), spent
