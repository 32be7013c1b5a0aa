"""The fractional cover of the vertices by a list of sets, by the dual simplex method with a dense inverse.

A case of the tree differs from its parent in a few sets, so it starts from the parent's basis and needs some dozens of
pivots. Vertex weights stay feasible throughout, and may be used at any time. Nothing here needs to be exact: the
weights are rounded, and judged in integers.
"""

from dataclasses import dataclass

import numpy as np

from planted.runtime.jit import Array, kernel
from planted.runtime.streams import random_word
from planted.runtime.vectors import lowest_bit, popcount

_ONE = np.uint64(1)
_FEASIBLE, _PIVOT, _TIE = 1e-7, 1e-6, 1e-8  # Tolerances: of a use, of a pivot element, and of the ratio test.
_JITTER = 2e-6 / 2**64  # Sets differ in price by this much, which breaks the ties that make the method stall.
_USES, _WEIGHTS, _NORMS, _BARRED = range(4)  # The rows of `numbers`.
OPTIMAL, ENOUGH, PAUSED = range(3)


@kernel
def _tabulate(sets: Array, weights: Array) -> tuple[Array, Array]:
    """Member t of set j at ``[t, j]``, or n past its end; and the reduced cost of each set."""
    largest = 1
    for j in range(len(sets)):
        size = 0
        for w in range(sets.shape[1]):
            size += popcount(sets[j, w])
        largest = max(largest, size)
    members, costs = np.empty((largest, len(sets)), np.uint16), np.empty(len(sets) + weights.size)
    for j in range(len(sets)):
        size, cost, signature = 0, 1.0, _ONE
        for w in range(sets.shape[1]):
            left = sets[j, w]
            signature = random_word(signature, left)
            while left:
                members[size, j] = 64 * w + lowest_bit(left)
                cost -= weights[members[size, j]]
                left &= left - _ONE
                size += 1
        for t in range(size, largest):
            members[t, j] = weights.size
        costs[j] = max(0.0, cost + _JITTER * signature)
    for v in range(weights.size):  # A vertex's surplus is a column too.
        costs[len(sets) + v] = max(0.0, weights[v])
    return members, costs


@kernel
def _entering(members: Array, costs: Array, ray: Array, rates: Array) -> int:
    """The column whose reduced cost runs out first as the weights move along `ray`, or −1 (Harris's ratio test)."""
    count = members.shape[1]
    for j in range(count):
        rates[j] = ray[members[0, j]]
    for t in range(1, len(members) - 1, 2):
        for j in range(count):
            rates[j] += ray[members[t, j]] + ray[members[t + 1, j]]
    for j in range(count if len(members) % 2 == 0 else 0):
        rates[j] += ray[members[len(members) - 1, j]]
    for v in range(ray.size - 1):
        rates[count + v] = -ray[v]
    reach = 1e30
    for j in range(rates.size):
        if costs[j] + _TIE < reach * rates[j] and rates[j] > _PIVOT:
            reach = (costs[j] + _TIE) / rates[j]
    best, steepest = -1, _PIVOT
    for j in range(rates.size):
        if costs[j] <= reach * rates[j] and rates[j] > steepest:
            best, steepest = j, rates[j]
    return best


@kernel
def _exchange(inverse: Array, numbers: Array, leaving: int, column: Array) -> None:
    """Put a column, given in terms of the basis, in place `leaving`. Row v of `inverse` is column v of the inverse."""
    n, pivot = len(inverse), column[leaving]
    uses, norms = numbers[_USES], numbers[_NORMS]
    column[leaving] -= 1
    step = uses[leaving] / pivot
    for i in range(n):
        uses[i] -= step * column[i]
    for v in range(n):
        row, step = inverse[v], inverse[v, leaving] / pivot
        if abs(step) > 1e-12:
            for i in range(n):
                new = row[i] - step * column[i]
                norms[i] += new * new - row[i] * row[i]
                row[i] = new
    numbers[_BARRED, leaving] = 0


