"""The paper's lemmas, on exact values."""

import math
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from laws import law, monomial, subsets

from planted.lowdegree import BoundWeights, advantage_bound, advantage_squared, moment
from planted.models import MultipleCliques, QuietColoring
from planted.shapes import all_shapes, connected_shapes

GAPS = [(3, 1), (2, 5), (10, 1), (100, 50)]


def test_lemma_4_1_the_separation_is_attained_and_never_passed():
    result = advantage_squared(QuietColoring(100, 20), 4)
    centered = result.polynomial.mean_square - 1
    shift = sum(
        c * shape.copies(100) * moment(result.model, shape) for shape, c in result.polynomial.coefficients.items()
    )
    assert float(result.separation) == pytest.approx((shift - 1) / math.sqrt(centered))
    assert all(item.value < result.excess for item in result.contributions)


@pytest.mark.parametrize(("q", "gap"), GAPS[:2])
def test_lemma_4_4_w_hat_is_a_product_over_components(q, gap):
    """The code multiplies over blocks, so the left side comes from the recurrence, equation 5."""
    weights = BoundWeights(q, q + gap)
    for shape in (shape for shape in all_shapes(5) if len(shape.components) > 1):
        proper = [beta for size in range(shape.degree) for beta in combinations(shape.edges, size)]
        smaller = sum(weights.w(beta) * weights.m(beta, shape.edges) for beta in proper)
        assert moment(MultipleCliques(99, q), shape) - smaller == math.prod(map(weights.w_hat, shape.components))


@pytest.mark.parametrize(("q", "gap"), GAPS)
def test_lemmas_4_5_and_4_7(q, gap):
    weights = BoundWeights(q, q + gap)
    for shape in all_shapes(6):
        v, e = shape.vertices, shape.degree
        assert weights.m(shape.edges, shape.edges) >= 1 - Fraction(e, q + gap)
        assert weights.w_hat(shape) ** 2 <= Fraction(gap, q**2) ** v * (e + 1) ** (2 * e)


@pytest.mark.parametrize(("q", "gap"), GAPS)
def test_lemma_4_6(q, gap):
    for shape in connected_shapes(6):
        difference = moment(MultipleCliques(999, q), shape) - moment(MultipleCliques(999, q + gap), shape)
        assert 0 <= difference <= Fraction(gap * (shape.vertices - 1), q**shape.vertices)


@pytest.mark.parametrize("n", [5, 40, 10**6])
def test_lemma_4_8(n):
    for degree in range(1, 8):
        shapes = all_shapes(degree)
        for t in range(2, 2 * degree + 1):
            count = sum(shape.copies(n) for shape in shapes if shape.vertices == t)
            assert count <= n**t * min(2 ** (t * t), t ** (2 * degree))


def test_proposition_4_9_the_sum_is_below_the_proofs_estimate_and_vanishes():
    """With δ = C = 1 and D = 4."""
    sums = []
    for n in (10**6, 10**9, 10**12):
        terms = ((s.copies(n), s.vertices, s.degree) for s in all_shapes(4))
        sums.append(sum(Fraction(copies * (e + 1) ** (2 * e), n ** (2 * v)) for copies, v, e in terms))
        estimate = Fraction(2**4 * 5**8, n**2) + sum(Fraction(t**8 * 5**8, n**t) for t in range(2, 9))
        assert sums[-1] <= estimate
        assert advantage_bound(MultipleCliques(n, n), 4, versus=n + 1).excess <= sums[-1] / (1 - Fraction(4, n)) ** 2
    assert sums[0] > 10**5 * sums[1] > 10**10 * sums[2]


@pytest.mark.parametrize("q", [2, 3, 5, 10, 1000])
def test_lemma_5_1_and_equation_8(q):
    model = QuietColoring(10**4, q)
    assert (moment(model, "edge"), moment(model, "2-path")) == (Fraction(-1, q**2), Fraction(1, q**4))
    for shape in all_shapes(6):
        value = abs(moment(model, shape))
        assert value <= Fraction(2, q) ** (shape.vertices - len(shape.components))
        assert value**4 <= Fraction(2**4, q**3) ** shape.vertices


@pytest.mark.parametrize("degree", [1, 3, 6])
def test_lemma_6_3(degree):
    """Monomials are orthonormal, so the best f of mean 0 and variance 1 points along their means."""
    model = QuietColoring(4, 3)
    values = np.array([[monomial(graph, subset) for subset in subsets(4, degree)[1:]] for graph in law(model)], object)
    means = np.array(list(law(model).values())).dot(values)
    assert means.dot(means) + 1 == advantage_squared(model, degree).advantage_squared
