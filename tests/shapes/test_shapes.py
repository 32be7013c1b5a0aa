import math
from collections import Counter
from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from planted.runtime.budget import Budget
from planted.shapes import SHAPE_NAMES, all_shapes, as_shape, block_shapes, connected_shapes, words
from planted.shapes.catalog import all_graphs
from planted.shapes.subsets import subset_ranks, without_bridges

EDGE_LISTS = st.lists(st.sampled_from(list(combinations(range(8), 2))), min_size=1, max_size=12, unique=True)


@given(EDGE_LISTS, st.permutations(range(8)))
def test_a_shape_agrees_with_networkx_and_ignores_numbering(edges, order):
    shape, graph = as_shape(edges), nx.Graph(edges)
    assert shape == as_shape([(order[u], order[v]) for u, v in reversed(edges)])
    assert nx.is_isomorphic(nx.Graph(shape.edges), graph)
    assert shape.automorphisms == sum(1 for _ in nx.isomorphism.GraphMatcher(graph, graph).isomorphisms_iter())
    assert Counter(shape.blocks) == Counter(map(as_shape, nx.biconnected_component_edges(graph)))
    assert len(shape.components) == nx.number_connected_components(graph)


@pytest.mark.parametrize(
    ("graph", "automorphisms"),
    [
        (nx.petersen_graph(), 120),
        (nx.frucht_graph(), 1),
        (nx.dodecahedral_graph(), 120),
        (nx.complete_graph(20), math.factorial(20)),
        (nx.complement(nx.disjoint_union(nx.cycle_graph(3), nx.cycle_graph(4))), 48),
    ],
)
def test_regular_graphs_that_refinement_cannot_split(graph, automorphisms):
    assert as_shape(graph.edges).automorphisms == automorphisms


def test_the_catalogs_match_the_atlas():
    atlas = [graph for graph in nx.graph_atlas_g()[1:] if len(graph) <= 6 and not nx.number_of_isolates(graph)]
    for catalog, keep in ((all_shapes, len), (connected_shapes, nx.is_connected), (block_shapes, nx.is_biconnected)):
        assert Counter(catalog(15, vertices=6)) == Counter(as_shape(graph.edges) for graph in atlas if keep(graph))


def test_the_catalogs_have_the_known_sizes():
    def by_degree(shapes):
        return np.bincount([shape.degree for shape in shapes])[1:].tolist()

    assert by_degree(all_shapes(8)) == [1, 2, 5, 11, 26, 68, 177, 497]
    assert by_degree(connected_shapes(10)) == [1, 1, 3, 5, 12, 30, 79, 227, 710, 2322]
    assert by_degree(block_shapes(12)) == [1, 0, 1, 1, 2, 4, 7, 16, 42, 111, 331, 1094]
    assert [len(all_graphs(n)) for n in range(1, 9)] == [1, 2, 4, 11, 34, 156, 1044, 12346]
    assert sum(shape.copies(30) for shape in all_shapes(8)) == sum(math.comb(435, e) for e in range(1, 9))


def test_names():
    assert [as_shape(name).name for name in (*SHAPE_NAMES, "K7", "9-star")] == [*SHAPE_NAMES, "K7", "9-star"]
    assert [as_shape(name).automorphisms for name in SHAPE_NAMES] == [2, 2, 6, 6, 2, 8, 2, 4, 24, 10]
    assert as_shape("3-cycle") == as_shape("K3") == as_shape("triangle")


@pytest.mark.parametrize("bad", ["square", "2-cycle", "K21", [(0, 0)], [(0, 1), (1, 0)], [(0, 1, 2)]])
def test_what_is_no_shape_is_refused(bad):
    with pytest.raises(ValueError, match="shape"):
        as_shape(bad)


def test_complete_bipartite_shapes_have_names():
    assert as_shape(nx.complete_bipartite_graph(3, 2).edges).name == "K2,3" and as_shape("K2,2").name == "4-cycle"


@given(EDGE_LISTS, st.integers(0, 2**12 - 1))
def test_ranks_and_bridges_of_a_subset(edges, subset):
    subset %= 1 << len(edges)
    graph, ranks = nx.Graph(edge for i, edge in enumerate(edges) if subset >> i & 1), subset_ranks(tuple(edges))
    assert ranks[subset] == len(graph) - nx.number_connected_components(graph)
    assert subset ^ without_bridges(ranks)[subset] == sum(1 << edges.index(tuple(sorted(e))) for e in nx.bridges(graph))


@pytest.mark.parametrize("n", [5, 9])
def test_signed_counts_of_words_match_a_sum_over_placements(n):
    graph = nx.gnp_random_graph(n, 0.5, seed=n)
    signs, shapes = 2 * nx.to_numpy_array(graph) - 1, all_shapes(4, vertices=5)
    counts = words.signed_counts(np.array([words.word_of(graph.edges)]), shapes, n, Budget())[:, 0]
    for shape, count in zip(shapes, counts, strict=True):
        at = np.array(list(permutations(range(n), shape.vertices))).T
        assert count * shape.automorphisms == np.prod([signs[at[u], at[v]] for u, v in shape.edges], axis=0).sum()
