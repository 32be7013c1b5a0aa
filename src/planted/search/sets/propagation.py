"""Message passing for one hidden independent set inside a pool of vertices.

Each vertex holds a belief that it is in the set. A step sums the beliefs of its neighbors, takes off the echo of its
own last belief (the Onsager term), and turns the result into odds. That finds a set of about 0.75·√size vertices, and
each pivot that the caller has fixed halves the pool and keeps the set. The pool is copied into a matrix of its own,
which fits a cache where the graph would not.

All sums are of integers and all floats are elementwise, so every processor gets the same answer.
"""

import sys

import numpy as np

from planted.graph.bits import BLOCK, fill_induced, word_count
from planted.runtime.budget import Budget
from planted.runtime.jit import Array, kernel
from planted.runtime.memory import aligned_zeros
from planted.runtime.vectors import LANES, halted, lowest_bit, splat, store
from planted.search.sets.row_sums import GROUP, PLANES, weighted_row_sum

# Chosen for the most sets found per second near the threshold; the optimum is flat in all four.
_STEPS = 16
_ASSUMED_SIZE = 0.8  # In units of √size. Just past the threshold, so that beliefs settle on some set.
_ECHO = 0.8
_DAMPING = np.float32(0.15)

_ONE = np.uint64(1)
_UNITY = np.float32(1)


@kernel
def _rescale(odds: Array, size: int, scale: float, mass: float) -> float:
    """Move `scale` toward the factor on the odds at which the beliefs add up to `mass`."""
    one = np.float32(min(65536, 2_000_000_000 // size))  # Beliefs are added in fixed point, within an int32.
    for _ in range(3):
        factor, total = np.float32(scale), np.int32(0)
        for v in range(size):
            scaled = factor * odds[v]
            total = np.int32(total + np.int32(one * scaled / (_UNITY + scaled)))
        scale *= min(1e3, mass * float(one) / max(int(total), 1))
    return min(scale, 1e20)


@kernel
def _propagate(rows: Array, size: int, weights: Array, listed: Array, planes: Array, sums: Array, state: Array) -> int:
    """Leave in `sums` the total belief of each vertex's neighbors. Return the work done."""
    words, belief, earlier, odds = rows.shape[1], state[0], state[1], state[2]
    for v in range(weights.size):
        weights[v] = v < size
    added = weighted_row_sum(rows, size, words, weights, listed, planes, sums)
    ends = 0
    for v in range(size):
        ends += sums[v]
    p = min(0.999, max(ends, 1) / (size * size))
    variance = p / (1 - p)
    mass = min(size / 4, 16384.0, max(2.0, _ASSUMED_SIZE * np.sqrt(size / variance)))
    unit = scale = mass / size
    for v in range(size):
        belief[v], earlier[v] = unit, 0
    total = squares = size
    for _ in range(_STEPS):
        echo = np.float32(_ECHO * variance * unit * (total - squares * unit))
        gain, mean, own = np.float32(unit / (1 - p)), np.float32(p * total), np.float32(p)
        for v in range(size):
            field = (mean - np.float32(sums[v]) - own * np.float32(weights[v])) * gain - echo * earlier[v]
            power = max(np.float32(0.25), _UNITY + min(field, np.float32(24)) * np.float32(1 / 32))
            power *= power  # (1 + field / 32) ** 32 stands in for exp, which does not vectorize.
            power *= power
            power *= power
            power *= power
            odds[v], earlier[v] = power * power, np.float32(weights[v]) * np.float32(unit)
        scale = _rescale(odds, size, scale, mass)
        factor, grain, total, squares = np.float32(scale), np.float32(min(1 / unit, 16384.0)), 0, 0
        for v in range(size):
            scaled = factor * odds[v]
            belief[v] = _DAMPING * belief[v] + (_UNITY - _DAMPING) * scaled / (_UNITY + scaled)
            weight = np.int32(belief[v] * grain + np.float32(0.5))
            weights[v] = weight
            total += int(weight)
            squares += int(np.int32(weight * weight))
        added += weighted_row_sum(rows, size, words, weights, listed, planes, sums)
    return added * (4 + words // 12) + _STEPS * size


@kernel
def _round(rows: Array, listed: Array, costs: Array, chosen: Array) -> int:
    """Put in `chosen` a maximal independent set of the `listed` vertices, cheapest first. Return its size."""
    blocked = np.zeros(rows.shape[1], np.uint64)
    count, size = listed.size, 0
    while count:
        least = costs[listed[0]]
        for i in range(count):
            least = min(least, costs[listed[i]])
        kept = 0
        for i in range(count):
            v = listed[i]
            if blocked[v >> 6] >> np.uint64(v & 63) & _ONE:
                continue
            if costs[v] == least:
                chosen[size] = v
                size += 1
                for w in range(blocked.size):
                    blocked[w] |= rows[v, w]
            else:
                listed[kept] = v
                kept += 1
        count = kept
    return size


def greedy_set(rows: Array, vertices: Array, costs: Array) -> Array:
    """A maximal independent set among `vertices`, taken in order of ``costs[vertex]``."""
    chosen = np.empty(len(vertices), np.int64)
    return chosen[: _round(rows, vertices.astype(np.int64), costs.astype(np.int32), chosen)]


@kernel
def _search(
    rows: Array, pools: Array, matrix: Array, tiles: Array, columns: Array, weights: Array, planes: Array, sums: Array,
    state: Array, out: Array, enough: int, halt: Array,
) -> int:  # fmt: skip
    vertices, listed = np.empty(len(columns), np.int64), np.empty(len(columns) + GROUP, np.int64)
    chosen, work = np.empty(len(columns), np.int64), 0
    for i in range(len(pools)):
        size = np.int64(0)
        for w in range(pools.shape[1]):
            word = pools[i, w]
            while word:
                vertices[size] = 64 * w + lowest_bit(word)
                size += 1
                word &= word - _ONE
        if size and not halted(halt):
            words = (size + BLOCK - 1) // BLOCK * LANES
            pool = matrix[: (size + 1) * words].reshape(size + 1, words)
            fill_induced(rows, vertices[:size], np.int64(0), size, tiles, columns, pool)
            for w in range(0, words, LANES):
                store(pool, size * words + w, splat(np.uint64(0)))
            work += 2000 + size * (words + rows.shape[1] // 2)
            work += _propagate(pool, size, weights, listed, planes, sums, state)
            for v in range(size):
                listed[v] = v
            found = _round(pool, listed[:size], sums, chosen)
            for j in range(found):
                v = vertices[chosen[j]]
                out[i, v >> 6] |= _ONE << np.uint64(v & 63)
            if found >= enough:
                break
    return work


def search_pools(rows: Array, pools: Array, budget: Budget, *, enough: int = sys.maxsize) -> tuple[Array, int]:
    """For each bit row of `pools`, a maximal independent set within it, as a bit row; and the work done.

    After a set of `enough` vertices, the others are left empty.
    """
    largest = int(np.bitwise_count(pools).sum(axis=1).max(initial=0))
    words = word_count(largest)
    out = np.zeros(pools.shape, np.uint64)
    work = _search(
        rows,
        pools,
        aligned_zeros(((largest + 1) * words,), np.uint64),
        aligned_zeros((rows.shape[1] // LANES, 64, LANES), np.uint64),
        aligned_zeros((largest, LANES), np.uint64),
        np.empty(64 * words, np.int16),
        aligned_zeros((PLANES * words,), np.uint64),
        np.empty(64 * words, np.int32),
        np.empty((3, 64 * words), np.float32),
        out,
        enough,
        budget.halt,
    )
    return out, work
