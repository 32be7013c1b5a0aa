"""The kernels of the exhaustive search for an independent set that weighs more than a limit.

A node of the search has *candidates*, the vertices that may still join the set, and *room*, the weight that they must
exceed. It buys cliques for a total price of at most the room. An independent set meets each clique once, so among
the vertices whose weight is paid in full, none exceeds the room. Only the unpaid vertices are branched on.

Candidates halve at each level, so they are copied now and then into a smaller bit matrix, a *frame*. Frame f has the
bit rows ``rows[f]``, the ``weights[f]``, and the ``names[f]`` of its vertices in the whole graph. Bits of a row past
the frame's size are arbitrary: rows are only ever intersected with sets, and those have no such bits.
"""

import numpy as np

from planted.runtime.jit import Array, kernel
from planted.runtime.streams import random_below
from planted.runtime.vectors import LANES, halted, lane_sum, less, load, lowest_bit, popcount, splat, store

SHRINK = 0.75
"""A new frame has at most this share of the vertices of the one before."""


_SMALLEST_FRAME = 40
_FEWEST_BRANCHES = 12
_ZERO, _ONE = np.uint64(0), np.uint64(1)
_FRAME, _ROOM, _SIZE, _VERTEX = range(4)


@kernel
def compact(source: tuple[Array, ...], s: int, members: Array, target: tuple[Array, ...], t: int, work: Array) -> int:
    """Copy the set `members` of frame s into frame t, with the vertices of least degree first. Return its size."""
    rows, weights, names = source
    new_rows, new_weights, new_names = target
    size, words = 0, members.size
    for word in range(words):
        left = members[word]
        while left:
            u = 64 * word + lowest_bit(left)
            left &= left - _ONE
            degree = splat(np.uint64(0))
            for w in range(0, words, LANES):
                degree += popcount(load(rows, (s * rows.shape[1] + u) * rows.shape[2] + w) & load(members, w))
            work[0, size], work[1, size] = u, lane_sum(degree) << 32 | u  # The low bits make the keys distinct.
            size += 1
    store(work, work.shape[1] + size, splat(np.int64(2**62)))
    for i in range(size):
        rank = 0
        for j in range(0, size, LANES):
            rank += popcount(less(load(work, work.shape[1] + j), splat(work[1, i])))
        u = work[0, i]
        work[2, i], work[3, rank] = rank, u
        new_weights[t, rank], new_names[t, rank] = weights[s, u], names[s, u]
    # By symmetry a row is a column, and a vector test reads a column from one word of each of eight rows.
    word = -1
    for i in range(size):
        u = work[0, i]
        if u >> 6 != word:
            word = u >> 6
            for j in range(size):
                work[4, j] = rows[s, work[3, j], word]
        shift = splat(np.int64(63 - (u & 63)))
        for w in range((size + 63) >> 6):
            row = np.uint64(0)
            for j in range(0, 64, LANES):
                row |= less(load(work, 4 * work.shape[1] + 64 * w + j) << shift, splat(np.int64(0))) << np.uint64(j)
            new_rows[t, work[2, i], w] = row
    return size


@kernel
def _pay(rows: Array, weights: Array, f: int, size: int, room: int, sets: Array, depth: int, owed: Array) -> int:
    """Spend `room` on cliques, and remove the vertices paid in full from ``sets[depth, 1]``. Return the work done."""
    words, steps = (size + 63) >> 6, 0
    for i in range(0, size, 2 * LANES):
        store(owed, i, load(weights, f * weights.shape[1] + i))
    for first in range(words):
        while room > 0 and sets[depth, 1, first]:
            price = min(room, owed[64 * first + lowest_bit(sets[depth, 1, first])])
            room -= price
            if words > 2:
                for w in range((words + 1) & ~1):
                    sets[depth, 2, w] = sets[depth, 1, w]
            for w in range(first & ~1, words, 2):  # Two words are held in registers. Most frames have no more.
                unpaid_low, unpaid_high = sets[depth, 1, w], sets[depth, 1, w + 1]
                low, high = (sets[depth, 2, w], sets[depth, 2, w + 1]) if words > 2 else (unpaid_low, unpaid_high)
                while low | high:
                    bit = lowest_bit(low)
                    bit += lowest_bit(high) & -(bit >> 6)
                    u = np.uint64(64 * w + bit)
                    low &= rows[f, u, w]
                    high &= rows[f, u, w + 1]
                    for later in range(w + 2, words):
                        sets[depth, 2, later] &= rows[f, u, later]
                    owed[u] -= price
                    paid = np.uint64(owed[u] <= 0) << np.uint64(bit & 63)
                    in_high = np.uint64(-(bit >> 6))
                    unpaid_low ^= paid & ~in_high
                    unpaid_high ^= paid & in_high
                    steps += 1
                sets[depth, 1, w], sets[depth, 1, w + 1] = unpaid_low, unpaid_high
    return steps * (4 + (words >> 1)) + 30


