"""A case: the sets that are left after some decisions, and their best fractional cover."""

from dataclasses import dataclass, replace

import numpy as np

from planted.checker.heavy_sets import MAX_WEIGHT
from planted.checker.set_lists import as_sets, joined, labels_from, merged, narrowed, weigh
from planted.graph import bits
from planted.refutation.price.lists import STEP
from planted.refutation.price.simplex import PAUSED, Basis, Simplex
from planted.runtime.effort import Steps
from planted.runtime.jit import Array

_UNIT = 2**20  # The weight of a full set. Rounding then costs the bound at most n / 2²⁰.
_MARGIN = 1e-3  # By which a bound must pass the colors, to survive rounding.
_MOST_PIVOTS_PER_VERTEX = 50


@dataclass(frozen=True)
class Case:
    """Whether `colors` of the `sets` cover all the vertices. `groups` are labels that are equal on merged vertices."""

    colors: int
    sets: Array
    groups: Array
    basis: Basis

    @classmethod
    def first(cls, sets: Array, n: int, colors: int) -> "Case":
        """The case in which nothing is decided."""
        return cls(colors, sets, np.arange(n), Basis.first(n, sets.shape[1]))

    @property
    def goal(self) -> float:
        """The total weight that closes the case."""
        return self.colors + _MARGIN

    @property
    def weights(self) -> Array:
        """The vertex weights so far, as integers."""
        return np.fmin(np.fmax(self.basis.weights * _UNIT, 0), MAX_WEIGHT).astype(np.int64)

    def solve(self) -> Steps[float]:
        """Bring the basis to the best weights, or to some that close the case. Return the work that it took."""
        simplex, total = Simplex(self.sets, self.basis), 0.0
        pivots = 1 + int(STEP / simplex.pivot_work)
        for _ in range(0, _MOST_PIVOTS_PER_VERTEX * len(self.groups), pivots):
            total += (work := simplex.advance(self.goal, pivots))
            yield work
            if simplex.status != PAUSED:
                break
        yield 100_000 + 25 * len(self.sets)  # For what the caller does with the weights.
        return total

    def narrow(self) -> tuple["Case", int]:
        """The case without the sets that are too light to be classes, and the weight of the heaviest."""
        sets, limit = narrowed(self.sets, self.weights, self.colors)
        return replace(self, sets=sets), limit

    def coloring(self) -> Array | None:
        """The labels from the sets of which the fractional cover takes most, if they are enough."""
        uses, n = self.basis.uses * self.basis.sets.any(axis=1), len(self.groups)
        cover = self.basis.sets[np.argsort(-uses, kind="stable")[: self.colors]]
        return labels_from(cover, n) if bits.unpack(np.bitwise_or.reduce(cover), n).all() else None

    def split(self, u: int, v: int) -> tuple["Case", "Case"]:
        """The cases with u and v merged, and joined."""
        first, second = self.groups == self.groups[u], self.groups == self.groups[v]
        one, other = as_sets(np.array([first, second]))
        has_u, has_v = (self.basis.sets[:, x >> 6] >> np.uint64(x & 63) & np.uint64(1) > 0 for x in (u, v))
        groups = np.where(second, self.groups[u], self.groups)
        return (
            Case(self.colors, merged(self.sets, one | other), groups, self.basis.without(has_u != has_v)),
            Case(self.colors, joined(self.sets, one, other), self.groups, self.basis.without(has_u & has_v)),
        )

    def heaviest(self, count: int) -> "Case":
        """The case with only so many of the sets. What closes it says nothing of the whole."""
        if len(self.sets) <= count:
            return self
        return replace(self, sets=self.sets[np.argsort(-weigh(self.sets, self.weights), kind="stable")[:count]])
