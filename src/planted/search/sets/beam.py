"""Beam search for independent sets.

A state is an independent set with its candidates, the vertices adjacent to none of it. States are ranked by how many
candidates they keep: a part of a planted set keeps the rest of that set, while the noise halves with every vertex.
A matrix of pair affinities, where the planting leaks one, adds to the rank.
"""

import numpy as np

from planted.runtime.jit import Array, kernel
from planted.runtime.memory import aligned_zeros
from planted.runtime.streams import random_word
from planted.runtime.vectors import LANES, lane_sum, load, lowest_bit, popcount, splat, store

AFFINITY_UNIT = 8
"""An affinity of one standard deviation, in the int8 matrix."""

DEPTH = 160
"""The largest set that a beam builds."""

Leak = tuple[Array, Array, int]
"""The affinity matrix, each vertex's index into it, and the sign with which it counts."""

_LOG_WEIGHT = 6 * AFFINITY_UNIT  # A factor e in candidates is worth six deviations of affinity.
_CHILDREN = 16
_RANKS = 1024  # Children are sorted by counting, among this many ranks below the best.
_ONE = np.uint64(1)


@kernel
def _expand(
    rows: Array, candidates: Array, members: Array, bonus: Array, width: int, depth: int, breadth: int, worth: Array,
    affinity: Array, names: Array, sign: int, children: Array,
) -> int:  # fmt: skip
    """List (parent, vertex, bonus, rank) for up to `breadth` candidates of each state. Return how many."""
    words, count, named = rows.shape[1], 0, np.empty(DEPTH, np.uint64)  # Unsigned indices need no check for sign.
    for parent in range(width):
        stop, size = count + breadth, -1  # A vertex is not adjacent to itself, so it would count itself.
        for w in range(words):
            size += popcount(candidates[parent, w])
        for i in range(depth if sign else 0):
            named[i] = names[members[parent, i]]
        for step in range(words):
            w = (step + members[parent, 0] // 64) % words if size >= breadth else step
            word = candidates[parent, w]
            while word and count < stop:
                v = 64 * w + lowest_bit(word)
                word &= word - _ONE
                lost = splat(np.uint64(0))
                for at in range(0, words, LANES):
                    lost += popcount(load(rows, v * words + at) & load(candidates, parent * words + at))
                total = bonus[parent]
                if sign:
                    name = np.uint64(names[v])
                    for i in range(depth):
                        total += sign * affinity[named[i], name]
                children[count, 0], children[count, 1] = parent, v
                children[count, 2], children[count, 3] = total, total + worth[size - lane_sum(lost)]
                count += 1
    return count


@kernel
def _shortlist(children: Array, count: int, wanted: int, order: Array) -> int:
    """Put the best `wanted` children or fewer in `order`, best first. Return how many."""
    top = children[0, 3]
    for i in range(count):
        top = max(top, children[i, 3])
    starts = np.zeros(_RANKS + 1, np.int64)
    for i in range(count):
        starts[min(_RANKS - 1, top - children[i, 3]) + 1] += 1
    for rank in range(_RANKS):
        starts[rank + 1] += starts[rank]
    for i in range(count):
        rank = min(_RANKS - 1, top - children[i, 3])
        if starts[rank] < wanted:
            order[starts[rank]] = i
            starts[rank] += 1
    return min(count, wanted)


@kernel
def _search(
    rows: Array, candidates: Array, members: Array, width: int, breadth: int, worth: Array, affinity: Array,
    names: Array, sign: int, children: Array, best: Array,
) -> tuple[int, int]:  # fmt: skip
    """Grow the `width` states of one vertex. Row d of `best` gets the top state of d + 1 vertices.

    Returns the greatest depth reached, and the work done. The arrays of states alternate between their two halves.
    """
    _, limit, words = candidates.shape
    bonus, hashes = np.zeros((2, limit), np.int64), np.zeros((2, limit), np.uint64)
    order, offspring, seen = np.empty(4 * limit, np.int64), np.empty(limit, np.int64), np.zeros(8 * limit, np.uint64)
    for state in range(width):
        hashes[1, state] = random_word(0, members[1, state, 0])
    depth, work = int(np.int64(1)), 0
    while True:
        now, after = depth & 1, ~depth & 1
        for i in range(depth):
            best[depth - 1, i] = members[now, 0, i]
        count = _expand(
            rows, candidates[now], members[now], bonus[now], width, depth, breadth, worth, affinity, names, sign,
            children,
        )  # fmt: skip
        work += 1500 + count * (5 + words // 12 + (depth if sign else 0)) + width * (40 + 2 * words)
        if count == 0 or depth == DEPTH:
            return depth, work
        for state in range(width):
            offspring[state] = 0
        width = int(np.int64(0))
        for i in range(_shortlist(children, count, order.size, order)):
            parent, v = children[order[i], 0], children[order[i], 1]
            digest = hashes[now, parent] ^ random_word(0, v)
            place = digest % np.uint64(seen.size)  # A collision only lets a duplicate through.
            if width == limit or seen[place] == digest or offspring[parent] == _CHILDREN:
                continue
            seen[place] = hashes[after, width] = digest
            offspring[parent] += 1
            bonus[after, width] = children[order[i], 2]
            for at in range(0, words, LANES):
                kept = load(candidates, (now * limit + parent) * words + at) & ~load(rows, v * words + at)
                store(candidates, (after * limit + width) * words + at, kept)
            candidates[after, width, v >> 6] ^= _ONE << np.uint64(v & 63)
            for j in range(depth):
                members[after, width, j] = members[now, parent, j]
            members[after, width, depth] = v
            width += 1
        depth += 1


def beam_search(
    rows: Array,
    seeds: Array,
    pools: Array,
    *,
    width: int,
    breadth: int = 1024,
    leak: Leak | None = None,
) -> tuple[list[Array], int]:
    """Grow independent sets from the vertices `seeds`, each among the candidates in its bit row of `pools`.

    `width` states are kept at each size, and `breadth` candidates of each are tried. Returns the top-ranked set of
    each size, largest first, and the work.
    """
    n, words = rows.shape
    width, breadth = max(width, len(seeds)), min(breadth, n)
    candidates = aligned_zeros((2, width, words), np.uint64)
    members = np.empty((2, width, DEPTH), np.int32)
    candidates[1, : len(seeds)], members[1, : len(seeds), 0] = pools, seeds
    worth = np.rint(_LOG_WEIGHT * np.log(np.arange(1, n + 1))).astype(np.int32)
    affinity, names, sign = leak or (np.zeros((1, 1), np.int8), np.zeros(1, np.int64), 0)
    children, best = np.empty((width * breadth, 4), np.int32), np.empty((DEPTH, DEPTH), np.int64)
    depth, work = _search(rows, candidates, members, len(seeds), breadth, worth, affinity, names, sign, children, best)
    return [best[size - 1, :size].copy() for size in range(depth, 0, -1)], work
