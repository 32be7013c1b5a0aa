import numpy as np
import pytest
from oracles import clique_number, is_independent

from planted import ErdosRenyi, PlantedClique, PlantedColoring
from planted.graph import bits
from planted.recovery.remainder import non_neighbors, refined
from planted.runtime.budget import Budget
from planted.search.sets.beam import beam_search
from planted.search.sets.pools import narrow, search_pools
from planted.search.sets.row_sums import GROUP, PLANES, weighted_row_sum
from planted.search.sets.walks import Walks, greedy_clique


@pytest.mark.parametrize("n", [1, 63, 64, 65, 600])
@pytest.mark.parametrize("heaviest", [0, 3, 16384])
def test_weighted_row_sums_match_a_matrix_product(n, heaviest):
    graph = ErdosRenyi(n).sample(rng=n).graph
    words = graph.rows.shape[1]
    rows = np.vstack([graph.rows, np.zeros(words, np.uint64)])
    weights, out = np.zeros(64 * words, np.int16), np.empty(64 * words, np.uint16)
    weights[:n] = np.random.default_rng(n).integers(0, heaviest + 1, n)
    weighted_row_sum(rows, weights, np.empty((2, n + GROUP), np.int64), np.empty(PLANES * words, np.uint64), out)
    assert out[:n].tolist() == (weights[:n].astype(int) @ graph.to_numpy() % 2**16).tolist()


@pytest.mark.parametrize("n", [1, 63, 64, 65, 513])
@pytest.mark.parametrize("p", [0, 0.02, 0.5, 1])
def test_searches_return_independent_sets_within_their_pools(n, p):
    graph, pivot = ErdosRenyi(n, p=p).sample(rng=n).graph, np.array([n - 1])
    pools = non_neighbors(graph.rows, pivot, bits.pack(np.ones(n, bool)))
    passed = np.append(search_pools(graph.rows, pools, np.zeros(n, np.float32), Budget())[0], pivot)
    assert is_independent(graph, passed)
    assert (graph.to_numpy()[passed].any(axis=0) | np.isin(np.arange(n), passed)).all()
    assert all(is_independent(graph, found) for found in beam_search(graph.rows, pivot, pools, width=8)[0])


def test_both_searches_find_a_planted_set_from_one_of_its_members():
    sample = PlantedClique(800, 26).sample(rng=0)
    graph, hidden = sample.graph.complement(), np.flatnonzero(sample.labels == 0)
    pools = non_neighbors(graph.rows, hidden[:1], bits.pack(np.ones(800, bool)))
    assert sorted(search_pools(graph.rows, pools, np.zeros(800, np.float32), Budget())[0]) == hidden[1:].tolist()
    assert sorted(beam_search(graph.rows, hidden[:1], pools, width=64)[0][0]) == hidden.tolist()


@pytest.mark.parametrize("n", [1, 65, 513, 1100])
def test_awkward_pools_are_copied_exactly(n):
    graph = ErdosRenyi(n).sample(rng=n).graph
    for share in (0, 0.5, 1):
        inside = np.random.default_rng(n).random(n) < share
        vertices, matrix, _ = narrow(graph.rows, bits.pack(inside))
        assert vertices.tolist() == np.flatnonzero(inside).tolist()
        assert np.array_equal(matrix, bits.pack(graph.to_numpy()[np.ix_(inside, inside)]))


def test_degrees_in_the_whole_graph_help_to_find_a_class():
    sample = PlantedColoring(3000, 105).sample(rng=0)
    rows, degrees = sample.graph.rows, sample.graph.degrees()
    pools = non_neighbors(rows, np.arange(200), bits.pack(np.ones(3000, bool)))

    def found(excess):
        sets = [search_pools(rows, pool[None], excess.astype(np.float32), Budget())[0] for pool in pools]
        return sum(
            len(members) > 20 and {*sample.labels[members[:5]]} == {sample.labels[pivot]}
            for pivot, members in enumerate(sets)
        )

    assert found((degrees - degrees.mean()) / 3000) > found(np.zeros(3000)) > 0


@pytest.mark.parametrize("seed", range(10))
def test_strays_are_traded_for_the_rest_of_a_large_class(seed):
    sample = PlantedColoring(2400, 8).sample(rng=seed)
    adjacency, hidden = sample.graph.to_numpy(), np.flatnonzero(sample.labels == 0)
    stray = np.flatnonzero(sample.labels == 1)[:2]
    start = np.append(hidden[~adjacency[stray].any(axis=0)[hidden]], stray)
    members, _ = refined(sample.graph.rows, np.arange(2400), start, 0.5, Budget())
    assert sorted(members) == hidden.tolist()


@pytest.mark.parametrize("n", [1, 63, 64, 65])
@pytest.mark.parametrize("p", [0, 0.5, 1])
def test_local_search_finds_a_maximum_clique_of_small_graphs(n, p):
    graph = ErdosRenyi(n, p=p).sample(rng=n).graph
    walks = Walks(graph, Budget(), 0)
    while walks.work < 10**7:
        walks.step(n + 1)
    assert is_independent(graph.complement(), walks.best) and len(walks.best) == clique_number(graph)
    assert is_independent(graph.complement(), greedy_clique(graph))
