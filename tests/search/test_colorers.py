import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import chromatic_number, conflicts, from_networkx

from planted import ErdosRenyi, PlantedColoring
from planted.graph.hard_parts import color_in_order, hard_parts
from planted.runtime.budget import Budget
from planted.search.coloring.annealing import anneal
from planted.search.coloring.descent import Descent, polish
from planted.search.coloring.dsatur import dsatur
from planted.search.coloring.tabu import tabu_search


@pytest.mark.parametrize("n", [0, 1, 63, 64, 65, 130])
@pytest.mark.parametrize("p", [0.05, 0.5, 1])
def test_dsatur_is_networkx_s(n, p):
    graph = nx.gnp_random_graph(n, p, seed=n)
    assert dict(enumerate(dsatur(from_networkx(graph)).tolist())) == nx.greedy_color(graph, "DSATUR")


@given(st.integers(2, 140), st.integers(2, 40), st.integers(0, 10**6), st.sampled_from([0, 10**4, 10**7]))
def test_tabu_search_reports_the_conflicts_of_what_it_returns(n, colors, seed, work):
    graph = ErdosRenyi(n, p=0.8).sample(rng=seed).graph
    start = np.random.default_rng(seed).integers(-1, colors, n)
    labels, count, _ = tabu_search(graph, start, colors, Budget(), seed, work=work)
    assert count == conflicts(graph, labels) and 0 <= labels.min() <= labels.max() < colors


@given(st.integers(1, 12), st.sampled_from([0.3, 0.5, 0.8]), st.integers(0, 10**6))
def test_descent_reaches_the_chromatic_number_of_small_graphs(n, p, seed):
    graph = ErdosRenyi(n, p=p).sample(rng=seed).graph
    goal = max(3, chromatic_number(graph))
    descent = Descent(graph, np.arange(n), Budget(), seed)
    descent.run(10**8, goal)
    assert conflicts(graph, descent.labels) == 0 and len(set(descent.labels)) <= goal


def test_reductions_leave_only_the_hard_components():
    wheel = nx.wheel_graph(6)
    wheel.add_edges_from([(6, 0), (6, 1), (6, 3), (6, 7), (7, 8)])  # Vertex 6 is a twin of vertex 2, with a tail.
    graph = from_networkx(nx.disjoint_union(wheel, nx.complete_graph(4)))
    parts, easy = hard_parts(graph, 3, Budget())
    assert [len(part) for part in parts] == [6, 4] and len(easy) == 3
    labels = np.full(graph.n, -1)
    for part in parts:
        labels[part] = dsatur(graph.subgraph(part))
    color_in_order(graph, labels, easy)
    assert conflicts(graph, labels) == 0 and set(labels) == {0, 1, 2, 3}


def test_polish_dissolves_a_class_made_of_strays():
    sample = PlantedColoring(300, 12).sample(rng=0)
    labels = sample.labels.copy()
    labels[:3] = [12, 13, 14]
    polished = polish(sample.graph, labels, Budget(), 0, work=10**6)
    assert conflicts(sample.graph, polished) == 0 and len(set(polished)) == 12


@pytest.mark.parametrize("colors", [2, 3])
def test_annealing_reports_its_conflicts_and_finds_a_sparse_planting(colors):
    graph = PlantedColoring(2000, 3, p=0.02).sample(rng=0).graph
    labels, count, _ = anneal(graph.neighbor_lists(), colors, Budget(), 0, sweeps=200)
    assert count == conflicts(graph, labels) and (count == 0) == (colors == 3)
