"""Task ``advantage``: the exact low-degree advantage of a model. It draws no graph."""

import math
from abc import abstractmethod
from contextlib import suppress
from typing import Any, ClassVar

from planted.experiments.cells import Cell
from planted.experiments.tasks.base import Task
from planted.runtime.budget import Progress


class _Begun(Exception):
    pass


class Calculation(Task):
    """A task of the low-degree calculator."""

    samples = keeps_time = False

    @abstractmethod
    def compute(self, cell: Cell, progress: Progress | None = None) -> Any:
        """The calculator's result."""

    def check(self, cell: Cell) -> None:
        """The calculator knows its own reach, and refuses before its first step: so let it take only that."""

        def stop(*_: object) -> None:
            raise _Begun

        if cell.options["D"] is None:
            raise ValueError(f"{type(self).__name__.lower()} needs D, the degree")
        with suppress(_Begun):
            self.compute(cell, stop)


class Advantage(Calculation):
    options: ClassVar = {"D": None, "versus": None, "null_p": None, "bound": False, "time_limit": None}
    columns = ("advantage_squared", "advantage_squared_bound", "log10_excess", "null")

    def implied(self, model: Any) -> dict[str, Any]:
        """A null other than G(n, 1/2) is part of a cell, so that trials against one never stand for another."""
        from planted.lowdegree.nulls import HALF, own_p

        return {} if own_p(model) == HALF else {"null_p": float(own_p(model))}

    def compute(self, cell: Cell, progress: Progress | None = None) -> Any:
        from planted.lowdegree import advantage_bound, advantage_squared

        degree, versus, null_p = (cell.options[key] for key in ("D", "versus", "null_p"))
        if null_p == self.implied(cell.model).get("null_p"):
            null_p = None  # The model's own p, which its float may only approximate.
        if not cell.options["bound"]:
            return advantage_squared(cell.model, degree, versus=versus, null_p=null_p, progress=progress)
        if versus is None or null_p is not None:
            raise ValueError("bound is Proposition 4.2, which needs versus, and takes no null_p")
        return advantage_bound(cell.model, degree, versus=versus, progress=progress)

    def memory(self, n: int) -> float:
        return 2e8

    def run(self, cell: Cell, sample: None, rng: int) -> dict[str, Any]:
        from planted.lowdegree import to_text

        result = self.compute(cell)
        excess = result.excess
        finite = 0 < excess < math.inf
        return {
            "success": excess >= 1,
            "advantage_squared_bound" if cell.options["bound"] else "advantage_squared": to_text(1 + excess),
            "log10_excess": math.log10(excess.numerator) - math.log10(excess.denominator) if finite else None,
            "null": result.null,
        }
