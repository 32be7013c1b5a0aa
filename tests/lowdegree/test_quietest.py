from collections import Counter
from fractions import Fraction
from itertools import combinations, product

import clarabel
import networkx as nx
import numpy as np
import pytest
from laws import adjacency, monomial, pairs, subsets
from scipy import sparse

from planted.lowdegree import advantage_squared, quietest_planting
from planted.models import CorrectedColoring, QuietColoring

N = 5
GRAPHS = list(product((0, 1), repeat=10))


def is_bipartite(matrix):
    return nx.is_bipartite(nx.from_numpy_array(matrix))


def has_four_clique(matrix):
    return any(matrix[np.ix_(four, four)].sum() == 12 for four in combinations(range(N), 4))


def has_isolated_vertex(matrix):
    return not matrix.sum(axis=0).all()


def least_mean_square(graphs, degree):
    """Minimize E[f²] subject to f ≥ 1 on `graphs`, over all monomials and with no use of symmetry."""
    values = np.array([[monomial(graph, subset) for subset in subsets(N, degree)[1:]] for graph in graphs], float)
    settings, size = clarabel.DefaultSettings(), values.shape[1]
    settings.verbose = False
    problem = sparse.csc_matrix(2 * np.eye(size)), np.zeros(size), sparse.csc_matrix(-values), -np.ones(len(values))
    return clarabel.DefaultSolver(*problem, [clarabel.NonnegativeConeT(len(values))], settings).solve().obj_val


@pytest.mark.parametrize(
    ("arguments", "holds"),
    [
        ({"q": 2}, is_bipartite),
        ({"k": 4}, has_four_clique),
        ({"predicate": lambda graph: 0 in graph.degrees()}, has_isolated_vertex),
    ],
)
def test_both_sides_of_theorem_2_20_against_a_quadratic_program(arguments, holds):
    result = quietest_planting(N, degree=3, **arguments)
    inside = {graph for graph in GRAPHS if holds(adjacency(graph, N))}
    assert result.value == pytest.approx(least_mean_square(inside, 3) ** -0.5, abs=1e-6) and result.gap < 1e-9
    values = {graph: result.refuter(adjacency(graph, N)) for graph in GRAPHS}
    assert min(values[graph] for graph in inside) == 1 and sum(values.values()) == 0
    assert sum(value**2 for value in values.values()) / 1024 == result.refuter.mean_square
    assert Fraction(sum(value < 1 for value in values.values()), 1024) >= result.refutation_chance_bound > 0
    assert all(holds(result.planting.sample(seed).graph.to_numpy()) for seed in range(20))


def test_at_full_degree_the_quietest_planting_is_the_conditional_law():
    result = quietest_planting(4, 2, 6)
    assert result.advantage_squared == pytest.approx(64 / 41)
    samples = [result.planting.sample(seed) for seed in range(2050)]
    seen = Counter(sample.graph.to_numpy().tobytes() for sample in samples)
    assert len(seen) == 41 and min(seen.values()) > 25 and max(seen.values()) < 80
    assert not any(s.graph.to_numpy()[u, v] and s.labels[u] == s.labels[v] for s in samples[:99] for u, v in pairs(4))


def test_no_refuter_where_the_moments_can_be_matched():
    result = quietest_planting(6, 3, 3)
    assert (result.value, result.refuter, result.refutation_chance_bound) == (0, None, 0)


def test_proposition_2_14_every_planting_limits_the_refuter():
    result = quietest_planting(7, 3, 5)
    for model in (QuietColoring(7, 3), CorrectedColoring(7, 3)):
        assert advantage_squared(model, 5).least_refuter_mean_square <= result.refuter.mean_square


@pytest.mark.parametrize(("n", "q", "degree"), [(1, 1, 3), (2, 5, 1), (4, 2, 0), (4, 4, 6)])
def test_trivial_cases_have_value_zero(n, q, degree):
    assert quietest_planting(n, q, degree).value == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"n": 10, "q": 3, "degree": 3}, "largest is 9"),
        ({"n": 9, "q": 3, "degree": 8}, "works is 7"),
        ({"n": 5, "degree": 2}, "exactly one"),
        ({"n": 5, "k": 6, "degree": 2}, "k must be"),
        ({"n": 3, "predicate": lambda graph: False, "degree": 2}, "no graph"),
    ],
)
def test_refusals(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        quietest_planting(**arguments)
