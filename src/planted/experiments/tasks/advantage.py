"""Task ``advantage``: the exact low-degree advantage of a model. It draws no graph."""

import math
from contextlib import suppress
from typing import Any, ClassVar

from planted.experiments.cells import Cell
from planted.experiments.tasks.base import Task
from planted.runtime.budget import Progress


class _Begun(Exception):
    pass


class Advantage(Task):
    options: ClassVar = {"D": None, "versus": None, "bound": False, "time_limit": None}
    columns = ("advantage_squared", "advantage_squared_bound", "log10_excess")
    samples = keeps_time = False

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
