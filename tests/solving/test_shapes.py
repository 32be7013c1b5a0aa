"""Graphs of shapes that break kernels or fool the tests of chance."""

import networkx as nx
import numpy as np
import pytest
from strategies import both_storages

from planted import Graph, find_cliques, lower_bound, recover, solve, verify
from planted.runtime.budget import Budget
from planted.runtime.effort import SECOND
from planted.runtime.tasks import finish, within
from planted.search.coloring.annealing import by_annealing
from planted.search.coloring.question import Question
from planted.search.coloring.repair import by_repair
from planted.solving.colorings import METHODS


def is_proper(reference, labels):
    return all(labels[u] != labels[v] for u, v in reference.edges)


def clique_number(reference):
    return max(map(len, nx.find_cliques(reference)), default=0)


def test_awkward_graphs_are_solved():
    for reference, graph in both_storages():
        solution = solve(graph, effort=0.1)
        assert is_proper(reference, solution.labels) and verify(graph, solution.certificate)
        assert solution.optimal and solution.colors >= clique_number(reference)


@pytest.mark.parametrize("method", METHODS[1:])
def test_awkward_graphs_are_colored_by_every_method(method):
    for reference, graph in both_storages((2, 9, 65), seed=1):
        assert is_proper(reference, recover(graph, method=method, effort=0.01).labels)


def test_awkward_graphs_give_up_their_largest_sets():
    for reference, graph in both_storages((0, 1, 2, 9, 40, 65), seed=2):
        for independent in (False, True):
            found = find_cliques(graph, count=1, independent=independent)
            size = nx.max_weight_clique(nx.complement(reference) if independent else reference, None)[1]
            assert found.maximum == (len(reference) > 0) and np.sum(found.labels == 0) == size


def star_with_a_pentagon(n):
    edges = [(0, leaf) for leaf in range(1, n)] + [(leaf, leaf % 5 + 1) for leaf in range(1, 6)]
    return Graph.from_edges(n, edges)


def test_awkward_hub_with_more_neighbors_than_a_short_integer_counts():
    graph = star_with_a_pentagon(40_000)
    solution = solve(graph)
    assert (solution.colors, solution.optimal) == (4, True)
    assert {recover(graph, method=method, effort=0.001).colors for method in ("auto", "tabu")} == {4}


@pytest.mark.parametrize("colorer", [by_repair, by_annealing])
def test_awkward_hub_does_not_overflow_a_colorer_that_is_given_it_whole(colorer):
    graph = star_with_a_pentagon(40_000)
    start = np.array([-1, 0, 1, 0, 1, 2] + [0] * (graph.n - 6))
    question = Question(graph, 3, start, np.arange(0), Budget(), 0)
    assert finish(within(SECOND / 20, colorer(question))) is None


def test_the_clique_search_sees_the_whole_graph():
    cube = nx.convert_node_labels_to_integers(nx.hypercube_graph(12))
    graph = nx.disjoint_union(cube, nx.complete_graph(8))
    assert lower_bound(graph, method="clique").lower_bound == 8 == len(find_cliques(graph).sets[0])


@pytest.mark.parametrize("graph", [nx.grid_2d_graph(20, 20), nx.star_graph(400), nx.cycle_graph(400)])
def test_a_lattice_or_a_star_is_not_called_planted(graph):
    assert not solve(graph).planted


@pytest.mark.parametrize(
    "graph", [nx.barabasi_albert_graph(500, 8, seed=0), nx.random_geometric_graph(400, 0.15, seed=0)]
)
def test_a_clique_is_not_beyond_chance_where_the_null_does_not_fit(graph):
    assert not find_cliques(graph).beyond_chance
