from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest

from planted.lowdegree import Polynomial, advantage_squared
from planted.models import ErdosRenyi, QuietColoring
from planted.shapes import all_shapes, as_shape


def test_unions_of_named_shapes_are_counted_on_large_graphs():
    graph = ErdosRenyi(10).sample(0).graph
    signs = 2 * graph.to_numpy().astype(np.int8) - 1
    countable = Polynomial(10, dict.fromkeys(all_shapes(5, vertices=6), Fraction(1))).countable().coefficients
    assert set(all_shapes(3)) <= set(countable)
    placements = {size: np.array(list(permutations(range(10), size))).T for size in range(2, 7)}
    for shape in countable:
        at = placements[shape.vertices]
        expected = np.prod([signs[at[u], at[v]] for u, v in shape.edges], axis=0).sum()
        assert Polynomial(10, {shape: Fraction(shape.automorphisms)})(graph) == expected


def test_the_optimal_polynomial_has_the_promised_mean_on_samples():
    model = QuietColoring(40, 9)
    result = advantage_squared(model, 3)
    values = np.array([float(result.polynomial(model.sample(seed).graph)) for seed in range(300)])
    error = values.std() / np.sqrt(len(values))
    assert abs(values.mean() - float(result)) < 4 * error < result.excess


def test_refusals():
    polynomial = Polynomial(12, {as_shape("7-cycle"): Fraction(1)})
    with pytest.raises(ValueError, match="7-cycle cannot be counted"):
        polynomial(ErdosRenyi(12).sample(0).graph)
    with pytest.raises(ValueError, match="12 vertices, got 5"):
        polynomial(ErdosRenyi(5).sample(0).graph)
