"""A request for a coloring: its arguments, the state that it starts from, and the records that answer it."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from planted.checker.certificates import make_certificate
from planted.checker.solutions import check_partition
from planted.engine.colorings import ColoringState
from planted.engine.sets import SetState
from planted.formats.claims import labels_for
from planted.graph import Graph, GraphLike, as_graph
from planted.graph.partitions import canonical_labels, class_count, classes_of, movable, overlap
from planted.recovery.chance import looks_planted
from planted.recovery.endgame import complete_greedily
from planted.recovery.neighbors import neighbor_classes
from planted.runtime.arguments import as_count, check_effort
from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.runtime.tasks import as_long_as, finish
from planted.search.coloring.dsatur import dsatur, first_fit, is_slow_for_dsatur
from planted.solving.results import FoundSets, LowerBound, Recovery, Solution, UpperBound

Record = TypeVar("Record", Recovery, Solution, FoundSets, LowerBound, UpperBound)

_CLOSING_TIME = 2  # Ending a run takes about this many times as long as starting it: a last coloring, and its check.


def check_method(method: str, methods: Collection[str]) -> None:
    """Refuse a name that is not among `methods`."""
    if method not in methods:
        raise ValueError(f"method must be one of {', '.join(methods)}, got {method!r}")


def admitting_interrupt(result: Record, budget: Budget) -> Record:
    """The result, saying so if Ctrl-C was pressed, however late: a caller's loop must be able to end on it."""
    return replace(result, stopped_by="interrupt") if budget.signaled else result


def set_certificate(state: SetState) -> dict[str, Any]:
    """The certificate of a state's bound on the size of a set."""
    quantity = "clique_number" if state.cliques else "independence_number"
    return make_certificate(state.graph, quantity, state.bound, state.method, state.any_proof)


def _spectral(graph: Graph, q: int | None, budget: Budget, key: int) -> tuple[list[Array], str]:
    from planted.recovery.spectral import spectral_classes  # It loads SciPy.

    return spectral_classes(graph, q, budget, key), "spectral clustering"


def _neighbors(graph: Graph, q: int | None, budget: Budget, key: int) -> tuple[list[Array], str]:
    return neighbor_classes(graph, budget, covering=True), "common neighbors"


def _beliefs(graph: Graph, q: int | None, budget: Budget, key: int) -> tuple[list[Array], str]:
    from planted.recovery.belief import partial_belief_coloring

    labels = finish(as_long_as(lambda: not budget.exhausted, partial_belief_coloring(graph, q, budget, key)))
    return [] if labels is None else classes_of(labels), "belief propagation"


FIRST_COLORINGS = {"bp": _beliefs, "spectral": _spectral, "neighbors": _neighbors}
"""Methods that run once, in place of the first coloring. No search follows, so an experiment measures them alone."""


def describe(graph: Graph, loose: Array, labels: Array, truth: Array | None) -> dict[str, Any]:
    """The ``movable`` and ``overlap`` of a result. `loose` marks the vertices that fit another class."""
    return {
        "movable": tuple(map(graph.names.__getitem__, np.flatnonzero(loose).tolist())),
        "overlap": None if truth is None else overlap(labels, truth),
    }


def greedy_coloring(graph: Graph) -> tuple[Array, str]:
    """A first coloring, and the name of its method."""
    if is_slow_for_dsatur(graph):  # It then gets its turn as a task.
        return first_fit(graph), "greedy coloring"
    return dsatur(graph), "DSATUR"


