"""From a proper coloring to one with fewer colors, one hard part of the graph at a time."""

import numpy as np

from planted.graph import Graph
from planted.graph.hard_parts import color_in_order, hard_parts
from planted.graph.partitions import canonical_labels, movable
from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.search.coloring.question import Question

_MOST_PARTS = 32  # Each part takes a round of the schedule, so any beyond these are taken as one.
_WHOLE_BELOW = 17  # A graph this small is searched faster than it is reduced.


def without_weakest(graph: Graph, labels: Array, colors: int) -> Array:
    """Keep `colors` classes, and unlabel those with the fewest vertices that fit nowhere else."""
    labels = canonical_labels(labels)
    strength = np.bincount(labels, weights=1.01 - movable(graph, labels))
    rank = np.argsort(np.argsort(-strength, kind="stable"))
    return np.where(rank < colors, rank, -1)[labels]


def reduction_work(graph: Graph) -> float:
    """The work of setting up a `Recoloring`."""
    return 2000 * min(graph.n, 100) + (40 * graph.n + 4 * graph.edge_count if graph.sparse else graph.n**2 / 4)


class Recoloring:
    """Whether `colors` colors suffice for a graph, as one `Question` for each part that decides it.

    Vertices that can be colored last are set aside. The rest falls into components, and those on which the given
    coloring already does are kept as they are. The smallest go first: they are the quickest to color or to refute.

    Attributes
    ----------
    question : Question or None
        The open question; None once `labels` is a proper coloring of the whole graph.
    vertices : numpy.ndarray
        The positions of that question's vertices.
    """

    def __init__(self, graph: Graph, labels: Array, colors: int, budget: Budget, key: int) -> None:
        self._graph, self._given, self._colors, self._budget, self._key = graph, labels, colors, budget, key
        whole: tuple[list[Array], Array] = [np.arange(graph.n)], np.arange(0)
        parts, self._easy = whole if graph.n < _WHOLE_BELOW else hard_parts(graph, colors, budget)
        self.labels = np.where(labels < colors, labels, -1)
        self.labels[self._easy] = -1
        parts = sorted((part for part in parts if labels[part].max() >= colors), key=len)
        if len(parts) > _MOST_PARTS:
            parts[_MOST_PARTS:] = [np.sort(np.concatenate(parts[_MOST_PARTS:]))]
        self._parts = iter(parts)
        self.question: Question | None = None
        self._ask_next()

    def _ask_next(self) -> None:
        for vertices in self._parts:
            self.vertices = vertices
            whole = len(self.vertices) == self._graph.n
            part = self._graph if whole else self._graph.subgraph(self.vertices, self._budget)
            self.labels[self.vertices] = start = without_weakest(part, self._given[self.vertices], self._colors)
            if start.min() < 0:
                self.question = Question(part, self._colors, start, np.arange(0), self._budget, self._key)
                return
        self.question = None
        color_in_order(self._graph, self.labels, self._easy)

    def answer(self, labels: Array) -> None:
        """Take a coloring of the open question's graph, and go on to the next."""
        self.labels[self.vertices] = labels
        self._ask_next()
