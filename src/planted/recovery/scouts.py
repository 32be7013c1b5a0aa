"""Scouts: searches for large independent sets among the vertices that peeling has left. Each is a task."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from planted.counts.codegrees import common_neighbor_counts
from planted.graph import Graph, bits
from planted.recovery.chance import BEYOND_CHANCE, surprising_size
from planted.recovery.peeling import Judged, Peeling
from planted.recovery.remainder import Remainder, non_neighbors
from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.runtime.streams import generator
from planted.runtime.tasks import Need, Proposal, Task, Turns
from planted.search.sets.beam import AFFINITY_UNIT, Leak, beam_search
from planted.search.sets.pools import narrow, search_pools

_FAN_OUTS = {1: 1, 2: 24, 3: 12}  # By the number of pivots: the partners tried for each.
_BEAM_SEEDS = 32
_NARROWEST_BEAM, _WIDEST_BEAM = 128, 4096
_MOST_TRIPS = 256  # In one step.
_DEGREE_NOISE = 3  # Degrees within this of each other are tried in an order that the seed decides.
_FIELD = 20  # Bits for a vertex or a degree in a packed rank. A bit matrix has fewer than 2^18 vertices.


class Scout(ABC):
    """A search that makes trips from a few pivots, the least tried and least connected first."""

    name: str
    pivots_per_trip = 1
    judges_profiles = False
    """Whether its sets may stand out by `profile_surprise`, and not only by size."""

    def __init__(self, peeling: Peeling, task: Task) -> None:
        self._peeling, self._task, self._budget = peeling, task, peeling.budget
        self._tries = np.zeros(peeling.graph.n, np.int64)
        self._noise = generator(task.key).integers(_DEGREE_NOISE, size=peeling.graph.n)
        self._drought = 0.0  # Its work since it last found a set that could be a class.

    @abstractmethod
    def trip_cost(self, size: int) -> float:
        """The work of one trip among `size` vertices, roughly."""

    @abstractmethod
    def explore(self, remainder: Remainder, pivots: Array, tried: int) -> tuple[list[Array], int]:
        """Make one trip, on any thread. Return independent sets of rows, and the work done."""

    def _plan(self, remainder: Remainder, trips: int) -> list[tuple[Array, int]]:
        """The pivots of the next trips, as rows, each with how often its first pivot was tried before."""
        rows = bits.members(remainder.alive)
        tries, degrees = self._tries[remainder.origin[rows]], remainder.degrees + self._noise[remainder.origin]
        rank = (tries << 2 * _FIELD) + (degrees[rows] << _FIELD) + np.arange(len(rows))
        wanted = min(len(rows), trips * self.pivots_per_trip)
        chosen = np.sort(np.partition(rank, wanted - 1)[:wanted]) & (1 << _FIELD) - 1
        self._tries[remainder.origin[rows[chosen]]] += 1
        groups = [chosen[i::trips] for i in range(min(trips, wanted))]
        return [(rows[group], int(tries[group[0]])) for group in groups]

    def _trip(self, wanted: int, plan: tuple[Array, int]) -> tuple[list[Judged], int]:
        peeling, remainder = self._peeling, self._peeling.remainder
        if self._budget.exhausted:
            return [], 0
        sets, work = self.explore(remainder, *plan)
        if len(sets[0]) >= wanted - 1 - wanted // 16:
            sets[0], spent = remainder.refine(sets[0])
            work += spent
        work += self.judges_profiles * len(sets) * (30_000 + 10 * peeling.graph.n)
        sets = [remainder.origin[rows] for rows in sets]
        if len(sets[0]) >= wanted and peeling.searched < peeling.left:
            sets[0], spent = peeling.grown(sets[0])
            work += spent
        return [peeling.judge(members, by_profile=self.judges_profiles) for members in sets], work

    def run(self, harvest: Callable[[list[Judged], str, float], int]) -> Turns[None]:
        """Make as many trips at a time as the task's credit covers, and propose what they find to `harvest`."""
        peeling = self._peeling
        while True:
            yield Need(2 * self.trip_cost(peeling.searched))
            trips = self._task.credit / self.trip_cost(peeling.searched)
            if peeling.classes and self._drought == 0:  # More trips than this would find each class several times.
                trips = min(trips, peeling.left / len(peeling.classes[-1]) / 2)
            plans = self._plan(peeling.remainder, 2 * int(np.clip(trips, 2, _MOST_TRIPS) / 2))
            reports = self._budget.map(partial(self._trip, peeling.wanted), plans)
            judged = [found for sets, _ in reports for found in sets]
            work = 100_000 + 20 * peeling.searched + sum(spent for _, spent in reports)
            self._drought = 0 if any(margin >= 0 for margin, _ in judged) else self._drought + work
            yield Proposal(partial(harvest, judged, self.name, work), work)


class _Level(NamedTuple):
    """The `rows` that lie `among` a pool, their `excess` density, the pivots to fix, and a size that is `enough`."""

    rows: Array
    among: Array
    excess: Array
    depth: int
    enough: int


