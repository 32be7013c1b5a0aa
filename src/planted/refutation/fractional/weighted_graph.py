"""What the provers by weights share: searching for heavy independent sets, and paying for the exhaustive proof."""

from dataclasses import dataclass

import numpy as np

from planted.checker.heavy_sets import HeavySearch
from planted.engine.colorings import ColoringState
from planted.engine.state import State
from planted.graph import Graph
from planted.runtime.effort import SECOND
from planted.runtime.jit import Array
from planted.runtime.tasks import Need, Task, Turns
from planted.search.sets.heavy import heavy_sets

_LAST_LOOK = 1 / 16  # Before an exhaustive search, local search gets this share of its cost to find it needless.
_OVERRUN = 4  # An exhaustive search is given up at this many times its estimate, if the work left is less.


@dataclass(frozen=True)
class WeightedGraph:
    """Positive integer `weights` on some `vertices` of a state's graph. Sets are positions in their `graph`."""

    state: State
    task: Task
    vertices: Array
    graph: Graph
    weights: Array

    @classmethod
    def of(cls, state: ColoringState, task: Task, vertices: Array, weights: Array | None = None) -> "WeightedGraph":
        """The subgraph on sorted `vertices`; by default each weighs 1."""
        graph = state.graph if len(vertices) == state.graph.n else state.graph.subgraph(vertices)
        return cls(state, task, vertices, graph, np.ones(graph.n, np.int64) if weights is None else weights)

    @property
    def glance(self) -> float:
        """The work of a quick search."""
        return 10.0 * self.graph.n**2 + 20_000

    def search(self, work: float, *, floor: int = 0, most: int = 1) -> Turns[list[Array]]:
        """Up to `most` independent sets heavier than `floor`, by local search, heaviest first."""
        key = self.task.next_key()
        found = heavy_sets(self.graph, self.weights, self.state.budget, key, work=work, floor=floor, most=most)
        yield work + 200_000
        return found

    def probe(self, limit: int, work: float) -> Turns[list[Array]]:
        """Sets heavier than `limit` that the exhaustive search meets in its first `work`."""
        yield Need(work)
        outcome = HeavySearch(self.graph, self.weights, limit).run(self.state.budget, work_limit=work)
        yield outcome.work
        return outcome.counterexamples

    def heaviest(self, sets: list[Array]) -> int:
        """The weight of the heaviest of `sets`, or of the heaviest vertex if that is more."""
        return max([int(self.weights.max()), *(int(self.weights[members].sum()) for members in sets)])

    def bound(self, heaviest: int) -> int:
        """The number of colors to try for if no set weighs more than `heaviest`."""
        return min(self.state.target, -(-int(self.weights.sum()) // heaviest))

    def limit(self, bound: int) -> int:
        """The most that a set may weigh if `bound` colors are to follow. The higher it is, the shorter the search."""
        return (int(self.weights.sum()) - 1) // max(1, bound - 1)

    def cost(self, limit: int, affordable: float) -> Turns[float]:
        """The estimated work of proving `limit`. Far above what is `affordable`, it is only known to be large."""
        yield Need(work := min(SECOND / 20, 20_000 * self.graph.n))
        cost = HeavySearch(self.graph, self.weights, limit).work_estimate(self.state.budget, 4.0 * max(0, affordable))
        yield work
        return cost

    def prove(self, limit: int, cost: float, method: str = "weights") -> Turns[list[Array]]:
        """Offer the proof that no set weighs more than `limit`. Return those that do, if any turn up."""
        if heavier := (yield from self.search(_LAST_LOOK * cost, floor=limit, most=self.graph.n)):
            return heavier
        yield Need(cost)
        weights = 1 if self.weights.max() == 1 else self.weights.tolist()
        proof = {"kind": "weights", "limit": limit, "weights": weights} | self.state.naming(self.vertices)
        outcome = yield from self.state.prove(method, proof, work_limit=max(self.task.left, _OVERRUN * cost))
        return [np.sort(np.searchsorted(self.vertices, members)) for members in outcome.counterexamples]
