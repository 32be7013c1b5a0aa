import math
from fractions import Fraction
from functools import cache
from itertools import combinations, permutations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from laws import Lopsided, adjacency, definition, pairs, subsets
from threadpoolctl import threadpool_limits

import planted
from planted import models
from planted.lowdegree import estimator, gram, mmse, mmse_bound
from planted.runtime.budget import Budget
from planted.shapes.rooted import family_of

BLOCKS = [[0.9, 0.2, 0.1], [0.2, 0.5, 1], [0.1, 1, 1 / 3]]
SMALL = [
    models.MultipleCliques(4, 2, p=0.3),
    models.PlantedColoring(5, 2),
    models.PlantedColoring(4, 3, p=1),
    models.CorrectedColoring(4, 3, p=0.2),
    models.QuietColoring(4, 2),
    models.PlantedClique(5, 3, p=0.3),
    models.PartialCliques(5, 2, 2),
    models.BlockModel(4, BLOCKS, [1, 2, 3]),
    Lopsided(4, 2),
]


@cache
def table(model):
    """Every graph, its chance, and its chance together with the target at vertices 0 and 1."""
    graphs = np.array(list(product((0, 1), repeat=math.comb(model.n, 2))))
    (labelings, chance), law, joint = definition(model), 0, 0
    for labels, weight in labelings:
        chances = np.array([float(chance(labels[u], labels[v])) for u, v in pairs(model.n)])
        given_labels = float(weight) * np.where(graphs, chances, 1 - chances).prod(axis=1)
        partner = 0 if isinstance(model, models.PlantedClique) else 1
        law, joint = law + given_labels, joint + given_labels * (labels[0][0] == labels[partner][0] >= 0)
    return graphs, law, joint


def regression(model, degree):
    """The least error, and the best estimate for each graph, by least squares over all monomials."""
    graphs, law, joint = table(model)
    values = np.array([(2 * graphs[:, subset] - 1).prod(axis=1) for subset in subsets(model.n, degree)]).T
    with threadpool_limits(1):
        estimates = values @ np.linalg.pinv(values.T * law @ values, 1e-11, hermitian=True) @ (values.T @ joint)
    return joint.sum() - joint @ estimates, estimates


@pytest.mark.parametrize("model", SMALL, ids=str)
def test_the_error_and_the_estimator_match_least_squares_over_all_graphs(model):
    result, (graphs, law, _) = mmse(model, 3), table(model)
    assert list(map(float, result.by_degree)) == pytest.approx([regression(model, d)[0] for d in range(4)], abs=1e-10)
    expected, terms = regression(model, 3)[1], result.estimator.coefficients
    for index in np.random.default_rng(0).choice(len(graphs), 3, p=law / law.sum()):
        matrix = adjacency(graphs[index], model.n)
        assert at_first_vertices(result.estimator(matrix)) == pytest.approx(expected[index], abs=1e-8)
        assert by_coefficients(terms, matrix, float(result.estimator.p)) == pytest.approx(expected[index], abs=1e-8)


def at_first_vertices(estimates):
    return estimates[0] if estimates.ndim == 1 else estimates[0, 1]


def by_coefficients(terms, matrix, p):
    signs, total = (matrix - p) / math.sqrt(p * (1 - p)), 0
    for shape, coefficient in terms.items():
        places = permutations(range(len(matrix)), shape.vertices)
        maps = [at for at in places if set(at[: shape.roots]) == set(range(shape.roots))]
        count = sum(math.prod(signs[at[u], at[v]] for u, v in shape.edges) for at in maps) / shape.automorphisms
        total += float(coefficient) * count
    return total


@pytest.mark.parametrize("model", [SMALL[1], SMALL[5], SMALL[7]], ids=str)
def test_full_degree_is_the_bayes_error(model):
    result, (graphs, law, joint) = mmse(model, 99), table(model)
    assert float(result) == pytest.approx(joint.sum() - (joint**2 / np.where(law, law, 1)).sum(), abs=1e-12)
    index = law.argmax()
    estimate = at_first_vertices(result.estimator(adjacency(graphs[index], model.n)))
    assert estimate == pytest.approx(joint[index] / law[index], abs=1e-8)


@pytest.mark.parametrize("roots", [0, 1, 2])
def test_both_ways_to_the_gram_matrix_agree(roots):
    model, family = models.PlantedColoring(6, 3, p=0.3), family_of(roots, 5, 6)
    (first, scale), (second, other) = gram._gram_by_unions(model, family, Budget()), gram._gram_by_graphs(model, family)
    assert np.array_equal(first * other, second * scale)


@pytest.mark.parametrize(
    "model",
    [models.PlantedColoring(60, 4), models.PlantedClique(60, 10), models.BlockModel(60, [[0.3, 0.1], [0.1, 0.2]])],
    ids=str,
)
def test_the_estimator_has_the_promised_error_on_samples(model):
    result, errors = mmse(model, 3), []
    for seed in range(100):
        sample = model.sample(seed)
        truth = (
            sample.labels >= 0 if isinstance(model, models.PlantedClique) else sample.labels[:, None] == sample.labels
        )
        squares = (result.estimator(sample.graph, workers=1) - truth) ** 2
        errors.append(squares.sum() / math.perm(model.n, squares.ndim))
    margin = 4 * np.std(errors) / 10
    assert abs(np.mean(errors) - float(result)) < margin < result.by_degree[1] - result.mmse


