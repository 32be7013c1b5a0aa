"""Finding independent sets that need not cover the graph: peeling and local search take turns."""

import math
from collections.abc import Iterator

import numpy as np

from planted.graph import Graph, bits
from planted.recovery.chance import BEYOND_CHANCE, set_surprise
from planted.recovery.peeling import Peeling
from planted.runtime.budget import Budget
from planted.runtime.effort import SECOND, SHORTEST_STEP, default_effort
from planted.runtime.jit import Array
from planted.runtime.streams import derive
from planted.search.sets.propagation import greedy_set
from planted.search.sets.walks import growing_cliques

_OPENING_VERTICES = 30_000
_PATIENCE = 10
"""Equal sets take about equally long to find, so one more is overdue after this many times their mean wait."""


def count_beyond_chance(n: int, p: float, sets: list[Array]) -> int:
    """How many of the sets, largest first, are each too large for G(n, p) on the vertices that the larger leave."""
    left = n
    for count, size in enumerate(sorted(map(len, sets), reverse=True)):
        if set_surprise(left, size, p) < BEYOND_CHANCE:
            return count
        left -= size
    return len(sets)


class SetSearch:
    """A resumable search for `count` disjoint independent sets of at least `k` vertices. Either may be None."""

    def __init__(self, graph: Graph, k: int | None, count: int | None, budget: Budget, key: int) -> None:
        self._graph, self._k, self._count, self._budget, self._key = graph, k, count, budget, key
        self._peeling = Peeling(graph, budget, strict=True, size=k)
        self._walks: Iterator[Array] | None = None
        self._walked = 0.0  # The work of local search since the last set.
        self._seconds_at_last_set = budget.seconds_left
        # Local search wins on small and structured graphs, and is hopeless against a large random one.
        self._walk_share = min(2.0, (1500 / max(1, graph.n)) ** 1.5)
        if k is None and 0 < graph.n <= _OPENING_VERTICES:
            self._open()

    def _walk(self) -> Iterator[Array]:
        """Local search among the remaining vertices. Each step yields the largest set so far."""
        rest = self._peeling.remainder.vertices()
        view = self._graph.subgraph(rest, self._budget).complement()
        for clique, work in growing_cliques(view, self._budget, derive(self._key, len(rest)), goal=self._k or math.inf):
            self._walked += work
            yield rest[clique]

    def _open(self) -> None:
        """Walk until the record stands. In a structured graph many sets beat chance, and the first should be large."""
        self._walks = self._walk()
        best, enough = next(self._walks), min(default_effort(self._graph.n) / 50, SECOND / 2)
        while self._walked < min(enough, default_effort(self._graph.n) / 8) and not self._budget.exhausted:
            if len(found := next(self._walks)) > len(best):
                best, enough = found, max(enough, 4 * self._walked)
        self._peeling.consider(best, "local search")
        if self._peeling.classes:
            self._start_over()

    def _step(self) -> None:
        peeling, known = self._peeling, len(self._peeling.classes)
        setup = 0 if self._walks else 4 * SHORTEST_STEP + peeling.remainder.size**2 / 8
        if peeling.finished or self._walked + setup < self._walk_share * peeling.drought:
            self._walks = self._walks or self._walk()
            peeling.consider(next(self._walks), "local search")
        else:
            peeling.step()
        if len(peeling.classes) > known:
            self._start_over()

    def _start_over(self) -> None:
        self._walks, self._walked, self._seconds_at_last_set = None, 0, self._budget.seconds_left

    def _patient(self, effort: float, timed: bool) -> bool:
        """Whether to go on looking for the next set."""
        peeling, seconds_left = self._peeling, self._budget.seconds_left
        drought, usual = peeling.drought + self._walked, effort * default_effort(max(peeling.remainder.size, 20))
        if peeling.classes and self._count is None:
            standing_out = count_beyond_chance(self._graph.n, self._graph.density, peeling.classes)
            if peeling.finished or standing_out < len(peeling.classes):
                return False
            overdue = max(_PATIENCE * float(np.mean(peeling.found_at)), min(usual / 50, SECOND))
            return peeling.drought < overdue and (timed or drought < usual * len(peeling.classes) ** 2 / 25)
        # Without k, each set still to come will want a search of its own.
        to_come = self._count - len(peeling.classes) if self._count and not self._k else 1
        if timed:
            return (self._seconds_at_last_set - seconds_left) * (to_come - 1) < seconds_left
        return drought < usual / math.sqrt(to_come)

    def run(self, effort: float, *, timed: bool) -> list[Array]:
        """The sets so far, largest first. If none qualifies, the largest that was seen."""
        peeling = self._peeling
        while len(peeling.classes) < (self._count or math.inf) and not self._budget.exhausted:
            if peeling.remainder.size < (self._k or 1):
                break
            if self._patient(effort, timed):
                self._step()
            elif self._count and not self._k:
                peeling.take(self._largest(), "largest")
                self._start_over()
            else:
                break
        return sorted(peeling.classes, key=len, reverse=True)[: self._count] or [self._largest()]

    def _largest(self) -> Array:
        """The largest set seen among the remaining vertices, and at least a greedy one."""
        remainder = self._peeling.remainder
        greedy = greedy_set(remainder.rows, bits.members(remainder.alive), remainder.degrees)
        return np.sort(max(self._peeling.largest, remainder.origin[greedy], key=len))
