import itertools
import math

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import awkward_graphs, both_storages, stored

from planted.counts import census, four_cliques, signed_count, sparse, walks
from planted.counts.pieces import Unfinished, exact_dot
from planted.counts.signed import COUNTABLE, countable_shape, plain_count
from planted.graph import Graph
from planted.models import ErdosRenyi
from planted.runtime.budget import Budget


def contracted(graph, name, p):
    """The definition: a sum over all maps of the shape into the graph, with those that repeat a vertex zeroed."""
    shape, apart = countable_shape(name), 1 - np.eye(graph.n)
    signs = (graph.to_numpy() - p) / math.sqrt(p * (1 - p)) * apart
    pairs = list(itertools.combinations(range(shape.vertices), 2))
    factors = [part for pair in pairs for part in (signs if pair in shape.edges else apart, pair)]
    return np.einsum(*factors, []) / shape.automorphisms


@given(st.integers(0, 8), st.sampled_from([0, 0.2, 0.5, 0.9, 1]), st.integers(0, 10**6), st.floats(0.01, 0.99))
def test_counts_equal_brute_force(n, density, seed, p):
    graph = ErdosRenyi(n, p=density).sample(rng=seed).graph
    for name in COUNTABLE:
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
    for name in COUNTABLE:
        assert signed_count(other, name, workers=1) == (-1) ** countable_shape(name).degree * signed_count(graph, name)


def test_awkward_graphs_have_the_counts_of_brute_force():
    for _, graph in both_storages((0, 1, 2, 6, 8)):
        for name in COUNTABLE:
            assert signed_count(graph, name) == contracted(graph, name, 0.5), name


def test_awkward_graphs_have_the_same_counts_in_both_storages(monkeypatch):
    monkeypatch.setattr(sparse, "_STEPS_PER_PIECE", 2000)
    for reference in awkward_graphs((63, 64, 65, 200)):
        bits, lists = stored(reference, False), stored(reference, True)
        for name in COUNTABLE:
            assert signed_count(bits, name) == signed_count(lists, name, workers=2), name


def test_awkward_hubs_with_a_million_twins_overflow_nothing():
    twins, budget = 1_000_000, Budget()
    spokes = [np.column_stack([np.full(twins, hub), np.arange(twins) + 2]) for hub in range(2)]
    graph = Graph.from_edges(twins + 2, np.concatenate([[[0, 1]], *spokes]))
    pairs = math.comb(twins, 2)
    expected = {"triangle": twins, "4-cycle": pairs, "diamond": pairs, "paw": 4 * pairs, "K2,3": math.comb(twins, 3)}
    for name, count in (expected | {"K4": 0, "5-cycle": 0, "6-cycle": 0}).items():
        assert plain_count(graph, countable_shape(name), budget) == count, name
    assert "rows" not in vars(graph)


def test_a_count_that_hubs_make_quadratic_is_refused():
    twins = 400_000
    spokes = [np.column_stack([np.full(twins, hub), np.arange(twins) + 3]) for hub in range(3)]
    with pytest.raises(ValueError, match=r"K2,3 would take .* high degree"):
        signed_count(Graph.from_edges(twins + 3, np.concatenate(spokes)), "K2,3")


@given(st.lists(st.integers(0, 2**62), max_size=30), st.integers(1, 4), st.integers(0, 60))
def test_sums_of_products_are_exact(values, power, shift):
    values = [value >> shift for value in values]
    assert exact_dot(*[np.array(values, np.int64)] * power) == sum(value**power for value in values)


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
    with pytest.raises(ValueError, match=", ".join(COUNTABLE)):
        signed_count(Graph.from_edges(5, []), shape)


@pytest.mark.parametrize("p", [0, 1, -0.1, 1e-300, math.nan])
def test_an_impossible_center_is_refused(p):
    with pytest.raises(ValueError, match="p must be"):
        signed_count(Graph.from_edges(5, []), "edge", p=p)
