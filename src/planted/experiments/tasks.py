"""The four things that a trial can do. Each imports its part of the library only when it is used."""

import math
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any, ClassVar

import numpy as np

from planted.checker.solutions import check_sets
from planted.experiments.callables import call_solver
from planted.experiments.cells import Cell
from planted.graph import Graph
from planted.graph.partitions import class_count, classes_of, overlap
from planted.models import ErdosRenyi, Sample
from planted.models.cliques import DisjointCliques
from planted.runtime.budget import Budget, Progress
from planted.runtime.jit import Array

OFFERS = ("q", "k", "p", "count", "cliques", "independent", "rng", "workers", "effort", "time_limit")
"""The keywords that a user's own method may ask for without a grid key."""

_ALMOST = 0.9


class Task(ABC):
    """A task's options with their defaults, its checks of a cell, and one trial."""

    options: ClassVar[Mapping[str, Any]]
    samples: ClassVar[bool] = True

    @abstractmethod
    def check(self, cell: Cell) -> None:
        """Raise ValueError if no trial of `cell` can work."""

    @abstractmethod
    def run(self, cell: Cell, sample: Any, rng: int) -> dict[str, Any]:
        """One trial's results, ``success`` among them."""

    def has_goal(self, cell: Cell) -> bool:
        """Whether a trial of `cell` can be said to succeed or not."""
        return True

    def memory(self, n: int) -> float:
        """Five copies of the bit rows, and a few dense matrices of the size that anything works on."""
        return 5 * n * n / 8 + 32 * min(n, 3000) ** 2


def _check_method(cell: Cell, methods: Collection[str]) -> None:
    if cell.solver is None and cell.options["method"] not in methods:
        raise ValueError(f"method must be one of {', '.join(methods)}, got {cell.options['method']!r}")


def _limits(cell: Cell, rng: int) -> dict[str, Any]:
    return {
        "rng": rng,
        "workers": 1,
        **{key: cell.options[key] for key in ("effort", "time_limit") if key in cell.options},
    }


def _own_answer(cell: Cell, graph: Graph, rng: int, **facts: Any) -> Any:
    assert cell.solver is not None
    offers = {**dict.fromkeys(OFFERS), **cell.options, **facts, **_limits(cell, rng)}
    return call_solver(cell.solver, graph, offers)


def _labels_in(answer: Any, graph: Graph) -> Array:
    """The classes in a user's answer, in any form that `planted.verify` takes. None is an answer with none."""
    from planted.formats.claims import listing_of, match

    if answer is None:
        return np.full(graph.n, -1)
    return match(graph, listing_of(getattr(answer, "labels", answer))).labels


class _Recover(Task):
    options: ClassVar = {"method": "auto", "told": True, "effort": 1, "time_limit": None}

    def check(self, cell: Cell) -> None:
        if isinstance(cell.model, ErdosRenyi):
            raise ValueError("gnp plants nothing to recover")
        if isinstance(cell.model, DisjointCliques):
            from planted.finder import METHODS as SET_METHODS

            _check_method(cell, SET_METHODS)
        else:
            from planted.recovery import METHODS

            _check_method(cell, METHODS)

    def run(self, cell: Cell, sample: Sample, rng: int) -> dict[str, Any]:
        graph, truth = sample.graph, sample.labels
        if covering := bool((truth >= 0).all()) and not isinstance(cell.model, DisjointCliques):
            goal = {"q": cell.size("q") or max(1, class_count(truth))}
        elif sizes := [len(members) for members in classes_of(truth)]:
            goal = {"k": min(sizes), "count": len(sizes)}
        else:
            raise ValueError("the model planted nothing to recover")
        answer = self._answer(cell, graph, rng, covering, goal if cell.options["told"] else {})
        labels = answer.labels if cell.solver is None else _labels_in(answer, graph)
        classes = classes_of(labels)
        valid = bool(check_sets(graph, classes, cliques=cell.cliques))
        if covering:
            valid = valid and bool((labels >= 0).all())
            success, share = valid and len(classes) <= goal["q"], overlap(labels, truth)
        else:
            success = valid and sum(len(members) >= goal["k"] for members in classes) >= goal["count"]
            share = overlap(labels[truth >= 0], truth[truth >= 0])
        return {
            "success": success,
            "overlap": share,
            "exact": share == 1 and bool((labels[truth < 0] < 0).all()),
            "almost_exact": share >= _ALMOST,
            "valid": valid,
            "colors" if covering else "sets": len(classes) if valid else None,
            "stopped_by": getattr(answer, "stopped_by", None),
        }

    def _answer(self, cell: Cell, graph: Graph, rng: int, covering: bool, hints: dict[str, int]) -> Any:
        if cell.solver is not None:
            return _own_answer(cell, graph, rng, cliques=cell.cliques, independent=not cell.cliques, **hints)
        settings = {"method": cell.options["method"], **hints, **_limits(cell, rng)}
        if covering:
            from planted.recovery import recover

            return recover(graph, cliques=cell.cliques, **settings)
        from planted.finder import find_cliques

        return find_cliques(graph, independent=not cell.cliques, **settings)


