import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import clique_number, is_independent, same_partition

from planted import ErdosRenyi, MultipleCliques, PartialCliques, PlantedClique, find_cliques
from planted.search.sets.least_degree import greedy_independent_set


@pytest.mark.parametrize("options", [{}, {"k": 24}, {"count": 1}, {"k": 24, "count": 1}])
def test_a_clique_below_the_square_root_is_found(options):
    sample = PlantedClique(1500, 24).sample(rng=0)
    found = find_cliques(sample.graph, effort=0.05, **options)
    assert found.labels.tolist() == sample.labels.tolist() and found.beyond_chance and found.reached


@pytest.mark.parametrize("independent", [False, True])
@pytest.mark.parametrize("options", [{}, {"k": 22}, {"count": 6}])
def test_several_cliques_are_found_and_the_rest_named(options, independent):
    sample = PartialCliques(500, 6, 22).sample(rng=0)
    graph = sample.graph.complement() if independent else sample.graph
    found = find_cliques(graph, independent=independent, effort=0.2, **options)
    assert same_partition(found.labels, sample.labels) and found.left_out == np.flatnonzero(sample.labels < 0).tolist()


def test_degrees_and_common_neighbors_recover_large_cliques():
    """Theorem 2.5."""
    sample = PartialCliques(5000, 3, 1200).sample(rng=0)
    assert same_partition(find_cliques(sample.graph, method="neighbors").labels, sample.labels)


@pytest.mark.parametrize("method", ["auto", "neighbors"])
@pytest.mark.parametrize("seed", range(3))
def test_nothing_is_claimed_in_a_random_graph(method, seed):
    found = find_cliques(ErdosRenyi(300).sample(rng=seed).graph, method=method, effort=0.02)
    assert not found.beyond_chance and len(found.sets) <= 1


@given(st.integers(1, 40), st.sampled_from([0, 0.2, 0.5, 0.8, 1]), st.integers(0, 10**6))
def test_small_graphs_get_a_proved_maximum(n, p, seed):
    graph = ErdosRenyi(n, p=p).sample(rng=seed).graph
    found = find_cliques(graph)
    assert len(found.sets[0]) == clique_number(graph) == found.upper_bound and found.maximum


@given(st.integers(0, 30), st.none() | st.integers(1, 8), st.none() | st.integers(1, 40), st.integers(0, 10**6))
def test_any_request_gets_disjoint_cliques_and_a_true_answer_to_whether_it_was_met(n, k, count, seed):
    graph = ErdosRenyi(n).sample(rng=seed).graph
    found = find_cliques(graph, k, count=count, effort=0.1)
    assert all(is_independent(graph.complement(), list(members)) for members in found.sets)
    assert found.reached == (sum(len(members) >= (k or 1) for members in found.sets) >= (count or bool(k)))


def test_an_impossible_size_is_refuted_with_the_largest_beside_it():
    graph = nx.complete_graph("abcde")
    graph.add_node("f")
    found = find_cliques(graph, 6)
    assert (found.sets, found.left_out, found.reached, found.stopped_by) == ([set("abcde")], ["f"], False, "refuted")


def test_sets_whose_share_of_the_work_covers_no_search_are_still_maximal():
    triangles = nx.disjoint_union_all([nx.complete_graph(3)] * 2000)
    found = find_cliques(triangles, count=50, effort=1e-7)
    assert [len(members) for members in found.sets] == [3] * 50


def test_annealing_beats_the_greedy_independent_set_of_a_large_sparse_graph():
    graph = ErdosRenyi(21_000, p=10 / 21_000).sample(rng=0).graph
    found = find_cliques(graph, independent=True, effort=0.01)
    inside = found.labels >= 0
    assert not inside[graph.edges()].all(axis=1).any() and inside.sum() > 1.02 * len(greedy_independent_set(graph))


def test_no_clique_keeps_a_stray_in_place_of_several_members():
    sample = MultipleCliques(3000, 100).sample(rng=7)
    assert same_partition(find_cliques(sample.graph).labels, sample.labels)
