"""The general colorer: from any proper coloring, take away one color after another."""

from collections.abc import Generator

import numpy as np

from planted.graph import Graph
from planted.graph.hard_parts import color_in_order, hard_parts
from planted.graph.partitions import canonical_labels, class_count, movable
from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.runtime.streams import derive
from planted.search.coloring.memetic import repair
from planted.search.coloring.portfolio import fit_colors
from planted.search.coloring.tabu import affordable


def _without_weakest(graph: Graph, labels: Array, colors: int) -> Array:
    """Keep `colors` classes, and unlabel those with the fewest vertices that fit nowhere else."""
    labels = canonical_labels(labels)
    strength = np.bincount(labels, weights=1.01 - movable(graph, labels))
    rank = np.argsort(np.argsort(-strength, kind="stable"))
    return np.where(rank < colors, rank, -1)[labels]


def _recolor(graph: Graph, labels: Array, colors: int, budget: Budget, key: int) -> Generator[int, None, Array]:
    """Search until `colors` colors suffice, on the hard parts of the graph alone."""
    parts, easy = hard_parts(graph, colors, budget)
    yield graph.rows.size * 8 + len(easy) * 5000
    out = np.full(graph.n, -1)
    for i, part in enumerate(parts):
        found = canonical_labels(labels[part])
        if found.max() >= colors:
            piece = graph if len(part) == graph.n else graph.subgraph(part, budget)
            found = yield from fit_colors(piece, _without_weakest(piece, found, colors), colors, budget, derive(key, i))
        out[part] = found
    color_in_order(graph, out, easy)
    return out


def polish(graph: Graph, labels: Array, budget: Budget, key: int, *, work: float, floor: int = 0) -> Array:
    """Dissolve classes one by one, down to `floor`, until a repair with `work` fails or ten times it is spent."""
    left = 10 * (work + graph.n**2 // 8)
    while (colors := class_count(labels) - 1) >= max(floor, 2) and left > 0 and not budget.exhausted:
        if not affordable(graph, colors):
            break
        start = _without_weakest(graph, labels, colors)
        found, spent = repair(graph, start, colors, budget, derive(key, colors), length=int(work / 2))
        if found is None:
            break
        labels, left = found, left - spent
    return labels


class Descent:
    """A search for fewer colors that can be paused and resumed.

    Attributes
    ----------
    labels : numpy.ndarray
        The best proper coloring so far.
    """

    def __init__(self, graph: Graph, labels: Array, budget: Budget, key: int, *, goal: int | None = None) -> None:
        """With a `goal`, it aims straight at that many colors, and not at one fewer than it has."""
        self.labels = labels
        self._graph, self._budget, self._key, self._goal = graph, budget, key, goal and max(goal, 3)
        self._search: Generator[int, None, Array] | None = None
        self._credit = 0.0

    def offer(self, labels: Array) -> None:
        """Go on from another proper coloring, if it is better."""
        if class_count(labels) < class_count(self.labels):
            self.labels = labels
            self._search = self._search if self._goal else None

    def run(self, work: float, floor: int) -> bool:
        """Search for about `work` more, or until `floor` colors suffice. Say whether the coloring improved."""
        before = count = class_count(self.labels)
        self._credit += work
        # DSATUR is exact on bipartite graphs, so three colors are never improved here.
        while self._credit > 0 and count > max(floor, self._goal or 0, 3) and not self._budget.exhausted:
            colors = self._goal or count - 1
            if not affordable(self._graph, colors):
                break
            if self._search is None:
                self._search = _recolor(self._graph, self.labels, colors, self._budget, derive(self._key, colors))
            self._budget.report(f"searching for {colors} colors")
            try:
                self._credit -= next(self._search)
            except StopIteration as success:
                self.labels, self._search = success.value, None
                count = class_count(self.labels)
        return count < before