@kernel
def explore(
    frames: tuple[Array, ...],
    size: int,
    room: int,
    work_limit: float,
    dive: int,
    halt: Array,
    scratch: tuple[Array, ...],
) -> tuple[float, int, bool]:
    """Search frame 0 for independent sets heavier than `room`, and list them in `found` until it is full.

    Returns the work done, the number of sets found, and whether the search ran to its end. If `dive` is a stream key
    rather than −1, it follows one random path instead and the work is an estimate for the whole tree (Knuth, 1975).
    """
    rows, weights, names = frames
    sets, levels, owed, work, found = scratch  # sets[depth]: candidates, those still to branch on, and a spare.
    depth, f, count, spent, scale = 0, 0, 0, 0.0, 1.0
    candidates, fresh = size, True
    while True:
        if fresh:
            for w in range(-(-size // 512) * LANES):
                sets[depth, 0, w] = ~_ZERO >> np.uint64(max(0, 64 * w + 64 - size)) if 64 * w < size else _ZERO
        words, at, stride = -(-size // 512) * LANES, depth * 3 * sets.shape[2], sets.shape[2]
        for w in range(0, words, LANES):
            store(sets, at + stride + w, load(sets, at + w))
        spent += scale * _pay(rows, weights, f, size, room, sets, depth, owed)
        branches = 0
        for w in range((size + 63) >> 6):
            branches += popcount(sets[depth, 1, w])
        fresh = branches >= _FEWEST_BRANCHES and _SMALLEST_FRAME <= candidates <= SHRINK * size
        if fresh:
            size = compact(frames, f, sets[depth, 0, :words], frames, f + 1, work)
            f += 1
            spent += scale * size * (16 + size // 6)
            continue
        for w in range(0, words, LANES):
            store(sets, at + w, load(sets, at + w) & ~load(sets, at + stride + w))
        levels[depth, _FRAME], levels[depth, _ROOM], levels[depth, _SIZE] = f, room, size
        skip = random_below(dive, depth, branches) if dive >= 0 else 0
        scale *= branches if dive >= 0 else 1
        while True:  # Find the next branch, here or further up.
            if spent > work_limit or halted(halt):
                return spent, count, False
            f, room, size = levels[depth, _FRAME], levels[depth, _ROOM], levels[depth, _SIZE]
            w = 0
            while 64 * w < size and not sets[depth, 1, w]:
                w += 1
            if 64 * w >= size:
                if depth == 0 or dive >= 0:
                    return spent, count, True
                depth -= 1
                continue
            v = 64 * w + lowest_bit(sets[depth, 1, w])
            bit = _ONE << np.uint64(v & 63)
            at, sizes = depth * 3 * stride, splat(np.uint64(0))
            for x in range(0, -(-size // 512) * LANES, LANES):
                child = load(sets, at + x) & ~load(rows, (f * rows.shape[1] + v) * rows.shape[2] + x)
                store(sets, at + 3 * stride + x, child)
                sizes += popcount(child)
            sets[depth, 1, w] ^= bit
            sets[depth, 0, w] |= bit  # Sets that hold v and a later branch vertex belong to that later branch.
            levels[depth, _VERTEX] = names[f, v]
            room -= weights[f, v]
            skip -= 1
            if room < 0:
                found[count, 0] = depth + 1
                for level in range(depth + 1):
                    found[count, level + 1] = levels[level, _VERTEX]
                count += 1
                if count == len(found):
                    return spent, count, False
            elif skip < 0:
                depth, candidates = depth + 1, lane_sum(sizes)
                break
