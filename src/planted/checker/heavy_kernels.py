"""The kernels of the exhaustive search for an independent set that weighs more than a limit.

A node of the search has *candidates*, the vertices that may still join the set, and *room*, the weight that they must
exceed. It buys cliques for a total price of at most the room. An independent set meets each clique once, so among
the vertices whose weight is paid in full, none exceeds the room. Only the unpaid vertices are branched on.
Where every vertex weighs 1, `conflicts` excuses some of those too.

Candidates halve at each level, so they are copied now and then into a smaller bit matrix, a *frame*. Frame f has the
bit rows ``rows[f]``, the ``weights[f]``, and the ``names[f]`` of its vertices in the whole graph. Bits of a row past
the frame's size are arbitrary: rows are only ever intersected with sets, and those have no such bits.
"""

import numpy as np

from planted.checker.conflicts import MOST_CLIQUES, Arrays, excuse
from planted.runtime.jit import Array, kernel
from planted.runtime.streams import random_below
from planted.runtime.vectors import BLOCK, LANES, halted, lane_sum, less, load, lowest_bit, popcount, splat, store

SHRINK = 0.75
"""A new frame has at most this share of the vertices of the one before."""

_SMALLEST_FRAME = 40
_FEWEST_BRANCHES = 12
_ZERO, _ONE = np.uint64(0), np.uint64(1)
_FRAME, _ROOM, _SIZE, _VERTEX = range(4)  # What `levels` holds for each depth.
CANDIDATES, UNPAID, _JOINABLE = range(3)  # What `sets` holds for each depth.
_MEMBER, _KEY, _RANK, _SORTED, _COLUMN = range(5)  # The rows of `table`.


@kernel
def compact(source: Arrays, s: int, members: Array, target: Arrays, t: int, table: Array, sort: bool = True) -> int:
    """Copy the set `members` of frame s into frame t, with `sort` the least degrees first. Return its size."""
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
            table[_MEMBER, size], table[_KEY, size] = u, sort * lane_sum(degree) << 32 | u  # No two keys are equal.
            size += 1
    store(table, _KEY * table.shape[1] + size, splat(np.int64(2**62)))
    for i in range(size):
        rank = 0
        for j in range(0, size, LANES):
            rank += popcount(less(load(table, _KEY * table.shape[1] + j), splat(table[_KEY, i])))
        u = table[_MEMBER, i]
        table[_RANK, i], table[_SORTED, rank] = rank, u
        new_weights[t, rank], new_names[t, rank] = weights[s, u], names[s, u]
    # By symmetry a row is a column, and a vector test reads a column from one word of each of eight rows.
    word = -1
    for i in range(size):
        u = table[_MEMBER, i]
        if u >> 6 != word:
            word = u >> 6
            for j in range(size):
                table[_COLUMN, j] = rows[s, table[_SORTED, j], word]
        shift = splat(np.int64(63 - (u & 63)))
        for w in range((size + 63) >> 6):
            row = np.uint64(0)
            for j in range(0, 64, LANES):
                signs = load(table, _COLUMN * table.shape[1] + 64 * w + j) << shift
                row |= less(signs, splat(np.int64(0))) << np.uint64(j)
            new_rows[t, table[_RANK, i], w] = row
    return size


@kernel
def pay(
    rows: Array,
    weights: Array,
    f: int,
    size: int,
    room: int,
    sets: Array,
    depth: int,
    owed: Array,
    bought: Arrays | None,
) -> int:
    """Spend `room` on cliques among the candidates at `depth`, and note who is left unpaid. Return the work done.

    `bought` is None, or a `conflict_scratch` if every weight is 1. A clique then pays its members in full.
    """
    words, steps, count, stride = (size + 63) >> 6, 0, 0, sets.shape[2]
    for w in range(0, words, LANES):
        store(sets, (3 * depth + UNPAID) * stride + w, load(sets, (3 * depth + CANDIDATES) * stride + w))
    for i in range(0, size, 2 * LANES):
        store(owed, i, load(weights, f * weights.shape[1] + i))
    for first in range(words):
        while room > 0 and sets[depth, UNPAID, first]:
            # One clique, grown greedily from the first unpaid vertex. Each member is paid its price.
            price = min(room, owed[64 * first + lowest_bit(sets[depth, UNPAID, first])])
            room -= price
            if bought is not None:
                for w in range(words):
                    bought[0][w, count % MOST_CLIQUES] = sets[depth, UNPAID, w]
            for w in range(2, (words + 1) & ~1):
                sets[depth, _JOINABLE, w] = sets[depth, UNPAID, w]
            for w in range(first & ~1, words, 2):  # Two words are held in registers. Most frames have no more.
                low = unpaid_low = sets[depth, UNPAID, w]
                high = unpaid_high = sets[depth, UNPAID, w + 1]
                if w > 0:
                    low, high = sets[depth, _JOINABLE, w], sets[depth, _JOINABLE, w + 1]
                while low | high:
                    bit = lowest_bit(low)
                    bit += lowest_bit(high) & -(bit >> 6)
                    u = np.uint64(64 * w + bit)
                    low &= rows[f, u, w]
                    high &= rows[f, u, w + 1]
                    for later in range(w + 2, words):
                        sets[depth, _JOINABLE, later] &= rows[f, u, later]
                    owed[u] -= price
                    paid, in_high = np.uint64(owed[u] <= 0) << np.uint64(bit & 63), np.uint64(-(bit >> 6))
                    unpaid_low ^= paid & ~in_high
                    unpaid_high ^= paid & in_high
                    steps += 1
                sets[depth, UNPAID, w], sets[depth, UNPAID, w + 1] = unpaid_low, unpaid_high
            if bought is not None:
                for w in range(words):
                    bought[0][w, count % MOST_CLIQUES] ^= sets[depth, UNPAID, w]
                count += 1
    work = steps * (4 + (words >> 1)) + 30
    if bought is not None and count:
        work += excuse(rows[f], words, min(count, MOST_CLIQUES), sets[depth, UNPAID], bought)
    return work


