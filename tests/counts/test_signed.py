import itertools
import math

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from planted.counts import census, four_cliques, signed_count, walks
from planted.counts.pieces import Unfinished
from planted.graph import Graph
from planted.models import ErdosRenyi
from planted.runtime.budget import Budget
from planted.shapes import SHAPE_NAMES, as_shape


def contracted(graph, name, p):
    """The definition: a sum over all maps of the shape into the graph, with those that repeat a vertex zeroed."""
    shape, apart = as_shape(name), 1 - np.eye(graph.n)
    signs = (graph.to_numpy() - p) / math.sqrt(p * (1 - p)) * apart
    pairs = list(itertools.combinations(range(shape.vertices), 2))
    factors = [part for pair in pairs for part in (signs if pair in shape.edges else apart, pair)]
    return np.einsum(*factors, []) / shape.automorphisms


@given(st.integers(0, 9), st.sampled_from([0, 0.2, 0.5, 0.9, 1]), st.integers(0, 10**6), st.floats(0.01, 0.99))
def test_counts_equal_brute_force(n, density, seed, p):
    graph = ErdosRenyi(n, p=density).sample(rng=seed).graph
    for name in SHAPE_NAMES:
        exact = signed_count(graph, name)
        assert type(exact) is int and exact == contracted(graph, name, 0.5)
        assert signed_count(graph, name, p=p) == pytest.approx(contracted(graph, name, p), rel=1e-9, abs=1e-6)


@pytest.mark.parametrize("n", [63, 64, 65, 129, 1100])
def test_cycles_equal_traces_of_the_signed_matrix(n):
    graph = ErdosRenyi(n, p=0.4).sample(rng=n).graph
    signs = 2.0 * graph.to_numpy() - 1 + np.eye(n)
    square = signs @ signs
    triangles = int(np.vdot(square, signs)) // 6
    assert signed_count(graph, "triangle") == triangles
    assert 8 * signed_count(graph, "4-cycle") == np.vdot(square, square) - n * (n - 1) * (2 * n - 3)
    assert 10 * signed_count(graph, "5-cycle") == np.vdot(square @ signs, square) - 30 * (n - 2) * triangles


@pytest.mark.parametrize(("n", "p"), [(65, 0.5), (1100, 0.05)])
def test_four_cliques_match_networkx(n, p):
    graph = ErdosRenyi(n, p=p).sample(rng=1).graph
    expected = sum(len(clique) == 4 for clique in nx.enumerate_all_cliques(nx.Graph(graph.edges().tolist())))
    for triangles in (0, 10**9):  # In one piece, and in many.
        assert four_cliques.four_cliques(graph, triangles, Budget()) == expected > 0


def test_complementing_flips_the_shapes_with_an_odd_number_of_edges():
    graph = ErdosRenyi(600, p=0.3).sample(rng=2).graph
    other = graph.complement()
    for name in SHAPE_NAMES:
        assert signed_count(other, name, workers=1) == (-1) ** as_shape(name).degree * signed_count(graph, name)


def test_sparse_and_dense_walks_agree(monkeypatch):
    graph = Graph.from_edges(700, list(nx.powerlaw_cluster_graph(690, 4, 0.5, seed=0).edges))
    dense = walks.short_walks(graph, Budget()), walks.closed_five_walks(graph, Budget())
    monkeypatch.setattr(walks, "_sparse_work", lambda *_: 0)
    monkeypatch.setattr(walks, "_SPARSE_STEPS_PER_PIECE", 20_000)
    assert (walks.short_walks(graph, Budget()), walks.closed_five_walks(graph, Budget())) == dense


def test_counts_stay_exact_past_int64():
    n = 16_000
    graph = Graph.from_edges(n, [(0, 1)])
    copies = math.perm(n, 5) // 10
    assert copies > 2**63
    assert signed_count(graph, "5-cycle") == -copies + 2 * math.perm(n - 2, 3)


def test_remembered_counts_go_with_their_graph():
    graph = ErdosRenyi(10).sample(rng=0).graph
    signed_count(graph, "triangle")
    key = id(graph)
    assert key in census._KNOWN
    del graph
    assert key not in census._KNOWN


def test_a_count_cut_short_is_not_returned():
    with pytest.raises(Unfinished):
        walks.short_walks(ErdosRenyi(70).sample(rng=0).graph, Budget(time_limit=0))


def test_a_shape_may_be_given_by_its_edges():
    graph = ErdosRenyi(9).sample(rng=0).graph
    assert signed_count(graph.to_numpy(), ["ab", "bc", "cd", "da"]) == signed_count(graph, "4-cycle")


@pytest.mark.parametrize("shape", ["square", "K5", "K99", [(0, 1), (2, 3)]])
def test_an_unknown_shape_lists_the_known_ones(shape):
    with pytest.raises(ValueError, match=", ".join(SHAPE_NAMES)):
        signed_count(Graph.from_edges(5, []), shape)


@pytest.mark.parametrize("p", [0, 1, -0.1, 1e-300, math.nan])
def test_an_impossible_center_is_refused(p):
    with pytest.raises(ValueError, match="p must be"):
        signed_count(Graph.from_edges(5, []), "edge", p=p)
