"""Method ``weights``: if the vertices weigh W and no independent set weighs more than B, then χ ≥ W/B."""

import bisect
import math
from functools import cache

import numpy as np

from planted.graph.partitions import classes_of
from planted.refutation.attempt import Attempt
from planted.refutation.fractional import by_column_generation
from planted.refutation.weighing import Weighing
from planted.runtime.effort import SECOND
from planted.runtime.jit import Array

_MOST_VERTICES = 3000
_CLASS_WEIGHT = 2**18
_FIRST_RUNG = SECOND / 25
_RUNG_RATIO = 12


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


def by_weights(attempt: Attempt) -> None:
    """Bound by n/α on ever larger dense subgraphs, and then by the best weights on the last of them.

    Each rung may cost many times the one before, so the early ones are nearly free and leave a bound in hand.
    """
    top = min(attempt.graph.n, _MOST_VERTICES)
    sizes = sorted({math.ceil(top / 1.04**power) for power in range(120) if power == 0 or top / 1.04**power > 32})

    @cache
    def probe(size: int) -> tuple[Weighing, int, float]:
        vertices, graph = attempt.densest(size)
        weighing = Weighing(attempt, vertices, graph, np.ones(size, np.int64))
        largest = weighing.heaviest(weighing.search(weighing.glance / 2))
        return weighing, largest, weighing.cost(largest)

    reached, rung = 0, _FIRST_RUNG
    while not attempt.over:
        last = rung * 3 > attempt.left
        allowed = attempt.left if last else rung
        window = sizes[reached : reached + 32]  # The cost grows at least 20-fold when the size doubles.
        fitting = reached + bisect.bisect(window, allowed / 1.8, key=lambda size: probe(size)[2]) - 1
        weighing, largest, cost = probe(sizes[max(reached, fitting)])
        reached, rung = max(reached, fitting), rung * _RUNG_RATIO
        with attempt.stage(min(attempt.left, 3 * allowed)):
            _by_counting(weighing, largest)
        if last or reached == len(sizes) - 1:
            if 4 * cost < attempt.left:
                by_column_generation(weighing, largest)
            return