class _Detect(Task):
    options: ClassVar = {"method": "auto", "told": True, "level": 0.05, "versus": None, "time_limit": None}

    def check(self, cell: Cell) -> None:
        from planted.shapes import SHAPE_NAMES

        if (versus := cell.options["versus"]) is None:
            _check_method(cell, ("auto", *SHAPE_NAMES))
        elif cell.parameters["model"] not in ("coloring", "cliques") or cell.options["method"] not in ("auto", "edge"):
            raise ValueError("versus is the edge test, of the model coloring or cliques")
        elif versus == cell.size("q") or versus > cell.size("n"):
            raise ValueError(f"versus must differ from q and be at most n, got {versus}")

    def run(self, cell: Cell, sample: Sample, rng: int) -> dict[str, Any]:
        from planted.detection import detect, edge_test

        method, level, versus = (cell.options[key] for key in ("method", "level", "versus"))
        p = 0.5 if cell.size("p") is None else cell.size("p")
        if versus is not None:
            test = edge_test(sample.graph, cell.size("q"), versus, cliques=cell.cliques, p=p)
            return {"success": test.decision == cell.size("q"), "decision": test.decision, "edges": test.edges}
        p = p if cell.options["told"] else None
        if cell.solver is not None:
            answer = _own_answer(cell, sample.graph, rng, p=p, cliques=cell.cliques)
            p_value = getattr(answer, "p_value", answer)
            if isinstance(p_value, bool | np.bool_) or not 0 <= p_value <= 1:
                raise ValueError(f"a method for detect must return a p-value, got {p_value!r}")
            stopped_by = getattr(answer, "stopped_by", None)
            return {"success": bool(p_value < level), "p_value": float(p_value), "stopped_by": stopped_by}
        found = detect(sample.graph, p=p, shapes=None if method == "auto" else [method], **_limits(cell, rng))
        return {
            "success": bool(found.p_value < level),
            "p_value": found.p_value,
            "giveaway": found.giveaway,
            **{f"z_{name}": test.z for name, test in found.shapes.items()},
            "stopped_by": found.stopped_by,
        }


class _Refute(Task):
    options: ClassVar = {"q": None, "k": None, "goal": None, "method": "auto", "effort": 1, "time_limit": None}

    def check(self, cell: Cell) -> None:
        from planted.refutation import METHODS

        _check_method(cell, METHODS)
        if cell.options["q"] and cell.options["k"]:
            raise ValueError("give q to refute colorings or k to refute cliques, not both")

    def _goal(self, cell: Cell) -> int | None:
        return cell.options["goal"] or cell.size("k") or cell.size("q")

    def has_goal(self, cell: Cell) -> bool:
        return self._goal(cell) is not None

    def run(self, cell: Cell, sample: Sample, rng: int) -> dict[str, Any]:
        from planted.refutation import clique_bound, lower_bound

        goal, method, of_cliques = self._goal(cell), cell.options["method"], cell.size("k") is not None
        name = "upper_bound" if of_cliques else "lower_bound"
        answer: Any
        if cell.solver is not None:
            answer = _own_answer(cell, sample.graph, rng, cliques=cell.cliques, **{"k" if of_cliques else "q": goal})
            partition = "clique_cover_number" if cell.cliques else "chromatic_number"
            bound = _checked_bound(answer, sample.graph, "clique_number" if of_cliques else partition, name)
        else:
            if of_cliques:
                answer = clique_bound(sample.graph, goal, method=method, **_limits(cell, rng))
            else:
                answer = lower_bound(sample.graph, goal, method=method, cliques=cell.cliques, **_limits(cell, rng))
            bound = getattr(answer, name)
        return {
            "success": goal and bound is not None and (bound < goal if of_cliques else bound > goal),
            name: bound,
            "proved_by": getattr(answer, "method", None),
            "stopped_by": getattr(answer, "stopped_by", None),
        }


def _checked_bound(answer: Any, graph: Graph, quantity: str, name: str) -> int | None:
    """The bound that a user's certificate proves. None is an answer of MAYBE."""
    from planted.checker import check_certificate

    if (certificate := getattr(answer, "certificate", answer)) is None:
        return None
    if not (verdict := check_certificate(graph, certificate, Budget(workers=1))):
        raise ValueError(f"the checker refused the method's certificate: {verdict.reason}")
    if certificate["quantity"] != quantity:
        raise ValueError(f"the method's certificate must be about the {quantity}, got {certificate['quantity']}")
    return certificate[name]


class _Begun(Exception):
    pass


class _Advantage(Task):
    options: ClassVar = {"D": None, "versus": None, "bound": False, "time_limit": None}
    samples = False

    def _compute(self, cell: Cell, progress: Progress | None = None) -> Any:
        from planted.lowdegree import advantage_bound, advantage_squared

        function = advantage_bound if cell.options["bound"] else advantage_squared
        return function(cell.model, cell.options["D"], versus=cell.options["versus"], progress=progress)

    def check(self, cell: Cell) -> None:
        """The calculator knows its own reach, and refuses before its first step: so let it take only that."""

        def stop(*_: object) -> None:
            raise _Begun

        if cell.options["D"] is None:
            raise ValueError("advantage needs D, the degree")
        if cell.options["bound"] and cell.options["versus"] is None:
            raise ValueError("bound is Proposition 4.2, which needs versus")
        with suppress(_Begun):
            self._compute(cell, stop)

    def memory(self, n: int) -> float:
        return 2e8

    def run(self, cell: Cell, sample: None, rng: int) -> dict[str, Any]:
        from planted.lowdegree import to_text

        excess = self._compute(cell).excess
        finite = 0 < excess < math.inf
        return {
            "success": excess >= 1,
            "advantage_squared_bound" if cell.options["bound"] else "advantage_squared": to_text(1 + excess),
            "log10_excess": math.log10(excess.numerator) - math.log10(excess.denominator) if finite else None,
        }


TASKS: dict[str, Task] = {"recover": _Recover(), "detect": _Detect(), "refute": _Refute(), "advantage": _Advantage()}
