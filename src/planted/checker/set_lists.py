"""Lists of independent sets such that every class of every coloring in question lies within one of them.

Each operation keeps that true. A list is an array of bit rows of ⌈n/64⌉ words, and a coloring with k colors has k
classes, of which some may be empty.
"""

import numpy as np

from planted.graph import bits
from planted.runtime.jit import Array, kernel
from planted.runtime.vectors import lowest_bit

_ZERO, _ONE = np.uint64(0), np.uint64(1)
_START, _STOP, _SLACK, _VERTEX = range(4)  # What `levels` holds for each depth.


def as_sets(flags: Array) -> Array:
    """A list, or one set, from booleans along the last axis."""
    return np.ascontiguousarray(bits.pack(flags)[..., : max(1, -(-flags.shape[-1] // 64))])


@kernel
def weigh(sets: Array, weights: Array) -> Array:
    """The weight of each set."""
    loads = np.empty(len(sets), np.int64)
    for j in range(len(sets)):
        total = 0
        for w in range(sets.shape[1]):
            left = sets[j, w]
            while left:
                total += weights[64 * w + lowest_bit(left)]
                left &= left - _ONE
        loads[j] = total
    return loads


def narrowed(sets: Array, weights: Array, colors: int) -> tuple[Array, int]:
    """The sets that can hold a class, and the limit: a weight that no set passes.

    No class passes the limit either, so each must make up what the others leave of the total. If that is more than
    the limit, no set is left.
    """
    loads = weigh(sets, weights)
    limit = int(loads.max(initial=1))
    return sets.compress(loads >= int(weights.sum()) - (colors - 1) * limit, axis=0), limit


@kernel
def merged(sets: Array, both: Array) -> Array:
    """The list for colorings in which the vertices of the set `both` share a class."""
    out = np.empty_like(sets)
    for j in range(len(sets)):
        missing = _ZERO
        for w in range(both.size):
            missing |= both[w] & ~sets[j, w]
        for w in range(both.size):
            out[j, w] = sets[j, w] & ~both[w] if missing else sets[j, w]
    return out


@kernel
def joined(sets: Array, first: Array, second: Array) -> Array:
    """The list for colorings in which no class meets both the sets `first` and `second`."""
    out, count = np.empty((2 * len(sets), first.size), np.uint64), 0
    for j in range(len(sets)):
        in_first = in_second = _ZERO
        for w in range(first.size):
            in_first |= sets[j, w] & first[w]
            in_second |= sets[j, w] & second[w]
            out[count, w] = sets[j, w]
        if in_first and in_second:
            for w in range(first.size):
                out[count, w], out[count + 1, w] = sets[j, w] & ~first[w], sets[j, w] & ~second[w]
            count += 1
        count += 1
    return out[:count]


@kernel
def _swap(table: Array, i: int, j: int) -> None:
    for w in range(table.shape[1]):
        table[i, w], table[j, w] = table[j, w], table[i, w]


@kernel
def _sift(table: Array, weights: Array, covered: Array, level: Array, counts: Array) -> int:
    """Move the sets that the slack allows to the front of the level's range, and end the range after them.

    Then choose the uncovered vertex that is in the fewest, or −1 if all are covered. Return the work done.
    """
    words, kept, slack = table.shape[1] - 1, level[_START], level[_SLACK]
    work = 40 + weights.size + 6 * (level[_STOP] - kept)
    for v in range(weights.size):
        counts[v] = 0
    for j in range(kept, level[_STOP]):
        loss = np.int64(table[j, words])
        for w in range(words):
            twice = table[j, w] & covered[w]
            while twice and loss <= slack:
                loss += weights[64 * w + lowest_bit(twice)]
                twice &= twice - _ONE
        if loss <= slack:
            for w in range(words):
                left = table[j, w]
                while left:
                    counts[64 * w + lowest_bit(left)] += 1
                    left &= left - _ONE
            _swap(table, kept, j)
            kept += 1
    rarest, fewest = -1, len(table) + 1
    for v in range(weights.size):
        if counts[v] < fewest and not covered[v >> 6] >> np.uint64(v & 63) & _ONE:
            rarest, fewest = v, counts[v]
    level[_STOP], level[_VERTEX] = kept, rarest
    return work + 20 * (kept - level[_START])


@kernel
def _cover(table: Array, weights: Array, covered: Array, levels: Array, depth: int, allowed: int) -> tuple[int, int]:
    """Go on from the new node at `depth`. Return the next such depth, or that of a cover, or −1; and the work done.

    A row of `table` is a set and then its own loss. A level owns a range of rows, which its descendants only permute.
    """
    words, work, counts = table.shape[1] - 1, 0, np.empty(weights.size, np.int64)
    while work < allowed:
        work += _sift(table, weights, covered[depth], levels[depth], counts)
        if levels[depth, _VERTEX] < 0:
            break
        while True:  # Find a set that holds the level's vertex, here or further up.
            j, v = levels[depth, _START], levels[depth, _VERTEX]
            while j < levels[depth, _STOP] and not table[j, v >> 6] >> np.uint64(v & 63) & _ONE:
                j += 1
            if j < levels[depth, _STOP]:
                break
            depth -= 1
            if depth < 0:
                return depth, work
        taken = levels[depth, _START]
        _swap(table, taken, j)
        levels[depth, _START] += 1  # Later branches leave this set out.
        slack = levels[depth, _SLACK] - np.int64(table[taken, words])
        for w in range(words):
            covered[depth + 1, w] = covered[depth, w] | table[taken, w]
            twice = covered[depth, w] & table[taken, w]
            while twice:
                slack -= weights[64 * w + lowest_bit(twice)]
                twice &= twice - _ONE
        depth += 1
        levels[depth, _START], levels[depth, _STOP] = taken + 1, levels[depth - 1, _STOP]
        levels[depth, _SLACK], levels[depth, _VERTEX] = slack, 0
    return depth, work


class CoverSearch:
    """The exhaustive search for `sets` that cover every vertex at a total price of at most `funds`.

    No set may weigh more than its price. What a set costs beyond the weight that it newly covers is then a *loss*, and
    the losses of a cover add up to at most the *slack*: the funds less the total weight. With no slack, and no vertex
    of weight 0, this is exact cover.
    """

    def __init__(self, sets: Array, weights: Array, prices: Array | int, funds: int) -> None:
        self._weights, slack = weights, funds - int(weights.sum())
        self._table = np.column_stack([sets, (prices - weigh(sets, weights)).astype(np.uint64)])
        self._covered = np.zeros((len(weights) + 1, sets.shape[1]), np.uint64)
        self._levels = np.zeros((len(weights) + 1, 4), np.int64)
        self._levels[0] = 0, len(sets), slack, 0
        self._depth = 0 if slack >= 0 else -1

    @property
    def refuted(self) -> bool:
        """Whether the search has shown that there is no cover."""
        return self._depth < 0

    @property
    def cover(self) -> Array | None:
        """The sets of a cover, once one is found."""
        if self.refuted or self._levels[self._depth, _VERTEX] >= 0:
            return None
        return self._table[self._levels[: self._depth, _START] - 1, :-1]

    def advance(self, work: float) -> int:
        """Search on for about `work`, and return the work done."""
        if self.refuted:
            return 0
        self._depth, spent = _cover(self._table, self._weights, self._covered, self._levels, self._depth, int(work))
        return spent


def labels_from(cover: Array, n: int) -> Array:
    """The coloring that gives each vertex the first set of `cover` that holds it."""
    return bits.unpack(cover, n).argmax(axis=0) if n else np.empty(0, np.int64)
