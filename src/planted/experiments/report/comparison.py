"""The paper's title, and the detection-recovery gap: planted coloring beside planted clique."""

import math
from typing import Any

import numpy as np
from scipy.stats import binom

from planted.experiments.curves import Curve, curves_of
from planted.experiments.exponents import Crossing, ThresholdFit, fit_threshold
from planted.experiments.plots import draw_curve, draw_fit, log_axis
from planted.experiments.report.lab import Lab, Section, finish, listed, new_figure, steady_from
from planted.experiments.results import Results
from planted.runtime.jit import Array

_NAMES = {"coloring": "planted coloring", "clique": "planted clique"}
_COLORS = {"coloring": "Blues", "clique": "Oranges"}
_FOUND = "almost_exact"


def _sweep(lab: Lab, task: str, sizes: list[int], rules: list[str], **options: Any) -> Results:
    """Both models at the class sizes that `rules` give."""
    grid = {"n": sizes, "k": rules, "q": [f"n / ({rule})" for rule in rules]}
    return lab.sweep(task=task, model=list(_NAMES), grid=grid, **options)


def _by_class_size(results: Results, model: str, n: int, column: str) -> tuple[Curve, Array]:
    """A model's curve, with its class size at each point: k, or on average n/q."""
    [curve] = curves_of(results.where(model=model, n=n), "k" if model == "clique" else "q", column)
    return curve, curve.x if model == "clique" else n / curve.x


def _fit(results: Results, model: str) -> ThresholdFit:
    """The threshold as a class size."""
    fit = fit_threshold(results.where(model=model), y=_FOUND)
    if model == "clique":
        return fit
    crossings = tuple(Crossing(n, n / value, n / high, n / low) for n, value, low, high in fit.crossings)
    return ThresholdFit("k", 1 - fit.exponent, (1 - fit.interval[1], 1 - fit.interval[0]), 1 / fit.constant, crossings)


def _title_picture(results: Results, sizes: list[int], fits: dict[str, ThresholdFit]) -> bytes:
    from matplotlib import colormaps

    figure, (*sides, last) = new_figure(3)
    for ax, (model, name) in zip(sides, _NAMES.items(), strict=True):
        shades = colormaps[_COLORS[model]]
        for n, shade, marker in zip(sizes, np.linspace(0.5, 0.95, len(sizes)), "os^Dv", strict=False):
            curve, k = _by_class_size(results, model, n, _FOUND)
            draw_curve(ax, curve, k / math.sqrt(n), color=shades(shade), marker=marker, label=f"n = {n:,}")
        ax.axvline(1, color="black", linestyle="--", linewidth=1)
        ax.legend(loc="lower center", bbox_to_anchor=(0.62, 0), fontsize="small")
        ax.set(title=name.capitalize(), xlabel="class size k / √n", ylabel="share recovered", ylim=(-0.03, 1.03))
        draw_fit(last, fits[model], f"{model}: ", color=shades(0.75))
    sides[1].sharex(sides[0])
    last.plot(sizes, np.sqrt(sizes), "k--", linewidth=1, label="k = √n")
    log_axis(last.xaxis, sizes)
    last.set_ylim(top=1.5 * math.sqrt(sizes[-1]))
    log_axis(last.yaxis)
    last.set(title="Where half are recovered", xlabel="n", ylabel="class size k")
    return finish(figure)


def _largest_class(n: int, size: float) -> int:
    """The median size of the largest class, if the classes of a coloring were independent."""
    return int(binom.ppf(0.5 ** (size / n), n, size / n))


def _comparison(pairs: list[tuple[Crossing, Crossing]]) -> list[dict[str, Any]]:
    def shown(crossing: Crossing) -> str:
        return f"{crossing.value:.1f} ({crossing.low:.1f} to {crossing.high:.1f})"

    return [
        {
            "n": coloring.n,
            "√n": round(math.sqrt(coloring.n), 1),
            "k at one half, clique": shown(clique),
            "k at one half, coloring": shown(coloring),
            "its largest class, about": _largest_class(coloring.n, coloring.value),
        }
        for coloring, clique in pairs
    ]


