"""Theorems 2.5 and 2.7: recovering cliques that cover part of the graph."""

import math
from functools import partial

import numpy as np
from scipy.stats import binom

from planted.experiments.curves import curves_of, share_curve
from planted.experiments.plots import draw_curve
from planted.experiments.report.lab import Lab, Section, finish, first_true, listed, new_figure, steady_from
from planted.models import ErdosRenyi, PlantedClique
from planted.reduction import decide_planted_clique
from planted.solving import find_cliques

_CLIQUES = 2


def expected_wrong_pairs(n: int, q: int, k: int) -> float:
    """How many pairs of clique vertices in MC(n, q, δ) lie on the wrong side of the midpoint of common neighbors."""
    cut = math.floor(n / 4 + 5 * k / 8 - 3 / 2)
    missed = binom.cdf(cut - (k - 2), n - k, 1 / 4)
    inside = np.arange(2 * k - 1)
    joined = binom.pmf(inside, 2 * k - 2, 1 / 2) @ binom.sf(cut - inside, n - 2 * k, 1 / 4)
    return float(q * math.comb(k, 2) * missed + math.comb(q, 2) * k * k * joined)


def _literal_size(n: int) -> int:
    """The least k, from √n up, at which the proof's threshold expects under one wrong pair."""
    return first_true(
        lambda k: expected_wrong_pairs(n, _CLIQUES, k) < 1, math.isqrt(n), min(n // 2, 40 * math.isqrt(n))
    )


def common_neighbors(lab: Lab) -> Section:
    """Theorem 2.5."""
    sizes, trials = lab.pick([400], [1000, 3000, 9000], [1000, 4000, 16000]), lab.pick(3, 40, 200)
    rules = [f"{c} sqrt(n log(n))" for c in (0.8, 1, 1.15, 1.3, 1.45, 1.6, 1.8, 2, 2.5, 3)]
    grid = {"n": sizes, "k": rules}
    results = lab.sweep(task="recover", model="partial", q=_CLIQUES, method="neighbors", trials=trials, grid=grid)
    figure, (left, right) = new_figure(2)
    table = []
    for n, curve in zip(sizes, curves_of(results, "k", "exact"), strict=True):
        scaled = curve.x / math.sqrt(n * math.log(n))
        draw_curve(left, curve, scaled, label=f"n = {n:,}")
        k = steady_from(curve.x, curve.y >= 0.5)
        table.append({"n": n, "half or more exact from k": k, "k / √(n ln n)": k / math.sqrt(n * math.log(n))})
    left.set(title="Degrees, then common neighbors", xlabel="k / √(n ln n)", ylabel="share recovered exactly")
    literal = {n: _literal_size(n) for n in (10**4, 10**5, 10**6)}
    for n in literal:
        multiples = np.linspace(1, 9, 25)
        wrong = [expected_wrong_pairs(n, _CLIQUES, round(c * math.sqrt(n * math.log(n)))) for c in multiples]
        right.semilogy(multiples, wrong, label=f"n = {n:,}")
    right.axhline(1, color="black", linewidth=0.8)
    right.set(title="The proof's threshold, with no clean-up", xlabel="k / √(n ln n)", ylabel="expected wrong pairs")
    right.set_ylim(bottom=1e-4)
    return Section(
        name="theorem-2.5",
        title="Theorem 2.5: large cliques are easy to recover",
        claim="If k = ω(√(n log n)), thresholds on degrees and on common neighbors recover all the cliques of "
        "MC(n, q, δ) exactly, with high probability.",
        experiment=f"Left: the method neighbors on {trials} graphs per point with {_CLIQUES} cliques. It thresholds, "
        "and then cleans up: it drops the vertices that break a clique, and adds those that fit. Right: the expected "
        "number of pairs that the bare midpoint threshold on common neighbors gets wrong, from the binomial laws in "
        "the proof.",
        finding="Half or more are recovered exactly from k = "
        f"{listed(format(row['k / √(n ln n)'], '.2f') for row in table)} times √(n ln n), for n = {listed(sizes)}.",
        finite_size="The ω hides a large constant. Read literally, the algorithm expects fewer than one wrong pair "
        f"only from k = {listed(f'{k / math.sqrt(n):.0f}√n' for n, k in literal.items())}, at n = {listed(literal)}: "
        f"at the first of these one clique is {literal[10**4] / 10**4:.0%} of the graph.",
        table=table,
        picture=finish(figure),
    )


def reduction(lab: Lab) -> Section:
    """Theorem 2.7."""
    n, q, trials, effort = lab.pick(60, 500, 1000), 4, lab.pick(2, 20, 60), 0.004
    natural = 2 * math.log2(n)
    sizes = sorted({round(share * natural) for share in np.linspace(0.5, 1.4, lab.pick(3, 10, 14))})

    def decide(planted: bool, job: tuple[int, int]) -> bool:
        k = job[0]
        graph = (PlantedClique(n, k) if planted else ErdosRenyi(n)).sample(rng=lab.rng("2.7", *job), workers=1).graph
        recovery = partial(find_cliques, k=k, count=q, effort=effort, workers=1)
        return decide_planted_clique(graph, k, q, recovery=recovery, rng=lab.rng("padding", *job))

    jobs = [(k, trial) for k in sizes for trial in range(trials)]
    yes, false = (
        np.reshape(lab.map(partial(decide, truth), jobs), (-1, trials)).sum(axis=1) for truth in (True, False)
    )
    figure, ax = new_figure(1)
    for counts, label in ((yes, f"PC({n:,}, k)"), (false, f"G({n:,}, 1/2)")):
        curve = share_curve(sizes, counts, trials)
        draw_curve(ax, curve, curve.x, label=label)
    ax.axvline(natural, color="black", linestyle=":", label="2 log₂ N")
    ax.axvline(math.sqrt(n), color="black", linestyle="--", linewidth=1, label="√N")
    ax.set(xticks=sizes, xlabel="clique size k", ylabel="share answered “planted”")
    large = np.array(sizes) >= natural
    return Section(
        name="theorem-2.7",
        title="Theorem 2.7: recovering many cliques is as hard as planted clique",
        claim="Under the Planted Clique Hypothesis, no efficient algorithm recovers MC(n, q, δ) when "
        "(2 + ε) log₂ n ≤ k ≤ (δn)^(1/2 − ε), because such an algorithm would decide planted clique.",
        experiment=f"The reduction itself. A graph on N = {n:,} vertices is padded with {q - 1} cliques and shuffled. "
        f"The answer is “planted” if the search returns {q} cliques, one of them among the original vertices. There "
        f"are {trials} graphs of each kind per point. No experiment can test the hypothesis.",
        finding=f"For k ≥ 2 log₂ N, the answer was “planted” on {yes[large].sum()} of {trials * large.sum()} graphs "
        f"with a planted clique, and on {false[large].sum()} of {trials * large.sum()} without. Below that size it was "
        f"“planted” on {false[~large].sum()} of {trials * (~large).sum()} random graphs, which hold such cliques by "
        "chance.",
        finite_size=f"The range of hard k is narrow or empty: 2 log₂ N is {natural:.1f} and √N is {math.sqrt(n):.1f}. "
        "It is empty up to N = 256, and its ends are a factor of 10 apart only from N = "
        f"{first_true(lambda size: math.sqrt(size) >= 20 * math.log2(size), 256, 10**7):,}. The search can solve it "
        "here only because N is small.",
        table=[
            {"k": k, "“planted” on PC(N, k)": f"{a} of {trials}", "“planted” on G(N, 1/2)": f"{b} of {trials}"}
            for k, a, b in zip(sizes, yes, false, strict=True)
        ],
        picture=finish(figure),
    )
