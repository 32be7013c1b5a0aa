import itertools
import math

import numpy as np
import pytest
from scipy.stats import norm, poisson

from planted.detection.cumulants import fourth_cumulant
from planted.detection.tails import edge_tail, eigenvalue_scores, shape_p_value
from planted.shapes import SHAPE_NAMES, as_shape


def exact_law(shape, n, p):
    """The z-score and the probability of every graph on n vertices."""
    pairs = {pair: i for i, pair in enumerate(itertools.combinations(range(n), 2))}
    graphs = np.arange(2 ** len(pairs)) >> np.arange(len(pairs))[:, None] & 1
    signs = (graphs - p) / math.sqrt(p * (1 - p))
    copies = {
        frozenset(pairs[tuple(sorted((place[u], place[v])))] for u, v in shape.edges)
        for place in itertools.permutations(range(n), shape.vertices)
    }
    z = sum(signs[list(copy)].prod(axis=0) for copy in copies) / math.sqrt(len(copies))
    return z, np.where(graphs, p, 1 - p).prod(axis=0)


@pytest.mark.parametrize("name", SHAPE_NAMES)
@pytest.mark.parametrize("p", [0.5, 0.1])
def test_cumulants_and_tails_against_all_graphs_on_six_vertices(name, p):
    shape = as_shape(name)
    z, chances = exact_law(shape, 6, p)
    assert fourth_cumulant(shape, 6, p) == pytest.approx(chances @ z**4 - 3)
    for level in np.unique(np.abs(z).round(9)):
        assert shape_p_value(level, shape, 6, p) >= chances[np.abs(z) >= level].sum() * (1 - 1e-6)


def test_the_triangles_cumulant_comes_from_the_four_in_a_k4():
    triangles = math.comb(500, 3)
    expected = (24 * math.comb(500, 4) - 2 * triangles) / triangles**2
    assert fourth_cumulant(as_shape("triangle"), 500, 0.5) == pytest.approx(expected)


@pytest.mark.parametrize("mean", [0.01, 0.3, 4, 100])
def test_sparse_triangles_are_no_rarer_than_their_poisson_limit(mean):
    n = 10**5
    p = (mean / math.comb(n, 3)) ** (1 / 3)
    for count in range(math.ceil(mean + 2 * mean**0.5), math.ceil(mean + 9 * mean**0.5) + 9):
        p_value = shape_p_value((count - mean) / mean**0.5, as_shape("triangle"), n, p)
        assert p_value >= 0.99 * poisson.sf(count - 1, mean)


@pytest.mark.parametrize("name", SHAPE_NAMES[1:])
def test_a_large_dense_graph_has_normal_tails_near_the_center(name):
    assert shape_p_value(-2, as_shape(name), 20_000, 0.5) == pytest.approx(2 * norm.sf(2), rel=0.05)


@pytest.mark.parametrize("p", [0.5, 0.2, 0.85])
def test_eigenvalue_p_values_are_about_uniform_or_larger(p):
    n = 60
    edges = np.tril(np.random.default_rng(0).random((2000, n, n)) < p, -1)
    tops = np.linalg.eigvalsh(np.tril(edges - p, -1))[:, -1] / math.sqrt(p * (1 - p))
    densities = edges.sum(axis=(1, 2)) / math.comb(n, 2)
    p_values = [eigenvalue_scores(top, n, p, density)[1] for top, density in zip(tops, densities, strict=True)]
    assert 0.01 < np.mean(np.less(p_values, 0.05)) < 0.06


@pytest.mark.parametrize("p", [0.5, 0.1, 0.004, 0.99])
def test_an_eigenvalues_z_score_means_one_p_value_at_every_density(p):
    scores = [eigenvalue_scores(ratio * math.sqrt(5000), 5000, p, p) for ratio in np.linspace(1.95, 2.3, 30)]
    assert scores == sorted(scores, key=lambda pair: pair[0])
    assert [p_value for _, p_value in scores] == pytest.approx([edge_tail(z) for z, _ in scores], rel=1e-6, abs=0)
