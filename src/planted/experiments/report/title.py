"""The paper's title: planted coloring beside planted clique, at a fixed degree and by fixed methods."""

import math
from collections.abc import Callable
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from scipy.optimize import brentq

from planted.experiments.curves import Curve, share_curve
from planted.experiments.exponents import ThresholdFit, fit_curves
from planted.experiments.plots import log_axis
from planted.experiments.report.lab import Lab, Section, finish, listed, new_figure
from planted.graph import Graph
from planted.lowdegree import mmse, mmse_bound
from planted.models import MultipleCliques, PlantedClique
from planted.recovery.baselines import amp_set, spectral_set
from planted.runtime.budget import Budget
from planted.runtime.jit import Array

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_COLORS = {"coloring": "#1f6fb4", "clique": "#d95f0e"}
_DASHES = ("-", "--", ":")
_EXACT_N = 10**6
_LIMIT_NS = (10**18, 10**24)  # Large enough for three digits of an exponent. Longer numbers only cost time.
_FOUND = 0.9  # The share of a class that must be found, as in a sweep's `almost_exact`.


class _Method(NamedTuple):
    """A baseline, its threshold k/√n for one clique among the n/2 neighbors of a member, and the k/√n to try."""

    run: Callable[[Graph, int, Budget, int], Array]
    threshold: float
    scales: tuple[float, ...]


_METHODS = {
    "message passing": _Method(amp_set, (2 * math.e) ** -0.5, (0.36, 0.44, 0.5, 0.56, 0.64, 0.76)),
    "spectral": _Method(spectral_set, 2**-0.5, (0.56, 0.64, 0.7, 0.76, 0.84, 0.96)),
}


def _model(problem: str, n: int, k: float) -> PlantedClique | MultipleCliques:
    """A coloring is taken as its complement, cliques that cover the graph, with classes of mean size `k`."""
    return PlantedClique(n, round(k)) if problem == "clique" else MultipleCliques(n, round(n / k))


def half_error_exponent(problem: str, degree: int) -> float:
    """The a for which a polynomial of this degree removes half the error at k ≈ n^a, from two very large n."""

    def crossing(n: int) -> float:
        def log_odds(log_k: float) -> float:
            share = mmse(_model(problem, n, math.exp(log_k)), degree).explained
            return math.log(share / (1 - share))

        return brentq(log_odds, math.log(n) / 2, math.log(n) * 0.8, xtol=1e-3)

    small, large = _LIMIT_NS
    return (crossing(large) - crossing(small)) / math.log(large / small)


def _recovers(lab: Lab, problem: str, n: int, method: _Method, job: tuple[float, int]) -> bool:
    """Whether the method, run on the neighbors of one planted vertex, finds the rest of that vertex's class."""
    k, key = job[0] * math.sqrt(n), lab.rng("title", problem, n, *map(str, job))
    sample = _model(problem, n, k).sample(rng=key, workers=1)
    member, budget = int(np.argmax(sample.labels >= 0)), Budget(workers=1)
    around = sample.graph.neighbors(member)
    found = method.run(sample.graph.subgraph(around, budget).complement(), round(k) - 1, budget, key)
    classmates = sample.labels[around] == sample.labels[member]
    return bool(classmates.any() and classmates[found].sum() >= _FOUND * classmates.sum())


def _curve(lab: Lab, problem: str, n: int, method: _Method, trials: int) -> Curve:
    scales = lab.pick((0.3, 0.6, 1, 2, 4), method.scales, method.scales)
    outcomes = lab.map(partial(_recovers, lab, problem, n, method), list(product(scales, range(trials))))
    return share_curve([scale * math.sqrt(n) for scale in scales], np.reshape(outcomes, (-1, trials)).sum(1), trials)


def _draw_errors(ax: "Axes", degrees: list[int], points: int) -> None:
    root, shown = math.sqrt(_EXACT_N), degrees[::-1][: len(_DASHES)]
    for problem, color in _COLORS.items():
        models = [_model(problem, _EXACT_N, k) for k in np.geomspace(root / 4, 40 * root, points)]
        sizes = np.array([model.k if isinstance(model, PlantedClique) else model.n / model.q for model in models])
        errors = 1 - np.array([mmse(model, degrees[-1]).shares_by_degree for model in models], float)
        for degree, dashes in zip(shown, _DASHES, strict=False):
            ax.plot(sizes / root, errors[:, degree], dashes, color=color)
    for degree, dashes in zip(shown, _DASHES, strict=False):
        ax.plot([], [], dashes, color="black", label=f"D = {degree}")
    ax.axvline(1, color="gray", linewidth=1)
    log_axis(ax.xaxis, [0.3, 1, 3, 10, 30])
    ax.legend(loc="lower left", fontsize="small")
    ax.set(title="(a) Exact error at degree D, n = 10⁶", xlabel="class size k / √n", ylabel="MMSE / trivial MMSE")


def _draw_exponents(ax: "Axes", degrees: list[int], exponents: dict[str, list[float]]) -> None:
    for problem, color in _COLORS.items():
        ax.plot(degrees, exponents[problem], "o-", color=color)
        for degree, value in zip(degrees, exponents[problem], strict=True):
            side = {"xytext": (4, 5)} if problem == "coloring" else {"xytext": (-4, -13), "ha": "right"}
            ax.annotate(f"{value:.3f}", (degree, value), textcoords="offset points", color=color, size="small", **side)
    ax.axhline(0.5, color="gray", linewidth=1, label="k = √n")
    ax.set(title="(b) Half the error goes at k = $n^a$", xlabel="degree D", ylabel="exponent a, as n grows")
    ax.set(xticks=degrees, xlim=(degrees[0] - 0.5, degrees[-1] + 0.5), ylim=(0.48, 0.7))


