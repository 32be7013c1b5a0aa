"""The exhaustive search for an independent set that weighs more than a limit. Its cost is not polynomial."""

import math

import numpy as np

from planted.checker import heavy_kernels
from planted.checker.verdict import Outcome
from planted.graph import Graph, bits
from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.runtime.memory import aligned_zeros, require_memory
from planted.runtime.streams import derive

MAX_WEIGHT = 2**30
"""The most that one vertex may weigh."""

_ROOT_WORK = 20_000
_SETS_PER_ROOT = 8
_PIECES = 32
_DIVES_PER_ROOT = 32


class HeavySearch:
    """The search of `graph` for independent sets whose `weights`, all positive, add up to more than `limit`.

    Vertices are put in an order, and each is the root of the search for the sets in which it comes last.
    """

    def __init__(self, graph: Graph, weights: Array, limit: int) -> None:
        self.graph, self.limit = graph, limit
        degrees = graph.degrees()
        self.order = np.argsort(degrees, kind="stable")
        self.rank = np.argsort(self.order)
        self.whole = graph.rows[None], weights.astype(np.int32)[None], np.arange(graph.n, dtype=np.int32)[None]
        self.capacity = graph.n - int(degrees.min(initial=graph.n))
        self.depth = min(self.capacity, limit // int(weights.min(initial=MAX_WEIGHT))) + 2

    def _workspace(self, capacity: int) -> tuple[tuple[Array, ...], tuple[Array, ...]]:
        count = 2 + int(math.log(max(1, capacity / 16), 1 / heavy_kernels.SHRINK))
        words = bits.word_count(capacity)
        require_memory(32 * (capacity + self.depth) * words, f"an exhaustive search of {self.graph.n:,} vertices")
        frames = aligned_zeros((count, capacity, words), np.uint64), *np.zeros((2, count, 64 * words), np.int32)
        scratch = (
            aligned_zeros((self.depth, 3, words), np.uint64),
            np.zeros((self.depth, 4), np.int64),
            np.zeros(64 * words, np.int32),
            np.zeros((5, 64 * words + 64), np.int64),
            np.zeros((_SETS_PER_ROOT, self.depth + 1), np.int64),
        )
        return frames, scratch

    def _search(self, roots: Array, budget: Budget, spent: list[float], allowed: float, dives: int = 0) -> Outcome:
        """Search below each of `roots`, or with `dives` only sample there. All threads add to ``spent[0]``."""
        frames, scratch = self._workspace(self.capacity)
        found, total, proved = [], 0.0, True
        for root in roots.tolist():
            room = self.limit - int(self.whole[1][0, root])
            if room < 0:
                return Outcome(False, [np.array([root])], total)
            if budget.halt[0] or spent[0] > allowed:
                return Outcome(False, found, total)
            members = bits.pack(self.rank < self.rank[root]) & ~self.graph.rows[root]
            size = heavy_kernels.compact(self.whole, 0, members, frames, 0, scratch[3])
            work = _ROOT_WORK + self.graph.n + size * (self.graph.n // 64 + size // 10)
            for dive in [derive(root, i) for i in range(dives)] or [-1]:
                part, count, ended = heavy_kernels.explore(
                    frames, size, room, allowed - spent[0], dive, budget.halt, scratch
                )
                work += part / max(1, dives)
                proved &= ended and not count
                found += [np.append(path[1 : 1 + path[0]], root) for path in scratch[4][:count]]
            total += work
            spent[0] += work
        return Outcome(proved, found, total)

    def work_estimate(self, budget: Budget, ceiling: float = math.inf) -> float:
        """The work of `run`, from random paths of its tree. Sampling stops once the estimate passes `ceiling`."""
        n = self.graph.n
        least = n * (_ROOT_WORK + n + (n * (1 - self.graph.density)) ** 2 / 30)
        if n <= 48 or least > ceiling:
            return least
        samples = min(48, max(8, 50_000_000 // n**2))
        total = 0.0
        for roots in np.array_split(self.order[((np.arange(samples) + 0.5) * n / samples).astype(int)], 8):
            total += self._search(roots, Budget(), [0.0], math.inf, _DIVES_PER_ROOT).work * n / samples
            if budget.exhausted:
                return math.inf
            if total > ceiling:
                break
        return total

    def run(
        self, budget: Budget, *, work_limit: float = math.inf, wanted: int = 1, expected: float | None = None
    ) -> Outcome:
        """Search until the end, or until about `wanted` sets are found, `work_limit` is passed or the budget ends.

        The outcome does not depend on the number of workers. `expected` is the total to show progress against.
        """
        found: list[Array] = []
        roots, total, wave, proved = self.order[::-1], 0.0, _PIECES // 2, True
        while len(roots) and len(found) < wanted:
            budget.report("exhaustive search", total, expected and max(expected, 1.02 * total))
            wave, spent = max(wave, len(roots) * (self.graph.n <= 48)), [total]
            pieces = [roots[first:wave:_PIECES] for first in range(min(wave, len(roots), _PIECES))]
            outcomes = budget.map(
                lambda piece, spent=spent: self._search(piece, budget, spent, work_limit),  # type: ignore[misc]
                [roots] if self.graph.n <= 48 else pieces,
                quick=self.graph.n <= 48,
            )
            total += sum(outcome.work for outcome in outcomes)
            if total > work_limit:
                return Outcome(False, found, work_limit)
            found += [members for outcome in outcomes for members in outcome.counterexamples]
            proved &= all(outcome.proved for outcome in outcomes)
            if budget.exhausted:
                return Outcome(False, found, total)
            roots, wave = roots[wave:], min(2 * wave, max(2 * _PIECES, self.graph.n // 16))
        return Outcome(proved, found, total)
