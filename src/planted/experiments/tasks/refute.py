"""Task ``refute``: prove that a sample needs many colors, or has no large clique."""

from typing import Any, ClassVar

from planted.experiments.cells import Cell
from planted.experiments.tasks.base import Task, check_method, limits, own_answer
from planted.graph import Graph
from planted.models import Sample
from planted.runtime.budget import Budget


class Refute(Task):
    options: ClassVar = {"q": None, "k": None, "goal": None, "method": "auto", "effort": 1, "time_limit": None}
    columns = ("lower_bound", "upper_bound", "proved_by")

    def check(self, cell: Cell) -> None:
        from planted.solving.coloring_methods import BOUNDS as METHODS

        check_method(cell, METHODS)
        if cell.options["q"] and cell.options["k"]:
            raise ValueError("give q to refute colorings or k to refute cliques, not both")

    def _goal(self, cell: Cell) -> int | None:
        return cell.options["goal"] or cell.size("k") or cell.size("q")

    def has_goal(self, cell: Cell) -> bool:
        return self._goal(cell) is not None

    def run(self, cell: Cell, sample: Sample, rng: int) -> dict[str, Any]:
        from planted.solving import clique_bound, lower_bound

        goal, method, of_cliques = self._goal(cell), cell.options["method"], cell.size("k") is not None
        name = "upper_bound" if of_cliques else "lower_bound"
        answer: Any
        if cell.solver is not None:
            answer = own_answer(cell, sample.graph, rng, cliques=cell.cliques, **{"k" if of_cliques else "q": goal})
            partition = "clique_cover_number" if cell.cliques else "chromatic_number"
            bound = _checked_bound(answer, sample.graph, "clique_number" if of_cliques else partition, name)
        else:
            if of_cliques:
                answer = clique_bound(sample.graph, goal, method=method, **limits(cell, rng))
            else:
                answer = lower_bound(sample.graph, goal, method=method, cliques=cell.cliques, **limits(cell, rng))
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
