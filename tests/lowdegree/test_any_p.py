import math
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from laws import Lopsided, adjacency, law, subsets

from planted import models
from planted.lowdegree import (
    Polynomial,
    advantage_bound,
    advantage_squared,
    moment,
    symbolic_moment,
    threshold,
    to_text,
)
from planted.lowdegree.surds import square_root
from planted.shapes import all_shapes

P = Fraction(3, 10)
CASES = [
    (models.MultipleCliques(4, 2, p=0.3), None, P),
    (models.PlantedColoring(4, 3, p=0.3), None, P),
    (models.CorrectedColoring(4, 3, p=0.3), None, P),
    (models.PlantedClique(4, 3, p=0.3), None, P),
    (models.PartialCliques(4, 2, 2, p=0.3), None, P),
    (models.BlockModel(4, [[0.9, 0.1], [0.1, 0]], [1, 2]), None, Fraction(13, 90)),
    (models.PlantedColoring(4, 3, p=1), 0.3, P),
    (models.QuietColoring(4, 2), 0.3, P),
    (Lopsided(4, 2), 0.3, P),
]


def centered_mean(model, subset, p):
    return sum(chance * math.prod(graph[index] - p for index in subset) for graph, chance in law(model).items())


@pytest.mark.parametrize(("model", "null_p", "p"), CASES, ids=str)
def test_advantage_moments_and_polynomial_match_a_sum_over_graphs(model, null_p, p):
    result, pairs = advantage_squared(model, 6, null_p=null_p), list(combinations(range(4), 2))
    squares = {s: centered_mean(model, s, p) ** 2 / (p * (1 - p)) ** len(s) for s in subsets(4, 6)}
    assert result.by_degree == tuple(sum(v for s, v in squares.items() if len(s) <= degree) for degree in range(7))
    assert result.null == f"G(n, {p})" and result.null in repr(result)
    assert result.excess == sum(item.value for item in result.contributions) == result.polynomial.mean_square - 1
    for subset in subsets(4, 3):
        value = moment(model, [pairs[index] for index in subset], null_p=null_p)
        assert value**2 == squares[subset] and (value < 0) == (centered_mean(model, subset, p) < 0)
    for graph in [(1, 0, 0, 0, 0, 1), (1, 1, 0, 1, 0, 0), (0, 1, 1, 1, 1, 0)]:
        ratio = law(model).get(graph, 0) / math.prod(p if edge else 1 - p for edge in graph)
        assert result.polynomial(adjacency(graph, 4)) == ratio


def test_a_sparse_block_model_with_nothing_planted_is_its_own_null():
    model = models.BlockModel(10**4, [[0.001, 0.001], [0.001, 0.001]])
    assert advantage_squared(model, 6).advantage_squared == 1 and threshold(model).null == "G(n, 1/1000)"
    assert advantage_squared(model, 6, null_p=0.5).advantage_squared > 10**40


def test_cycles_add_what_the_kesten_stigum_series_says():
    n, q, c = 10**12, 5, 12
    model = models.CorrectedColoring(n, q, p=Fraction(c, n))
    cycles = sum((q - 1) ** 2 * (c / (q - 1) ** 2) ** m / (2 * m) for m in (3, 4, 5))
    assert float(advantage_squared(model, 5).excess) == pytest.approx(cycles, rel=1e-9)
    assert symbolic_moment(model, "5-cycle")(q) == moment(model, "5-cycle") < 0


@pytest.mark.parametrize("kind", [models.MultipleCliques, models.PlantedColoring])
def test_two_plantings_at_another_p(kind):
    model, basis = kind(4, 2, p=0.3), subsets(4, 3)
    null = law(replace(model, q=4))
    values = np.array([[math.prod(graph[i] for i in subset) for subset in basis] for graph in null])
    matrix = values.T * np.array(list(null.values()), float) @ values
    means = np.array([centered_mean(model, subset, 0) for subset in basis], float)
    result, bound = advantage_squared(model, 3, versus=4), advantage_bound(model, 3, versus=4)
    assert float(result) == pytest.approx(means @ np.linalg.solve(matrix, means), rel=1e-9)
    assert sum(chance * result.polynomial(adjacency(g, 4)) ** 2 for g, chance in null.items()) == result.by_degree[-1]
    assert result.advantage_squared < bound.bound == 1 + sum(item.value for item in bound.contributions)
    gap, strength = Fraction(1, 2) - Fraction(1, 4), (1 - P) / P if model.cliques else P / (1 - P)
    assert bound.by_degree[1] == 1 + 6 * strength * (gap / Fraction(3, 4)) ** 2


def test_unions_are_counted_on_large_graphs_at_another_p():
    graph = models.ErdosRenyi(10, 0.3).sample(0).graph
    signs = (graph.to_numpy() - 0.3) / math.sqrt(0.21)
    countable = Polynomial(10, dict.fromkeys(all_shapes(4, vertices=6), Fraction(1)), P).countable().coefficients
    assert set(all_shapes(3)) <= set(countable)
    placements = {size: np.array(list(permutations(range(10), size))).T for size in range(2, 7)}
    for shape in countable:
        at = placements[shape.vertices]
        expected = np.prod([signs[at[u], at[v]] for u, v in shape.edges], axis=0).sum()
        assert float(Polynomial(10, {shape: Fraction(shape.automorphisms)}, P)(graph)) == pytest.approx(expected)


@given(*[st.fractions(-9, 9, max_denominator=9)] * 4, st.fractions(0, 9, max_denominator=50))
def test_surds_agree_with_floats(a, b, c, d, square):
    x, y = a + b * square_root(square), c - square_root(square) * d
    u, v = a + b * math.sqrt(square), c - d * math.sqrt(square)
    assert [float(z) for z in (x * y, x - y, x**3, abs(x))] == pytest.approx([u * v, u - v, u**3, abs(u)], abs=1e-7)
    assert float(to_text(x)) == pytest.approx(u) and (x == y or (x < y) == (u < v)) and (y == 0 or x / y * y == x)