@kernel
def _pivot(basis: tuple, sets: Array, members: Array, costs: Array, goal: float, most: int) -> tuple[int, int]:
    """Make up to `most` pivots, until the total weight is the largest or passes `goal`. Return why, and how many."""
    inverse, numbers, basic = basis
    n, weights = len(inverse), numbers[_WEIGHTS]
    ray, column, rates = np.zeros(n + 1), np.empty(n), np.empty(costs.size)
    for pivots in range(most):
        leaving, worst, total = -1, 0.0, 0.0
        for i in range(n):  # Steepest edge.
            total += weights[i]
            fault = abs(numbers[_USES, i]) if numbers[_BARRED, i] else -numbers[_USES, i]
            if fault > _FEASIBLE and fault * fault > worst * numbers[_NORMS, i]:
                leaving, worst = i, fault * fault / max(1e-9, numbers[_NORMS, i])
        if total > goal or leaving < 0:
            return ENOUGH if total > goal else OPTIMAL, pivots
        for v in range(n):
            ray[v] = inverse[v, leaving] if numbers[_USES, leaving] > 0 else -inverse[v, leaving]
        entering = _entering(members, costs, ray, rates)
        step = max(0.0, costs[entering]) / rates[entering] if entering >= 0 else np.inf
        enough = (goal + 0.01 - total) / abs(numbers[_USES, leaving])
        for v in range(n):
            weights[v] += min(step, enough) * ray[v]
        if step >= enough:
            return ENOUGH, pivots + 1
        for j in range(costs.size):
            costs[j] -= step * rates[j]
        surplus = entering - len(sets)
        for i in range(n):
            column[i] = -inverse[surplus, i] if surplus >= 0 else 0.0
        for t in range(len(members) if surplus < 0 else 0):
            v = members[t, entering]
            for i in range(n if v < n else 0):
                column[i] += inverse[v, i]
        for w in range(sets.shape[1]):
            basic[leaving, w] = sets[entering, w] if surplus < 0 else 0
        _exchange(inverse, numbers, leaving, column)
    return PAUSED, most


@dataclass(frozen=True)
class Basis:
    """The state of the method. Place i holds the set ``sets[i]``, which is empty for a vertex's surplus."""

    inverse: Array
    numbers: Array
    sets: Array

    @classmethod
    def first(cls, n: int, words: int) -> "Basis":
        """The basis that uses no set, and gives no vertex any weight."""
        return cls(-np.eye(n), np.outer([-1.0, 0, 1, 0], np.ones(n)), np.zeros((n, words), np.uint64))

    @property
    def uses(self) -> Array:
        """How much of each of `sets` the cover takes."""
        return self.numbers[_USES]

    @property
    def weights(self) -> Array:
        """The weight of each vertex. No listed set weighs much more than 1."""
        return self.numbers[_WEIGHTS]

    def without(self, barred: Array) -> "Basis":
        """A copy that must give up the places flagged in `barred`."""
        numbers = self.numbers.copy()
        numbers[_BARRED, barred] = 1
        return Basis(self.inverse.copy(), numbers, self.sets.copy())


class Simplex:
    """The method at work on `sets`, from `basis`, which it changes. `status` says why it last stopped."""

    def __init__(self, sets: Array, basis: Basis) -> None:
        self._sets, self._basis, self.status = sets, basis, PAUSED
        self._members, self._costs = _tabulate(sets, basis.weights)
        self.pivot_work = 1000 + len(basis.inverse) ** 2 / 6 + 0.5 * self._members.size + 2 * len(sets)
        self._unpaid = 20_000 + 30 * len(sets) + len(basis.inverse) ** 2 / 3

    def advance(self, goal: float, pivots: int) -> float:
        """Make up to so many `pivots`, and stop if the total weight passes `goal`. Return the work done."""
        basis = self._basis.inverse, self._basis.numbers, self._basis.sets
        self.status, made = _pivot(basis, self._sets, self._members, self._costs, goal, pivots)
        work, self._unpaid = made * self.pivot_work + self._unpaid, 0
        return work
