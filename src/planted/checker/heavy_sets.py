"""The exhaustive search for an independent set that weighs more than a limit. Its cost is not polynomial."""

import math

import numpy as np

from planted.checker import heavy_kernels
from planted.checker.clique_order import clique_order
from planted.checker.conflicts import Arrays, conflict_scratch
from planted.checker.verdict import Outcome
from planted.graph import Graph, bits
from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.runtime.memory import aligned_zeros, require_memory

MAX_WEIGHT = 2**30
"""The most that one vertex may weigh."""

_ROOT_WORK = 20_000
_SETS_PER_ROOT = 8
_ONE_PIECE = 48  # Up to this many vertices the search is over before a thread would start.
_FIRST_WAVE = 16
_PIECES = 64
_DIVES = 32
_DENSEST_FOR_CONFLICTS = 0.45  # Above this density the trees are too shallow for conflicts to repay their cost.
_DENSEST_FOR_CLIQUE_ORDER = 0.35
_LARGEST_FOR_CLIQUE_ORDER = 1500  # Finding the order takes up to n³ / 100 steps.
_NEARLY_THE_LIMIT = 1.2  # A cover by this few cliques, relative to the limit, bounds better than any order by degree.


class HeavySearch:
    """The search of `graph` for independent sets whose `weights`, all positive, add up to more than `limit`.

    Vertices are put in an order, and each is the root of the search for the sets in which it comes last. The order is
    by degree, unless the weights are equal and hardly more cliques cover the graph than a set may have vertices.
    """

    def __init__(self, graph: Graph, weights: Array, limit: int) -> None:
        lightest, heaviest = int(weights.min(initial=MAX_WEIGHT)), int(weights.max(initial=1))
        if lightest < 1 or heaviest > MAX_WEIGHT:
            raise ValueError(f"weights must be from 1 to {MAX_WEIGHT}, got {lightest} to {heaviest}")
        self.conflicts = lightest == heaviest and graph.n > _ONE_PIECE and graph.density <= _DENSEST_FOR_CONFLICTS
        if self.conflicts:
            weights, limit = np.ones(graph.n, np.int64), limit // heaviest
        self.names, self.sort = np.arange(graph.n), True
        seek_order = (
            self.conflicts and graph.n <= _LARGEST_FOR_CLIQUE_ORDER and graph.density <= _DENSEST_FOR_CLIQUE_ORDER
        )
        if seek_order and (order := clique_order(graph, int(_NEARLY_THE_LIMIT * min(limit, graph.n)))) is not None:
            graph, self.names, self.sort = graph.subgraph(order), order, False
        self.graph, self.weights, self.limit = graph, weights, limit
        degrees = graph.degrees()
        self.order = np.argsort(degrees, kind="stable") if self.sort else np.arange(graph.n)
        self.rank = np.argsort(self.order)
        self.whole = graph.rows[None], weights.astype(np.int32)[None], np.arange(graph.n, dtype=np.int32)[None]
        self.capacity = graph.n - int(degrees.min(initial=graph.n))
        self.depth = min(self.capacity, limit // int(weights.min(initial=MAX_WEIGHT))) + 2

    def _require_memory(self, threads: int) -> None:
        each = 32 * (self.capacity + self.depth) * bits.word_count(self.capacity)
        require_memory(threads * each, f"an exhaustive search of {self.graph.n:,} vertices")

    def _workspace(self) -> tuple[Arrays, Arrays, Arrays | None]:
        """One thread's frames and scratch arrays. Most of their pages are never touched."""
        count = 2 + int(math.log(max(1, self.capacity / 16), 1 / heavy_kernels.SHRINK))
        words = bits.word_count(self.capacity)
        frames = aligned_zeros((count, self.capacity, words), np.uint64), *np.zeros((2, count, 64 * words), np.int32)
        scratch = (
            aligned_zeros((self.depth, 3, words), np.uint64),
            np.zeros((self.depth, 4), np.int64),
            np.zeros(64 * words, np.int32),
            np.zeros((5, 64 * words + 64), np.int64),
            np.zeros((_SETS_PER_ROOT, self.depth + 1), np.int64),
        )
        return frames, scratch, conflict_scratch(words) if self.conflicts else None

    def _enter(self, root: int, frames: Arrays, scratch: Arrays) -> tuple[int, int, float]:
        """Put the candidates of `root` in frame 0. Return their number, their room, and the work done."""
        members = bits.pack(self.rank < self.rank[root]) & ~self.graph.rows[root]
        size = heavy_kernels.compact(self.whole, 0, members, frames, 0, scratch[3], self.sort)
        work = _ROOT_WORK + self.graph.n + size * (self.graph.n // 64 + size // 10)
        return size, self.limit - int(self.weights[root]), work

    def run(self, budget: Budget, *, work_limit: float = math.inf, expected: float | None = None) -> Outcome:
        """Search until the end, or until sets are found, `work_limit` is passed or the budget runs out.

        Roots go in waves of fixed size, so the outcome does not depend on the number of workers. `expected` is the
        total to show progress against.
        """
        if self.weights.max(initial=0) > self.limit:
            return Outcome(False, [np.array([self.weights.argmax()])])
        self._require_memory(min(budget.workers, _PIECES))
        so_far = 0.0  # Shared by the threads. It only shows progress, and ends a wave that is over the limit anyway.

        def search(roots: Array) -> Outcome:
            nonlocal so_far
            frames, scratch, bought = self._workspace()
            found, total = [], 0.0
            for root in roots.tolist():
                budget.report("exhaustive search", so_far, expected and max(expected, 1.02 * so_far))
                size, room, work = self._enter(root, frames, scratch)
                allowed = work_limit - so_far
                more, count, ended = heavy_kernels.explore(
                    frames, size, room, allowed, -1, budget.halt, scratch, bought, self.sort
                )
                found += [self.names[np.append(path[1 : 1 + path[0]], root)] for path in scratch[4][:count]]
                total, so_far = total + work + more, so_far + work + more
                if not ended:
                    return Outcome(False, found, total)
            return Outcome(not found, found, total)

        total, small = 0.0, self.graph.n <= _ONE_PIECE
        roots, wave = self.order[::-1], _ONE_PIECE if small else _FIRST_WAVE
        while len(roots):
            count = 1 if small else min(wave, len(roots), _PIECES)
            outcomes = budget.map(search, [roots[first:wave:count] for first in range(count)], quick=small)
            total += sum(outcome.work for outcome in outcomes)
            if total > work_limit:
                return Outcome(False, [], work_limit)
            if budget.exhausted or not all(outcome.proved for outcome in outcomes):
                return Outcome(False, [members for outcome in outcomes for members in outcome.counterexamples], total)
            roots, wave = roots[wave:], min(2 * wave, max(2 * _PIECES, self.graph.n // 8))
        return Outcome(True, [], total)

    def work_estimate(self, budget: Budget, ceiling: float) -> float:
        """The work of `run`, from random paths of its tree. Sampling stops once the estimate passes `ceiling`."""
        n = self.graph.n
        least = n * (_ROOT_WORK + n + (n * (1 - self.graph.density)) ** 2 / 30)
        if n <= _ONE_PIECE or least > ceiling or self.weights.max() > self.limit:
            return least
        self._require_memory(1)
        frames, scratch, bought = self._workspace()
        samples, total = max(8, min(32, n // 20, 30_000_000 // n**2)), 0.0
        for root in self.order[((np.arange(samples) + 0.5) * n / samples).astype(int)].tolist():
            size, room, work = self._enter(root, frames, scratch)
            total += work * n / samples
            for dive in range(root * _DIVES, (root + 1) * _DIVES):
                work, _, _ = heavy_kernels.explore(
                    frames, size, room, _DIVES * ceiling, dive, budget.halt, scratch, bought, self.sort
                )
                total += work * n / samples / _DIVES
                if total > ceiling or budget.exhausted:
                    return math.inf if budget.exhausted else total
        return total
