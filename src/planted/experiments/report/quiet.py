"""Theorems 2.17 and 2.20: plantings that low-degree polynomials cannot hear."""

import math

import numpy as np

from planted.experiments.report.lab import Lab, Section, finish, first_true, listed, new_figure
from planted.lowdegree import advantage_squared, quietest_planting, threshold
from planted.models import make_model

_MODELS = ("coloring", "corrected", "quiet")
_DUALITY_TICKS = (0, 0.5, 1, 2, 5, 10, 20, 50, 100, 200)


def _excess(model: str, n: int, q: int, degree: int) -> float:
    return float(advantage_squared(make_model(model, n=n, q=q), degree).excess)


def _crossing(model: str, n: int, degree: int) -> int:
    """The least q at which Adv² is below 2."""
    return first_true(lambda q: _excess(model, n, q, degree) < 1, 2, 10 * n)


def plantings(lab: Lab) -> Section:
    """Theorem 2.17."""
    n, degree, sizes = 10**6, lab.pick(6, 10, 12), [10**power for power in range(2, 13, lab.pick(5, 1, 1))]
    figure, (left, right) = new_figure(2)
    exponents, table = np.linspace(0.5, 1, lab.pick(11, 51, 51)), []
    for model in _MODELS:
        derived = threshold(model)
        limit = float(derived.exponent or 0)
        [line] = left.semilogy(exponents, [_excess(model, n, round(n**a), degree) for a in exponents], label=model)
        left.axvline(limit, color=line.get_color(), linestyle="--", linewidth=1)
        apparent = [math.log(_crossing(model, size, degree), size) for size in sizes]
        right.semilogx(sizes, apparent, "o-", markersize=4, label=model)
        right.axhline(limit, color=line.get_color(), linestyle="--", linewidth=1)
        table.append({"planting": model, "exponent": str(derived.exponent), "given away by": listed(derived.shapes)})
        table[-1] |= {"apparent at n = 100": f"{apparent[0]:.3f}", "at n = 10^12": f"{apparent[-1]:.3f}"}
    left.axhline(1, color="black", linewidth=0.8)
    left.set(title=f"n = {n:,}, D = {degree}", xlabel="log q / log n", ylabel="Adv² − 1", ylim=(1e-10, 1e12))
    right.set(title="Where Adv² crosses 2 (dashed: the limit)", xlabel="n", ylabel="log q / log n")
    return Section(
        name="theorem-2.17",
        title="Theorem 2.17: no low-degree polynomial refutes more than n^(2/3) colors",
        claim="If q ≥ n^(2/3+ε), no polynomial of degree o((log n / log log n)²) weakly separates G(n, 1/2) from the "
        "q-colorable graphs, because the quiet planting of Definition 2.18 has an advantage that tends to 1.",
        experiment=f"The exact Adv² to degree {degree} of the paper's three plantings against G(n, 1/2), and each "
        "one's exponent, derived from moments that are symbolic in q.",
        finding=f"The exponents are {listed(row['exponent'] + ' for ' + row['planting'] for row in table)}. At "
        f"n = {n:,} and q = n^0.7, the quiet planting has Adv² − 1 = {_excess('quiet', n, round(n**0.7), degree):.3g}, "
        f"and the corrected one {_excess('corrected', n, round(n**0.7), degree):.3g}.",
        finite_size=f"The paper names the 4-cycle as the quiet planting's giveaway; the exact list is "
        f"{table[-1]['given away by']}. At n = 100 its advantage crosses 2 at q = {_crossing('quiet', 100, degree)}, "
        f"against {_crossing('corrected', 100, degree)} for the corrected planting, so the better construction gains "
        "little at small n. Between √n and n^(2/3) colors the question stays open (Conjecture 2.19).",
        table=table,
        picture=finish(figure),
    )


def duality(lab: Lab) -> Section:
    """Theorem 2.20."""
    n, degrees = lab.pick(6, 8, 9), range(1, lab.pick(5, 8, 7))
    figure, axes = new_figure(2)
    table, gaps, silent = [], [], {}
    for ax, q in zip(axes, (2, 3), strict=True):
        found = [quietest_planting(n, q, degree, workers=lab.budget.workers) for degree in degrees]
        for model in _MODELS:
            ax.plot(degrees, [math.sqrt(_excess(model, n, q, degree)) for degree in degrees], label=model)
        ax.plot(degrees, [each.value for each in found], "k-", label="quietest planting (9)")
        ax.plot(degrees, [each.dual_value for each in found], "ko", fillstyle="none", label="best refuter (10)")
        ax.set_yscale("symlog", linthresh=1)
        ax.set(title=f"n = {n}, q = {q}", xlabel="degree D", ylabel="√(Adv² − 1)", xticks=degrees)
        gaps += [each.gap for each in found]
        silent[q] = max(each.degree for each in found if each.refuter is None)
        sides = {"quietest planting": found[-1].value, "best refuter": found[-1].dual_value}
        paper = {"the paper's quiet planting": math.sqrt(_excess("quiet", n, q, degrees[-1]))}
        table.append({"q": q, "D": degrees[-1], "colorable graphs": found[-1].graphs, **sides, **paper})
    for ax in axes:
        ax.set_yticks(_DUALITY_TICKS, map(str, _DUALITY_TICKS))
        ax.set_ylim(-0.05, 1.2 * ax.dataLim.ymax)
    axes[0].legend(loc="lower right", fontsize="small")
    for line in axes[1].lines:  # One legend serves both panels.
        line.set_label(None)
    return Section(
        name="theorem-2.20",
        title="Theorem 2.20: quiet planting is the only obstacle to refutation",
        claim="No polynomial of degree D refutes a property exactly when some planting of it is quiet to degree D: the "
        "min-max values of equations 9 and 10 are equal.",
        experiment=f"Both sides, computed over all q-colorable graphs on {n} vertices up to isomorphism. The refuter "
        "is checked on every one of them in exact arithmetic.",
        finding=f"The two sides agree to within {max(gaps):.1g}, which is rounding error, in all {len(gaps)} cases.",
        finite_size=f"The equality is exact at every n. The value is 0, so that nothing refutes, up to degree "
        f"{silent[2]} for q = 2 and {silent[3]} for q = 3. The paper's plantings are built for large q, and here are "
        "louder than they need be. Sizes this small say nothing about Conjecture 2.19.",
        table=table,
        picture=finish(figure),
    )
