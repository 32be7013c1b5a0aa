"""Ways to look for large independent sets in what remains of a graph. Peeling sends out whichever has been paying."""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np

from planted.counts.codegrees import common_neighbor_counts
from planted.graph import Graph, bits
from planted.recovery.remainder import Remainder, non_neighbors
from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.search.sets.beam import AFFINITY_UNIT, beam_search
from planted.search.sets.propagation import search_pools

# By depth: the partners tried for each pivot, and the promise. Two pivots find the most near the limit of reach.
_FAN_OUTS = {1: 1, 2: 12, 3: 8}
_PROMISES = {1: 0.15, 2: 1.0, 3: 0.15}
_BEAM_SEEDS = 32
_WIDEST_BEAM = 4096


class Scout(ABC):
    """A search that starts from a few pivots, the least tried and least connected first.

    Attributes
    ----------
    work, finds : float
        Its recent cost and success.
    drought : float
        The work it has done since it last found a class.
    """

    name: str
    promise: float
    """The finds that it is credited with in advance, which set its share of the work while nothing turns up."""
    pivots_per_trip = 1
    judges_profiles = False
    """Whether its sets may stand out by `profile_surprise`, and not only by size."""

    def __init__(self, n: int) -> None:
        self.work = self.finds = self.drought = 0.0
        self._tries = np.zeros(n, np.int64)

    def plan(self, remainder: Remainder, trips: int) -> list[tuple[Array, int]]:
        """The pivots of the next trips, as rows, each with how often its first pivot was tried before."""
        rows = bits.members(remainder.alive)
        tries = self._tries[remainder.origin[rows]]
        rank = (tries << 40) + (remainder.degrees[rows] << 20) + np.arange(len(rows))
        wanted = min(len(rows), trips * self.pivots_per_trip)
        chosen = np.sort(np.partition(rank, wanted - 1)[:wanted]) & (1 << 20) - 1
        self._tries[remainder.origin[rows[chosen]]] += 1
        groups = [chosen[i::trips] for i in range(min(trips, wanted))]
        return [(rows[group], int(tries[group[0]])) for group in groups]

    @abstractmethod
    def trip_cost(self, size: int) -> float:
        """The work of one trip among `size` vertices, roughly."""

    @abstractmethod
    def explore(self, remainder: Remainder, pivots: Array, tried: int) -> tuple[list[Array], int]:
        """Make one trip, on any thread. Return independent sets of rows, and the work done."""


class PivotScout(Scout):
    """Fix `depth` mutually non-adjacent pivots, and pass messages among the vertices adjacent to none of them.

    Each pivot after the first is one of those with the fewest neighbors in the pool so far.
    """

    name = "message passing"

    def __init__(self, graph: Graph, depth: int, budget: Budget) -> None:
        super().__init__(graph.n)
        self._depth, self._share, self._budget = depth, 1 - graph.density, budget
        self._fan_out, self.promise = _FAN_OUTS[depth], _PROMISES[depth]

    def trip_cost(self, size: int) -> float:
        pool = size * self._share**self._depth
        return 100_000 + self._fan_out ** (self._depth - 1) * (40 * pool + pool**2 / 8)

    def explore(self, remainder: Remainder, pivots: Array, tried: int) -> tuple[list[Array], int]:
        found, work = self._descend(remainder.rows, remainder.alive, pivots, self._depth, tried)
        return [found], work

    def _descend(self, rows: Array, among: Array, pivots: Array, depth: int, tried: int) -> tuple[Array, int]:
        """The largest set that holds one of `pivots`. A pivot that was tried before goes on to its next partners."""
        pools = non_neighbors(rows, pivots, among)
        if depth == 1:
            sets, work = search_pools(rows, pools, self._budget)
            best = int(np.bitwise_count(sets).sum(axis=1).argmax())
            return np.append(bits.members(sets[best]), pivots[best]), work + 40_000
        largest, work = pivots[:1], 0
        for pivot, pool in zip(pivots, pools, strict=True):
            inside = bits.members(pool)
            if inside.size and not self._budget.exhausted:
                inner, everyone = bits.induce(rows, inside), bits.pack(np.ones(inside.size, bool))
                order = np.argsort(bits.count_within(inner, everyone), kind="stable")
                partners = np.roll(order, -tried * self._fan_out)[: self._fan_out]
                found, spent = self._descend(inner, everyone, partners, depth - 1, 0)
                largest = max(largest, np.append(inside[found], pivot), key=len)
                work += spent + 40_000 + inside.size * (30 + inner.shape[1] + rows.shape[1] // 2)
        return largest, work


class Affinities:
    """How many neighbors each pair shares beyond what their degrees predict, in standard deviations."""

    def __init__(self, graph: Graph, budget: Budget) -> None:
        self._graph, self._budget = graph, budget
        self.cost = graph.n**2 * (3 + graph.n / 1000)

    @cached_property
    def matrix(self) -> Array:
        n, p = self._graph.n, self._graph.density
        excess = (self._graph.degrees() - n * p / 2).astype(np.float32) * np.float32(p)
        out = np.empty((n, n), np.int8)

        def fill(start: int, stop: int) -> None:
            shared = common_neighbor_counts(self._graph, range(start, stop), self._budget).astype(np.float32)
            shared -= excess[start:stop, None]
            shared -= excess
            shared *= np.float32(AFFINITY_UNIT / (np.sqrt(n) * p * (1 - p)))
            out[start:stop] = np.rint(shared, out=shared).clip(-127, 127, out=shared)

        self._budget.split(fill, n, grain=128)
        return out


class BeamScout(Scout):
    """Beam search, wider the longer it goes without a find.

    With `affinities` it also follows a leak: `sign` says whether classmates share more neighbors than others, or fewer.
    """

    pivots_per_trip = _BEAM_SEEDS

    def __init__(self, n: int, affinities: Affinities | None = None, sign: int = 0) -> None:
        super().__init__(n)
        self._affinities, self._sign = affinities, sign
        self._leak: tuple[Array, Array, int] | None = None
        self.name = "beam search" + (" on shared neighbors" if affinities else "")
        self.judges_profiles = affinities is not None
        self.promise = 0.25 if sign < 0 else 0.05
        self.work = affinities.cost if affinities else 0

    def _width(self, size: int) -> int:
        return int(np.clip(self.drought / 16 / self._state_cost(size), 128, _WIDEST_BEAM))

    @staticmethod
    def _state_cost(size: int) -> float:
        return 1000 + min(size, 3000) * (4 + size / 1000)

    def trip_cost(self, size: int) -> float:
        return 200_000 + self._width(size) * self._state_cost(size)

    def plan(self, remainder: Remainder, trips: int) -> list[tuple[Array, int]]:
        if self._affinities:
            self._leak = (self._affinities.matrix, remainder.origin, self._sign)
        return super().plan(remainder, trips)

    def explore(self, remainder: Remainder, pivots: Array, tried: int) -> tuple[list[Array], int]:
        pools = non_neighbors(remainder.rows, pivots, remainder.alive)
        sets, work = beam_search(remainder.rows, pivots, pools, width=self._width(remainder.size), leak=self._leak)
        return sets[: 4 if self._leak else 1], work + 100_000