def _title(results: Results, sizes: list[int], trials: int, effort: float) -> Section:
    fits = {model: _fit(results, model) for model in _NAMES}
    cliques = {crossing.n: crossing for crossing in fits["clique"].crossings}
    pairs = [(crossing, cliques[crossing.n]) for crossing in fits["coloring"].crossings if crossing.n in cliques]
    (coloring, clique), n = pairs[-1], pairs[-1][0].n
    exponents = [f"{fit.exponent:.2f} ({fit.interval[0]:.2f} to {fit.interval[1]:.2f})" for fit in fits.values()]
    verdict = "At these sizes coloring is not measurably easier."
    if coloring.high < clique.low:
        verdict = (
            f"At n = {n:,} coloring is easier for these searches, by a factor of {clique.value / coloring.value:.1f}."
        )
    return Section(
        name="title",
        title="The answer: planted coloring beside planted clique",
        claim="No, in the limit. Cliques that cover the graph, which are a planted coloring of its complement, are no "
        "easier to recover than one clique: both need a class size k of about √n, up to factors of n^o(1).",
        experiment=f"Each problem's default search, told q or k, at {effort:g} of its default effort, on {trials} "
        "graphs a point. A graph counts as recovered if 90% of the planted vertices are placed correctly.",
        finding=f"{verdict} Half the colorings are recovered at a mean class size of "
        f"{listed(f'{ours.value / theirs.value:.2f}' for ours, theirs in pairs)} times the size that a single clique "
        f"needs, for n = {listed(ours.n for ours, _ in pairs)}. The estimated exponent of that size is {exponents[0]} "
        f"for coloring and {exponents[1]} for clique.",
        finite_size=f"At n = {n:,} the search reaches {coloring.value / math.sqrt(n):.2f}√n for coloring and "
        f"{clique.value / math.sqrt(n):.2f}√n for clique. Two things favor coloring. Its classes differ in size, and "
        f"the largest, of about {_largest_class(n, coloring.value)} vertices, can fall first. And any of "
        f"{n / coloring.value:.0f} classes will do, each renewing the effort. Neither should change the exponent: a "
        "factor of n in work buys only a factor of √2 in k. But constants count while "
        f"√n = {math.sqrt(n):.0f} is this close to 2 log₂ n = {2 * math.log2(n):.0f}, the bound on a clique by chance. "
        "The fitted exponents describe these sizes, and neither confirm nor refute the limit.",
        table=_comparison(pairs),
        picture=_title_picture(results, sizes, fits),
    )


def _gap(lab: Lab, recovered: Results, n: int) -> Section:
    trials = lab.pick(10, 100, 1000)
    rules = [*map(str, (1, 1.5, 2, 3, 4, 6, 9)), *(f"{c} sqrt(n)" for c in (0.6, 1, 1.3, 1.6, 2, 2.4, 2.8, 3.3))]
    detected = _sweep(lab, "detect", [n], rules, method="edge", trials=trials)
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
        experiment=f"The exact two-sided test of the edge count at level 0.05, on {trials} graphs a point, beside the "
        "recovery curves above.",
        finding=f"Half or more of the colorings are detected from k = {least['coloring'][0]:g}, and recovered only "
        f"from k = {least['coloring'][1]:g}. For one clique the edge count needs k = {least['clique'][0]:g}, and "
        f"recovery k = {least['clique'][1]:g}.",
        finite_size="The count's z-score is about k/√2 for a coloring, whatever n is, and k²/(√2 n) for a clique. For "
        "the clique the two thresholds have the same exponent and different constants, and a search is the better "
        "detector: a clique that chance cannot explain is itself the evidence.",
        table=[{"model": model, "least k detected": ks[0], "least k recovered": ks[1]} for model, ks in least.items()],
        picture=finish(figure),
    )


def title_and_gap(lab: Lab) -> list[Section]:
    """Both sections, which share their recovery trials."""
    sizes = lab.pick([160, 320], [1000, 2000, 4000], [1000, 2000, 4000, 8000])
    trials, effort = lab.pick(2, 10, 40), 0.002
    usual = (1.15, 1.35, 1.55, 1.8, 2.1, 2.45, 2.9)
    rules = [f"{c} n^(1/3)" for c in lab.pick((1, 1.8, 3.5), usual, usual)] + ["1.1 sqrt(n)"]
    results = _sweep(lab, "recover", sizes, rules, trials=trials, effort=effort)
    return [_title(results, sizes, trials, effort), _gap(lab, results, sizes[-1])]
