from itertools import combinations, product

import numpy as np
import pytest

from planted import ErdosRenyi, Graph
from planted.checker.fields import Fields
from planted.checker.least_conflicts import ConflictProof, counting_bound, least_conflicts
from planted.checker.partitions import conflicting_pairs, count_conflicts
from planted.runtime.budget import Budget
from planted.runtime.tasks import finish


@pytest.mark.parametrize("cliques", [False, True])
@pytest.mark.parametrize(("n", "p", "q"), [(1, 0.5, 1), (63, 0.5, 3), (64, 0.5, 70), (65, 0.9, 2), (4200, 0.01, 300)])
def test_conflicts_match_the_matrix(n, p, q, cliques):
    graph = ErdosRenyi(n, p).sample(rng=n).graph
    labels = np.random.default_rng(0).integers(q, size=n)
    expected = np.argwhere(np.triu((graph.to_numpy() != cliques) & (labels[:, None] == labels), 1))
    assert graph.sparse == (n > 4096)
    assert count_conflicts(graph, labels, cliques=cliques) == len(expected)
    assert np.array_equal(conflicting_pairs(graph, labels, cliques=cliques), expected)
    assert np.array_equal(conflicting_pairs(graph, labels, cliques=cliques, limit=3), expected[:3])


def test_a_vertex_with_no_class_is_refused():
    with pytest.raises(ValueError, match="each of the 2 vertices"):
        count_conflicts(Graph.from_edges(2, [(0, 1)]), np.array([0, -1]))


@pytest.mark.parametrize("seed", range(24))
def test_the_search_and_the_count_agree_with_brute_force(seed):
    n, q = 3 + seed % 7, 1 + seed % 3
    graph = ErdosRenyi(n, (0.4, 0.6, 0.8, 0.95)[seed % 4]).sample(rng=seed).graph
    every, (u, v) = np.array(list(product(range(q), repeat=n))), graph.edges().T
    least = (every[:, u] == every[:, v]).sum(axis=1).min()
    assert finish(least_conflicts(graph, q)) == least >= counting_bound(n, graph.edge_count, q)


def test_a_proof_holds_and_its_corrupted_twins_do_not():
    pentagon = [(v, (v + 1) % 5) for v in range(5)]
    graph = Graph.from_edges(9, [*pentagon, *combinations(range(5, 9), 2)])

    def proof(**changes):
        return ConflictProof(graph, Fields({"sizes": [5, 4], "least": [1, 2]} | changes, "a proof"), 2)

    assert proof().bound == 3 and proof().check(Budget()).proved
    assert not proof(least=[2, 2]).check(Budget()).proved and not proof(least=[1, 3]).check(Budget()).proved
    with pytest.raises(ValueError, match="twice"):
        proof(vertices=[5, 6, 7, 8] * 2, sizes=[4, 4])
    with pytest.raises(ValueError, match="add up"):
        proof(sizes=[5, 3])
