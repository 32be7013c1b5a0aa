"""The state of making the classes of a coloring equal in size."""

import numpy as np

from planted.checker.solutions import check_partition
from planted.engine.state import Run
from planted.graph import Graph
from planted.runtime.budget import Budget
from planted.runtime.jit import Array


class Balance(Run):
    """The most even coloring of the first `n` vertices of `graph` with so many `classes`. Any others keep their labels.

    The effort starts again each time that the smallest or the largest class improves.

    Attributes
    ----------
    labels : numpy.ndarray
        The best coloring, which the checker has accepted.
    sizes : numpy.ndarray
        How many of the `n` vertices have each label.
    smallest, largest, missing : int
        The extreme sizes of the classes that have members, and how many classes have none yet.
    """

    def __init__(self, graph: Graph, budget: Budget, effort: float, *, labels: Array, n: int, classes: int) -> None:
        super().__init__(graph, budget, effort)
        self.n, self.classes = n, classes
        self._strangers = n - graph.degrees()[:n]  # For each vertex, the most members that its class could have.
        for anchor in range(n, graph.n):
            nearby = graph.neighbors(anchor)
            self._strangers[nearby[nearby < n]] += 1
        self._adopt(labels, np.bincount(labels[:n], minlength=max(classes, labels.max() + 1)))

    def _adopt(self, labels: Array, sizes: Array) -> None:
        self.labels, self.sizes = labels, sizes
        self.smallest, self.largest = int(sizes[sizes > 0].min()), int(sizes.max())
        self.missing = self.classes - int(np.count_nonzero(sizes))

    @property
    def standing(self) -> dict[str, int]:
        return {"missing": self.missing, "smallest": self.smallest, "largest": self.largest}

    @property
    def headline(self) -> str:
        return f"balancing: classes of {self.smallest:,} to {self.largest:,}"

    @property
    def even(self) -> bool:
        """Whether nothing could be more even: a class that is not within one of the largest can have no more."""
        labels = self.labels[: self.n]
        small = (self.sizes > 0) & (self.sizes < self.largest - 1)
        small[labels[self._strangers == self.sizes[labels]]] = False
        return not self.missing and not small.any()

    def _unevenness(self, sizes: Array) -> tuple[int, int, int]:
        filled = sizes[sizes > 0]
        return self.classes - len(filled), int(np.ptp(filled)), int(filled @ filled)

    def offer(self, labels: Array) -> int:
        """Keep a coloring with more of its classes, else a smaller spread of sizes, else a smaller variance."""
        sizes = np.bincount(labels[: self.n], minlength=len(self.sizes))
        if (new := self._unevenness(sizes)) >= (old := self._unevenness(self.sizes)):
            return 0
        if not (verdict := check_partition(self.graph, labels)):
            raise RuntimeError(f"the checker refused a balanced coloring: {verdict.reason}")
        self._adopt(labels, sizes)
        if new[:2] < old[:2]:
            self.extend(self.effort)
        return 1