class PivotScout(Scout):
    """Fix `depth` mutually non-adjacent pivots, and pass messages among the vertices adjacent to none of them.

    Each pivot after the first is one of those with the fewest neighbors in the pool so far. In a coloring every vertex
    lacks some neighbors, its classmates, so there it is those with the fewest beside what their degree predicts.
    """

    name = "message passing"

    def __init__(self, peeling: Peeling, task: Task, *, depth: int) -> None:
        super().__init__(peeling, task)
        self._depth, self._share, self._fan_out = depth, 1 - peeling.density, _FAN_OUTS[depth]

    def trip_cost(self, size: int) -> float:
        pool = size * self._share**self._depth
        return 100_000 + self._fan_out ** (self._depth - 1) * (40 * pool + pool**2 / 25)

    def _plan(self, remainder: Remainder, trips: int) -> list[tuple[Array, int]]:
        enough = surprising_size(remainder.size, self._peeling.density, BEYOND_CHANCE)
        excess = np.zeros(len(remainder.rows), np.float32) if self._peeling.strict else remainder.excess
        self._top = _Level(remainder.rows, remainder.alive, excess, self._depth, enough)
        return super()._plan(remainder, trips)

    def explore(self, remainder: Remainder, pivots: Array, tried: int) -> tuple[list[Array], int]:
        found, work = self._descend(self._top, pivots, tried)
        return [found], work

    def _descend(self, level: _Level, pivots: Array, tried: int) -> tuple[Array, int]:
        """The largest set that holds one of `pivots`. A pivot that was tried before goes on to its next partners."""
        rows, among, excess, depth, enough = level
        pools = non_neighbors(rows, pivots, among)
        if depth == 1:
            found, source, work = search_pools(rows, pools, excess, self._budget, enough=enough - 1)
            return np.append(found, pivots[source]), work + 20_000
        largest, work = pivots[:1], 0
        for pivot, pool in zip(pivots, pools, strict=True):
            if len(largest) >= enough or self._budget.exhausted:
                break
            inside, inner, spent = narrow(rows, pool)
            work += spent + 20_000 + 20 * inside.size + inner.size // 8
            if inside.size:
                everyone, own = bits.pack(np.ones(inside.size, bool)), excess[inside]
                surplus = bits.count_within(inner, everyone) - inside.size * own
                places = np.arange(min(self._fan_out, inside.size)) + tried * self._fan_out
                partners = np.argsort(surplus, kind="stable")[places % inside.size]
                found, spent = self._descend(_Level(inner, everyone, own, depth - 1, enough - 1), partners, 0)
                largest, work = max(largest, np.append(inside[found], pivot), key=len), work + spent
        return largest, work


class BeamScout(Scout):
    """Beam search, wider the longer it goes without a find."""

    name = "beam search"
    pivots_per_trip = _BEAM_SEEDS

    def _width(self, size: int) -> int:
        return int(np.clip(self._drought / 16 / self._state_cost(size), _NARROWEST_BEAM, _WIDEST_BEAM))

    @staticmethod
    def _state_cost(size: int) -> float:
        return 1000 + min(size, 3000) * (4 + size / 1000)

    def trip_cost(self, size: int) -> float:
        return 200_000 + self._width(size) * self._state_cost(size)

    def _grow(self, remainder: Remainder, pivots: Array, leak: Leak | None) -> tuple[list[Array], int]:
        pools = non_neighbors(remainder.rows, pivots, remainder.alive)
        sets, work = beam_search(remainder.rows, pivots, pools, width=self._width(remainder.size), leak=leak)
        return sets, work + 100_000

    def explore(self, remainder: Remainder, pivots: Array, tried: int) -> tuple[list[Array], int]:
        sets, work = self._grow(remainder, pivots, None)
        return sets[:1], work


def _affinities(graph: Graph, budget: Budget) -> Array:
    """How many neighbors each pair shares beyond what their degrees predict, in standard deviations."""
    n, p = graph.n, graph.density
    excess = (graph.degrees() - n * p / 2).astype(np.float32) * np.float32(p)
    out = np.empty((n, n), np.int8)

    def fill(start: int, stop: int) -> None:
        shared = common_neighbor_counts(graph, range(start, stop), budget).astype(np.float32)
        shared -= excess[start:stop, None]
        shared -= excess
        shared *= np.float32(AFFINITY_UNIT / (np.sqrt(n) * p * (1 - p)))
        out[start:stop] = np.rint(shared, out=shared).clip(-127, 127, out=shared)

    budget.split(fill, n, grain=128)
    return out


class LeakScout(BeamScout):
    """Beam search that follows a leak: `sign` says whether classmates share more neighbors than others, or fewer."""

    name = "beam search on shared neighbors"
    judges_profiles = True

    def __init__(self, peeling: Peeling, task: Task, *, sign: int) -> None:
        super().__init__(peeling, task)
        self._sign = sign

    def run(self, harvest: Callable[[list[Judged], str, float], int]) -> Turns[None]:
        graph = self._peeling.view
        yield Need(work := graph.n**2 * (3 + graph.n / 1000))
        self._affinities = _affinities(graph, self._budget)
        yield work
        yield from super().run(harvest)

    def explore(self, remainder: Remainder, pivots: Array, tried: int) -> tuple[list[Array], int]:
        sets, work = self._grow(remainder, pivots, (self._affinities, remainder.origin, self._sign))
        return sets[:4], work  # A class may be smaller than the largest set, which only chance made larger.
