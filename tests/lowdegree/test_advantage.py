import math
import re
from collections import Counter
from fractions import Fraction
from itertools import accumulate, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from laws import Lopsided, adjacency, law, mean, monomial, pairs, subsets

from planted import models
from planted.lowdegree import BoundWeights, advantage_bound, advantage_squared, moment
from planted.lowdegree.nulls import own_p
from planted.lowdegree.plans import plan_for
from planted.shapes import all_shapes

BLOCKS = [[0.9, 0.2, 0], [0.2, 0.5, 1], [0, 1, 1 / 3]]


class Faint(models.LabelModel):
    def table(self, q):
        return {"a": 0.3, "": 0.5}


def family(n, q, k):
    kinds = models.MultipleCliques, models.PlantedColoring, models.CorrectedColoring, models.QuietColoring, Lopsided
    cliques = models.ErdosRenyi(n), models.PlantedClique(n, k + 1), models.PartialCliques(n, q, k)
    return [*(kind(n, q) for kind in kinds), *cliques, models.BlockModel(n, BLOCKS, [1, q, k])]


@pytest.mark.parametrize("model", family(4, 2, 2), ids=str)
def test_advantage_is_the_norm_of_the_low_degree_likelihood_ratio(model):
    result = advantage_squared(model, 99, null_p=0.5)
    assert result.by_degree == tuple(sum(mean(model, s) ** 2 for s in subsets(4, degree)) for degree in range(7))
    for graph in [(1, 0, 0, 0, 0, 1), (1, 1, 0, 1, 0, 0), (0, 1, 1, 1, 1, 0)]:
        assert result.polynomial(adjacency(graph, 4)) == 64 * law(model).get(graph, 0)


@given(st.integers(2, 50), st.integers(1, 6), st.integers(1, 10**9), st.integers(0, 5), st.integers(0, 9))
def test_every_method_equals_the_plain_sum_over_shapes(q, k, spare, degree, which):
    n = q * k + spare
    model = [*family(n, q, k), Faint(n, q)][which]
    result = advantage_squared(model, degree)
    shapes = all_shapes(degree, vertices=n)
    assert result.excess == sum(shape.copies(n) * moment(model, shape) ** 2 for shape in shapes)
    assert result.excess == sum(item.value for item in result.contributions) == result.polynomial.mean_square - 1


def by_degree(law_of_shared_pairs, degree):
    """Adv² at each degree, from the law of the number of pairs that two independent plantings both join."""
    terms = (sum(chance * math.comb(m, d) for m, chance in law_of_shared_pairs.items()) for d in range(degree + 1))
    return tuple(accumulate(terms))


@pytest.mark.parametrize(("n", "degree"), [(40, 45), (75, 37), (24, 276)])
def test_cliques_at_high_degree_match_the_overlap_of_two_plantings(n, degree):
    states = Counter({(0, 0): 1})
    for _ in range(4):
        earlier, states = states, Counter()
        for (used, shared), ways in earlier.items():
            for size in range(n - used + 1):
                states[used + size, shared + math.comb(size, 2)] += ways * math.comb(n - used, size)
    shared = {m: Fraction(ways, 4**n) for (used, m), ways in states.items() if used == n}
    assert advantage_squared(models.MultipleCliques(n, 2), degree).by_degree == by_degree(shared, degree)


@pytest.mark.parametrize("degree", [7, 300])
def test_one_clique_at_high_degree_matches_the_hypergeometric_law(degree):
    shared = Counter()
    for s in range(21):
        shared[math.comb(s, 2)] += Fraction(math.comb(20, s) * math.comb(80, 20 - s), math.comb(100, 20))
    assert advantage_squared(models.PlantedClique(100, 20), degree).by_degree == by_degree(shared, degree)


def test_partial_at_high_degree_matches_the_overlap_of_two_plantings():
    n, k, shared = 14, 6, Counter()
    for a, b, c, d in product(range(k + 1), repeat=4):
        rows = [(a, b, k - a - b), (c, d, k - c - d), (k - a - c, k - b - d, n - 4 * k + a + b + c + d)]
        if min(map(min, rows)) >= 0:
            ways = math.prod(math.comb(sum(row), row[0]) * math.comb(sum(row[1:]), row[1]) for row in rows)
            shared[sum(math.comb(x, 2) for x in (a, b, c, d))] += Fraction(ways, math.comb(n, k) * math.comb(n - k, k))
    assert advantage_squared(models.PartialCliques(n, 2, k), 35).by_degree == by_degree(shared, 35)


def test_tiny_and_huge_values_keep_their_digits():
    tiny = advantage_squared(models.QuietColoring(10**6, 10**30), 1)
    assert tiny.excess == Fraction(math.comb(10**6, 2), 10**120) and "Small" in tiny.meaning
    huge = advantage_squared(models.MultipleCliques(10**50, 2), 5)
    assert "e+493" in repr(huge) and float(huge) == math.inf and "does not prove" in huge.meaning


