import math

import networkx as nx
import numpy as np
import pytest
from oracles import chromatic_number, from_networkx
from refutation_oracles import heaviest_independent_set, random_graph

from planted.checker.fields import Fields
from planted.checker.heavy_sets import MAX_WEIGHT, HeavySearch
from planted.checker.proofs.branch import Branch
from planted.graph import Graph
from planted.runtime.budget import Budget


def assert_threshold(graph, weights, heaviest):
    """The search proves the true maximum, and refutes one less with real sets."""
    assert HeavySearch(graph, weights, heaviest).run(Budget()).proved
    outcome = HeavySearch(graph, weights, heaviest - 1).run(Budget())
    assert not outcome.proved and outcome.counterexamples
    for members in outcome.counterexamples:
        assert weights[np.unique(members)].sum() == heaviest
        assert not graph.to_numpy()[np.ix_(members, members)].any()


@pytest.mark.parametrize("heaviest_vertex", [1, 7, MAX_WEIGHT])
@pytest.mark.parametrize(
    ("n", "p"), [(1, 0.5), (12, 0), (12, 1), (30, 0.15), (63, 0.4), (64, 0.5), (65, 0.5), (129, 0.6), (200, 0.75)]
)
def test_heavy_search_agrees_with_networkx(n, p, heaviest_vertex):
    graph = random_graph(n, p, n)
    weights = np.random.default_rng(n).integers(1, heaviest_vertex + 1, n)
    assert_threshold(graph, weights, heaviest_independent_set(graph, weights))


@pytest.mark.parametrize("n", [127, 128, 129, 300, 511, 512, 513, 700, 1100])
def test_heavy_search_finds_the_one_set_that_is_hidden_in_a_large_graph(n):
    """Frames of every width are built here. The set is too large for any other to come near it."""
    rng = np.random.default_rng(n)
    hidden = rng.choice(n, 12 + n // 10, replace=False)
    adjacency = random_graph(n, 0.45, n).to_numpy()
    adjacency[np.ix_(hidden, hidden)] = False
    weights = rng.integers(90, 111, n)
    assert_threshold(Graph.from_numpy(adjacency), weights, int(weights[hidden].sum()))


@pytest.mark.parametrize("parts", [3, 8, 20])
def test_heavy_search_adds_up_over_components(parts):
    """Nearly every vertex stays a candidate here, so the search goes deep in wide frames."""
    adjacency = np.kron(np.eye(parts, dtype=bool), ~np.eye(40, dtype=bool))
    weights = np.random.default_rng(parts).integers(1, 5, 40 * parts)
    order = np.random.default_rng(0).permutation(40 * parts)
    heaviest = int(weights.reshape(parts, 40).max(axis=1).sum())
    assert_threshold(Graph.from_numpy(adjacency).subgraph(order), weights[order], heaviest)


def test_heavy_search_is_the_same_on_any_number_of_workers():
    search = HeavySearch(random_graph(200, 0.5, 0), np.ones(200, np.int64), 9)
    one, three = (search.run(Budget(workers=workers)) for workers in (1, 3))
    assert one.work == three.work
    assert [members.tolist() for members in one.counterexamples] == [m.tolist() for m in three.counterexamples]


def test_heavy_search_that_is_cut_short_proves_nothing():
    search = HeavySearch(random_graph(300, 0.5, 0), np.ones(300, np.int64), 14)
    whole = search.run(Budget())
    assert whole.proved
    assert not search.run(Budget(), work_limit=whole.work * 0.99).proved
    assert not search.run(Budget(time_limit=0)).proved
    assert whole.work / 2 < search.work_estimate(Budget(), math.inf) < whole.work * 2


def colorings(graph, colors, first=0, budget=None, work_limit=math.inf):
    return Branch(graph, Fields({"colors": colors, "first": first}, "a proof"), False).check(
        budget or Budget(), work_limit=work_limit
    )


@pytest.mark.parametrize("seed", range(40))
def test_coloring_search_agrees_with_brute_force(seed):
    graph = random_graph(11, 0.15 + seed / 50, seed)
    least = chromatic_number(graph)
    assert colorings(graph, least - 1, seed % 12).proved
    outcome = colorings(graph, least, seed % 12)
    (labels,) = outcome.counterexamples
    assert not outcome.proved and labels.max() < least
    assert all(labels[u] != labels[v] for u, v in graph.edges())


@pytest.mark.parametrize("n", [63, 64, 65, 129, 513])
def test_coloring_search_knows_the_cycles(n):
    cycle = Graph.from_edges(n, [(v, (v + 1) % n) for v in range(n)]).subgraph(np.random.default_rng(0).permutation(n))
    assert colorings(cycle, 2).proved == (n % 2 == 1)
    assert not colorings(cycle, 3).proved


def test_coloring_search_that_is_cut_short_proves_nothing():
    graph = from_networkx(nx.mycielski_graph(6))
    whole = colorings(graph, 5)
    assert whole.proved
    assert not colorings(graph, 5, work_limit=whole.work / 4).proved
    assert not colorings(graph, 5, budget=Budget(time_limit=0)).proved
