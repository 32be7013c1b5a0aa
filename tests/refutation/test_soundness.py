import numpy as np
import pytest
from refutation_oracles import small_graphs

from planted.graph import Graph
from planted.solving import clique_bound, lower_bound, set_methods
from planted.solving.coloring_methods import BOUNDS as METHODS


def some_small_graphs():
    """For the methods that must run to convergence: all graphs of up to 6 vertices, and an eighth of those with 7."""
    return small_graphs()[:209] + small_graphs()[209::8]


@pytest.mark.parametrize("method", METHODS)
def test_no_method_passes_the_chromatic_number_of_any_small_graph(method):
    exact = method in ("auto", "branch", "sat", "price")
    for graph, colors, _ in small_graphs() if exact else some_small_graphs():
        # A poor coloring, so that the work cannot simply stop at the right answer.
        bound = lower_bound(graph, method=method, labels=np.arange(graph.n)).lower_bound
        assert bound == colors if exact else bound <= colors


@pytest.mark.parametrize("method", set_methods.BOUNDS)
def test_no_method_passes_the_clique_number_of_any_small_graph(method):
    exact = method in ("auto", "weights", "branch")
    for graph, _, size in small_graphs() if exact else some_small_graphs():
        bound = clique_bound(graph, method=method).upper_bound
        assert bound == size if exact else bound >= size


@pytest.mark.parametrize("method", METHODS)
def test_no_method_passes_the_planted_number_of_colors(method):
    rng, tight = np.random.default_rng(METHODS.index(method)), 0
    for _ in range(120):
        n, q, p = rng.integers(8, 33), rng.integers(2, 8), rng.choice([0.3, 0.5, 0.8, 1])
        labels = rng.permutation(n) % q
        upper = np.triu((rng.random((n, n)) < p) & (labels[:, None] != labels), 1)
        bound = lower_bound(Graph.from_numpy(upper | upper.T), q, method=method, labels=np.arange(n))
        assert bound.lower_bound <= q and not bound.refuted
        tight += bound.lower_bound == q
    assert tight >= 4
