import hashlib
import math
from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from laws import Lopsided, joint_law, pairs
from scipy.stats import chisquare

from planted.models import (
    BlockModel,
    CorrectedColoring,
    ErdosRenyi,
    FlatColoring,
    LabelModel,
    MultipleCliques,
    PartialCliques,
    PlantedClique,
    PlantedColoring,
    QuietColoring,
    make_model,
)

DRAWS = 2500
RELEASED = [("gnp", {}), ("gnp", {"p": 0.02}), ("clique", {"k": 9}), ("partial", {"q": 3, "k": 9})]
RELEASED += [(name, {"q": 9}) for name in ("cliques", "coloring", "corrected", "quiet", "flat")]


def assert_follows(observed, law):
    """A chi-squared test, with the rare outcomes pooled."""
    total = sum(observed.values())
    assert set(observed) <= set(law)
    cells = defaultdict(lambda: np.zeros(2))
    for outcome, chance in law.items():
        cells[outcome if chance * total >= 5 else None] += observed[outcome], float(chance * total)
    assert chisquare(*np.transpose(list(cells.values()))).pvalue > 1e-4


def outcome_of(sample):
    labels, adjacency = sample.labels, sample.graph.to_numpy()
    every = pairs(len(labels))
    return tuple(labels[u] == labels[v] >= 0 for u, v in every), tuple(int(adjacency[u, v]) for u, v in every)


@pytest.mark.parametrize(
    "model",
    [
        ErdosRenyi(4),
        ErdosRenyi(4, p=0.3),
        PlantedClique(4, 3, p=0.4),
        PartialCliques(4, 2, 2),
        PartialCliques(4, 1, 2, p=0.75),
        MultipleCliques(4, 3),
        PlantedColoring(4, 2, p=0.7),
        CorrectedColoring(4, 3),
        QuietColoring(4, 3),
        Lopsided(3, 3),
        BlockModel(3, [[0.9, 0.2, 0], [0.2, 0.5, 1], [0, 1, 1 / 3]], [1, 2, 3]),
    ],
    ids=str,
)
@pytest.mark.parametrize("skipping", [False, True])
def test_graph_and_classes_follow_the_exact_law(model, skipping, monkeypatch):
    monkeypatch.setattr("planted.models.base.is_sparse", lambda *_: skipping)
    law, draws = joint_law(model), DRAWS // 2 if skipping else DRAWS
    assert_follows(Counter(outcome_of(model.sample(seed, workers=1)) for seed in range(draws)), law)
    assert model.expected_edges() == pytest.approx(float(sum(sum(edges) * law[kind, edges] for kind, edges in law)))


@cache
def greedy_law(chosen, size, share, cap):
    """The law of the edges between two classes: each next edge is uniform among the pairs with room at both ends."""
    rows, columns = Counter(i for i, _ in chosen), Counter(j for _, j in chosen)
    free = [(i, j) for i in range(size) for j in range(size) if (i, j) not in chosen and max(rows[i], columns[j]) < cap]
    if len(chosen) == share or not free:
        return {chosen: Fraction(1)}
    law = defaultdict(Fraction)
    for pair in free:
        for final, chance in greedy_law(chosen | {pair}, size, share, cap).items():
            law[final] += chance / len(free)
    return law


def test_flat_follows_the_exact_law_where_the_cap_binds():
    def edges(sample):
        between = sample.graph.to_numpy()[np.ix_(sample.labels == 0, sample.labels == 1)]
        return frozenset(map(tuple, np.argwhere(between).tolist()))

    law = greedy_law(frozenset(), size=3, share=3, cap=2)
    assert len(law) < math.comb(9, 3)
    assert_follows(Counter(edges(FlatColoring(6, 2, p=1 / 3).sample(seed)) for seed in range(DRAWS)), law)


def test_flat_classes_are_a_uniform_shuffle():
    observed = Counter(tuple(FlatColoring(5, 2).sample(seed).labels.tolist()) for seed in range(500))
    assert_follows(observed, dict.fromkeys(permutations([0, 0, 0, 1, 1]), Fraction(1, 10)))


@pytest.mark.parametrize(("p", "flatness"), [(0.5, 0), (0.3, 2)])
def test_flat_keeps_its_shares_and_caps(p, flatness):
    sample = FlatColoring(300, 28, p=p, flatness=flatness).sample(0)
    members = np.eye(28, dtype=int)[sample.labels]
    sizes, into = members.sum(axis=0), sample.graph.to_numpy() @ members
    shares = members.T @ into
    assert np.ptp(sizes) == 1
    assert np.abs(shares - p * (np.outer(sizes, sizes) - np.diag(sizes**2))).max() < 1
    assert (into - (np.ceil(shares / sizes[:, None]) + flatness + 1)[sample.labels]).max() == 0


