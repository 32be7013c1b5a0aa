"""Method ``weights``: if the vertices weigh W and no independent set weighs more than B, then χ ≥ W/B.

Equal weights come first, and give n/α on ever larger dense subgraphs.
"""

import math
from dataclasses import dataclass

import numpy as np

from planted.engine.colorings import ColoringState
from planted.refutation.fractional.columns import by_column_generation
from planted.refutation.fractional.weighted_graph import WeightedGraph
from planted.runtime.effort import SECOND
from planted.runtime.jit import Array
from planted.runtime.tasks import Need, Task, Turns

MOST_VERTICES = 3000
"""The largest subgraph that is weighed."""

_FIRST_STEP = SECOND / 25
_STEP_RATIO = 12  # Each step may cost this many times the last, so that all the early ones add under a tenth.
_RUNG_RATIO = 1.04
_STRIDE = 16  # Rungs. A climb looks this far ahead, and then bisects.
_SAFETY = 1.8  # A step may take this many times the estimate of its first proof.


def _hitting_set(sets: list[Array], n: int) -> list[int]:
    """A few vertices that meet all of `sets`, chosen greedily."""
    members, owners = np.concatenate(sets), np.repeat(np.arange(len(sets)), [len(members) for members in sets])
    chosen = []
    while len(members):
        chosen.append(int(np.bincount(members, minlength=n).argmax()))
        missed = ~np.isin(owners, owners[members == chosen[-1]])
        members, owners = members[missed], owners[missed]
    return chosen


def _by_counting(state: ColoringState, whole: WeightedGraph, largest: int, most: float) -> Turns[None]:
    """Prove n/α, by searches of at most `most` work each.

    The largest sets are often few, and then dropping a vertex of each gives more than it loses.
    """
    for limit in range(max(1, largest - 1), whole.graph.n):
        part, plain = whole, whole.bound(limit + 1)
        heavier = yield from whole.search(whole.glance, floor=limit, most=whole.graph.n)
        while True:
            if heavier:
                part = WeightedGraph.of(
                    state, whole.task, np.delete(part.vertices, _hitting_set(heavier, part.graph.n))
                )
            bound = part.bound(limit)
            if not state.improves(bound) or (part is not whole and bound <= plain):
                break
            heavier = yield from part.search(part.glance, floor=part.limit(bound), most=part.graph.n)
            affordable = min(most, whole.task.left)
            if not heavier and (cost := (yield from part.cost(part.limit(bound), affordable))) <= affordable:
                heavier = yield from part.prove(part.limit(bound), cost)
            if not heavier:
                break
        if not state.improves(plain):
            return


@dataclass(frozen=True)
class _Rung:
    """A dense subgraph, the size of the `largest` set that local search finds in it, and the `cost` of proving that."""

    part: WeightedGraph
    largest: int
    cost: float


class _Ladder:
    """Dense subgraphs of growing size."""

    def __init__(self, state: ColoringState, task: Task) -> None:
        self._state, self._task, top = state, task, min(state.core.n, MOST_VERTICES)
        self._sizes = sorted({top} | {size for step in range(120) if (size := math.ceil(top / _RUNG_RATIO**step)) > 32})
        self._rungs: dict[int, _Rung] = {}
        self.top = len(self._sizes) - 1

    def rung(self, index: int) -> Turns[_Rung]:
        if index not in self._rungs:
            part = WeightedGraph.of(self._state, self._task, self._state.densest(self._sizes[index])[0])
            largest = part.heaviest((yield from part.search(part.glance / 2)))
            self._rungs[index] = _Rung(part, largest, (yield from part.cost(largest, self._task.left)))
        return self._rungs[index]

    def suffices(self, index: int) -> bool:
        """Whether there is no point in going higher. A few vertices must be to spare, to break up overlooked sets."""
        return index == self.top or self._sizes[index] >= self._state.target * self._rungs[index].largest

    def _stops(self, index: int, work: float) -> Turns[bool]:
        return (yield from self.rung(index)).cost > work or self.suffices(index)

    def climb(self, low: int, work: float) -> Turns[int]:
        """From `low`, the first rung that suffices or else the last whose proof costs at most `work`."""
        start = low
        while not (yield from self._stops(high := min(self.top, low + _STRIDE), work)):
            low = high
        while low < high:
            middle = (low + high) // 2
            low, high = (low, middle) if (yield from self._stops(middle, work)) else (middle + 1, high)
        return high if self._rungs[high].cost <= work else max(start, high - 1)


def by_weights(state: ColoringState, task: Task) -> Turns[bool]:
    """Bound by n/α on ever larger dense subgraphs, and then by the best weights on the last of them."""
    yield Need(state.ordering_work)
    ladder, index, step = _Ladder(state, task), 0, _FIRST_STEP
    while True:
        last = _STEP_RATIO * step > task.left
        work = task.left if last else step
        index = yield from ladder.climb(index, work / _SAFETY)
        rung = yield from ladder.rung(index)
        yield from _by_counting(state, rung.part, rung.largest, math.inf if last else 3 * step)
        if index < ladder.top and ladder.suffices(index):  # It has not settled, so the rung was overrated.
            index += 1
        elif last or index == ladder.top:
            return 4 * rung.cost < task.left and (yield from by_column_generation(state, rung.part, rung.largest))
        else:
            step *= _STEP_RATIO
