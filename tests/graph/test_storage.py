import pickle

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.sparse import coo_array
from strategies import both_storages

from planted.checker.solutions import check_partition, check_sets
from planted.graph import Graph, assembly, limits
from planted.graph.partitions import classes_of, movable


def sorted_edges(reference):
    return sorted(map(sorted, reference.edges))


def test_awkward_graphs_show_the_same_in_both_storages():
    for reference, graph in both_storages():
        starts, ends = graph.neighbor_lists()
        assert (starts.dtype, ends.dtype) == (np.int64, np.int32)
        assert graph.edges().tolist() == sorted_edges(reference)
        lower = [edge for block in graph.edge_blocks(lower=True) for edge in block.tolist()]
        assert lower == sorted(edge[::-1] for edge in sorted_edges(reference))
        assert graph.complement().edges().tolist() == sorted_edges(nx.complement(reference))
        assert graph.degrees().tolist() == [reference.degree[v] for v in reference]
        assert Graph.from_lists(starts, ends) == graph == pickle.loads(pickle.dumps(graph))
        for v in range(0, graph.n, 20):
            assert graph.neighbors(v).tolist() == sorted(reference[v])
            assert graph.common_neighbors(v).tolist() == [len({*reference[v]} & {*reference[u]}) for u in reference]


def test_awkward_subgraphs_match_networkx():
    rng = np.random.default_rng(0)
    for reference, graph in both_storages((0, 1, 65, 5000)):
        for size in (0, 2, graph.n // 2):
            chosen = rng.permutation(graph.n)[:size].tolist()
            if size == 2 and chosen:  # An edge, if there is one.
                chosen = [chosen[0], *list(reference[chosen[0]])[:1]]
            expected = nx.relabel_nodes(reference.subgraph(chosen), {v: i for i, v in enumerate(chosen)})
            part = graph.subgraph(chosen)
            assert Graph.from_lists(*part.neighbor_lists()).edges().tolist() == sorted_edges(expected)


def test_awkward_solutions_are_judged_as_networkx_would():
    rng = np.random.default_rng(0)
    for reference, graph in both_storages((9, 64, 65)):
        for cliques in (False, True):
            conflicts = nx.complement(reference) if cliques else reference
            coloring = nx.greedy_color(conflicts)
            labels = np.array([3 * coloring[v] for v in reference])
            assert check_partition(graph, labels, cliques=cliques)
            if not cliques:
                free = [len({*labels} - {*labels[list(reference[v])]}) > 1 for v in reference]
                assert movable(graph, labels).tolist() == free
            for _ in range(6):
                changed = np.where(np.arange(graph.n) == rng.integers(graph.n), rng.choice(labels), labels)
                broken = {changed[u] for u, v in conflicts.edges if changed[u] == changed[v]}
                assert check_partition(graph, changed << 40, cliques=cliques).valid == (not broken)
                assert check_sets(graph, classes_of(changed)[1:], cliques=cliques).valid == (broken <= {changed.min()})


@pytest.mark.parametrize(
    ("n", "edges", "sparse"), [(4096, 10, False), (4097, 0, True), (5000, 250_000, False), (300_000, 200_000, True)]
)
def test_awkward_batches_with_repeats_and_loops_make_the_graph_that_scipy_does(n, edges, sparse, monkeypatch):
    monkeypatch.setattr(assembly, "_BLOCK", 1 << 14)
    pairs = (n * np.random.default_rng(n).random((edges, 2)) ** 2).astype(int)
    pairs = np.concatenate([pairs, pairs[::3, ::-1], pairs[:5, [0, 0]]])
    built = assembly.Assembly(n)
    for batch in np.array_split(pairs + 1, 7):
        built.add(batch, first=1)
    graph, proper = Graph(built.finish()), pairs[pairs[:, 0] != pairs[:, 1]]
    matrix = coo_array((np.ones(len(proper)), proper.T), shape=(n, n)).tocsr()
    matrix = (matrix + matrix.T).sorted_indices()
    assert (graph.sparse, built.listed, built.loops) == (sparse, len(proper), len(pairs) - len(proper))
    assert_array_equal(graph.neighbor_lists()[0], matrix.indptr)
    assert_array_equal(graph.neighbor_lists()[1], matrix.indices)


def test_what_needs_all_pairs_is_refused_with_that_cause():
    graph = Graph.from_edges(10**6, [(0, 999_999)])
    for request in (lambda: graph.rows, graph.complement):
        with pytest.raises(ValueError, match="n² bits"):
            request()
    assert graph.subgraph([999_999, 5, 0]).to_numpy().sum(axis=0).tolist() == [1, 0, 1]


def test_sizes_past_the_limits_are_refused():
    with pytest.raises(ValueError, match="100,000,000 vertices"):
        Graph.from_edges(10**8 + 1, [])
    with pytest.raises(ValueError, match="1,000,000,000 edges"):
        limits.check_size(10**6, 10**9 + 1)


@pytest.mark.parametrize(
    ("starts", "ends"),
    [([], []), ([0, 1], []), ([0, 1], [0]), ([0, 1, 1], [1]), ([0, 1, 2], [1, 2]), ([0, 2, 3, 4], [2, 1, 0, 0])],
)
def test_arrays_that_are_not_neighbor_lists_are_refused(starts, ends):
    with pytest.raises(ValueError, match="must"):
        Graph.from_lists(starts, ends)


def test_a_subgraph_keeps_names_and_takes_a_mask():
    path = Graph.from_edges(4, [(0, 1), (1, 2), (2, 3)])
    part = path.renamed("abcd").subgraph([False, True, True, True])
    assert part.names == ["b", "c", "d"] and part.edges().tolist() == [[0, 1], [1, 2]]
    assert part.subgraph([2, 0]).names == ["d", "b"]
    assert path.renamed(range(1, 5)).subgraph([3, 0]).names == [4, 1]
    assert path.subgraph([3, 0]).names == range(2)


@pytest.mark.parametrize("vertices", [[0, 1, 0], [True, False], [0, 4], [-1], [0.5], [[0, 1]], {0, 1}])
def test_a_bad_choice_of_vertices_is_refused(vertices):
    with pytest.raises((TypeError, ValueError), match="vertices must"):
        Graph.from_edges(4, []).subgraph(vertices)


@pytest.mark.parametrize("classes", [255, 256, 257, 70_000])
def test_awkward_numbers_of_classes_fit_the_checker_s_labels(classes):
    ring = np.arange(2 * classes)
    graph = Graph.from_edges(len(ring), np.column_stack([ring, np.roll(ring, 1)]))
    graph.sparse = True
    assert check_partition(graph, ring % classes) and check_partition(graph, ring // 2, cliques=True)
    assert not check_partition(graph, np.append(ring[:-1] % classes, 0))
    assert check_sets(graph, ring[::2, None], cliques=False)
