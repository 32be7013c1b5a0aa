"""The state of a coloring problem with lists. Its tasks work on anchored graphs, and it takes what they find."""

from collections.abc import Hashable, Sequence
from itertools import count, islice
from typing import Any

import numpy as np

from planted.checker.fields import Fields
from planted.checker.lists import Lists
from planted.checker.proofs import read_proof
from planted.checker.solutions import check_partition
from planted.engine.state import Run
from planted.graph.hard_parts import color_in_order
from planted.graph.partitions import canonical_labels, class_count
from planted.runtime.budget import Budget
from planted.runtime.jit import Array


class ListState(Run):
    """How few different colors can keep some `lists`. `planted.checker.lists` defines the terms.

    Attributes
    ----------
    labels : numpy.ndarray or None
        The best coloring, which the checker has accepted. A label below P is that color of the palette.
    colors, found_by
        Its number of colors, or n + 1 while there is none; and how it was found.
    bound, method, proof
        The best proved bound, or n + 1 if nothing keeps the lists; the method that proved it; and the proof's fields.
    asked : int or None
        The proof is about ``lists.anchored(asked)`` or, with None, about the graph itself.
    """

    def __init__(self, lists: Lists, budget: Budget, effort: float, *, goal: int | None) -> None:
        super().__init__(lists.graph, budget, effort)
        self.lists, self.goal, self._size = lists, goal, len(lists.palette)
        self.labels: Array | None = None
        self.colors, self.found_by = self.graph.n + 1, "nothing"
        self.asked: int | None = None
        self.bound, self.method = 1, "clique"
        self.proof: dict[str, Any] = {"kind": "clique", "vertices": [0]}
        self._names = list(lists.palette)

    @property
    def standing(self) -> dict[str, int]:
        return {"colors": self.colors, "lower_bound": self.bound}

    @property
    def headline(self) -> str:
        if self.labels is None:
            return "looking for a coloring that keeps the lists"
        return f"colored with {self.colors}; at least {self.bound} needed"

    @property
    def infeasible(self) -> bool:
        """Whether it is proved that no coloring keeps the lists."""
        return self.bound > self.graph.n

    def publish(self) -> None:
        if self.labels is not None:
            super().publish()

    def color_names(self, size: int) -> list[Hashable]:
        """The colors of the labels below `size`: the user's, and then new ones of the same kind."""
        taken = set(self._names)
        numbered = all(isinstance(color, int) for color in taken)
        fresh = (number if numbered else f"extra {number}" for number in count(1))
        unused = (color for color in fresh if color not in taken)
        return [*self._names, *islice(unused, max(0, size - len(self._names)))]

    def fault(self, labels: Array) -> str | None:
        """Why the checker refuses a coloring, if it does."""
        names = self.color_names(int(labels.max()) + 1)
        verdict = check_partition(self.graph, labels) and self.lists.check(labels, names)
        return None if verdict else verdict.reason

    def start_from(self, labels: Array, names: Sequence[Hashable], name: str) -> None:
        """Take the user's coloring, whose labels index `names`. A ValueError names the argument `name`."""
        self._names = list(names)
        if fault := self.fault(labels):
            raise ValueError(f"{name} must be a solution, but {fault}")
        self.labels, self.colors, self.found_by = labels, class_count(labels), "the given start"

    def _packed(self, labels: Array) -> Array:
        """The same classes, of which those outside the palette take its unused colors first."""
        outside, packed = labels >= self._size, labels.copy()
        others = canonical_labels(labels[outside])
        free = np.setdiff1d(np.arange(self._size + others.max(initial=-1) + 1), labels[~outside])
        packed[outside] = free[others]
        return packed

    def offer(self, anchored: Array, vertices: Array, found_by: str) -> None:
        """Take a proper coloring of some `vertices` and then the anchors, if it keeps the lists with fewer colors.

        Every vertex with a list is among them. The others are colored greedily.
        """
        color_of = self._size + np.arange(anchored.max() + 1)
        color_of[anchored[len(vertices) : len(vertices) + self._size]] = np.arange(self._size)
        labels = np.full(self.graph.n, -1)
        labels[vertices] = color_of[anchored[: len(vertices)]]
        # A fixed vertex can always join its anchor, which is joined to all its neighbors.
        labels = np.where(self.lists.fixed >= 0, self.lists.fixed, labels)
        if (labels[self.lists.listed] >= self._size).any():
            return
        if len(rest := np.flatnonzero(labels < 0)):
            color_in_order(self.graph, labels, rest[np.argsort(-self.graph.degrees()[rest], kind="stable")])
        if (colors := class_count(labels)) < self.colors:
            if fault := self.fault(labels := self._packed(labels)):
                raise RuntimeError(f"the checker refused a coloring from {found_by}: {fault}")
            self.labels, self.colors, self.found_by = labels, colors, found_by

    def with_anchors(self, labels: Array, colors: int) -> Array:
        """A coloring that keeps the lists, as a proper coloring of ``lists.anchored(colors)``."""
        labels, blockers = self._packed(labels), max(0, self._size - colors)
        unused = np.setdiff1d(np.arange(self._size + labels.max() + blockers + 1), labels)
        return np.concatenate([labels, np.arange(max(self._size, colors)), unused[:blockers]])

    def record(self, asked: int | None, needed: int, method: str, proof: dict[str, Any]) -> None:
        """Take a checked proof that some vertices, which it names, need so many colors."""
        bound = needed if asked is None else self.lists.bound(asked, np.array(proof["vertices"], np.int64), needed)
        if bound > self.bound:
            self.bound, self.asked, self.method, self.proof = bound, asked, method, proof

    def offer_clique(self, asked: int | None, vertices: Array) -> None:
        """Have a clique of ``lists.anchored(asked)``, or of the graph, checked as a bound."""
        graph = self.graph if asked is None else self.lists.anchored(asked)
        proof = {"kind": "clique", "vertices": vertices.tolist()}
        if not read_proof(graph, Fields(proof, "a proof"), upper=False).check(self.budget).proved:
            raise RuntimeError("the checker refused a clique")
        self.record(asked, len(vertices), "clique", proof)
