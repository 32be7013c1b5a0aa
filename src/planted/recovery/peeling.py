"""Peeling: take out independent sets that chance cannot explain, and go on among the rest.

Large classes fall first, and each one that leaves takes its noise with it, which exposes the next.
"""

import math
from collections import Counter
from threading import RLock

import numpy as np

from planted.graph import Graph
from planted.recovery.chance import BEYOND_CHANCE, null_fits_set, profile_surprise, set_surprise, surprising_size
from planted.recovery.remainder import Remainder
from planted.runtime.budget import Budget
from planted.runtime.jit import Array

_EVIDENT_AFTER = 3  # Classes. After so many, more are expected.
_LIKELY, _PLAUSIBLE = 2.0, -2.5  # The surprise that then makes a class: at first, and after a long wait.
_SINKING, _WAIT_SCALE = 1.5, 24  # It sinks by this much each time the wait doubles, from 1/24 of the work so far.

Judged = tuple[float, Array]
"""A set of positions after its margin, which is at least 0 if the set can be a class."""


class Peeling:
    """The disjoint independent sets of `graph`, or its `cliques`, that searches have found so far.

    With `strict`, every class is beyond chance by its size alone. Without, classes are good guesses for a coloring.
    With `size`, a class is any set of at least that many vertices, surprising or not.

    Attributes
    ----------
    classes : list of numpy.ndarray
        The sets taken, as positions.
    free, left
        Whether each vertex is in no class, and how many are not.
    largest : numpy.ndarray
        The largest other set seen among those.
    finders : collections.Counter
        How many classes each kind of search found.
    work, drought : float
        The work of the searches in all, and since the last class.
    found_at : list of float
        The work done when each class was found.
    convinced_at : float
        The same for the last class that was taken without lowering the bar.
    """

    def __init__(
        self, graph: Graph, budget: Budget, *, cliques: bool = False, strict: bool = False, size: int | None = None
    ) -> None:
        self.graph, self.budget, self.cliques, self.strict, self._size = graph, budget, cliques, strict, size
        self.density = 1 - graph.density if cliques else graph.density
        self.classes: list[Array] = []
        self.free, self.left = np.ones(graph.n, bool), graph.n
        self.largest = np.empty(0, np.int64)
        self.finders: Counter[str] = Counter()
        self.found_at: list[float] = []
        self.work = self.drought = self.convinced_at = 0.0
        self._view = None if cliques else graph
        self._remainder: Remainder | None = None
        self._lock = RLock()

    @property
    def view(self) -> Graph:
        """The graph in which the classes are independent sets."""
        with self._lock:
            self._view = self._view or self.graph.complement()
            return self._view

    @property
    def remainder(self) -> Remainder:
        """The free vertices of the `view`. It is made when a search on bit rows first asks for it."""
        with self._lock:
            if self._remainder is None:
                self._remainder = Remainder(self.view, self.budget)
                self._remainder.remove(np.flatnonzero(~self.free))
            return self._remainder

    def rest(self) -> tuple[Array, Graph]:
        """The positions of the free vertices, and their subgraph."""
        vertices = np.flatnonzero(self.free)
        return vertices, self.graph.subgraph(vertices, self.budget) if self.classes else self.graph

    @property
    def _threshold(self) -> float:
        """The surprise that makes a class.

        Once a planting is evident a wrong class costs little, since the endgame dissolves it. So if no class turns up
        for a while, smaller sets are accepted: the largest classes left may be no larger than a few accidents.
        """
        if self.strict or len(self.classes) < _EVIDENT_AFTER:
            return BEYOND_CHANCE
        return max(_PLAUSIBLE, _LIKELY - _SINKING * math.log2(1 + _WAIT_SCALE * self.drought / self.convinced_at))

    @property
    def wanted(self) -> int:
        """The size at which a set becomes a class."""
        return self._size or surprising_size(self.left, self.density, self._threshold)

    @property
    def finished(self) -> bool:
        """Whether too few vertices remain to hold another class."""
        if self._size:
            return self.left < self._size
        return set_surprise(self.left, self.left, self.density) < self._threshold or self.left == 0

    def judge(self, members: Array, *, by_profile: bool = False) -> Judged:
        """How a set of free vertices stands. `by_profile` lets it stand out by more than its size."""
        if self._size:
            return len(members) - self._size, members
        surprise = set_surprise(self.left, len(members), self.density)
        if by_profile:
            surprise = max(surprise, profile_surprise(self.view, members) + min(0, surprise))
        margin = surprise - self._threshold
        if self.strict and margin >= 0 and not null_fits_set(self.graph, members):
            return -1, members
        return margin, members

    def take(self, members: Array, finder: str) -> None:
        """Make a class of a set of free vertices."""
        self.classes.append(np.sort(members))
        self.found_at.append(self.work)
        self.finders[finder] += 1
        self.free[members], self.left, self.drought = False, self.left - len(members), 0
        self.largest = self.largest[self.free[self.largest]]
        if self._remainder:
            self._remainder.remove(members)

    def harvest(self, judged: list[Judged], finder: str, work: float) -> int:
        """Take the sets that a search found with `work`, best first, if they have a margin. Return how many."""
        self.work, self.drought, known = self.work + work, self.drought + work, len(self.classes)
        lowered = max(0, _LIKELY - self._threshold)
        earlier = [self.judge(self.largest)] if lowered and self.largest.size else []
        for margin, members in sorted([*judged, *earlier], key=lambda pair: -pair[0]):
            if not self.free[members].all():
                continue
            if margin >= 0:
                self.convinced_at = self.work if margin >= lowered else self.convinced_at
                self.take(members, finder)
            elif len(members) > len(self.largest):
                self.largest = members
        return len(self.classes) - known
