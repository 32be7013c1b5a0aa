"""Task ``detect``: tell a sample from G(n, p), or from another number of classes."""

from typing import Any, ClassVar

import numpy as np

from planted.experiments.cells import Cell
from planted.experiments.tasks.base import Task, check_method, limits, own_answer
from planted.models import Sample


class Detect(Task):
    options: ClassVar = {"method": "auto", "told": True, "level": 0.05, "versus": None, "time_limit": None}
    columns = ("p_value", "giveaway")

    def check(self, cell: Cell) -> None:
        from planted.counts.signed import COUNTABLE

        if (versus := cell.options["versus"]) is None:
            check_method(cell, ("auto", "degrees", *COUNTABLE))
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
            answer = own_answer(cell, sample.graph, rng, p=p, cliques=cell.cliques)
            p_value = getattr(answer, "p_value", answer)
            if isinstance(p_value, bool | np.bool_) or not 0 <= p_value <= 1:
                raise ValueError(f"a method for detect must return a p-value, got {p_value!r}")
            stopped_by = getattr(answer, "stopped_by", None)
            return {"success": bool(p_value < level), "p_value": float(p_value), "stopped_by": stopped_by}
        if method == "degrees":
            found = detect(sample.graph, null="degrees", **limits(cell, rng))
        else:
            shapes = None if method == "auto" else [method]
            found = detect(sample.graph, p=p, shapes=shapes, null="gnp", **limits(cell, rng))
        return {
            "success": bool(found.p_value < level),
            "p_value": found.p_value,
            "giveaway": found.giveaway,
            **{f"z_{name}": test.z for name, test in found.shapes.items()},
            "stopped_by": found.stopped_by,
        }
