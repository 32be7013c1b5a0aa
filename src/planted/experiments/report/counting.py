"""Theorems 2.9 and 2.10: telling q planted cliques from q + ℓ."""

import math
from typing import Any

import numpy as np

from planted.detection import separation
from planted.experiments.plots import log_axis
from planted.experiments.report.lab import Lab, Section, finish, listed, new_figure
from planted.lowdegree import advantage_bound, advantage_squared
from planted.models import MultipleCliques

_SMALL = 0.01


def edge_ratio(n: int, q: int, extra: int) -> float:
    """The gap between the mean edge counts over the larger standard deviation: equations 2 and 3."""
    return math.sqrt(math.comb(n, 2) / (1 - (q + extra) ** -2)) * extra / (q * (q + extra))


def edge_count(lab: Lab) -> Section:
    """Theorem 2.9."""
    trials = lab.pick(20, 300, 3000)
    figure, (left, right) = new_figure(2, sharex=True)
    table, deviations = [], []
    for n, extra in lab.pick([(100, 1)], [(250, 1), (1000, 1), (1000, 8)], [(250, 1), (1000, 1), (1000, 8), (4000, 1)]):
        scale, label = math.sqrt(extra * n), f"n = {n:,}, ℓ = {extra}"
        counts = sorted({round(c * scale) for c in np.geomspace(0.25, 2, 8)})
        settings: dict[str, Any] = {"trials": trials, "workers": lab.budget.workers}
        found = [
            separation("edge", MultipleCliques(n, q), MultipleCliques(n, q + extra), rng=lab.rng(n, q), **settings)
            for q in counts
        ]
        x, exact = np.array(counts) / scale, np.array([edge_ratio(n, q, extra) for q in counts])
        (ratios, errors), areas = np.array([each.ratio for each in found]).T, np.array([each.auc for each in found]).T
        [line] = left.plot(x, exact, label=label)
        left.errorbar(x, ratios, 1.96 * errors, fmt="o", markersize=4, color=line.get_color())
        right.errorbar(x, areas[0], 1.96 * areas[1], fmt="o-", markersize=4, label=label)
        deviations += ((ratios - exact) / errors).tolist()
        sure = sum(edge_ratio(n, q, extra) >= 4 for q in range(1, n))
        table.append({"n": n, "ℓ": extra, "largest q with ratio ≥ 4": sure, "q / √(ℓn)": sure / scale})
    log_axis(left.xaxis, [0.25, 0.5, 1, 2])
    left.set_yscale("log")
    left.set_ylim(bottom=0.05)
    left.set(title="Exact (lines) and simulated (points)", xlabel="q / √(ℓn)", ylabel="gap / standard deviation")
    right.set(title="How well the count ranks the two", xlabel="q / √(ℓn)", ylabel="area under the ROC curve")
    return Section(
        name="theorem-2.9",
        title="Theorem 2.9: counting edges counts the cliques",
        claim="If q² = o(ℓn), the number of edges strongly separates MC(n, q) from MC(n, q + ℓ).",
        experiment=f"The separation ratio of Definition 2.2, from {trials} graphs of each model per point, against its "
        "exact value from the means and variances in the proof.",
        finding=f"The ratio is about ℓn/(√2 q²) at every n and ℓ. {np.sum(np.abs(deviations) < 1.96)} of the "
        f"{len(deviations)} simulated ratios have the exact value within their interval.",
        finite_size="There is no sharp threshold: the ratio falls smoothly, and is still about 0.7 at q = √(ℓn). A gap "
        "of four standard deviations, for an error near 2%, needs q of at most "
        f"{listed(format(row['q / √(ℓn)'], '.2f') for row in table)} times √(ℓn) in these cases.",
        table=table,
        picture=finish(figure),
    )


def _excesses(n: int, q: int, degree: int, *, bound: bool) -> list[float]:
    """Adv² − 1 against one clique more, at degree 1, 2, ..."""
    result = (advantage_bound if bound else advantage_squared)(MultipleCliques(n, q), degree, versus=q + 1)
    return [float(value - 1) for value in result.by_degree[1:]]


def low_degree(lab: Lab) -> Section:
    """Theorem 2.10."""
    n, exact_degree, degree = 10**4, lab.pick(2, 4, 5), lab.pick(4, 9, 11)
    counts = [round(100 * c) for c in np.geomspace(0.5, 16, lab.pick(6, 11, 16))]
    exact = np.array([_excesses(n, q, exact_degree, bound=False) for q in counts])
    bounds = np.array([_excesses(n, q, degree, bound=True) for q in counts])
    figure, (left, right) = new_figure(2)
    x = np.array(counts) / math.sqrt(n)
    for d, color in ((1, "C0"), (exact_degree, "C1")):
        left.plot(x, exact[:, d - 1], "o", markersize=4, color=color, label=f"exact, D = {d}")
    for d, color in ((1, "C0"), (exact_degree, "C1"), (degree, "C2")):
        left.semilogy(x, bounds[:, d - 1], color=color, label=f"bound, D = {d}")
    log_axis(left.xaxis, [0.5, 1, 2, 4, 8, 16])
    left.set(title=f"n = {n:,}, ℓ = 1", xlabel="q / √n", ylabel="Adv² − 1")
    table, powers = [], list(range(2, 15, lab.pick(4, 1, 1)))
    for exponent in (0.5, 0.55, 0.6):
        values = [_excesses(10**i, round(10 ** (i * exponent)), degree, bound=True)[-1] for i in powers]
        right.loglog(10.0 ** np.array(powers), values, "o-", markersize=4, label=f"q = $n^{{{exponent}}}$")
        small = next((f"10^{i}" for i, value in zip(powers, values, strict=True) if value < _SMALL), "not reached")
        table.append({"q": f"n^{exponent}", "bound − 1 at n = 100": values[0], "at n = 10^14": values[-1]})
        table[-1]["first n with bound − 1 < 0.01"] = small
    right.set(title=f"The bound at D = {degree}, ℓ = 1", xlabel="n", ylabel="Adv² − 1")
    slack = bounds[:, :exact_degree] / exact
    return Section(
        name="theorem-2.10",
        title="Theorem 2.10: beyond that, low-degree polynomials cannot count them",
        claim="If q² ≥ ℓn^(1+ε), no polynomial of degree o((log n / log log n)²) weakly separates MC(n, q) from "
        "MC(n, q + ℓ): the advantage tends to 1.",
        experiment=f"Exact rational arithmetic, with no sampling: the true Adv² to degree {exact_degree}, which the "
        f"paper does not compute, and the bound of Proposition 4.2 to degree {degree}.",
        finding=f"In all {slack.size} cases the bound on Adv² − 1 is between {slack.min():.3f} and {slack.max():.1f} "
        f"times the true value. At q = {x[-1]:g}√n it is {bounds[-1, -1]:.2g}, of which the edge count alone gives "
        f"{exact[-1, 0] / bounds[-1, -1]:.1%}.",
        finite_size=f"The limit is slow. At q = n^0.55, where ε = 0.1, the bound on Adv² − 1 at degree {degree} is "
        f"{table[1]['bound − 1 at n = 100']:.3g} for n = 100, and among the sizes tried first falls below {_SMALL} at "
        f"n = {table[1]['first n with bound − 1 < 0.01']}. At any size that can be sampled, the edge count keeps a "
        "weak advantage there.",
        table=table,
        picture=finish(figure),
    )
