"""A stronger bound where every vertex weighs 1, by unit propagation (after Li and Quan, 2010).

An independent set has at most one vertex in each of the cliques that a node has bought. Suppose that it holds an unpaid
vertex and meets them all. A clique with one vertex left then forces that vertex, and a clique with none left is a
*conflict*: a set that holds the unpaid vertex misses one of the cliques that led there. So that vertex adds nothing to
the bound, and is excused. No clique is blamed twice, except by excused vertices of which a set can hold only one.

Column c of `cliques` is the bit row of a clique, and a set of cliques is one word. The first rows of `notes` are sets
of vertices. Row ``_REMOVED + i`` holds those that the i-th forced vertex ruled out, and ``trail[i]`` its clique.
"""

from typing import TypeAlias

import numpy as np

from planted.runtime.jit import Array, kernel
from planted.runtime.memory import aligned_zeros
from planted.runtime.vectors import LANES, equal, load, lowest_bit, popcount, splat

Arrays: TypeAlias = tuple[Array, ...]

MOST_CLIQUES = 64
"""Of more cliques than this, the last are used. They are the smallest, and so force the most."""

_ZERO, _ONE = np.uint64(0), np.uint64(1)
_LEFT, _BLAMED, _UNTRIED, _JOINABLE, _REMOVED = range(5)


def conflict_scratch(words: int) -> Arrays:
    """The `cliques`, `notes` and `trail` for rows of so many `words`."""
    cliques, notes = (
        aligned_zeros((words, MOST_CLIQUES), np.uint64),
        np.zeros((_REMOVED + MOST_CLIQUES, words), np.uint64),
    )
    return cliques, notes, np.zeros(MOST_CLIQUES, np.int64)


@kernel
def _nearly_empty(cliques: Array, notes: Array, words: int, count: int) -> tuple[np.uint64, np.uint64]:
    """The cliques that have no vertex left, and those that have one."""
    none = single = _ZERO
    for at in range(0, count, LANES):
        sizes = splat(_ZERO)
        for w in range(words):
            sizes += popcount(load(cliques, w * MOST_CLIQUES + at) & splat(notes[_LEFT, w]))
        none |= equal(sizes, splat(_ZERO)) << np.uint64(at)
        single |= equal(sizes, splat(_ONE)) << np.uint64(at)
    return none, single


@kernel
def _propagate(rows: Array, words: int, count: int, waiting: np.uint64, scratch: Arrays) -> tuple[int, int]:
    """Force vertices of the cliques `waiting`. Return a clique with none left, or −1, and the number forced."""
    cliques, notes, trail = scratch
    forced = 0
    while True:
        none, single = _nearly_empty(cliques, notes, words, count)
        if none & waiting:
            return lowest_bit(none & waiting), forced
        single &= waiting
        if not single:
            return -1, forced
        waiting ^= single
        while single:
            c, u = lowest_bit(single), -1
            single &= single - _ONE
            for w in range(words):
                left = cliques[w, c] & notes[_LEFT, w]
                u = 64 * w + lowest_bit(left) if left else u
            if u < 0:
                return c, forced
            for w in range(words):
                notes[_REMOVED + forced, w] = notes[_LEFT, w] & rows[u, w]
                notes[_LEFT, w] &= ~rows[u, w]
            trail[forced] = c
            forced += 1


@kernel
def _blame(empty: int, forced: int, words: int, scratch: Arrays) -> np.uint64:
    """The clique `empty`, those whose forced vertex ruled out one of its own, and so on."""
    cliques, notes, trail = scratch
    blamed = _ONE << np.uint64(empty)
    for w in range(words):
        notes[_BLAMED, w] = cliques[w, empty]
    for i in range(forced - 1, -1, -1):
        hit = _ZERO
        for w in range(words):
            hit |= notes[_REMOVED + i, w] & notes[_BLAMED, w]
        mask = ~_ZERO if hit else _ZERO
        blamed |= mask & _ONE << np.uint64(trail[i])
        for w in range(words):
            notes[_BLAMED, w] |= mask & cliques[w, trail[i]]
    return blamed


@kernel
def excuse(rows: Array, words: int, count: int, unpaid: Array, scratch: Arrays) -> int:
    """Take out of `unpaid` the vertices that conflict with the first `count` cliques. Return the work done."""
    notes, usable, work = scratch[1], ~_ZERO >> np.uint64(MOST_CLIQUES - count), 0
    for w in range(words):
        notes[_UNTRIED, w] = unpaid[w]
    for first in range(words):
        while notes[_UNTRIED, first] and usable:
            blamed = _ZERO  # By one clique of excused vertices, grown greedily.
            for w in range(first, words):
                notes[_JOINABLE, w] = notes[_UNTRIED, w]
            for word in range(first, words):
                while notes[_JOINABLE, word]:
                    v = 64 * word + lowest_bit(notes[_JOINABLE, word])
                    bit = _ONE << np.uint64(v & 63)
                    notes[_JOINABLE, word] ^= bit
                    notes[_UNTRIED, word] ^= bit
                    for w in range(words):
                        notes[_LEFT, w] = ~rows[v, w]
                    empty, forced = _propagate(rows, words, count, usable, scratch)
                    work += (5 + forced) * (9 + 2 * words)
                    if empty >= 0:
                        blamed |= _blame(empty, forced, words, scratch)
                        unpaid[word] ^= bit
                        for w in range(word, words):
                            notes[_JOINABLE, w] &= rows[v, w]
            usable &= ~blamed
    return work
