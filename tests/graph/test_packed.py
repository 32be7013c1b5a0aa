import numpy as np
import pytest
from numpy.testing import assert_array_equal

from planted.graph import Graph, bits

SIZES = [0, 1, 2, 63, 64, 65, 511, 513, 1100]


def random_adjacency(n):
    upper = np.triu(np.random.default_rng(n).random((n, n)) < 0.4, 1)
    return upper | upper.T


@pytest.mark.parametrize("n", SIZES)
def test_every_view_matches_the_dense_matrix(n):
    adjacency = random_adjacency(n)
    graph = Graph.from_numpy(adjacency)
    assert_array_equal(graph.to_numpy(), adjacency)
    assert_array_equal(graph.degrees(), adjacency.sum(axis=1))
    assert_array_equal(graph.edges(), np.argwhere(np.triu(adjacency)))
    assert_array_equal(graph.complement().to_numpy(), ~adjacency & ~np.eye(n, dtype=bool))
    assert graph.edge_count + graph.complement().edge_count == n * (n - 1) // 2
    assert Graph.from_edges(n, graph.edges()) == graph
    if n:
        assert_array_equal(graph.common_neighbors(0), (adjacency & adjacency[0]).sum(axis=1))


@pytest.mark.parametrize("n", SIZES)
@pytest.mark.parametrize("share", [0.3, 1])
def test_subgraph_matches_fancy_indexing(n, share):
    adjacency = random_adjacency(n)
    chosen = np.random.default_rng(1).permutation(n)[: int(share * n)]
    assert Graph.from_numpy(adjacency).subgraph(chosen) == Graph.from_numpy(adjacency[np.ix_(chosen, chosen)])


def test_too_many_vertices_are_refused_before_allocating():
    with pytest.raises(ValueError, match="250,000 vertices"):
        bits.zero_rows(10**9)


@pytest.mark.parametrize("rows", [np.ones((3, 3), bool), np.ones((3, 3), np.uint64), [[0, 1], [1, 0]]])
def test_an_adjacency_matrix_is_not_taken_for_bit_rows(rows):
    with pytest.raises(TypeError, match="from_numpy"):
        Graph(rows)


def test_a_dropped_loop_is_reported():
    with pytest.warns(UserWarning, match="1 self-loop"):
        assert Graph.from_edges(2, [(0, 0), (0, 1)]).edge_count == 1
