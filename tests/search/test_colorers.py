from itertools import combinations, islice, product

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import chromatic_number, conflicts, from_networkx

from planted import ErdosRenyi, Graph, PlantedColoring
from planted.graph.hard_parts import color_in_order, hard_parts
from planted.runtime.budget import Budget
from planted.runtime.tasks import finish, within
from planted.search.coloring.annealing import by_annealing
from planted.search.coloring.descent import descend, polish
from planted.search.coloring.dsatur import dsatur
from planted.search.coloring.eviction import by_eviction
from planted.search.coloring.memetic import by_breeding, by_long_tenures, generations
from planted.search.coloring.question import Question
from planted.search.coloring.recoloring import Recoloring
from planted.search.coloring.repair import by_repair
from planted.search.coloring.tabu import tabu_search
from planted.search.coloring.weighted import by_weighted_search


@pytest.mark.parametrize("n", [0, 1, 63, 64, 65, 130])
@pytest.mark.parametrize("p", [0.05, 0.5, 1])
def test_dsatur_is_networkx_s(n, p):
    graph = nx.gnp_random_graph(n, p, seed=n)
    assert dict(enumerate(dsatur(from_networkx(graph)).tolist())) == nx.greedy_color(graph, "DSATUR")


@given(st.integers(2, 140), st.integers(2, 40), st.integers(0, 10**6), st.sampled_from([0, 10**4, 10**7]))
def test_tabu_search_reports_the_conflicts_of_what_it_returns(n, colors, seed, work):
    graph = ErdosRenyi(n, p=0.8).sample(rng=seed).graph
    start = np.random.default_rng(seed).integers(-1, colors, n)
    run = tabu_search(graph, start, colors, Budget(), seed, work=work)
    assert run.conflicts == conflicts(graph, run.best) and 0 <= run.best.min() <= run.best.max() < colors


@given(st.integers(1, 12), st.sampled_from([0.3, 0.5, 0.8]), st.integers(0, 10**6))
def test_descent_reaches_the_chromatic_number_of_small_graphs(n, p, seed):
    graph = ErdosRenyi(n, p=p).sample(rng=seed).graph
    goal = max(3, chromatic_number(graph))
    labels = finish(descend(graph, np.arange(n), Budget(), seed, work=10**8, floor=goal))
    assert conflicts(graph, labels) == 0 and len(set(labels)) <= goal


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
    polished = finish(polish(sample.graph, labels, Budget(), 0, work=10**6, floor=0))
    assert conflicts(sample.graph, polished) == 0 and len(set(polished)) == 12


COLORERS = [by_annealing, by_breeding, by_eviction, by_long_tenures, by_repair, by_weighted_search]


def ask(colorer, graph, colors, work, seed=0):
    return finish(within(work, colorer(Question(graph, colors, np.full(graph.n, -1), np.arange(0), Budget(), seed))))


@pytest.mark.parametrize("colorer", COLORERS)
@given(n=st.integers(1, 11), p=st.sampled_from([0.2, 0.5, 0.9]), seed=st.integers(0, 10**6))
def test_each_colorer_reaches_the_chromatic_number_and_no_less(colorer, n, p, seed):
    graph = ErdosRenyi(n, p=p).sample(rng=seed).graph
    colors = chromatic_number(graph)
    labels = ask(colorer, graph, colors, 10**9, seed)
    assert conflicts(graph, labels) == 0 and 0 <= labels.min() <= labels.max() < colors
    assert colors == 1 or ask(colorer, graph, colors - 1, 10**4, seed) is None


def test_a_pair_that_cannot_succeed_stops_breeding_once_it_has_settled():
    reference = nx.complete_multipartite_graph(*[8] * 5)
    reference.add_edge(0, 1)  # Now there is a clique of 6.
    graph = from_networkx(reference)
    question = Question(graph, 5, np.full(graph.n, -1), np.arange(0), Budget(), 0)
    history = list(islice(generations(question, 0, length=10**4, tenure=10), 5000))
    assert len(history) < 5000 and min(best.conflicts for best, _ in history) == 1


def test_breeding_beats_dsatur_by_far_on_a_dense_random_graph():
    graph = ErdosRenyi(150, p=0.9).sample(rng=0).graph
    colors = int(dsatur(graph).max()) - 3
    labels = ask(by_breeding, graph, colors, 10**9)
    assert conflicts(graph, labels) == 0 and labels.max() < colors


def test_annealing_finds_a_sparse_planting():
    graph = PlantedColoring(2000, 3, p=0.02).sample(rng=0).graph
    assert conflicts(graph, ask(by_annealing, graph, 3, 10**9)) == 0


@pytest.mark.parametrize("n", [63, 64, 65, 200])
def test_eviction_finishes_a_partial_coloring_or_starts_afresh(n):
    sample = PlantedColoring(n, 8).sample(rng=n)
    for start in (np.where(np.arange(n) % 4, sample.labels, -1), np.full(n, -1)):
        question = Question(sample.graph, 8, start, np.arange(0), Budget(), n)
        labels = finish(within(10**9, by_eviction(question)))
        assert conflicts(sample.graph, labels) == 0 and set(labels) <= set(range(8))


def test_eviction_colors_a_queen_graph_with_its_known_chromatic_number():
    squares = list(product(range(9), repeat=2))
    pairs = combinations(enumerate(squares), 2)
    edges = [(u, v) for (u, (a, b)), (v, (c, d)) in pairs if a == c or b == d or abs(a - c) == abs(b - d)]
    graph = Graph.from_edges(81, edges)
    labels = ask(by_eviction, graph, 10, 10**9)
    assert conflicts(graph, labels) == 0 and set(labels) == set(range(10))


def test_awkward_hub_has_more_neighbors_of_one_color_than_an_int16_counts():
    n = 33_000
    star = Graph.from_edges(n, [(0, leaf) for leaf in range(1, n)] + [(1, 2), (2, 3), (3, 1)])
    start = np.r_[0, 1, 2, -1, np.ones(n - 4, int)]
    assert tabu_search(star, start, 3, Budget(), 0, work=10**6).conflicts > 0
    assert ask(by_annealing, star, 3, 10**7) is None


def test_many_components_are_recolored_in_few_questions():
    graph = from_networkx(nx.disjoint_union_all([nx.petersen_graph()] * 50))
    job, questions = Recoloring(graph, np.tile(np.arange(10), 50), 3, Budget(), 0), 0
    while job.question:
        job.answer(finish(by_weighted_search(job.question)))
        questions += 1
    assert conflicts(graph, job.labels) == 0 and set(job.labels) == {0, 1, 2} and questions < 50