def _draw_method(ax: "Axes", title: str, threshold: float, curves: dict[str, dict[int, Curve]]) -> None:
    for problem, color in _COLORS.items():
        for (n, curve), dashes, marker in zip(reversed(curves[problem].items()), _DASHES, "os^", strict=False):
            bars = np.abs([curve.y - curve.low, curve.high - curve.y])
            style: dict[str, Any] = {"linestyle": dashes, "marker": marker, "markersize": 4}
            ax.errorbar(curve.x / math.sqrt(n), curve.y, bars, color=color, elinewidth=0.6, capsize=2, **style)
            if problem == "clique":
                ax.plot([], [], color="black", label=f"n = {n:,}", **style)
    ax.axvline(threshold, color="gray", linewidth=1, label="clique, as n grows")
    ax.legend(loc="lower right", fontsize="small")
    ax.set(title=title, xlabel="class size k / √n", ylabel="share of classes recovered", ylim=(-0.03, 1.03))


def _fit_row(name: str, fits: dict[str, ThresholdFit]) -> dict[str, str]:
    row = {"method": name}
    for problem, fit in fits.items():
        n, k = fit.crossings[-1].n, fit.crossings[-1].value
        row[f"exponent, {problem}"] = f"{fit.exponent:.2f} ({fit.interval[0]:.2f} to {fit.interval[1]:.2f})"
        row[f"k / √n, {problem}"] = f"{k / math.sqrt(n):.2f} at n = {n:,}"
    return row


def title(lab: Lab) -> Section:
    """The section that answers the title."""
    degrees, bound_degree = lab.pick([2, 3], [2, 3, 4], [2, 3, 4]), lab.pick(4, 8, 9)
    sizes, trials = lab.pick([300, 600], [4000, 16000], [4000, 16000, 48000]), lab.pick(3, 40, 100)
    figure, (errors, limits, *sampled) = new_figure(4)
    _draw_errors(errors, degrees, lab.pick(8, 60, 60))
    exponents = {problem: [half_error_exponent(problem, degree) for degree in degrees] for problem in _COLORS}
    _draw_exponents(limits, degrees, exponents)
    figure.legend(limits.lines[:2], [f"planted {problem}" for problem in _COLORS], loc="outside upper center", ncols=2)
    rows = []
    for ax, letter, (name, method) in zip(sampled, "cd", _METHODS.items(), strict=True):
        curves = {problem: {n: _curve(lab, problem, n, method, trials) for n in sizes} for problem in _COLORS}
        _draw_method(ax, f"({letter}) {name.capitalize()}, given one member", method.threshold, curves)
        rows.append(_fit_row(name, {problem: fit_curves("k", curves[problem]) for problem in _COLORS}))
    below = [mmse_bound(_model(problem, _EXACT_N, _EXACT_N**0.5 / 4), bound_degree) for problem in _COLORS]
    powers = {problem: listed(f"{value:.3f}" for value in exponents[problem]) for problem in _COLORS}
    fitted = (f"{row['method']}, {row['exponent, coloring']} and {row['exponent, clique']}" for row in rows)
    return Section(
        name="title",
        title="The answer: planted coloring beside planted clique",
        claim="No, under the planted clique conjecture (Theorem 2.7) or for low-degree polynomials (Theorem 2.10). "
        "Cliques that cover the graph, which are a planted coloring of its complement, should be no easier to recover "
        "than one clique: both need a class size k of about √n. Both theorems are indirect evidence, since the first "
        "leaves some vertices uncovered and the second is about testing. This section looks at recovery itself.",
        experiment="(a) The exact least mean squared error (MMSE) of a polynomial of degree D that estimates whether "
        "two vertices share a class (coloring, blue) or one is in the clique (orange), over the error of a blind "
        "guess. (b) The power of n at which that ratio is one half, from exact values at n = 10^18 and 10^24. "
        "(c, d) Two methods that do no search, run on the neighbors of one planted vertex. In a coloring any vertex "
        f"will do; for a clique it costs about n/k tries. There are {trials} graphs per point, and a class counts as "
        f"recovered if {_FOUND:.0%} of it is found.",
        finding=f"At degree {listed(degrees)}, half the error goes at k = n^a with a = {powers['coloring']} for "
        f"coloring, and {powers['clique']} for clique. At k = √n/4 and n = 10^6, Schramm and Wein's bound shows that "
        f"no polynomial of degree {bound_degree} removes more than {float(below[0].explained_bound):.2g} of the error "
        f"for coloring, or {float(below[1].explained_bound):.2g} for clique. The fitted exponents of the sampled "
        f"methods, for coloring and clique, are: {'; '.join(fitted)}.",
        finite_size="The exact exponents fit D/(2D − 1) for coloring and (D + 1)/(2D + 1) for clique, so a coloring "
        "needs one degree more for the same exponent. Both would tend to 1/2, but these few degrees do not prove it. "
        "The sampled methods' exponents rest on two or three sizes. Their intervals cover only sampling error, and "
        "they fall short of 1/2 while a method is still approaching its limit. The constants differ: a coloring's "
        "classes vary in size, and the other classes add noise. A search whose work grows with n, as in planted solve, "
        "gains a further factor on a coloring, where any class will do to start from; its apparent exponent at small n "
        "says nothing about the limit.",
        table=rows,
        picture=finish(figure),
    )
