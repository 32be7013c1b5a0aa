from itertools import product

import networkx as nx
import numpy as np
import pytest

import planted
from planted import BlockModel, ErdosRenyi, Graph, partition
from planted.graph.partitions import overlap
from planted.recovery.belief.blocks import likeliest_classes
from planted.runtime.budget import Budget
from planted.runtime.tasks import finish


def blocks(n, q, inside, across):
    return BlockModel(n, np.where(np.eye(q), inside, across)).sample(rng=1)


def recount(graph, labels, cliques=False):
    u, v = graph.edges().T
    sizes, inside = np.bincount(labels), int(np.sum(labels[u] == labels[v]))
    return int(sizes @ (sizes - 1)) // 2 - inside if cliques else inside


@pytest.mark.parametrize("cliques", [False, True])
@pytest.mark.parametrize("seed", range(12))
def test_small_graphs_get_the_least_count_with_a_proof(seed, cliques):
    n, q = 4 + seed % 6, 1 + seed % 4 % 3
    graph = ErdosRenyi(n, (0.2, 0.5, 0.8)[seed % 3]).sample(rng=seed).graph
    every, (u, v) = np.array(list(product(range(q), repeat=n))), (graph.complement() if cliques else graph).edges().T
    found = partition(graph, q, cliques=cliques)
    assert found.conflicts == recount(graph, found.labels, cliques) == (every[:, u] == every[:, v]).sum(axis=1).min()
    assert found.optimal and found.stopped_by == "optimal" and len(found.classes) == q


@pytest.mark.parametrize("cliques", [False, True])
@pytest.mark.parametrize(("n", "q"), [(0, 3), (1, 1), (2, 5), (7, 7), (5000, 5000), (5000, 10**12)])
def test_with_enough_classes_each_vertex_is_one(n, q, cliques):
    found = partition(Graph.from_edges(n, [(0, 1)] if n > 1 else []), q, cliques=cliques)
    assert found.labels.tolist() == list(range(n)) and found.optimal and found.conflicting_pairs() == []


def test_conflicts_are_listed_by_name():
    found = partition(nx.cycle_graph("abcde"), 2)
    [(u, v)] = found.conflicting_pairs()
    assert found.coloring[u] == found.coloring[v] and nx.cycle_graph("abcde").has_edge(u, v) and found.optimal


@pytest.mark.parametrize(
    ("n", "q", "inside", "across", "least"),
    [(300, 2, 0.9, 0.1, 1), (600, 10, 0.05, 0.5, 1), (8000, 4, 0.0006, 0.0038, 0.9), (8000, 3, 0.004, 0.0003, 0.9)],
)
def test_block_models_are_recovered(n, q, inside, across, least):
    sample, cliques = blocks(n, q, inside, across), inside > across
    found = partition(sample.graph, q, cliques=cliques, truth=sample.labels)
    assert found.overlap >= least and found.stopped_by == "planted" and found.planted
    assert found.conflicts == recount(sample.graph, found.labels, cliques)
    assert found.conflicts <= recount(sample.graph, sample.labels, cliques)
    assert not (sample.graph.sparse and "rows" in vars(sample.graph))


def test_dense_beliefs_reach_below_the_spectral_threshold():
    n, q, inside, across = 2500, 46, 0.05, 0.5
    assert (across - inside) * n / q < np.sqrt(n * across * (1 - across))
    sample = blocks(n, q, inside, across)
    assert overlap(finish(likeliest_classes(sample.graph, q, 0.5, Budget(), 0, joined=False)), sample.labels) > 0.9


@pytest.mark.parametrize("cliques", [False, True])
def test_random_graphs_and_meshes_do_not_look_planted(cliques):
    meshes = nx.triangular_lattice_graph(20, 30), nx.grid_2d_graph(30, 30), nx.random_geometric_graph(400, 0.1, seed=0)
    for graph in (ErdosRenyi(200, 0.3).sample(rng=0).graph, *meshes):
        assert not partition(graph, 4, cliques=cliques, effort=0.005).planted


def test_a_proper_coloring_ends_the_search():
    sample = planted.PlantedColoring(400, 16).sample(rng=0)
    found = partition(sample.graph, 16)
    assert found.conflicts == 0 and found.optimal and planted.verify(sample.graph, found)


def test_the_result_does_not_depend_on_the_workers():
    graph = ErdosRenyi(300, 0.3).sample(rng=0).graph
    one, three = (partition(graph, 8, effort=0.01, workers=workers) for workers in (1, 3))
    assert np.array_equal(one.labels, three.labels)


def test_a_start_is_never_made_worse_and_extra_classes_are_dissolved():
    sample = blocks(600, 20, 0.05, 0.5)
    kept = partition(sample.graph, 20, start=sample.labels, time_limit=0)
    assert kept.conflicts == recount(sample.graph, sample.labels) and kept.stopped_by == "time_limit"
    start = np.where(np.arange(600) < 5, 20, sample.labels)
    assert partition(sample.graph, 20, start=start, truth=sample.labels, time_limit=0).overlap == 1


def test_a_listener_hears_each_improvement_and_can_stop_the_run():
    graph, heard = ErdosRenyi(300, 0.3).sample(rng=0).graph, []
    found = partition(graph, 3, on_improvement=lambda result: heard.append(result) or len(heard) == 3)
    assert found.stopped_by == "interrupt" and len(found.history) == 3
    assert [result.conflicts for result in heard] == [recount(graph, result.labels) for result in heard]


@pytest.mark.parametrize(("options", "cause"), [({"q": 0}, "q must"), ({"q": 2, "start": [0]}, "start")])
def test_bad_arguments_are_named(options, cause):
    with pytest.raises(ValueError, match=cause):
        partition(nx.path_graph(3), **options)


@pytest.mark.parametrize(("inside", "across"), [(0.9, 0.1), (0.1, 0.6)])
def test_a_sweep_scores_noisy_blocks_by_overlap(inside, across, tmp_path):
    spec = {"task": "recover", "model": BlockModel(120, [[inside, across], [across, inside]]), "trials": 1}
    [row] = planted.sweep(spec, store=tmp_path / "store.db", workers=1).rows()
    assert (row["overlap"], row["success"], row["valid"]) == (1, True, False)


@pytest.mark.parametrize(("hubs", "cycle", "q"), [(1, 0, 2), (3, 0, 2), (1, 5, 3)])
def test_a_star_is_not_called_planted(hubs, cycle, q):
    graph = nx.complete_bipartite_graph(hubs, 400)
    nx.add_cycle(graph, range(hubs, hubs + cycle))
    found = partition(graph, q)
    assert found.optimal and not found.planted
