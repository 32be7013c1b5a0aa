"""The paper's thresholds for a task and a model, as lines ``q = c n^a`` or ``k = c n^a``."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class Line(NamedTuple):
    """A threshold. Where the paper gives an exponent alone, the constant is 1."""

    constant: float
    exponent: float
    label: str


_AGAINST_GNP = {
    "coloring": Line(1, 1, "q = n (edge count)"),
    "cliques": Line(1, 1, "q = n (edge count)"),
    "corrected": Line(1, 3 / 4, "q = $n^{3/4}$ (triangles)"),
    "quiet": Line(1, 2 / 3, "q = $n^{2/3}$ (4-cycles)"),
}


def paper_thresholds(cell: Mapping[str, Any], key: str) -> list[Line]:
    """The thresholds for `key` that the paper gives for sweeps of this cell's kind. They hold at p = 1/2."""
    task, model = cell["task"], cell["model"]
    if cell.get("p", 0.5) != 0.5 or "null_p" in cell or key not in ("q", "k"):
        return []
    if task in ("recover", "mmse"):
        one_size = (key == "k" and model in ("clique", "partial")) or (key == "q" and model in ("coloring", "cliques"))
        return [Line(1, 1 / 2, f"{key} = √n (Section 2.1)")] * one_size
    if task == "refute":
        colorings = [Line(1 / 2, 1 / 2, "q = √n/2 (Theorem 2.16)"), Line(1, 2 / 3, "q = $n^{2/3}$ (Theorem 2.17)")]
        return (colorings if key == "q" else [Line(2.1, 1 / 2, "k = 2.1√n (Remark 2.15)")]) * (model == "gnp")
    if "versus" in cell:
        gap = abs(cell["versus"] - cell["q"])
        return [Line(gap**0.5, 1 / 2, f"q = √(ℓn), ℓ = {gap} (Theorems 2.9, 2.10)")]
    if model == "clique":
        return [Line(1, 1 / 2, "k = √n")]
    return [_AGAINST_GNP[model]] if model in _AGAINST_GNP else []
