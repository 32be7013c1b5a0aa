"""The detection-recovery gap, which a planted coloring has and a planted clique has not."""

import math
from typing import Any

from planted.experiments.curves import Curve, curves_of
from planted.experiments.plots import draw_curve, log_axis
from planted.experiments.report.lab import Lab, Section, finish, new_figure, steady_from
from planted.experiments.results import Results
from planted.runtime.jit import Array

_NAMES = {"coloring": "planted coloring", "clique": "planted clique"}
_FOUND = "almost_exact"


def _sweep(lab: Lab, task: str, n: int, rules: list[str], **options: Any) -> Results:
    """Both models at the class sizes that `rules` give."""
    grid = {"n": [n], "k": rules, "q": [f"n / ({rule})" for rule in rules]}
    return lab.sweep(task=task, model=list(_NAMES), grid=grid, **options)


def _by_class_size(results: Results, model: str, n: int, column: str) -> tuple[Curve, Array]:
    """A model's curve, with its class size at each point: k, or on average n/q."""
    [curve] = curves_of(results.where(model=model, n=n), "k" if model == "clique" else "q", column)
    return curve, curve.x if model == "clique" else n / curve.x


def gap(lab: Lab) -> Section:
    """The section."""
    n, trials, searches, effort = lab.pick(320, 4000, 8000), lab.pick(10, 100, 1000), lab.pick(2, 20, 60), 0.002
    usual = (0.2, 0.28, 0.36, 0.44, 0.52, 0.6, 0.72, 0.9, 1.1)
    searched = [f"{c} sqrt(n)" for c in lab.pick((0.3, 0.6, 1.1), usual, usual)]
    recovered = _sweep(lab, "recover", n, searched, trials=searches, effort=effort)
    rules = [*map(str, (1, 1.5, 2, 3, 4, 6, 9)), *(f"{c} sqrt(n)" for c in (0.6, 1, 1.3, 1.6, 2, 2.4, 2.8, 3.3))]
    detected = _sweep(lab, "detect", n, rules, method="edge", trials=trials)
    figure, axes = new_figure(2, sharex=True, sharey=True)
    least: dict[str, list[float]] = {model: [] for model in _NAMES}
    for ax, (model, name) in zip(axes, _NAMES.items(), strict=True):
        for results, column, label in (
            (detected, "success", "detected"),
            (recovered, _FOUND, "recovered"),
        ):
            curve, k = _by_class_size(results, model, n, column)
            draw_curve(ax, curve, k, label=label)
            least[model].append(round(steady_from(k, curve.y >= 0.5), 1))
        ax.axvline(math.sqrt(n), color="black", linestyle="--", linewidth=1, label="k = √n")
        log_axis(ax.xaxis)
        ax.set(title=f"{name.capitalize()}, n = {n:,}", xlabel="class size k", ylabel="share of graphs")
    axes[0].legend(loc="lower center", bbox_to_anchor=(0.36, 0), fontsize="small")
    return Section(
        name="gap",
        title="The detection-recovery gap",
        claim="Counting edges tells a planted coloring from G(n, 1/2) whenever the class size grows with n, far below "
        "the √n that recovery needs. A single clique has no such gap.",
        experiment=f"The exact two-sided test of the edge count at level 0.05, on {trials} graphs per point, beside "
        f"each problem's default search, told q or k, at {effort:g} of its default effort on {searches} graphs per "
        "point. A graph counts as recovered if 90% of the planted vertices are placed correctly.",
        finding=f"Half or more of the colorings are detected from k = {least['coloring'][0]:g}, and recovered only "
        f"from k = {least['coloring'][1]:g}. For one clique the edge count needs k = {least['clique'][0]:g}, and "
        f"recovery k = {least['clique'][1]:g}.",
        finite_size="The count's z-score is about k/√2 for a coloring, whatever n is, and k²/(√2 n) for a clique. For "
        "the clique the two thresholds have the same exponent and different constants, and a search is the better "
        "detector: a clique that chance cannot explain is itself the evidence.",
        table=[{"model": model, "least k detected": ks[0], "least k recovered": ks[1]} for model, ks in least.items()],
        picture=finish(figure),
    )
