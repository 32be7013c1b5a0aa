"""Weights from a known coloring, which prove a planted one optimal (Proposition A.1, for one instance)."""

from functools import partial

import numpy as np

from planted.engine.colorings import ColoringState
from planted.graph.partitions import classes_of
from planted.refutation.fractional.counting import MOST_VERTICES
from planted.refutation.fractional.weighted_graph import WeightedGraph
from planted.runtime.effort import SECOND
from planted.runtime.tasks import Proposal, Task, Turns, while_current

_CLASS_WEIGHT = 2**18
_PURSUIT = 0.5  # A proof that a planted coloring is optimal may cost this share of the effort, even after the search.
_ROOM = 2  # The run is then extended by this many times its estimate, since other tasks take their share.


def _sample(state: ColoringState, task: Task) -> Turns[None]:
    """Each class weighs the same. Samples grow until they outweigh the sets that arise by chance, and no further."""
    classes = sorted(classes_of(state.labels), key=len, reverse=True)[: state.target]
    size = 1
    while size < len(classes[0]):
        size += 1 + size // 16
        weights = np.zeros(state.graph.n, np.int64)
        for members in classes:
            weights[members[:size]] = _CLASS_WEIGHT // len(members[:size])
        vertices = np.flatnonzero(weights)
        if len(vertices) > MOST_VERTICES or weights[vertices].sum() >= 2**31:
            return
        sample = WeightedGraph.of(state, task, vertices, weights[vertices] // np.gcd.reduce(weights[vertices]))
        limit = sample.limit(len(classes))
        for work in (sample.glance / 16, sample.glance):
            if heavier := (yield from sample.search(work, floor=limit)):
                break
        if not heavier:
            affordable = max(task.left, _PURSUIT * min(state.effort, 60 * SECOND) if state.planted else 0)
            if (cost := (yield from sample.cost(limit, affordable))) <= affordable:
                yield Proposal(partial(state.extend, _ROOM * cost))
                yield from sample.prove(limit, cost)
            elif cost > 3 * affordable:
                return


def _sample_until_stale(state: ColoringState, task: Task) -> Turns[None]:
    labels = state.labels
    yield from while_current(lambda: state.labels is labels, _sample(state, task))


def by_class_samples(state: ColoringState, task: Task) -> Turns[None]:
    """Prove each best coloring optimal from a few vertices of each class, if no other set does as well as a class.

    The cost depends on the number of classes and hardly on n.
    """
    while True:
        yield from _sample_until_stale(state, task)
