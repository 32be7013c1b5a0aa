"""Peeling: find independent sets that chance cannot explain, take them out, and go on.

Large classes fall first, and each one that leaves takes its noise with it, which exposes the next.
"""

import math
from collections import Counter

import numpy as np

from planted.graph import Graph
from planted.recovery.chance import BEYOND_CHANCE, profile_surprise, set_surprise, surprising_size
from planted.recovery.remainder import Remainder
from planted.recovery.scouts import Affinities, BeamScout, PivotScout, Scout
from planted.runtime.budget import Budget
from planted.runtime.effort import LONGEST_STEP, SHORTEST_STEP
from planted.runtime.jit import Array
from planted.search.sets.beam import DEPTH

_AFFINITY_VERTICES = 8000
_MEMORY = 0.95  # What is left of a scout's record after each find.
_EVIDENT_AFTER = 3
_LIKELY, _PLAUSIBLE = 2.0, -2.5


def _scouts(graph: Graph, budget: Budget, profiles: bool) -> list[Scout]:
    scouts: list[Scout] = [PivotScout(graph, depth, budget) for depth in (1, 2, 3)]
    if surprising_size(graph.n, graph.density, BEYOND_CHANCE) < DEPTH:
        scouts.append(BeamScout(graph.n))
        if profiles and graph.n <= _AFFINITY_VERTICES and 0 < graph.density < 1:
            affinities = Affinities(graph, budget)
            scouts += [BeamScout(graph.n, affinities, sign) for sign in (-1, 1)]
    return scouts


