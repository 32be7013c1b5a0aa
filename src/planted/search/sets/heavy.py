"""Tabu search for many heavy independent sets at once.

A move pushes one vertex into the set and its neighbors out of it. The best move is made even if it loses weight, and a
vertex that left may not return for a few moves. Every local maximum above a floor is kept.
"""

import numpy as np

from planted.graph import Graph
from planted.runtime.budget import Budget
from planted.runtime.effort import LONGEST_STEP, SHORTEST_STEP
from planted.runtime.jit import Array, kernel
from planted.runtime.memory import aligned_zeros
from planted.runtime.streams import derive, random_below, random_word
from planted.runtime.vectors import equal, lane_min, less, load, lowest_bit, minimum, select, splat, store

_WIDTH = 16
_NEVER = 2**31 - 1
_WALKS = 4
_MOVES_PER_KICK = 200
_TENURE = 7


@kernel
def _walk(quarters: Array, weights: Array, key: int, work: int, state: Array, sets: Array, totals: Array) -> None:
    """Fill a hash table: slot i holds the heaviest set that fell on it, if heavier than ``totals[i]`` was.

    The rows of `state` are: the weight that the set would lose if each vertex entered, the move after which it may,
    the members, and the losses of the vertices that may enter now.
    """
    n, padded = weights.size, state.shape[1]
    size, total, signature, move, lowest = 0, 0, np.uint64(0), 0, -1
    never = splat(np.int32(_NEVER))
    while work > 0 or lowest < 0:  # The last climb is finished.
        move += 1
        work -= 20 + 2 * size + padded // 24
        now = splat(np.int32(move))
        least = never
        for at in range(0, padded, _WIDTH):
            loss = select(less(load(state, padded + at), now), load(state, at), never)
            store(state, 3 * padded + at, loss)
            least = minimum(least, loss)
        lowest = lane_min(least)
        if lowest >= 0:
            slot = signature % np.uint64(totals.size)
            if total > totals[slot]:
                totals[slot], sets[slot, 0] = total, size
                for i in range(size):
                    sets[slot, i + 1] = state[2, i]
        if lowest == _NEVER or move % _MOVES_PER_KICK == 1:
            v = random_below(key, move, n)
            if state[1, v] == _NEVER:  # Already a member.
                continue
        else:
            at = _WIDTH * random_below(key, move, padded // _WIDTH)
            least = splat(np.int32(lowest))
            while equal(load(state, 3 * padded + at), least) == 0:
                at = at + _WIDTH if at + _WIDTH < padded else 0
            v = at + lowest_bit(equal(load(state, 3 * padded + at), least))
        state[2, size] = v
        kept = 0
        for i in range(size + 1):
            u = state[2, i]
            leaves = quarters[v, u >> 4] >> (u & 15) & 1
            state[2, kept] = u
            kept += 1 - leaves
            if leaves or i == size:
                change = -weights[u] if leaves else weights[u]
                state[1, u] = move + 1 + random_below(key + 1, move, _TENURE) if leaves else _NEVER
                total += change
                signature ^= random_word(0, u)
                work -= 5 + padded // 24
                step = splat(np.int32(change))
                for at in range(0, padded, _WIDTH):
                    loss = load(state, at)
                    store(state, at, select(quarters[u, at >> 4], loss + step, loss))
        size = kept


def heavy_sets(
    graph: Graph, weights: Array, budget: Budget, key: int, *, work: float, floor: int = 0, most: int = 1
) -> list[Array]:
    """Up to `most` distinct independent sets that weigh more than `floor`, heaviest first, found with about `work`.

    The `weights` are positive integers whose sum is below 2^31 − 1.
    """
    if (total := int(weights.sum())) >= _NEVER:
        raise ValueError(f"the weights must add up to less than {_NEVER}, got {total}")
    n = graph.n
    padded = -(-n // _WIDTH) * _WIDTH
    walks = max(_WALKS, int(work / LONGEST_STEP))
    largest = n - int(graph.degrees().min())

    def walk(number: int) -> list[tuple[int, bytes]]:
        if budget.exhausted and number:
            return []
        state = aligned_zeros((4, padded), np.int32)
        state[0, :n], state[1, n:] = -weights, _NEVER
        sets, totals = np.empty((2 * most + 1, largest + 1), np.int32), np.full(2 * most + 1, floor)
        _walk(graph.rows.view(np.uint16), weights, derive(key, number) >> 1, int(work / walks), state, sets, totals)
        best = np.argsort(-totals, kind="stable")[: min(most, int((totals > floor).sum()))]
        return [(-int(totals[i]), np.sort(sets[i, 1 : 1 + sets[i, 0]]).tobytes()) for i in best.tolist()]

    found = set().union(*budget.map(walk, range(walks), quick=work < 2 * SHORTEST_STEP))
    return [np.frombuffer(members, np.int32).astype(np.int64) for _, members in sorted(found)[:most]]