class ColoringProblem:
    """Coloring `graph`, or partitioning it into `cliques`. The engine sees only a graph to color."""

    def __init__(
        self,
        graph: GraphLike,
        q: int | None,
        *,
        cliques: bool,
        effort: float,
        start: Any,
        start_name: str = "start",
        truth: Any = None,
    ) -> None:
        check_effort(effort)
        self.graph, self._q, self._cliques, self._effort = as_graph(graph), as_count(q, "q"), cliques, effort
        self._truth = None if truth is None else labels_for(self.graph, truth, "truth")
        self._start = None if start is None else labels_for(self.graph, start, start_name)
        if self._start is not None and not (verdict := check_partition(self.graph, self._start, cliques=cliques)):
            raise ValueError(f"{start_name} must be a solution, but {verdict.reason}")
        self._described: tuple[Array, dict[str, Any]] | None = None

    def _first_coloring(self, view: Graph, method: str, budget: Budget, key: int) -> tuple[Array, str]:
        if method in FIRST_COLORINGS:
            classes, finder = FIRST_COLORINGS[method](view, self._q, budget, key)
            rest = view.n - sum(map(len, classes))
            found_by = f"{len(classes)} classes by {finder}" + (f", {rest} vertices by DSATUR" if rest else "")
            return complete_greedily(view, classes, budget), found_by
        return greedy_coloring(view)

    def state(self, method: str, budget: Budget, key: int, effort: Callable[[Graph], float]) -> ColoringState:
        """The state after the first coloring, by `method`: with ``"given"``, the start if there is one.

        `effort` gives the default work for a graph.
        """
        view = self.graph.complement() if self._cliques else self.graph
        colorings = [] if self._start is None else [(self._start, "the given start")]
        if not colorings or method != "given":
            colorings.append(self._first_coloring(view, method, budget, key))
        labels, found_by = min(colorings, key=lambda coloring: class_count(coloring[0]))
        state = ColoringState(view, budget, self._effort * effort(view), goal=self._q, labels=labels, found_by=found_by)
        if method not in FIRST_COLORINGS and not view.sparse:
            budget.reserve(_CLOSING_TIME * budget.seconds)
        return state

    def _certificate(self, state: ColoringState) -> dict[str, Any]:
        quantity = "clique_cover_number" if self._cliques else "chromatic_number"
        return make_certificate(self.graph, quantity, state.bound, state.method, state.proof)

    def rebalanced(self, state: ColoringState, labels: Array) -> dict[str, Any]:
        """The fields of a result that change when the state's coloring gives way to the more even `labels`."""
        labels = canonical_labels(labels)
        planted = state.planted and looks_planted(state.graph, labels)
        fields = {"labels": labels, "colors": class_count(labels), "planted": planted}
        return fields | describe(self.graph, movable(state.graph, labels), labels, self._truth)

    def _fields(self, state: ColoringState, stopped_by: str) -> dict[str, Any]:
        if self._described is None or self._described[0] is not state.labels:
            loose = movable(state.graph, state.labels)
            self._described = state.labels, describe(self.graph, loose, state.labels, self._truth)
        return self._described[1] | {
            "labels": state.labels.copy(),
            "colors": state.colors,
            "names": self.graph.names,
            "cliques": self._cliques,
            "found_by": state.found_by,
            "planted": state.planted,
            "stopped_by": stopped_by,
            "history": list(state.history),
        }

    def recovery(self, state: ColoringState, stopped_by: str) -> Recovery:
        """The state's coloring."""
        return Recovery(**self._fields(state, stopped_by), seconds=state.budget.seconds)

    def solution(self, state: ColoringState, stopped_by: str) -> Solution:
        """The state's coloring and bound."""
        bound: dict[str, Any] = {
            "lower_bound": state.bound,
            "bound_method": state.method,
            "certificate": self._certificate(state),
        }
        return Solution(**self._fields(state, stopped_by) | bound, seconds=state.budget.seconds)

    def lower_bound(self, state: ColoringState, stopped_by: str) -> LowerBound:
        """The state's bound, and its coloring if that is better than the one given."""
        refuted = None if self._q is None else state.bound > self._q
        better = self._start is None or state.colors < class_count(self._start)
        run = state.details, state.budget.seconds, list(state.history)
        labels = state.labels.copy() if better else None
        return LowerBound(state.bound, state.method, refuted, stopped_by, self._certificate(state), *run, labels)
