"""Task ``mmse``: the exact error of low-degree recovery in a model. It draws no graph."""

from typing import Any, ClassVar

from planted.experiments.cells import Cell
from planted.experiments.tasks.advantage import Calculation
from planted.runtime.budget import Progress


class MMSE(Calculation):
    options: ClassVar = {"D": None, "bound": False, "time_limit": None}
    columns = ("mmse", "mmse_bound", "trivial_mmse", "explained", "explained_bound")

    def compute(self, cell: Cell, progress: Progress | None = None) -> Any:
        from planted.lowdegree import mmse, mmse_bound

        return (mmse_bound if cell.options["bound"] else mmse)(cell.model, cell.options["D"], progress=progress)

    def memory(self, n: int) -> float:
        return 1e9

    def run(self, cell: Cell, sample: None, rng: int) -> dict[str, Any]:
        result, suffix = self.compute(cell), "_bound" if cell.options["bound"] else ""
        return {
            "success": 2 * result.shares_by_degree[-1] >= 1,
            f"mmse{suffix}": float(result),
            "trivial_mmse": float(result.trivial_mmse),
            f"explained{suffix}": float(result.shares_by_degree[-1]),
        }