@kernel
def _admit_all(sets: Array, depth: int, size: int) -> None:
    """Make the whole of a new frame the candidates at `depth`."""
    for w in range(-(-size // BLOCK) * LANES):
        sets[depth, CANDIDATES, w] = ~_ZERO >> np.uint64(max(0, 64 * w + 64 - size)) if 64 * w < size else _ZERO


@kernel
def _branch(rows: Array, f: int, size: int, sets: Array, depth: int) -> tuple[int, int]:
    """Take the next unpaid vertex, or −1. Put its candidates at the next depth, and return it with their number.

    They leave out the vertices that are still unpaid: a set that holds one of those belongs to that later branch.
    """
    first, stride = 0, sets.shape[2]
    while 64 * first < size and not sets[depth, UNPAID, first]:
        first += 1
    if 64 * first >= size:
        return -1, 0
    v = 64 * first + lowest_bit(sets[depth, UNPAID, first])
    sizes = splat(np.uint64(0))
    for w in range(0, (size + 63) >> 6, LANES):
        child = load(sets, (3 * depth + CANDIDATES) * stride + w) & ~load(sets, (3 * depth + UNPAID) * stride + w)
        child &= ~load(rows, (f * rows.shape[1] + v) * rows.shape[2] + w)
        store(sets, (3 * (depth + 1) + CANDIDATES) * stride + w, child)
        sizes += popcount(child)
    sets[depth, UNPAID, first] ^= _ONE << np.uint64(v & 63)
    return v, lane_sum(sizes)


@kernel
def explore(
    frames: Arrays,
    size: int,
    room: int,
    allowed: float,
    dive: int,
    halt: Array,
    scratch: Arrays,
    bought: Arrays | None = None,
    sort: bool = True,
) -> tuple:
    """Search frame 0 for independent sets heavier than `room`, and list them in `found` until it is full.

    Returns the work done, the number of sets found, and whether the search ended within the work `allowed`. If `dive`
    is a stream key rather than −1, it follows one random path, and the work estimates the whole tree (Knuth, 1975).
    `bought` is for `pay`, and `sort` for `compact`.
    """
    rows, weights, names = frames
    sets, levels, owed, table, found = scratch
    depth, f, count, candidates, spent, scale = np.int64(0), np.int64(0), 0, size, 0.0, 1.0
    _admit_all(sets, depth, size)
    while spent <= allowed and not halted(halt):
        spent += scale * pay(rows, weights, f, size, room, sets, depth, owed, bought)
        branches = 0
        for w in range((size + 63) >> 6):
            branches += popcount(sets[depth, UNPAID, w])
        if branches >= _FEWEST_BRANCHES and _SMALLEST_FRAME <= candidates <= SHRINK * size:
            members = sets[depth, CANDIDATES, : -(-size // BLOCK) * LANES]
            size = compact(frames, f, members, frames, f + 1, table, sort)
            f += 1
            _admit_all(sets, depth, size)
            spent += scale * size * (16 + size // 6)
            continue
        levels[depth, _FRAME], levels[depth, _ROOM], levels[depth, _SIZE] = f, room, size
        skip, scale = (random_below(dive, depth, branches), scale * branches) if dive >= 0 else (0, 1.0)
        while True:  # Find the next node, below this one or below one further up.
            f, room, size = levels[depth, _FRAME], levels[depth, _ROOM], levels[depth, _SIZE]
            v, candidates = _branch(rows, f, size, sets, depth)
            if v < 0:
                if depth == 0 or dive >= 0:
                    return spent, count, True
                depth -= 1
                continue
            levels[depth, _VERTEX], room, skip = names[f, v], room - weights[f, v], skip - 1
            if room < 0:
                found[count, 0] = depth + 1
                for level in range(depth + 1):
                    found[count, level + 1] = levels[level, _VERTEX]
                count += 1
                if count == len(found):
                    return spent, count, False
            elif skip < 0:
                depth += 1
                break
    return spent, count, False
