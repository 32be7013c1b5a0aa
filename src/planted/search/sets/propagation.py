"""Message passing for one hidden independent set in a bit matrix.

Each vertex holds a belief that it is in the set. A step sums the beliefs of its neighbors, takes off the echo of its
own earlier beliefs (the Onsager term), and turns that *field* into odds. That finds a set of about 0.75·√size vertices.

The set's size is unknown, and with it how far the fields can be trusted. So their spread is fixed in advance, and rises
with each step. Left to itself it feeds on noise, and in a large matrix settles on an accident within a few steps.

All sums are of integers and all floats are elementwise, so every processor gets the same answer.
"""

from typing import Any

import numpy as np

from planted.runtime.jit import Array, kernel
from planted.runtime.memory import aligned
from planted.runtime.vectors import LANES
from planted.search.sets.row_sums import GROUP, PLANES, weighted_row_sum

# Chosen for the most sets found per second near the threshold; the optimum is flat in all of them.
_STEPS = 22
_FIRST_SPREAD, _LAST_SPREAD = 0.9, 2.3  # Standard deviations of the logarithm of the odds.
_ASSUMED_SIZE = 0.9  # In units of √size.
_ECHO = 1.05
_DAMPING = np.float32(0.3)
_COARSENESS = 2.5  # Beliefs are summed in units of so many times their mean. Those that round to zero cost nothing.

_SETTLED = 0.1  # Beliefs have found their set when it has this share of the usual edges.
_PLAUSIBLE = 0.5  # A vertex whose neighbors have less than this share of the usual belief may be a member.
_HEAVIEST = 16384.0
_FIELD_GRAIN = np.float32(8)  # Fields are added up in fixed point, with so many steps to a weight of 1.
_UNITY = np.float32(1)


@kernel
def _exponential(field: Any) -> Any:
    """(1 + field / 32) ** 32, which stands in for exp because it vectorizes."""
    power: Any = max(np.float32(0.25), _UNITY + min(field, np.float32(24)) * np.float32(1 / 32))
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
def _mean_and_deviation(fields: Array) -> tuple[float, float]:
    total = squares = 0
    for v in range(fields.size):
        value = int(np.int32(fields[v] * _FIELD_GRAIN))
        total, squares = total + value, squares + value * value
    mean = total / fields.size
    return mean / float(_FIELD_GRAIN), np.sqrt(max(1.0, squares / fields.size - mean * mean)) / _FIELD_GRAIN


@kernel
def _weigh(odds: Array, scale: float, unit: float, weights: Array) -> tuple[int, int]:
    """Round the beliefs to `weights` of a `unit`. Return their sum, and that of their squares."""
    factor, grain, total, squares = np.float32(scale), np.float32(1 / unit), np.int32(0), np.int32(0)
    for v in range(odds.size):
        scaled = factor * odds[v]
        weights[v] = weight = np.int32(scaled / (_UNITY + scaled) * grain + np.float32(0.5))
        total, squares = np.int32(total + weight), np.int32(squares + weight * weight)
    return int(total), int(squares)


@kernel
def _edge_ends(weights: Array, sums: Array, size: int) -> int:
    ends = 0
    for v in range(size):
        ends += int(np.int32(np.int32(weights[v]) * np.int32(sums[v])))
    return ends


@kernel
def propagate(rows: Array, excess: Array) -> tuple[Array, int]:
    """A cost for each vertex, which is least in the hidden set; and the work done.

    Costs count the neighbors among the plausible members, so that a stray does not outvote the members that it keeps
    out. Ties go by the belief of all neighbors, and then by their number.

    `rows` has one row more than vertices, of zeros. `excess` is the density of each vertex in the whole graph less the
    mean, if that graph is made of such sets, and else zero. Every vertex then lacks neighbors somewhere, and one that
    lacks few elsewhere is the likelier to lack them here.
    """
    size, words = len(rows) - 1, rows.shape[1]
    weights, sums = np.zeros(64 * words, np.int16), np.empty(64 * words, np.uint16)
    lists, planes = np.empty((2, size + GROUP), np.int64), aligned(np.empty(PLANES * words + LANES, np.uint64))
    fields, earlier, odds = np.zeros(size, np.float32), np.zeros(size, np.float32), np.empty(size, np.float32)
    weights[:size] = 1
    added = weighted_row_sum(rows, weights, lists, planes, sums)
    costs = sums[:size].astype(np.int64)
    p = min(0.999, max(_edge_ends(weights, sums, size), 1) / (size * size))
    mass = min(size / 4, _HEAVIEST, max(2.0, _ASSUMED_SIZE * np.sqrt(size * (1 - p) / p)))
    scale, unit = mass / size, max(_COARSENESS * mass / size, 1 / _HEAVIEST)
    total, echo, fresh, work = size, np.float32(0), np.float32(1 / _COARSENESS), 0
    for step in range(_STEPS):
        density, everyone = np.float32(p), np.float32(total)
        for v in range(size):
            own = np.float32(weights[v])
            lacking = density * (everyone - own) + everyone * excess[v] - np.float32(sums[v])
            fields[v] = _DAMPING * fields[v] + fresh * (lacking - echo * earlier[v])
            earlier[v] = _DAMPING * earlier[v] + fresh * own
        mean, deviation = _mean_and_deviation(fields)
        gain = (_FIRST_SPREAD + (_LAST_SPREAD - _FIRST_SPREAD) * step / (_STEPS - 1)) / deviation
        for v in range(size):
            odds[v] = _exponential(np.float32(gain) * (fields[v] - np.float32(mean)))
        scale = _rescale(odds, scale, mass)
        total, squares = _weigh(odds, scale, unit, weights)
        echo, fresh = np.float32(_ECHO * p * (1 - p) * gain * (total - squares * unit)), _UNITY - _DAMPING
        added += weighted_row_sum(rows, weights, lists, planes, sums)
        work += 300 + size
        if _edge_ends(weights, sums, size) < _SETTLED * p * (total * total - squares):
            break
    for v in range(size):
        costs[v] += np.int64(sums[v]) << 16
        weights[v] = sums[v] < _PLAUSIBLE * p * total
    added += weighted_row_sum(rows, weights, lists, planes, sums)
    for v in range(size):
        costs[v] += np.int64(sums[v]) << 32
    return costs, work + added * (2 + words // 8)
