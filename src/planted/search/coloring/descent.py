"""Taking one color after another away from a proper coloring, for a given amount of work."""

import numpy as np

from planted.graph import Graph
from planted.graph.partitions import canonical_labels, class_count, movable
from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.runtime.streams import derive
from planted.runtime.tasks import Turns, within
from planted.search.coloring.memetic import by_breeding
from planted.search.coloring.question import Question
from planted.search.coloring.recoloring import Recoloring, reduction_work, without_weakest
from planted.search.coloring.repair import repair
from planted.search.coloring.tabu import affordable


def descend(graph: Graph, labels: Array, budget: Budget, key: int, *, work: float, floor: int) -> Turns[Array]:
    """The best coloring that breeding reaches from `labels` with `work`, stopping at `floor` colors."""
    best = canonical_labels(labels)

    def steps() -> Turns[None]:
        nonlocal best
        while (colors := class_count(best) - 1) >= max(floor, 3):  # Callers start from DSATUR, which is exact at two.
            job = Recoloring(graph, best, colors, budget, derive(key, colors))
            yield reduction_work(graph)
            while job.question:
                if not isinstance(found := (yield from by_breeding(job.question)), np.ndarray):
                    return
                job.answer(found)
            best = canonical_labels(job.labels)

    yield from within(work, steps())
    return best


def polish(graph: Graph, labels: Array, budget: Budget, key: int, *, work: float, floor: int) -> Turns[Array]:
    """Dissolve classes one by one, down to `floor`, until a repair with `work` fails or no vertex can move."""
    while (colors := class_count(labels) - 1) >= max(floor, 2) and movable(graph, labels).any():
        question = Question(graph, colors, without_weakest(graph, labels, colors), np.arange(0), budget, key)
        if not affordable(graph, question.start, colors):
            break
        if (found := (yield from repair(question, derive(key, colors), length=int(work / 2)))) is None:
            break
        labels = found
        yield graph.n**2 / 8
    return labels