def families(n, q, p):
    cliques = [PartialCliques(n, q, n // q, p=p), PlantedClique(n, q, p=p), MultipleCliques(n, q, p=p)]
    return [*cliques, PlantedColoring(n, q, p=p), QuietColoring(n, q), FlatColoring(n, q, p=p)]


@given(st.sampled_from([1, 2, 63, 64, 65, 511, 512, 513]), st.integers(1, 70), st.floats(0, 1), st.integers(0, 99))
def test_samples_are_simple_graphs_that_hold_their_classes(n, q, p, seed):
    for model in families(n, min(q, n), p):
        sample = model.sample(seed)
        adjacency, labels = sample.graph.to_numpy(), sample.labels
        together = (labels[:, None] == labels) & (labels >= 0) & ~np.eye(n, dtype=bool)
        assert labels.dtype == np.int64
        assert (adjacency == adjacency.T).all() and not adjacency.trace()
        assert np.bitwise_count(sample.graph.rows).sum() == adjacency.sum()
        assert (adjacency[together] == model.cliques).all()


@pytest.mark.parametrize("p", [0.5, 0.3, 0.001, 0.999])
def test_a_large_graph_has_the_density_and_spectrum_of_independent_edges(p):
    n = 1100
    noise = (ErdosRenyi(n, p=p).sample(1).graph.to_numpy() - p) / math.sqrt(p * (1 - p))
    np.fill_diagonal(noise, 0)
    assert abs(noise.sum()) < 4 * math.sqrt(2) * n
    assert np.abs(np.linalg.eigvalsh(noise)).max() < (2.05 if 0.1 < p < 0.9 else 3.5) * math.sqrt(n)


def test_extreme_probabilities_are_exact():
    sample = PlantedColoring(600, 7, p=1).sample(0)
    assert (sample.graph.to_numpy() == (sample.labels[:, None] != sample.labels)).all()
    assert PlantedColoring(600, 7, p=0).sample(0).graph.edge_count == 0


@pytest.mark.parametrize(
    "model", [QuietColoring(5000, 30), FlatColoring(2500, 40), CorrectedColoring(50_000, 4, p=3e-4)], ids=str
)
def test_a_seed_gives_one_sample_on_any_number_of_workers(model):
    one, three = model.sample(5, workers=1), model.sample(5, workers=3)
    assert one.graph == three.graph and (one.labels == three.labels).all()
    assert model.sample(6).graph != one.graph != model.sample().graph


@pytest.mark.parametrize(
    "model", [ErdosRenyi(0), QuietColoring(0, 1), FlatColoring(0, 1), BlockModel(0, [[1]])], ids=str
)
def test_no_vertices(model):
    sample = model.sample(0)
    assert sample.graph.n == sample.labels.size == 0


class Degenerate(LabelModel):
    """Its second coordinate always agrees, so the entries that would make it dense never apply."""

    def coordinates(self, q):
        return {"a": q, "b": 1}

    def table(self, q):
        return {"ab": 8 / self.n, "a": 1, "b": 2 / self.n, "": 1}


N = 300_000


@pytest.mark.parametrize(
    ("model", "chances"),
    [
        (CorrectedColoring(N, 3, p=4 / N), 6 / N * (1 - np.eye(3))),
        (Degenerate(N, 2), np.array([[8, 2], [2, 8]]) / N),
        (BlockModel(N, matrix := [[1e-5, 0, 0.01], [0, 2e-5, 0.01], [0.01, 0.01, 1]], [2000, 1000, 1]), matrix),
    ],
    ids=["corrected", "degenerate", "blocks"],
)
def test_a_sparse_sample_has_the_right_edges_between_classes_and_binomial_degrees(model, chances):
    sample = model.sample(0)
    labels, degrees, sizes = sample.labels, sample.graph.degrees(), np.bincount(sample.labels)
    found = np.zeros((len(sizes), len(sizes)))
    np.add.at(found, (np.repeat(labels, degrees), labels[sample.graph.neighbor_lists()[1]]), 1)
    expected = chances * (np.outer(sizes, sizes) - np.diag(sizes))
    assert (np.abs(found - expected) <= 6 * np.sqrt(expected * (1 - np.array(chances)))).all()
    for part in np.array_split(degrees[labels == 0], 8):  # A fault at the edge of a strip would show in one part.
        assert part.mean() == pytest.approx(expected[0].sum() / sizes[0], rel=0.02)
        assert part.var() == pytest.approx(part.mean(), rel=0.06)


@pytest.mark.parametrize("model", [PartialCliques(N, 500, 7, p=0), MultipleCliques(N, N // 2, p=0)], ids=str)
def test_sparse_cliques_are_whole(model):
    sample = model.sample(0)
    sizes = np.bincount(sample.labels + 1)
    assert (sample.graph.degrees() == np.where(sample.labels >= 0, sizes[sample.labels + 1] - 1, 0)).all()


@pytest.mark.parametrize(
    ("model", "cause"),
    [(ErdosRenyi(10**200), "vertices"), (ErdosRenyi(10**6), "edges"), (FlatColoring(10**6, 100, p=1e-6), "dependent")],
    ids=str,
)
def test_a_sample_past_the_limits_is_refused(model, cause):
    with pytest.raises(ValueError, match=cause):
        model.sample(0)


def test_seeds_give_the_dense_graphs_of_release_0_1_0():
    digest = hashlib.sha256()
    for name, parameters in RELEASED:
        sample = make_model(name, n=4200, **parameters).sample(7)
        digest.update(sample.graph.rows.tobytes() + sample.labels.tobytes())
    assert digest.hexdigest()[:16] == "79eebe8fb88fac7d"
