"""The search with equal weights, where unit propagation and the order by cliques come in."""

import itertools
import math

import networkx as nx
import numpy as np
import pytest
from oracles import is_independent
from refutation_oracles import heaviest_independent_set, random_graph, small_graphs

import planted
from planted.checker import heavy_sets as exhaustive
from planted.checker.heavy_sets import MAX_WEIGHT, HeavySearch
from planted.graph import Graph
from planted.runtime.budget import Budget
from planted.search.sets.heavy import heavy_sets
from planted.solving import set_methods


def assert_largest(graph, size, weight=1):
    weights = np.full(graph.n, weight)
    search = HeavySearch(graph, weights, (size + 1) * weight - 1)
    assert search.conflicts and search.run(Budget()).proved
    outcome = HeavySearch(graph, weights, size * weight - 1).run(Budget())
    assert not outcome.proved and outcome.counterexamples
    assert all(len(members) == size and is_independent(graph, members) for members in outcome.counterexamples)


def shuffled(adjacency, seed):
    return Graph.from_numpy(adjacency).subgraph(np.random.default_rng(seed).permutation(len(adjacency)))


@pytest.mark.parametrize("n", [49, 63, 64, 65])
@pytest.mark.parametrize("p", [0.1, 0.2, 0.3, 0.4])
def test_the_largest_set_agrees_with_networkx(n, p):
    graph = random_graph(n, p, n)
    assert_largest(graph, heaviest_independent_set(graph, np.ones(n, int)), weight=1 + n % 3)


@pytest.mark.parametrize("by_cliques", [False, True])
def test_every_small_graph_has_its_true_largest_set(by_cliques, monkeypatch):
    """Graphs this small are otherwise searched without either."""
    monkeypatch.setattr(exhaustive, "_ONE_PIECE", 1)
    monkeypatch.setattr(exhaustive, "_DENSEST_FOR_CONFLICTS", 1)
    monkeypatch.setattr(exhaustive, "_DENSEST_FOR_CLIQUE_ORDER", 1 if by_cliques else -1)
    for graph, _, size in small_graphs():
        if size > 1:
            assert_largest(graph.complement(), size)
    for seed in range(100):
        graph = random_graph(12 + seed % 16, 0.1 + seed / 250, seed)
        assert_largest(graph, heaviest_independent_set(graph, np.ones(graph.n, int)))


@pytest.mark.parametrize("search", [planted.find_cliques, planted.clique_bound])
def test_the_clique_of_a_very_dense_graph_is_proved_largest_and_a_corrupted_twin_is_refused(search):
    sparse = random_graph(60, 0.1, 0)
    graph, size = sparse.complement(), heaviest_independent_set(sparse, np.ones(60, int))
    certificate = search(graph).certificate
    assert certificate["upper_bound"] == size and planted.verify(graph, certificate)
    twin = certificate | {"upper_bound": size - 1, "proof": certificate["proof"] | {"limit": size - 1}}
    assert "weighs more than the limit" in planted.verify(graph, twin).reason


def test_the_search_finds_the_set_that_stands_in_the_way_of_its_proof(monkeypatch):
    """A triangle for each of the 117 lines of AG(3, 3), joined to its points. At most 9 points hold no line."""
    monkeypatch.setattr(set_methods, "_EXACT_PATIENCE", 0)  # The walks then stop short of the largest set.
    points = np.array(list(itertools.product(range(3), repeat=3)))
    lines = [line for line in itertools.combinations(range(27), 3) if not (points[[*line]].sum(axis=0) % 3).any()]
    corners = 27 + np.arange(3 * 117).reshape(117, 3)
    edges = np.column_stack([np.append(corners, corners), np.append(lines, np.roll(corners, 1, axis=1))])
    bound = planted.clique_bound(
        shuffled(Graph.from_edges(378, edges).to_numpy(), 0), independent=True, method="weights"
    )
    assert (bound.upper_bound, bound.stopped_by) == (117 + 9, "optimal")


@pytest.mark.parametrize("seed", range(12))
def test_odd_cycles_each_lose_half_a_vertex(seed):
    """Cliques cannot see that, so every cycle takes a conflict or a branch. Triangles take the cliques past 64."""
    lengths = 2 * np.random.default_rng(seed).integers(2, 4, 10) + 1
    lengths = np.append(lengths, [3] * 6 * seed).astype(int)
    cycles = nx.disjoint_union_all(map(nx.cycle_graph, lengths.tolist()))
    assert_largest(shuffled(nx.to_numpy_array(cycles), seed), int((lengths // 2).sum()))


@pytest.mark.parametrize(("parts", "size"), [(16, 8), (43, 12), (70, 8)])
def test_a_set_with_a_vertex_in_each_of_many_hidden_cliques_is_proved_largest(parts, size):
    labels = np.arange(parts * size) % parts
    adjacency = random_graph(parts * size, 0.02, parts).to_numpy() | (labels[:, None] == labels)
    adjacency[:parts, :parts] = False
    np.fill_diagonal(adjacency, False)
    graph = shuffled(adjacency, 0)
    assert not HeavySearch(graph, np.ones(graph.n, int), parts).sort
    assert_largest(graph, parts)


def test_the_forecast_is_fair_with_conflicts():
    search = HeavySearch(random_graph(170, 0.1, 0), np.ones(170, int), 41)
    outcome = search.run(Budget())
    assert outcome.proved and outcome.work / 3 < search.work_estimate(Budget(), math.inf) < 3 * outcome.work


def test_weights_that_would_overflow_are_refused():
    graph = random_graph(4, 0.5, 0)
    with pytest.raises(ValueError, match="weights must be from 1"):
        HeavySearch(graph, np.full(4, MAX_WEIGHT + 1), 1)
    with pytest.raises(ValueError, match="must add up to less"):
        heavy_sets(graph, np.full(4, MAX_WEIGHT), Budget(), 0, work=1000)