class Peeling:
    """A search for disjoint independent sets that can be paused and resumed.

    With `strict`, every class is beyond chance by its size alone. Without, classes are good guesses for a coloring.
    With `size`, a class is any set of at least that many vertices, surprising or not.

    Attributes
    ----------
    classes : list of numpy.ndarray
        The sets taken, as positions.
    found_at : list of float
        The work done when each was found.
    largest : numpy.ndarray
        The largest other set seen among the remaining vertices.
    finders : collections.Counter
        How many classes each kind of search found.
    work, drought : float
        The work done in all, and since the last class.
    convinced_at : float
        The work done when the last class was found that did not need the bar lowered.
    """

    def __init__(self, graph: Graph, budget: Budget, *, strict: bool = False, size: int | None = None) -> None:
        self._graph, self._budget, self._strict, self._size = graph, budget, strict, size
        self._scouts = _scouts(graph, budget, profiles=not strict)
        self.remainder = Remainder(graph, budget)
        self.classes: list[Array] = []
        self.found_at: list[float] = []
        self.largest = np.empty(0, np.int64)
        self.finders: Counter[str] = Counter()
        self.work = self.drought = self.convinced_at = 0.0

    @property
    def evident(self) -> bool:
        """Whether enough classes have stood out to expect more."""
        return len(self.classes) >= _EVIDENT_AFTER

    @property
    def _threshold(self) -> float:
        """The surprise that makes a class.

        Once a planting is evident a wrong class costs little, since the endgame dissolves it. The bar then sinks
        during a drought, because the largest classes left may be no larger than a few accidents.
        """
        if self._strict or not self.evident:
            return BEYOND_CHANCE
        return max(_PLAUSIBLE, _LIKELY - 1.5 * math.log2(1 + 24 * self.drought / self.convinced_at))

    @property
    def wanted(self) -> int:
        """The size at which a set becomes a class."""
        return self._size or surprising_size(self.remainder.size, self._graph.density, self._threshold)

    @property
    def finished(self) -> bool:
        """Whether too few vertices remain to hold another class."""
        return self.remainder.size < self.wanted

    def take(self, members: Array, finder: str) -> None:
        """Make a class of an independent set of remaining vertices."""
        self.classes.append(np.sort(members))
        self.found_at.append(self.work)
        self.finders[finder] += 1
        self.remainder.remove(members)
        self.largest = np.setdiff1d(self.largest, members, assume_unique=True)
        self.drought = 0

    def resume(self, earlier: "Peeling") -> None:
        """Begin with the classes that a search under another budget found."""
        if earlier.classes:
            self.classes, self.found_at, self.finders = earlier.classes, earlier.found_at, earlier.finders
            self.work, self.convinced_at = earlier.work, earlier.convinced_at
            del earlier.remainder  # Its copy of the graph must go before ours is made.
            self.remainder.remove(np.concatenate(self.classes))

    def step(self) -> None:
        """Send out the scout that has lately found the most for its work, and take what it finds."""
        size = self.remainder.size
        scout = min(self._scouts, key=lambda s: (s.work + 2 * s.trip_cost(size)) / (s.finds + s.promise))
        # Rounds grow with the evidence that they will not be wasted, and never depend on the number of workers.
        length = min(max(scout.drought / 4, self.work / 64, SHORTEST_STEP), 8 * LONGEST_STEP)
        classes_left = size // max(1, len(self.classes[-1])) if self.classes and scout.drought == 0 else math.inf
        trips = 2 * int(np.clip(min(length / scout.trip_cost(size), classes_left / 2) / 2, 1, 128))
        wanted = self.wanted
        reports = self._budget.map(lambda trip: self._trip(scout, wanted, *trip), scout.plan(self.remainder, trips))
        work = 100_000 + 20 * size + sum(spent for _, spent in reports)
        self.work += work
        self.drought += work
        judged = [found for sets, _ in reports for found in sets]
        finds = self._harvest([*judged, self._judge(self.largest, False)] if self.largest.size else judged, scout.name)
        # A scout whose luck has turned loses its credit, or the others would wait many times its drought.
        scout.finds = scout.finds + finds if finds else scout.finds * scout.work / (scout.work + work)
        scout.work += work
        scout.drought = scout.drought + work if finds == 0 else 0
        for each in self._scouts:
            each.work *= _MEMORY**finds
            each.finds *= _MEMORY**finds
        total = self._graph.n if self.classes and not self._strict else None  # Only a coloring ends by covering.
        self._budget.report("looking for classes", self._graph.n - self.remainder.size, total)

    def _trip(self, scout: Scout, wanted: int, pivots: Array, tried: int) -> tuple[list[tuple[float, Array]], int]:
        """Sets of positions, each with a margin that is at least 0 if it can be a class; and the work done."""
        if self._budget.exhausted:
            return [], 0
        sets, work = scout.explore(self.remainder, pivots, tried)
        if len(sets[0]) >= wanted - 1 - wanted // 16:
            sets[0], spent = self.remainder.refine(sets[0])
            work += spent
        work += scout.judges_profiles * len(sets) * (30_000 + 10 * self._graph.n)
        return [self._judge(self.remainder.origin[rows], scout.judges_profiles) for rows in sets], work

    def _judge(self, members: Array, by_profile: bool) -> tuple[float, Array]:
        surprise = set_surprise(self.remainder.size, len(members), self._graph.density)
        if by_profile:
            surprise = max(surprise, profile_surprise(self._graph, members) + min(0, surprise))
        return len(members) - self._size if self._size else surprise - self._threshold, members

    def consider(self, members: Array, finder: str) -> None:
        """Treat an independent set of remaining vertices, found elsewhere, as a scout's."""
        if len(members) > len(self.largest):
            rows, _ = self.remainder.refine(self.remainder.locate(members))
            self._harvest([self._judge(self.remainder.origin[rows], False)], finder)

    def _harvest(self, judged: list[tuple[float, Array]], finder: str) -> int:
        """Take the disjoint sets with a margin, best first. Return how many."""
        taken, finds = np.zeros(self._graph.n, bool), 0
        lowered = max(0, _LIKELY - self._threshold)
        for margin, members in sorted(judged, key=lambda pair: -pair[0]):
            if taken[members].any():
                continue
            if margin >= 0:
                taken[members] = True
                self.convinced_at = self.work if margin >= lowered else self.convinced_at
                self.take(members, finder)
                finds += 1
            elif len(members) > len(self.largest):
                self.largest = members
        return finds
