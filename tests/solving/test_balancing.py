"""Balanced classes, against brute force and the Hajnal–Szemerédi theorem."""

import itertools
from collections import Counter

import networkx as nx
import numpy as np
import pytest
from strategies import stored

from planted import ErdosRenyi, recover, solve, verify


def spread(labels):
    sizes = Counter(labels).values()
    return max(sizes) - min(sizes)


def test_small_graphs_get_the_least_spread():
    for seed in range(12):
        graph = nx.gnp_random_graph(8, 0.25, seed=seed)
        graph.add_edges_from((0, v) for v in range(1, 8 - seed % 3))
        colorings = (labels for labels in itertools.product(range(3), repeat=8) if len(set(labels)) == 3)
        spreads = [spread(labels) for labels in colorings if all(labels[u] != labels[v] for u, v in graph.edges)]
        if spreads:
            solution = solve(graph, 3, balance=True, effort=0.1)
            assert (solution.colors, spread(solution.labels)) == (3, min(spreads))


@pytest.mark.parametrize("sparse", [False, True])
@pytest.mark.parametrize("n", [1, 63, 64, 65, 700])
def test_one_color_more_than_the_degree_gives_equal_classes(n, sparse):
    reference = nx.gnm_random_graph(n, 3 * (n - 1), seed=n)
    graph, q = stored(reference, sparse), max(degree for _, degree in reference.degree) + 1
    solution = recover(graph, q, balance=True)
    assert (solution.colors, len(solution.sizes)) == (q, q)
    assert spread(solution.labels) <= 1
    assert verify(graph, solution)


def test_exchanges_do_what_free_moves_cannot_whatever_the_workers():
    graph = ErdosRenyi(150).sample(rng=1).graph
    first, second = (solve(graph, 22, balance=True, workers=workers) for workers in (1, 2))
    assert (first.colors, spread(first.labels)) == (22, 1)
    assert first.labels.tolist() == second.labels.tolist()


def test_without_a_goal_the_colors_stay_fewest():
    solution = solve(nx.star_graph(9), balance=True, effort=0.1)
    assert (sorted(solution.sizes), solution.optimal) == ([1, 9], True)
    assert sorted(solve(nx.star_graph(9), 4, balance=True, effort=0.1).sizes) == [1, 3, 3, 3]
    assert solve(nx.path_graph(3), 5, balance=True).sizes == [1, 1, 1]
    assert solve(nx.complete_graph(6), 3, cliques=True, balance=True).sizes == [2, 2, 2]
    assert solve(nx.empty_graph(0), balance=True).sizes == []


@pytest.mark.parametrize("q", [7, 8, 10])
def test_lists_are_kept(q):
    graph, rng = nx.gnp_random_graph(120, 0.05, seed=2), np.random.default_rng(2)
    lists = {v: [f"slot {slot}" for slot in rng.permutation(8)[:4]] for v in range(70)} | {70: ["slot 3"]}
    solution = solve(graph, q, lists=lists, balance=True)
    assert (len(set(solution.labels)), spread(solution.labels)) == (q, int(120 % q > 0))
    assert all(solution.coloring[v] in lists[v] for v in lists)
    assert verify(graph, solution, lists=lists)


def test_a_run_that_ends_short_of_its_classes_does_not_claim_the_goal():
    found = solve(nx.path_graph(12), 6, balance=True, time_limit=0)
    assert (found.colors, found.stopped_by) == (2, "time_limit")