def test_a_table_too_large_to_hold_is_summed_a_row_at_a_time(monkeypatch):
    matrix = np.random.default_rng(0).normal(size=(7, 7))
    monkeypatch.setattr(estimator, "_LARGEST_TABLE", 0)
    found = estimator._maps(((0, 2), (0, 3), (1, 2), (1, 3), (2, 3)), 2, matrix)
    assert np.allclose(found, np.einsum("ua,ub,va,vb,ab->uv", *[matrix] * 5))


@pytest.mark.parametrize(
    "model",
    [
        models.PlantedColoring(5, 2, p=0.1),
        models.MultipleCliques(5, 3, p=0.8),
        models.PlantedClique(5, 3, p=0.9),
        models.PartialCliques(5, 2, 2, p=0.7),
        Lopsided(4, 3),
    ],
    ids=str,
)
def test_the_bound_is_below_the_error_at_every_degree(model):
    bound, exact = mmse_bound(model, 7), mmse(model, 7)
    assert all(0 < low < true for low, true in zip(bound.by_degree[1:], exact.by_degree[1:], strict=True))
    assert bound.trivial_mmse == exact.trivial_mmse


def test_the_bound_follows_its_formula_literally():
    model = models.PlantedClique(5, 2, p=0.8)
    graphs, law, joint = table(model)
    absent = {alpha: ~graphs[:, alpha].any(axis=1) for alpha in subsets(5, 3)}
    given = {alpha: joint[rows].sum() / law[rows].sum() for alpha, rows in absent.items()}
    weights = {beta: sum((-1) ** len(a) * r for a, r in given.items() if {*a} <= {*beta}) for beta in given}
    expected = joint.sum() - sum(w**2 / 4 ** len(beta) for beta, w in weights.items())
    assert float(mmse_bound(model, 3)) == pytest.approx(expected, abs=1e-13)


@pytest.mark.parametrize(
    "model",
    [
        models.PlantedColoring(10**6, 10**4),
        models.MultipleCliques(10**6, 10**4, p=0.3),
        models.PlantedClique(10**6, 100),
        models.CorrectedColoring(10**6, 5, p=1e-5),
    ],
    ids=str,
)
def test_the_bound_is_close_where_recovery_is_hard(model):
    assert 1 <= mmse_bound(model, 4).explained_bound / mmse(model, 4).explained < 2


def cumulant_bound(model, degree):
    """Schramm and Wein's bound on Corr² for the binary observation model, literally."""
    labelings, chance = definition(model)
    weights = np.array([float(weight) for _, weight in labelings])
    means = np.array([[float(chance(s[u], s[v])) for u, v in pairs(model.n)] for s, _ in labelings])
    target, cumulants = np.array([s[0] == s[1] for s, _ in labelings]), {}
    for alpha in subsets(model.n, degree):
        smaller = (beta for size in range(len(alpha)) for beta in combinations(alpha, size))
        cumulants[alpha] = weights @ (target * means[:, alpha].prod(axis=1)) - sum(
            cumulants[beta] * weights @ means[:, sorted({*alpha} - {*beta})].prod(axis=1) for beta in smaller
        )
    return sum(value**2 / (means.min() * (1 - means.max())) ** len(alpha) for alpha, value in cumulants.items())


@settings(max_examples=15)
@given(st.lists(st.integers(1, 19), min_size=3, max_size=3), st.integers(1, 5))
def test_the_bound_is_no_weaker_than_the_one_by_joint_cumulants(chances, weight):
    a, b, c = (Fraction(chance, 20) for chance in chances)
    model = models.BlockModel(4, [[a, b], [b, c]], [weight, 2])
    prior = sum(share**2 for share in model.weights)
    assert prior - cumulant_bound(model, 3) - 1e-12 <= mmse_bound(model, 3).mmse_bound <= mmse(model, 3).mmse


def test_it_is_a_sweep_task(tmp_path):
    spec = {"task": "mmse", "model": "clique", "n": 100, "D": 2, "grid": {"k": [5, 40], "bound": [False, True]}}
    results = planted.sweep(spec, workers=1)
    rows = {(row["k"], row["bound"]): row for row in results.rows()}
    assert rows[5, False]["mmse"] == float(mmse(models.PlantedClique(100, 5), 2)) > rows[5, True]["mmse_bound"] > 0
    assert (rows[5, False]["success"], rows[40, False]["success"]) == (False, True)
    assert planted.experiments.plot(results.where(bound=False), tmp_path / "mmse.png").panels == ("success",)


@pytest.mark.parametrize(
    ("model", "largest"),
    [(models.PlantedColoring(10**99, 10**49), 4), (models.BlockModel(100, np.eye(60) / 3 + 0.1), 2)],
    ids=["digits", "labels"],
)
def test_a_model_that_would_take_too_long_is_refused(model, largest):
    with pytest.raises(ValueError, match=f"largest that works is {largest}"):
        mmse(model, 5)


def test_an_estimator_refuses_a_graph_of_another_size():
    with pytest.raises(ValueError, match="20 vertices, got 5"):
        mmse(models.PlantedColoring(20, 3), 2).estimator(models.ErdosRenyi(5).sample(0).graph)
