"""Task ``recover``: find what is planted, and compare it with the truth."""

from typing import Any, ClassVar

import numpy as np

from planted.checker.partitions import count_conflicts
from planted.checker.solutions import check_sets
from planted.experiments.cells import Cell
from planted.experiments.tasks.base import Task, check_method, limits, own_answer
from planted.graph import Graph
from planted.graph.partitions import class_count, classes_of, overlap
from planted.models import ErdosRenyi, Sample
from planted.models.cliques import DisjointCliques
from planted.runtime.jit import Array

_ALMOST = 0.9


def _labels_in(answer: Any, graph: Graph) -> Array:
    """The classes in a user's answer, in any form that `planted.verify` takes. None is an answer with none."""
    from planted.formats.listings import listing_of
    from planted.formats.matching import match

    if answer is None:
        return np.full(graph.n, -1)
    return match(graph.names, listing_of(getattr(answer, "labels", answer))).labels


def _fewest_conflicts(cell: Cell, sample: Sample, q: int, rng: int) -> Any:
    """The partition of a noisy planting. It is told q, and whether the classes are denser than the graph."""
    from planted.solving import partition

    edges, non_edges = (count_conflicts(sample.graph, sample.labels, cliques=cliques) for cliques in (False, True))
    return partition(sample.graph, q, cliques=edges > sample.graph.density * (edges + non_edges), **limits(cell, rng))


class Recover(Task):
    options: ClassVar = {"method": "auto", "told": True, "effort": 1, "time_limit": None}
    columns = ("overlap", "exact", "almost_exact", "valid", "colors", "sets")

    def check(self, cell: Cell) -> None:
        if isinstance(cell.model, ErdosRenyi):
            raise ValueError("gnp plants nothing to recover")
        if isinstance(cell.model, DisjointCliques):
            from planted.solving.sets import METHODS as SET_METHODS

            check_method(cell, SET_METHODS)
        else:
            from planted.solving.colorings import METHODS

            check_method(cell, METHODS)

    def run(self, cell: Cell, sample: Sample, rng: int) -> dict[str, Any]:
        graph, truth = sample.graph, sample.labels
        if covering := bool((truth >= 0).all()) and not isinstance(cell.model, DisjointCliques):
            goal = {"q": cell.size("q") or max(1, class_count(truth))}
        elif sizes := [len(members) for members in classes_of(truth)]:
            goal = {"k": min(sizes), "count": len(sizes)}
        else:
            raise ValueError("the model planted nothing to recover")
        noisy = not check_sets(graph, classes_of(truth), cliques=cell.cliques)
        if noisy and covering and cell.solver is None and cell.options["told"] and cell.options["method"] == "auto":
            answer = _fewest_conflicts(cell, sample, goal["q"], rng)
        else:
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
        if noisy:  # Only the overlap can tell.
            success = share >= _ALMOST and bool(_ALMOST * np.sum(labels >= 0) <= np.sum(truth >= 0))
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
            return own_answer(cell, graph, rng, cliques=cell.cliques, independent=not cell.cliques, **hints)
        settings = {"method": cell.options["method"], **hints, **limits(cell, rng)}
        if covering:
            from planted.solving import recover

            return recover(graph, cliques=cell.cliques, **settings)
        from planted.solving import find_cliques

        return find_cliques(graph, independent=not cell.cliques, **settings)