@pytest.mark.parametrize(
    "model", [m for m in family(10**6, 10**3, 999) if not isinstance(m, models.ErdosRenyi)], ids=str
)
def test_a_degree_out_of_reach_is_refused_with_the_largest_that_is_not(model):
    with pytest.raises(ValueError, match="out of reach") as refusal:
        advantage_squared(model, 10**5)
    largest, plan = int(re.search(r"works is (\d+)", str(refusal.value))[1]), plan_for(model, own_p(model))
    assert largest >= 14 and plan.reaches(largest) and not plan.reaches(largest + 1)


@pytest.mark.parametrize("kind", [models.MultipleCliques, models.PlantedColoring])
@pytest.mark.parametrize(("q", "versus", "degree"), [(2, 3, 2), (2, 3, 6), (1, 2, 4), (3, 2, 2), (2, 5, 3)])
def test_two_plantings_match_a_solve_over_all_monomials(kind, q, versus, degree):
    model, null, basis = kind(4, q), law(kind(4, versus)), subsets(4, degree)
    values = np.array([[monomial(graph, subset) for subset in basis] for graph in null])
    matrix = values.T * np.array(list(null.values()), float) @ values
    means = np.array([mean(model, subset) for subset in basis], float)
    result = advantage_squared(model, degree, versus=versus)
    assert float(result) == pytest.approx(means @ np.linalg.pinv(matrix, 1e-10) @ means, rel=1e-9)
    f = result.polynomial
    assert sum(chance * f(adjacency(graph, 4)) for graph, chance in law(model).items()) == result.advantage_squared
    assert sum(chance * f(adjacency(graph, 4)) ** 2 for graph, chance in null.items()) == result.advantage_squared


def test_an_infinite_advantage_says_so():
    result = advantage_squared(models.MultipleCliques(4, 3), 3, versus=2)
    assert result.by_degree[2] < result.advantage_squared == math.inf and "infinite" in result.meaning


@pytest.mark.parametrize(("q", "versus"), [(2, 4), (5, 4)])
def test_the_bound_follows_equation_7_literally(q, versus):
    every, weights, w = pairs(4), BoundWeights(q, versus), {}
    labelings = list(product(range(versus), repeat=4))
    for alpha in subsets(4, 6):
        crossing = Counter(tuple(i for i in alpha if s[every[i][0]] != s[every[i][1]]) for s in labelings)
        m = {beta: Fraction(count, len(labelings)) for beta, count in crossing.items()}
        smaller = sum(w[beta] * chance for beta, chance in m.items() if beta != alpha)
        w[alpha] = (mean(models.MultipleCliques(4, q), alpha) - smaller) / m[alpha]
        edges = [every[i] for i in alpha]
        assert (weights.w(edges), weights.w_hat(edges)) == (w[alpha], w[alpha] * m[alpha])
        assert all(weights.m([every[i] for i in beta], edges) == chance for beta, chance in m.items())
    assert advantage_bound(models.MultipleCliques(4, q), 6, versus=versus).bound == sum(x * x for x in w.values())


@pytest.mark.parametrize(("n", "q", "versus"), [(8, 3, 4), (10**4, 100, 101), (10**6, 10**4, 10**4 + 100)])
def test_the_bound_is_a_bound(n, q, versus):
    model = models.MultipleCliques(n, q)
    bound = advantage_bound(model, 4, versus=versus)
    assert 1 < advantage_squared(model, 4, versus=versus).advantage_squared < bound.bound
    assert bound.excess == sum(item.value for item in bound.contributions)


def test_refusals_between_plantings():
    with pytest.raises(ValueError, match=r"divides by zero.*works is 5"):
        advantage_bound(models.MultipleCliques(10, 2), 20, versus=3)
    with pytest.raises(ValueError, match="works is 14"):
        advantage_bound(models.MultipleCliques(100, 20), 15, versus=21)
    with pytest.raises(ValueError, match="works is 6"):
        advantage_squared(models.MultipleCliques(100, 20), 7, versus=21)
    with pytest.raises(ValueError, match="cliques and coloring only"):
        advantage_squared(models.QuietColoring(100, 20), 2, versus=21)


@pytest.mark.parametrize("function", [advantage_squared, advantage_bound])
def test_the_null_may_be_given_as_a_model(function):
    model = models.MultipleCliques(20, 3)
    assert function(model, 2, versus=models.MultipleCliques(20, 4)) == function(model, 2, versus=4)
    for other in (models.MultipleCliques(21, 4), models.PlantedColoring(20, 4)):
        with pytest.raises(ValueError, match="only in q"):
            function(model, 2, versus=other)


def test_a_shift_of_seven_deviations_is_not_called_hard():
    result = advantage_squared(models.PlantedColoring(1000, 100), 1)
    assert 7 < result.separation < 8 and "neither rules out a test" in result.meaning
