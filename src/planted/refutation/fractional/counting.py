"""Method ``weights``: if the vertices weigh W and no independent set weighs more than B, then χ ≥ W/B."""

import bisect
import math
from functools import cache

import numpy as np

from planted.graph.partitions import classes_of
from planted.refutation.attempt import Attempt
from planted.refutation.fractional.columns import by_column_generation
from planted.refutation.fractional.weighted_graph import Weighing
from planted.runtime.effort import SECOND
from planted.runtime.jit import Array

_MOST_VERTICES = 3000
_CLASS_WEIGHT = 2**18
_FIRST_STEP = SECOND / 25
_STEP_RATIO = 12


def by_class_samples(attempt: Attempt) -> None:
    """Prove the witness optimal from a few vertices of each class, where no other set does as well as a class.

    Each class weighs the same. Samples grow until they outweigh the sets that arise by chance, and no further: the cost
    depends on the number of classes and hardly on n.
    """
    classes = classes_of(attempt.witness)
    classes = sorted(classes, key=len, reverse=True)[: attempt.target]
    size = 1
    while size < len(classes[0]) and not attempt.over:
        size += 1 + size // 16
        samples = [members[:size] for members in classes]
        weights = np.zeros(attempt.graph.n, np.int64)
        for members in samples:
            weights[members] = _CLASS_WEIGHT // len(members)
        vertices = np.flatnonzero(weights)
        if len(vertices) > _MOST_VERTICES:
            return
        weighing = Weighing.of(attempt, vertices, weights[vertices] // np.gcd.reduce(weights[vertices]))
        limit = weighing.limit(len(classes))
        if not weighing.search(weighing.glance / 16, floor=limit) and not weighing.search(weighing.glance, floor=limit):
            cost = weighing.cost(limit)
            if cost <= attempt.left:
                weighing.prove(limit, cost)
            elif cost > 3 * attempt.left:
                return


def _hitting_set(sets: list[Array], n: int) -> list[int]:
    """A few vertices that meet all of `sets`, chosen greedily."""
    members, owners = np.concatenate(sets), np.repeat(np.arange(len(sets)), [len(members) for members in sets])
    chosen = []
    while len(members):
        chosen.append(int(np.bincount(members, minlength=n).argmax()))
        missed = ~np.isin(owners, owners[members == chosen[-1]])
        members, owners = members[missed], owners[missed]
    return chosen


def _by_counting(whole: Weighing, largest: int) -> None:
    """Prove n/α. The largest sets are often few, and then dropping a vertex of each gives more than it loses."""
    attempt = whole.attempt
    for limit in range(max(1, largest - 1), whole.graph.n):
        weighing, plain = whole, whole.bound(limit + 1)
        heavier = whole.search(whole.glance, floor=limit, most=whole.graph.n)
        while not attempt.over:
            if heavier:
                kept = np.delete(weighing.vertices, _hitting_set(heavier, weighing.graph.n))
                weighing = Weighing.of(attempt, kept)
            bound = weighing.bound(limit)
            if not attempt.improves(bound) or (weighing is not whole and bound <= plain):
                break
            heavier = weighing.search(weighing.glance, floor=weighing.limit(bound), most=weighing.graph.n)
            if not heavier and (cost := weighing.cost(weighing.limit(bound))) <= attempt.left:
                heavier = weighing.prove(weighing.limit(bound), cost)
            if not heavier:
                break
        if attempt.over or not attempt.improves(plain):
            return


class _Ladder:
    """Dense subgraphs of growing size, each with the largest set that local search finds and the cost of a proof."""

    def __init__(self, attempt: Attempt) -> None:
        self._attempt, top = attempt, min(attempt.graph.n, _MOST_VERTICES)
        self._sizes = sorted({top} | {size for power in range(120) if (size := math.ceil(top / 1.04**power)) > 32})
        self.rung = cache(self._measure)
        self.top = len(self._sizes) - 1

    def _measure(self, index: int) -> tuple[Weighing, int, float]:
        weighing = Weighing.of(self._attempt, self._attempt.densest(self._sizes[index])[0])
        largest = weighing.heaviest(weighing.search(weighing.glance / 2))
        return weighing, largest, weighing.cost(largest)

    def suffices(self, index: int) -> bool:
        """Whether there is no point in going higher. A few vertices must be to spare, to break up overlooked sets."""
        weighing, largest, _ = self.rung(index)
        return index == self.top or weighing.graph.n >= self._attempt.target * largest

    def climb(self, index: int, work: float) -> int:
        """From `index`, the first rung that suffices or else the last whose proof costs at most `work`."""

        def stops(index: int) -> bool:
            return self._attempt.budget.exhausted or self.rung(index)[2] > work or self.suffices(index)

        while not stops(ahead := min(self.top, index + 16)):
            index = ahead
        first = bisect.bisect_left(range(ahead), True, lo=index, key=stops)
        return first if self.rung(first)[2] <= work else max(index, first - 1)


def by_weights(attempt: Attempt) -> None:
    """Bound by n/α on ever larger dense subgraphs, and then by the best weights on the last of them.

    Each step may cost many times the one before, so the early ones are nearly free and leave a bound in hand.
    """
    ladder, index, step = _Ladder(attempt), 0, _FIRST_STEP
    while not attempt.over:
        last = 3 * step > attempt.left
        if last or step > SECOND:  # Dear steps are taken only where a time limit might cut the last one short.
            highest = ladder.climb(index, attempt.left / 1.8)
            safe = ladder.suffices(highest) and 2.5 * ladder.rung(highest)[2] < attempt.left
            last = last or safe or not attempt.budget.timed
        index = highest if last else ladder.climb(index, step / 1.8)
        weighing, largest, cost = ladder.rung(index)
        with attempt.stage(attempt.left if last else 3 * step):
            _by_counting(weighing, largest)
        if last and index < ladder.top and ladder.suffices(index):  # If it has not settled, the rung was overrated.
            index += 1
        elif last or index == ladder.top:
            if 4 * cost < attempt.left and not attempt.over:
                by_column_generation(weighing, largest)
            return
        step *= _STEP_RATIO
