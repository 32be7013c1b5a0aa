"""Peeling: take out independent sets that chance cannot explain, and go on among the rest.

Large classes fall first, and each one that leaves takes its noise with it, which exposes the next. Where
classes are larger than they need be to be found, the searches look only at a random sample of the vertices: a class
that is known there gives away its other members, as the vertices with no neighbor in it.
"""

import math
import statistics
from collections import Counter
from threading import RLock

import numpy as np

from planted.graph import Graph
from planted.recovery.chance import BEYOND_CHANCE, null_fits_set, profile_surprise, set_surprise, surprising_size
from planted.recovery.remainder import Remainder, refined
from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.runtime.streams import generator

_EVIDENT_AFTER = 3  # Classes.
_LIKELY, _PLAUSIBLE = 2.0, -4.0  # The surprise that then makes a class: at first, and after a long wait.
_SINKING, _WAIT_SCALE = 1.5, 24  # It sinks by this much each time the wait doubles, from 1/24 of the work so far.
_SMALLEST_SAMPLE = 8000  # Vertices. Up to here a search costs little more than in proportion to them.
_SAMPLE_SIGNAL = 0.8  # A sample is so large that a class has this times √(pool) members there, after one pivot.
_ONE_PIVOT_SIGNAL = 0.68  # The least at which a second pivot is not worth its guesses.
_ONE_PIVOT_PATIENCE = 4  # After this many mean waits, the classes that one pivot can find are taken to be gone.
_SAMPLE_MARGIN = 1.5  # It also has this many times the members that make a set surprising.
_SAMPLE_PATIENCE = 12  # While no class turns up, a sample grows until its pool has 1/12 as many pairs as the wait work.
_RECENT = 8  # Classes, whose mean size stands for that of the others.
_SAMPLE_SLACK = 1.3  # A sample is drawn again when it is off by this factor, and is all if it is nearly all.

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
    searched : int
        How many of the free vertices the `remainder` holds.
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
        self._p = min(max(self.density, 1e-6), 1 - 1e-6)
        self.classes: list[Array] = []
        self.free, self.left = np.ones(graph.n, bool), graph.n
        self.largest = np.empty(0, np.int64)
        self.finders: Counter[str] = Counter()
        self.found_at: list[float] = []
        self.work = self.drought = self.convinced_at = 0.0
        self._view = None if cliques else graph
        self._remainder: Remainder | None = None
        self._lock = RLock()
        self.searched = self._sample_size()

    @property
    def view(self) -> Graph:
        """The graph in which the classes are independent sets."""
        with self._lock:
            self._view = self._view or self.graph.complement()
            return self._view

    @property
    def remainder(self) -> Remainder:
        """The free vertices of the `view` that are searched. It is made when a search on bit rows asks for it."""
        with self._lock:
            if self._remainder is None:
                vertices = np.flatnonzero(self.free)
                if self.searched < self.left:
                    vertices = np.sort(generator(int(self.work)).choice(vertices, self.searched, replace=False))
                self._remainder = Remainder(self.view, self.budget, vertices)
            return self._remainder

    @property
    def _classes_left(self) -> float:
        """An estimate, which takes them to be like the last few."""
        return self.left / statistics.fmean(map(len, self.classes[-_RECENT:]))

    def _size_for(self, signal: float) -> float:
        """Among how many of the free vertices a class has `signal` times √(pool) members, after one pivot."""
        return (signal * self._classes_left * (1 - self._p)) ** 2 / self._p

    @property
    def one_pivot_suffices(self) -> bool:
        """Whether the classes are so large that message passing finds them from a single member."""
        coming = len(self.classes) * self.drought < _ONE_PIVOT_PATIENCE * self.work
        return bool(self.classes) and coming and self.searched >= self._size_for(_ONE_PIVOT_SIGNAL)

    def _sample_size(self) -> int:
        """How many vertices to search."""
        size = max(_SMALLEST_SAMPLE, math.sqrt(self.drought / _SAMPLE_PATIENCE) / (1 - self._p) ** 2)
        if self.classes:
            size = max(size, self._size_for(_SAMPLE_SIGNAL))
            size = max(size, _SAMPLE_MARGIN * self._classes_left * surprising_size(int(size), self._p, BEYOND_CHANCE))
        return self.left if _SAMPLE_SLACK * size > self.left else int(size)

    def _resample(self) -> None:
        """Drop the remainder if it is far from the size that is now wanted."""
        size, held = self._sample_size(), self._remainder.size if self._remainder else 0
        fits = held == self.left if size == self.left else size / _SAMPLE_SLACK <= held <= size * _SAMPLE_SLACK
        self.searched, self._remainder = (held, self._remainder) if fits else (size, None)

    def grown(self, members: Array) -> tuple[Array, int]:
        """An independent set of free vertices, `refined` among all of those; and the work done."""
        return refined(self.view.rows, np.flatnonzero(self.free), members, self.density, self.budget)

    def rest(self) -> tuple[Array, Graph]:
        """The positions of the free vertices, and their subgraph."""
        vertices = np.flatnonzero(self.free)
        return vertices, self.graph.subgraph(vertices, self.budget) if self.classes else self.graph

    @property
    def evident(self) -> bool:
        """Whether so many classes have been found that more are expected."""
        return len(self.classes) >= _EVIDENT_AFTER

    @property
    def _threshold(self) -> float:
        """The surprise that makes a class.

        Once a planting is evident a wrong class costs little, since the endgame dissolves it. So if no class turns up
        for a while, smaller sets are accepted: the largest classes left may be no larger than a few accidents.
        """
        if self.strict or not self.evident:
            return BEYOND_CHANCE
        wait = self.work / self.convinced_at - 1
        return max(_PLAUSIBLE, _LIKELY - _SINKING * math.log2(1 + _WAIT_SCALE * wait))

    @property
    def wanted(self) -> int:
        """The size at which a set of the `remainder` becomes a class, or is likely to be part of one."""
        surprising = surprising_size(self.searched, self.density, self._threshold)
        return min(self._size or surprising, surprising if self.searched < self.left else self.left + 1)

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
        self._resample()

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
        self._resample()
        return len(self.classes) - known
