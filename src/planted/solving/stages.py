"""Coloring with lists, as a series of plain problems for the one schedule. No search or prover knows of the lists.

Each stage asks whether so many different colors can keep them, by coloring the anchored graph for that number.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from planted.checker.lists import Lists
from planted.engine.colorings import ColoringState
from planted.engine.lists import ListState
from planted.engine.schedule import Method, Schedule
from planted.graph import Graph
from planted.graph.partitions import class_count
from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.search.sets.degeneracy import core_clique
from planted.search.sets.walks import greedy_clique
from planted.solving.problem import greedy_coloring

Methods = list[Method[ColoringState]]

_DESCENT = 2 / 3  # Of the effort, for fewer colors. A stage that fails proves nothing, so the bound needs the rest.
_ANY_COLORING, _PLAIN_BOUND = 1 / 2, 3 / 4  # Of what is left, where the bound is what is wanted.

# With short lists one choice forces many. Clause learning then completes Latin squares that no local search does.
_SHORT, _SAT_FAVOR = 2 / 3, 25


class _Stage(ColoringState):
    """A plain problem whose own numbers would mean nothing to the user."""

    anchored = True
    whole: ListState

    @property
    def headline(self) -> str:
        return self.whole.headline


@dataclass
class _Allowance:
    """What some stages may use: a share of the time, or else the work up to `until`."""

    budget: Budget
    until: float


def _favoring_sat(methods: Methods) -> Methods:
    """The same methods, with most of the work for clause learning, and a second copy for its heavy tail of times."""

    def favored(method: Method[ColoringState], name: str) -> Method[ColoringState]:
        return replace(method, name=name, share=lambda stage: _SAT_FAVOR * method.share(stage))

    copies = [favored(method, name) for method in methods if method.name == "sat" for name in ("sat", "second sat")]
    return copies + [method for method in methods if method.name != "sat"]


def _are_short(lists: Lists) -> bool:
    """Whether the vertices that are not fixed have lost most of the palette, to their lists and to fixed neighbors."""
    barred = lists.barred[:, lists.fixed < 0]
    return int(np.count_nonzero(barred)) > _SHORT * barred.size


def _offer_plain_cliques(state: ListState) -> None:
    """The bounds that take no search: a vertex with no color left, a greedy clique, and the fixed colors."""
    lists, graph = state.lists, state.graph
    size = len(lists.palette)
    anchors = graph.n + np.arange(size)
    if (stuck := lists.barred.all(axis=0) & lists.listed).any():
        v = int(stuck.argmax())
        clique = np.append(v, anchors)
        if (color := lists.fixed[v]) >= 0:  # The proof then names the neighbor that is fixed to the same color.
            nearby = graph.neighbors(v)
            clique[1 + color] = nearby[lists.fixed[nearby] == color][0]
        state.offer_clique(size, clique)
        return
    state.offer_clique(None, core_clique(graph) if graph.sparse else greedy_clique(graph))
    if len(fixed := np.unique(lists.fixed[lists.fixed >= 0])) > state.bound:
        blockers = graph.n + size + np.arange(size - len(fixed) + 1)
        state.offer_clique(len(fixed) - 1, np.append(anchors[fixed], blockers))


class Stages:
    """Runs stages for a `state` until `done` gives a reason to stop."""

    def __init__(self, state: ListState, key: int, done: Callable[[], str | None]) -> None:
        self._state, self._key, self._done = state, key, done
        self._size, self._limited = len(state.lists.palette), False

    def _over(self) -> str | None:
        return "infeasible" if self._state.infeasible else self._done() or self._state.budget.stopped_by

    def _allow(self, share: float) -> _Allowance:
        state = self._state
        return _Allowance(state.budget.share(share), state.work + share * (state.effort - state.work))

    @property
    def _goal(self) -> int | None:
        """The number of colors that the user asked about, while it is open."""
        state = self._state
        return state.goal if state.goal and state.bound <= state.goal < state.colors else None

    def _begin(self, graph: Graph, goal: int | None, known: Array | None, allowance: _Allowance) -> _Stage:
        state = self._state
        labels, found_by = greedy_coloring(graph)
        if known is not None and class_count(known) <= class_count(labels):
            labels, found_by = known, state.found_by
        effort = allowance.until - state.work
        stage = _Stage(graph, allowance.budget, effort, goal=goal, labels=labels, found_by=found_by)
        stage.whole = state
        return stage

    def _run(self, stage: _Stage, methods: Methods, report: Callable[[], object]) -> bool:
        """Run a stage, with a `report` to the state after each change. Return whether its question was answered."""
        reported: dict[str, int] = {}
        any_will_do = self._state.labels is None

        def done() -> str | None:
            if stage.standing != reported:
                reported.update(stage.standing)
                report()
                self._state.publish()
            colored = stage.colors <= (stage.goal or 0) or (any_will_do and self._state.labels is not None)
            return "answered" if colored or stage.proved else self._over()

        with Schedule(stage, methods, self._key) as schedule:
            reason = schedule.run(done)
        self._state.work += stage.work
        self._limited |= reason == stage.limited_by
        return reason == "answered"

    def _ask(self, colors: int, goal: int | None, methods: Methods, allowance: _Allowance) -> bool:
        """Color the graph that is anchored for `colors`, with `goal` colors. Return whether that was settled.

        Until there is a coloring, the vertices with no list are left out: they cannot stand in the way of one.
        """
        state, graph = self._state, self._state.lists.anchored(colors)
        own = np.flatnonzero(state.lists.listed) if state.labels is None else np.arange(state.graph.n)
        vertices = np.append(own, np.arange(state.graph.n, graph.n))
        if len(vertices) < graph.n:
            graph = graph.subgraph(vertices, state.budget)
        known = None if state.labels is None else state.with_anchors(state.labels, colors)
        stage = self._begin(graph, goal, known, allowance)
        stage.offer_clique(len(own) + np.arange(max(self._size, colors)))

        def report() -> None:
            state.offer(stage.labels, own, stage.found_by)
            proof: dict[str, Any] = stage.proof
            used = vertices[proof["vertices"]] if "vertices" in proof else vertices
            state.record(colors, stage.bound, stage.method, proof | {"vertices": used.tolist()})

        return self._run(stage, _favoring_sat(methods) if _are_short(state.lists) else methods, report)

    def _decide(self, colors: int, methods: Methods, allowance: _Allowance) -> bool:
        """Find out whether so many different colors can keep the lists."""
        return self._ask(colors, max(self._size, colors), methods, allowance)

    def _bound_without_lists(self, methods: Methods) -> None:
        state = self._state
        stage = self._begin(state.graph, self._goal, None, self._allow(_PLAIN_BOUND))
        if stage.colors > state.bound:
            self._run(stage, methods, lambda: state.record(None, stage.bound, stage.method, stage.proof))

    def _steps(self, searches: Methods, provers: Methods) -> None:
        state = self._state
        _offer_plain_cliques(state)
        if state.labels is None and not state.infeasible:
            self._decide(self._size, searches or provers, self._allow(1 if searches else _ANY_COLORING))
        state.publish()
        if self._over() or (searches and state.labels is None):
            return
        if state.labels is not None and (state.lists.fixed >= 0)[state.lists.listed].all():
            # With fixed colors alone, one graph serves for every number of colors.
            self._ask(self._size, self._goal, searches or provers, self._allow(1))
            return
        allowance = self._allow(_DESCENT)
        while searches and not self._over() and self._decide(self._goal or state.colors - 1, searches, allowance):
            pass
        if not self._over():
            self._bound_without_lists(provers)
        while state.labels is not None and not self._over():
            if not self._decide(self._goal or state.bound, searches or provers, self._allow(1)):
                break

    def run(self, *, searches: Methods, provers: Methods) -> str:
        """Find any coloring, then fewer colors if there are `searches`, then bounds. Return why it stopped."""
        self._steps(searches, provers)
        self._state.publish()
        return self._over() or (self._state.limited_by if self._limited else "finished" if searches else "converged")
