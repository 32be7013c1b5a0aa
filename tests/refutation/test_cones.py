from itertools import product

import networkx as nx
import numpy as np
import pytest
from oracles import chromatic_number, from_networkx
from refutation_oracles import random_graph, small_graphs
from strategies import both_storages, stored

from planted.checker.certificates import check_certificate, make_certificate
from planted.checker.proofs.cones import tower_edges, tower_size
from planted.graph import Graph
from planted.refutation.cones import by_cones, odd_cycle_proof
from planted.runtime.budget import Budget
from planted.runtime.effort import SECOND


def cone(base, layers):
    m, graph = len(base), nx.empty_graph(layers * len(base) + 1)
    graph.add_edges_from(base.edges)
    for j, (u, v) in product(range(layers - 1), base.edges):
        graph.add_edges_from([(j * m + u, j * m + m + v), (j * m + v, j * m + m + u)])
    graph.add_edges_from((layers * m, (layers - 1) * m + v) for v in base)
    return graph


def tower(layers):
    return cone(tower(layers[:-1]), layers[-1]) if layers else nx.path_graph(2)


def shuffled(reference, seed=0):
    return stored(reference, False).subgraph(np.random.default_rng(seed).permutation(len(reference)))


def check(graph, claim, **proof):
    return check_certificate(graph, make_certificate(graph, "chromatic_number", claim, "", {"kind": "cones"} | proof))


def bounds(graph, clique=(), known=0, goal=None):
    """The bounds that the search gives, each checked."""
    found = []
    for event in by_cones(graph, np.array(clique, np.int64), known, Budget(), 0):
        if isinstance(event, dict):
            found.append(len(event["layers"]) + 2)
            assert check(graph, found[-1], **event)
            if found[-1] == goal:
                break
    assert found == sorted(set(found)) and min(found, default=known + 1) > known
    return found


@pytest.mark.parametrize(
    "layers", [[], [1], [4], [1, 1, 1], [2, 2], [3, 2], [2, 3], [1, 3], [3, 1], [1, 2, 1]], ids=str
)
def test_the_checker_s_tower_is_the_defined_one_and_needs_its_colors(layers):
    reference = tower(layers)
    assert sorted(map(sorted, tower_edges(layers).tolist())) == sorted(map(sorted, reference.edges))
    assert tower_size(layers) == (len(reference), reference.number_of_edges())
    assert chromatic_number(stored(reference, False)) == len(layers) + 2


@pytest.mark.parametrize("sparse", [False, True])
def test_a_tower_proves_its_bound_and_fails_without_any_one_edge(sparse):
    reference = tower([2, 3])
    proof = {"layers": [2, 3], "images": list(reference)}
    assert check(stored(reference, sparse), 4, **proof) and not check(stored(reference, sparse), 5, **proof)
    for edge in reference.edges:
        assert not check(stored(nx.restricted_view(reference, [], [edge]), sparse), 4, **proof)


def test_a_cone_over_a_graph_that_is_no_tower_adds_no_color():
    graph = stored(cone(nx.complement(nx.cycle_graph(7)), 3), False)
    assert chromatic_number(graph) == 4 and max(bounds(graph)) == 4


def test_no_map_proves_too_much():
    rng, accepted = np.random.default_rng(0), 0
    for seed in range(1500):
        graph, layers = random_graph(5, 0.8, seed % 50), rng.integers(1, 3, rng.integers(3)).tolist()
        if check(graph, len(layers) + 2, layers=layers, images=rng.integers(5, size=len(tower(layers))).tolist()):
            accepted += 1
            assert chromatic_number(graph) >= len(layers) + 2
    assert accepted > 100


def test_any_value_in_any_field_gets_a_verdict():
    graph, proof = stored(tower([2]), False), {"layers": [2], "images": [0, 1, 2, 3, 4], "vertices": [0, 1, 2, 3, 4]}
    values = [None, True, 2.0, -1, 0, 2, "", [], [0], [0, 0], [1], [-2], [2**70], [[2]], {}, [0] * 5, [5] * 5]
    assert check(graph, 3, **proof)
    for field, value in product(proof, [*values, [2] * 40, [1] * 10**5, [2**25]]):
        verdict = check(graph, 3, **proof | {field: value})
        assert verdict.decided and not verdict


def test_no_small_graph_gets_more_than_its_chromatic_number():
    found = [(max(bounds(graph, goal=colors), default=0), colors) for graph, colors, _ in small_graphs()]
    assert not any(bounds(graph, known=colors) for graph, colors, _ in small_graphs()[::20])
    assert all(bound <= colors for bound, colors in found)
    assert sum(bound == colors for bound, colors in found) > 1200


@pytest.mark.parametrize("layers", [[2] * 6, [3] * 4, [5, 2, 3, 2], [3, 1, 4, 2, 1], [20, 3, 3], [1, 1, 1, 4]], ids=str)
def test_shuffled_towers_are_found(layers):
    assert bounds(shuffled(tower(layers)), known=3, goal=len(layers) + 2)[-1] == len(layers) + 2


def test_a_tower_is_found_among_other_vertices_and_edges():
    inner, rng = tower([3, 2, 4]), np.random.default_rng(0)
    reference = nx.disjoint_union(inner, nx.gnm_random_graph(500, 2000, seed=0))
    reference.add_edges_from((v, int(rng.integers(len(inner), len(reference)))) for v in inner)
    reference.add_edges_from(rng.choice(len(inner), (8, 2), replace=False).tolist())
    assert bounds(shuffled(reference), goal=5)[-1] == 5


def test_mycielski_steps_are_found_over_a_clique_in_a_larger_graph():
    reference = nx.mycielskian(nx.compose(nx.complete_graph(7), nx.gnp_random_graph(40, 0.15, seed=0)), 2)
    assert bounds(from_networkx(reference), range(7), 7, goal=9)[-1] == 9


def test_the_search_is_the_same_each_time_and_ends_where_there_is_nothing():
    graph = random_graph(60, 0.5, 0)
    first, again = (list(by_cones(graph, np.arange(0), 12, Budget(), 1)) for _ in range(2))
    assert first == again and 0 < sum(first) < SECOND / 3
    assert list(by_cones(graph, np.arange(0), 12, Budget(time_limit=0), 1)) == []


def test_an_odd_cycle_is_found_exactly_where_there_is_one():
    atlas = [(reference, from_networkx(reference)) for reference in nx.graph_atlas_g()[::3]]
    for reference, graph in [*both_storages(), *atlas]:
        proof = odd_cycle_proof(graph)
        assert proof is None if nx.is_bipartite(reference) else check(graph, 3, **proof)


def test_a_long_odd_cycle_needs_no_matrix():
    n = 300_001
    graph = Graph.from_edges(n, np.column_stack((np.arange(n), np.roll(np.arange(n), 1))))
    assert check(graph, 3, **odd_cycle_proof(graph))
