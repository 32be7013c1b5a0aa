"""What the provers by weights share: searching for heavy independent sets, and paying for the exhaustive proof."""

from dataclasses import dataclass

import numpy as np

from planted.checker.heavy_sets import HeavySearch
from planted.graph import Graph
from planted.refutation.attempt import Attempt
from planted.runtime.effort import SECOND
from planted.runtime.jit import Array
from planted.runtime.streams import derive
from planted.search.sets.heavy import heavy_sets

_LAST_LOOK = 1 / 16


@dataclass(frozen=True)
class Weighing:
    """Positive integer `weights` on the `vertices` of an attempt's graph. Sets are positions in their `graph`."""

    attempt: Attempt
    vertices: Array
    graph: Graph
    weights: Array

    @classmethod
    def of(cls, attempt: Attempt, vertices: Array, weights: Array | None = None) -> "Weighing":
        """The weighing of sorted `vertices`; by default each weighs 1."""
        graph = attempt.graph if len(vertices) == attempt.graph.n else attempt.graph.subgraph(vertices)
        return cls(attempt, vertices, graph, np.ones(graph.n, np.int64) if weights is None else weights)

    @property
    def glance(self) -> float:
        """The work of a quick search."""
        return 10.0 * self.graph.n**2 + 20_000

    def search(self, work: float, *, floor: int = 0, most: int = 1) -> list[Array]:
        """Up to `most` independent sets heavier than `floor`, by local search, heaviest first."""
        attempt = self.attempt
        attempt.key = derive(attempt.key, "next")
        attempt.spend(work / attempt.threads + 200_000)
        return heavy_sets(self.graph, self.weights, attempt.budget, attempt.key, work=work, floor=floor, most=most)

    def heaviest(self, sets: list[Array]) -> int:
        """The weight of the heaviest of `sets`, or of the heaviest vertex if that is more."""
        return max([int(self.weights.max()), *(int(self.weights[members].sum()) for members in sets)])

    def bound(self, heaviest: int) -> int:
        """The bound to try for if no set weighs more than `heaviest`."""
        return min(self.attempt.target, -(-int(self.weights.sum()) // heaviest))

    def limit(self, bound: int) -> int:
        """The most that a set may weigh if `bound` is to follow. The higher it is, the shorter the search."""
        return (int(self.weights.sum()) - 1) // max(1, bound - 1)

    def cost(self, limit: int) -> float:
        """The estimated work of proving `limit`, as the attempt counts it."""
        attempt = self.attempt
        search = HeavySearch(self.graph, self.weights, limit)
        attempt.spend(min(SECOND / 20, 20_000 * self.graph.n))
        return search.work_estimate(attempt.budget, 4.0 * max(0, attempt.left) * attempt.threads) / attempt.threads

    def prove(self, limit: int, cost: float, method: str = "weights") -> list[Array]:
        """Offer the proof that no set weighs more than `limit`. Return those that do, if any turn up."""
        attempt = self.attempt
        if heavier := self.search(_LAST_LOOK * cost * attempt.threads, floor=limit, most=self.graph.n):
            return heavier
        weights = 1 if self.weights.max() == 1 else self.weights.tolist()
        proof = {"kind": "weights", "limit": limit, "weights": weights} | attempt.naming(self.vertices)
        # A search that is nearly done is worth finishing, even a little over the effort.
        outcome = attempt.offer(method, proof, work_limit=max(attempt.left, 1.5 * cost), threads=attempt.threads)
        return [np.sort(np.searchsorted(self.vertices, members)) for members in outcome.counterexamples]
