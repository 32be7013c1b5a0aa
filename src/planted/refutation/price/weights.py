"""Weights that leave the colors little slack, by column generation, for graphs with too many sets to list them all."""

from dataclasses import replace

import numpy as np

from planted.graph.partitions import classes_of
from planted.refutation.price.lists import Root
from planted.runtime.blas import blas_threads
from planted.runtime.effort import Steps
from planted.runtime.jit import Array
from planted.runtime.streams import derive
from planted.search.coloring.question import Question
from planted.search.sets.heavy import heavy_sets

WIDEST_GAP = 1.0
"""With more slack than one whole class, nothing is too light to be a class."""

_UNIT = 2**20
_MOST_ROUNDS = 100
_INERTIA = 0.25  # The share of the best weights so far in the next ones to try.
_NEARLY_FULL = 0.95
_SETS_KEPT_PER_VERTEX = 10
_CLOSE_ENOUGH = 0.1  # The weights are good enough when the best could remove at most this share of their slack.


class Pool:
    """Heavy independent sets, from local search."""

    def __init__(self, question: Question) -> None:
        self._question, self._searches = question, 0
        self._cover = [*classes_of(question.start), *np.flatnonzero(question.start < 0)[:, None]]
        self.sets: list[Array] = []

    def search(self, weights: Array, floor: int) -> Steps[None]:
        """Add sets that weigh more than `floor`."""
        question, n = self._question, self._question.graph.n
        self._searches += 1
        work, key = 150.0 * n**2, derive(question.key, "price", self._searches)
        found = heavy_sets(
            question.graph, np.maximum(1, weights), question.budget, key, work=work, floor=floor, most=2 * n
        )
        self.sets = list({members.tobytes(): members for members in self.sets + found}.values())
        yield work + 15_000 * n

    def heaviest(self, weights: Array) -> int:
        """The weight of the heaviest set that is known."""
        sets = self._cover + self.sets
        starts = np.cumsum([0, *map(len, sets[:-1])])
        return max(1, int(np.add.reduceat(weights[np.concatenate(sets)], starts).max()))

    def improve(self, root: Root) -> Steps[Root | None]:
        """Better weights than those of `root`; or None, as soon as it is clear that even the best leave a wide gap."""
        from planted.refutation.fractional.packing import solve_packing

        n, gap = root.graph.n, 0.01
        for _ in range(_MOST_ROUNDS):
            with blas_threads(1):  # One thread, so that the weights do not depend on the workers.
                packing = solve_packing(self._cover + self.sets, n, gap / 8, self._question.budget)
            yield packing.work
            if packing.ceiling < root.colors - WIDEST_GAP:
                return None
            heavy_first = np.argsort(-packing.loads[len(self._cover) :], kind="stable")
            self.sets = [self.sets[i] for i in heavy_first[: _SETS_KEPT_PER_VERTEX * n]]
            weights = (_UNIT * (_INERTIA * root.weights / root.limit + (1 - _INERTIA) * packing.weights)).astype(
                np.int64
            )
            yield from self.search(weights, int(_NEARLY_FULL * _UNIT))
            rated = [replace(root, weights=each, limit=self.heaviest(each)) for each in (root.weights, weights)]
            root = min(rated, key=lambda each: each.slack / each.limit)
            bound = root.weights.sum() / root.limit
            if root.slack < 0 or packing.ceiling - bound < max(0.003, _CLOSE_ENOUGH * (root.colors - bound)):
                break
            gap = min(0.01, 1 - bound / packing.ceiling)
        return root
