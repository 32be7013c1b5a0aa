"""A request for a coloring that keeps lists: its arguments, its state, and the records that answer it."""

from typing import Any

import numpy as np

from planted.checker.certificates import make_list_certificate
from planted.checker.lists import Lists
from planted.engine.lists import ListState
from planted.formats.claims import labels_for, solution_for
from planted.formats.lists import numbered_by
from planted.formats.names import integers
from planted.graph import Graph
from planted.graph.partitions import class_count, movable
from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.solving.problem import describe
from planted.solving.results import LowerBound, NoSolution, Solution


class ListProblem:
    """Coloring a graph within its `lists`, with as few different colors as possible.

    Attributes
    ----------
    state : ListState
    """

    def __init__(
        self,
        lists: Lists,
        q: int | None,
        budget: Budget,
        work: float,
        *,
        cliques: bool,
        start: Any,
        start_name: str = "start",
        truth: Any = None,
    ) -> None:
        if cliques:
            raise ValueError("lists of colors cannot go with cliques: leave them out with --ignore-lists, or lists={}")
        self._lists, self._graph = lists, lists.graph
        self._truth = None if truth is None else labels_for(self._graph, truth, "truth")
        self.state = ListState(lists, budget, work, goal=q)
        if start is not None:
            self.state.start_from(*numbered_by(lists.palette, solution_for(self._graph, start, start_name)), start_name)
        self._given = self.state.colors

    def _named(self, labels: Array) -> Array:
        """The user's color of each vertex."""
        names = self.state.color_names(int(labels.max()) + 1)
        numbers = integers(names)
        return (np.fromiter(names, object, len(names)) if numbers is None else numbers)[labels]

    def anchored(self, labels: Array, colors: int) -> tuple[Graph, Array]:
        """The graph with an anchor for each label, and for at least `colors`; and the labels with the anchors' own."""
        size = max(len(self._lists.palette), int(labels.max()) + 1, colors)
        return self._lists.anchored(size), np.append(labels, np.arange(size))

    def described(self, labels: Array) -> dict[str, Any]:
        """The fields of a result that depend on its coloring. The labels of any anchors are dropped."""
        labels = labels[: self._graph.n]
        if fault := self.state.fault(labels):
            raise RuntimeError(f"the checker refused a coloring: {fault}")
        loose = movable(*self.anchored(labels, 0))[: self._graph.n]
        fields = {"labels": self._named(labels), "colors": class_count(labels), "planted": False}
        return fields | describe(self._graph, loose, labels, self._truth)

    def _certificate(self) -> dict[str, Any]:
        state = self.state
        return make_list_certificate(self._lists, state.asked, state.bound, state.method, state.proof)

    def _obstacle(self) -> list[int]:
        """The vertices of the state's proof, and the fixed neighbors that take a color from one of them in it."""
        n, lists, used = self._graph.n, self._lists, np.array(self.state.proof["vertices"])
        involved, anchored = set(used[used < n].tolist()), np.isin(np.arange(len(lists.palette)), used - n)
        for v in used[used < n].tolist():
            nearby = self._graph.neighbors(v)
            fixed = nearby[lists.fixed[nearby] >= 0]
            involved.update(fixed[(anchored & lists.allowed[v])[lists.fixed[fixed]]].tolist())
        return sorted(involved)

    def solution(self, stopped_by: str) -> Solution:
        """The state's coloring and bound."""
        state, names = self.state, self._graph.names
        fields: dict[str, Any] = {
            "names": names,
            "cliques": False,
            "found_by": state.found_by,
            "stopped_by": stopped_by,
            "history": list(state.history),
            "palette": self._lists.palette,
            "lower_bound": state.bound,
            "bound_method": state.method,
            "certificate": self._certificate(),
        }
        if state.labels is not None:
            return Solution(**fields | self.described(state.labels), seconds=state.budget.seconds)
        fields |= {"labels": None, "colors": None, "movable": (), "overlap": None, "planted": False}
        involved = self._obstacle() if state.infeasible else []
        return NoSolution(**fields, seconds=state.budget.seconds, obstacle=tuple(names[v] for v in involved))

    def lower_bound(self, stopped_by: str) -> LowerBound:
        """The state's bound, and its coloring if that is better than the one given."""
        state = self.state
        refuted = None if state.goal is None else state.infeasible or state.bound > state.goal
        labels = self._named(state.labels) if state.labels is not None and state.colors < self._given else None
        run = state.budget.seconds, list(state.history)
        return LowerBound(state.bound, state.method, refuted, stopped_by, self._certificate(), {}, *run, labels)
