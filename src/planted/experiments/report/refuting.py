"""Theorem 2.16 and Proposition A.1: proving that q colors are not enough."""

import math

import numpy as np

from planted.experiments.curves import curves_of
from planted.experiments.plots import draw_curve, log_axis
from planted.experiments.report.lab import Lab, Section, finish, listed, new_figure, steady_from
from planted.models import ErdosRenyi
from planted.refutation.matrix.trace import trace_polynomial

_METHODS = {"trace": "the paper's polynomial", "theta": "Lovász theta"}
_LARGE_N = 10**4


def least_proved_degree(n: int, q: int) -> int | None:
    """The least degree 2m at which the proof's bound on E[f²] is below 0.01; None if there is none."""
    for m in range(1, n):  # The base grows with m, and passes 1 before m = n.
        if 2 * math.log(n) + 4 * m * math.log(2 * q * (math.sqrt(n) + math.sqrt(4 * m)) / (n - q)) < math.log(0.01):
            return 2 * m
    return None


def trace(lab: Lab) -> Section:
    """Theorem 2.16."""
    sizes = lab.pick([50, 100], [100, 200, 400, 800], [100, 200, 400, 800, 1600])
    trials, n = lab.pick(2, 5, 20), lab.pick(64, 256, 400)
    results = lab.sweep(task="refute", model="gnp", trials=trials, grid={"n": sizes, "method": list(_METHODS)})
    figure, (left, right) = new_figure(2)
    graph, halves = ErdosRenyi(n).sample(rng=lab.rng("2.16")).graph, [1, 2, 3, 4, 6, 8, 12, 16]
    traces = np.array([float(trace_polynomial(graph, 1, m)) * (n - 1.0) ** (2 * m) for m in halves])
    for q in sorted({round(c * math.sqrt(n)) for c in (0.25, 0.38, 0.44, 0.5, 0.56)}):
        values = traces / (n / q - 1) ** (2.0 * np.array(halves))
        left.semilogy(2 * np.array(halves), values, "o-", markersize=4, label=f"q = {q} = {q / math.sqrt(n):.2f}√n")
    left.axhline(1, color="black", linewidth=0.8)
    left.set(title=f"One G({n}, 1/2): below 1 is a refutation", xlabel="degree 2m", ylabel="f")
    refuted = {}
    for (method, label), curve in zip(_METHODS.items(), curves_of(results, "n", "lower_bound"), strict=True):
        refuted[method] = curve.y - 1
        right.plot(sizes, refuted[method] / np.sqrt(sizes), "o-", markersize=4, label=label)
    right.axhline(0.5, color="black", linestyle="--", linewidth=1, label="√n / 2")
    log_axis(right.xaxis, sizes)
    right.set(title="Refuted, with a checked certificate", xlabel="n", ylabel="largest q refuted / √n")
    right.set_ylim(bottom=0)
    reach = max(q for q in range(1, math.isqrt(_LARGE_N)) if least_proved_degree(_LARGE_N, q))
    return Section(
        name="theorem-2.16",
        title="Theorem 2.16: a polynomial refutes √n/2 colors",
        claim="For q ≤ b√n with b < 1/2, the polynomial f = Tr(A^2m)/(n/q − 1)^2m of degree O(log n) is at least 1 on "
        "every q-colorable graph, and tends to 0 on G(n, 1/2).",
        experiment="Left: f on one random graph, from exact traces. Right: the most colors that f of any degree up to "
        f"512 rules out, beside Lovász theta, as a mean over {trials} graphs. The exact checker accepted every bound.",
        finding=f"At n = {sizes[-1]:,} the polynomial refutes {refuted['trace'][-1]:.1f} colors on average, which is "
        f"{refuted['trace'][-1] / math.sqrt(sizes[-1]):.2f}√n. Theta refutes {refuted['theta'][-1]:.1f}, or "
        f"{refuted['theta'][-1] / math.sqrt(sizes[-1]):.2f}√n: a better constant, and the same exponent.",
        finite_size=f"The polynomial does better than its proof. At n = {_LARGE_N:,}, the proof's bound on E[f²] falls "
        f"below 0.01 only for q ≤ {reach}, which is {reach / math.sqrt(_LARGE_N):.2f}√n, and there it needs degree "
        f"{least_proved_degree(_LARGE_N, reach)}; log n is {math.log(_LARGE_N):.1f}. For a larger q no degree will do.",
        table=[
            {
                "n": size,
                "√n / 2": math.sqrt(size) / 2,
                **{f"q refuted by {key}": float(refuted[key][i]) for key in refuted},
            }
            for i, size in enumerate(sizes)
        ],
        picture=finish(figure),
    )


def one_class_more(lab: Lab) -> Section:
    """Proposition A.1."""
    planted, trials = lab.pick([3, 4], [3, 4, 6, 8], [3, 4, 5, 6, 7, 8]), lab.pick(4, 60, 600)
    sizes = [10, 14, 18, 22, 26, 30, 35, 40, 45, 50, 56, 62][: lab.pick(6, 12, 12)]
    grid = {"n": sizes, "q": planted}
    results = lab.sweep(task="refute", model="cliques", goal="q - 1", method="branch", trials=trials, grid=grid)
    rows = list(results.rows())
    open_cases = sum(not row["success"] and row["stopped_by"] not in ("optimal", "goal") for row in rows)
    figure, ax = new_figure(1)
    table, curves = [], curves_of(results, "n", "success")
    for count, curve in zip(planted, curves, strict=True):
        draw_curve(ax, curve, curve.x, label=f"q = {count - 1}")
        sure = steady_from(curve.x, curve.y >= 0.95)
        start = int(sure) if sure < math.inf else f"above {sizes[-1]}"
        table.append({"q": count - 1, f"share at n = {sizes[0]}": float(curve.y[0]), "95% or more from n": start})
    ax.set(xlabel="n", ylabel="share proved to need q + 1 cliques")
    return Section(
        name="proposition-a.1",
        title="Proposition A.1: q + 1 planted cliques do not merge into q",
        claim="If q ≤ cn/log n for a small constant c, then with high probability MC(n, q + 1) has no partition into q "
        "cliques. So whoever can recover MC(n, q) can tell it from MC(n, q + 1).",
        experiment=f"Exact search on {trials} graphs per point. Each refutation has a certificate that the checker "
        f"accepted. The search left {open_cases} of the {len(rows):,} graphs undecided; those count as not refuted.",
        finding=f"For q = {listed(row['q'] for row in table)}, at least 95% of the graphs are refuted from n = "
        f"{listed(row['95% or more from n'] for row in table)}.",
        finite_size=f"The statement fails at small n. At n = {sizes[0]} and q = {table[-1]['q']}, "
        f"{1 - curves[-1].y[0]:.0%} of the graphs were not refuted: a planted class can be "
        "empty, and chance alone covers a small graph with few cliques.",
        table=table,
        picture=finish(figure),
    )
