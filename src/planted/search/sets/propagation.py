"""Message passing for one hidden independent set in a bit matrix.

Each vertex holds a belief that it is in the set. A step sums the beliefs of its neighbors, takes off the echo of its
own last belief (the Onsager term), and turns the result into odds. That finds a set of about 0.75·√size vertices.

All sums are of integers and all floats are elementwise, so every processor gets the same answer.
"""

import numpy as np

from planted.runtime.jit import Array, kernel
from planted.runtime.memory import aligned_words
from planted.search.sets.row_sums import GROUP, PLANES, weighted_row_sum

# Chosen for the most sets found per second near the threshold; the optimum is flat in all five.
_STEPS = 20
_ASSUMED_SIZE = 0.78  # In units of √size. Just past the threshold, so that beliefs settle on some set.
_ECHO = 0.8
_DAMPING = np.float32(0.15)
_COARSENESS = 2  # Beliefs are summed in units of so many times their mean. Those that round to zero cost nothing.

_SETTLED = 0.1  # Beliefs have found their set when it has this share of the usual edges.
_HEAVIEST = 16384.0
_UNITY = np.float32(1)


@kernel
def _exponential(field: float) -> float:
    """(1 + field / 32) ** 32, which stands in for exp because it vectorizes."""
    power = max(np.float32(0.25), _UNITY + min(field, np.float32(24)) * np.float32(1 / 32))
    power *= power
    power *= power
    power *= power
    power *= power
    return power * power


@kernel
def _rescale(odds: Array, scale: float, mass: float) -> float:
    """Move `scale` toward the factor on the odds at which the beliefs add up to `mass`."""
    one = np.float32(min(65536, 2_000_000_000 // odds.size))  # Beliefs are added in fixed point, within an int32.
    for _ in range(3):
        factor, total = np.float32(scale), np.int32(0)
        for v in range(odds.size):
            scaled = factor * odds[v]
            total = np.int32(total + np.int32(one * scaled / (_UNITY + scaled)))
        scale *= min(1e3, mass * float(one) / max(int(total), 1))
    return min(scale, 1e20)


@kernel
def _believe(odds: Array, scale: float, unit: float, belief: Array, weights: Array) -> tuple[int, int]:
    """Update each `belief`, and round it to `weights` of a `unit`. Return their sum, and that of their squares."""
    factor, grain, total, squares = np.float32(scale), np.float32(1 / unit), np.int32(0), np.int32(0)
    for v in range(odds.size):
        scaled = factor * odds[v]
        belief[v] = _DAMPING * belief[v] + (_UNITY - _DAMPING) * scaled / (_UNITY + scaled)
        weights[v] = weight = np.int32(belief[v] * grain + np.float32(0.5))
        total, squares = np.int32(total + weight), np.int32(squares + weight * weight)
    return int(total), int(squares)


@kernel
def _edge_ends(weights: Array, sums: Array, size: int) -> int:
    ends = 0
    for v in range(size):
        ends += np.int32(np.int32(weights[v]) * np.int32(sums[v]))
    return ends


@kernel
def propagate(rows: Array, excess: Array) -> tuple[Array, int]:
    """The total belief of each vertex's neighbors, which is least in the hidden set; and the work done.

    `rows` has one row more than vertices, of zeros. `excess` is the density of each vertex in the whole graph less the
    mean, if that graph is made of such sets, and else zero. Every vertex then lacks neighbors somewhere, and one that
    lacks few elsewhere is the likelier to lack them here.
    """
    size, words = len(rows) - 1, rows.shape[1]
    weights, sums = np.zeros(64 * words, np.int16), np.empty(64 * words, np.uint16)
    lists, planes = np.empty((2, size + GROUP), np.int64), aligned_words(PLANES * words)
    belief, earlier, odds = np.empty(size, np.float32), np.zeros(size, np.float32), np.empty(size, np.float32)
    weights[:size] = 1
    added = weighted_row_sum(rows, weights, lists, planes, sums)
    p = min(0.999, max(_edge_ends(weights, sums, size), 1) / (size * size))
    variance = p / (1 - p)
    mass = min(size / 4, _HEAVIEST, max(2.0, _ASSUMED_SIZE * np.sqrt(size / variance)))
    unit = scale = mass / size
    belief[:] = unit
    total = squares = size
    work = 0
    for _ in range(_STEPS):
        echo = np.float32(_ECHO * variance * unit * (total - squares * unit))
        gain, mean, own = np.float32(unit / (1 - p)), np.float32(p * total), np.float32(p)
        pull, worth = np.float32(mass / (1 - p)), np.float32(unit)
        for v in range(size):
            lacking = mean - np.float32(sums[v]) - own * np.float32(weights[v])
            odds[v] = _exponential(lacking * gain + pull * excess[v] - echo * earlier[v])
            earlier[v] = np.float32(weights[v]) * worth
        scale, unit = _rescale(odds, scale, mass), max(_COARSENESS * mass / size, 1 / _HEAVIEST)
        total, squares = _believe(odds, scale, unit, belief, weights)
        added += weighted_row_sum(rows, weights, lists, planes, sums)
        work += 300 + size
        if _edge_ends(weights, sums, size) < _SETTLED * p * (total * total - squares):
            break
    return sums[:size], work + added * (2 + words // 10)
