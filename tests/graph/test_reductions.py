import networkx as nx
import numpy as np
import pytest
from oracles import conflicts
from strategies import awkward_graphs, both_storages, stored

from planted.graph import Graph, cores, packed
from planted.graph.components import component_labels
from planted.graph.hard_parts import color_in_order, hard_parts
from planted.runtime.budget import Budget
from planted.search.coloring.dsatur import dsatur, first_fit
from planted.search.sets.degeneracy import largest_clique
from planted.search.sets.least_degree import greedy_clique_cover, greedy_independent_set


@pytest.fixture(params=[False, True], ids=["bits", "lists"])
def sparse(request, monkeypatch):
    """Hold every graph, and so every subgraph, in one storage."""
    monkeypatch.setattr(packed, "SMALL", -1)
    monkeypatch.setattr(packed, "is_sparse", lambda n, edges: request.param)
    return request.param


def test_awkward_cores_and_components_match_networkx():
    for reference, graph in both_storages():
        found, numbers = cores.cores(graph), nx.core_number(reference)
        assert dict(enumerate(found.numbers.tolist())) == numbers
        rank = {v: i for i, v in enumerate(found.order.tolist())}
        assert all(sum(rank[u] < rank[v] for u in reference[v]) <= numbers[v] for v in reference)
        for k in range(found.degeneracy + 2):
            assert set(found.order[: found.size(k)]) == {v for v in reference if numbers[v] >= k}
        kept = reference.subgraph(v for v in reference if v % 4)
        first = {v: min(part) for part in nx.connected_components(kept) for v in part}
        assert component_labels(graph, np.arange(graph.n) % 4 > 0).tolist() == [first.get(v, -1) for v in reference]


def test_awkward_easy_vertices_need_no_new_color(sparse):
    dominated = 0
    for reference in awkward_graphs():
        graph = stored(reference, sparse)
        for colors in (1, 2, 3, 5):
            parts, easy = hard_parts(graph, colors, Budget())
            hard = reference.subgraph(set(reference) - set(easy.tolist()))
            assert sorted(map(sorted, nx.connected_components(hard))) == [part.tolist() for part in parts]
            assert len(hard) + len(easy) == graph.n and all(degree >= colors for _, degree in hard.degree)
            dominated += len(nx.k_core(reference, colors)) - len(hard)
            labels = np.full(graph.n, -1)
            for v, color in nx.greedy_color(hard).items():
                labels[v] = color
            allowed = max(colors - 1, labels.max(initial=0))
            color_in_order(graph, labels, easy)
            assert conflicts(graph, labels) == 0 and set(labels) <= set(range(allowed + 1))
    assert dominated > 200


def test_the_densest_part_comes_first(sparse, monkeypatch):
    monkeypatch.setattr(cores, "_CAREFULLY_ORDERED", 150)
    reference = nx.disjoint_union(nx.gnm_random_graph(400, 900, seed=0), nx.complete_graph(16))
    order = cores.densest_first(stored(reference, sparse), Budget())
    assert sorted(order) == list(range(416)) and min(order[:16]) == 400


def test_awkward_greedy_colorings_match_networkx():
    many_colors = nx.gnp_random_graph(170, 0.95, seed=1)
    for reference in [*awkward_graphs(), many_colors]:
        expected = nx.greedy_color(reference, "DSATUR")
        for graph in (stored(reference, False), stored(reference, True)):
            assert dict(enumerate(dsatur(graph).tolist())) == expected
        in_order = nx.greedy_color(reference, lambda graph, _: sorted(graph))
        assert dict(enumerate(first_fit(stored(reference, False)).tolist())) == in_order
        labels = first_fit(graph)
        assert conflicts(graph, labels) == 0 and (labels <= cores.cores(graph).numbers).all()
    assert max(expected.values()) > 70


def run(steps):
    work = []
    while True:
        try:
            work.append(next(steps))
        except StopIteration as end:
            return end.value, work


def test_awkward_largest_cliques_match_networkx():
    dense = [nx.gnp_random_graph(n, p, seed=n) for n, p in [(40, 0.9), (100, 0.6), (190, 0.45)]]
    for reference in [*awkward_graphs(), *dense]:
        graph, size = stored(reference, True), max(map(len, nx.find_cliques(reference)), default=0)
        assert run(largest_clique(graph, Budget(), known=size))[0] is None
        for known in {0, size - 1} if size else ():
            seen = []
            clique, _ = run(largest_clique(graph, Budget(), known=known, on_found=seen.append))
            assert reference.subgraph(clique).number_of_edges() == size * (size - 1) // 2 and len(clique) == size
            assert seen[-1] is clique and (np.diff([known, *map(len, seen)]) > 0).all()


def test_a_clique_outside_the_innermost_core_is_found_whatever_the_workers():
    cube = [(v, v ^ 1 << bit) for v in range(1 << 13) for bit in range(13)]
    graph = Graph.from_edges(8199, cube + [(8192 + u, 8192 + v) for u in range(7) for v in range(u)])
    (first, work), (second, same_work) = (run(largest_clique(graph, Budget(workers=count))) for count in (1, 3))
    assert first.tolist() == second.tolist() == list(range(8192, 8199)) and work == same_work and len(work) > 2


def test_awkward_greedy_sets_and_covers_hold_and_meet_on_a_tree():
    tree = nx.random_labeled_tree(500, seed=0)
    for reference in [*awkward_graphs(), tree]:
        graph = stored(reference, True)
        members, labels = greedy_independent_set(graph).tolist(), greedy_clique_cover(graph)
        assert not reference.subgraph(members).edges and nx.is_dominating_set(reference, members)
        assert conflicts(graph.complement(), labels) == 0 and set(labels) == set(range(labels.max(initial=-1) + 1))
    assert len(members) == len(set(labels)) == 500 - len(nx.max_weight_matching(tree))
