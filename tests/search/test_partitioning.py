import networkx as nx
import numpy as np
import pytest

from planted import ErdosRenyi
from planted.graph import as_graph
from planted.runtime.budget import Budget
from planted.runtime.tasks import finish
from planted.search.coloring.annealing import Annealing
from planted.search.coloring.partitioning import Partitioning, settle
from planted.search.coloring.regions import regions


def costs(graph, labels, q, joined):
    """The conflicts that each vertex would have in each class."""
    possible = (graph.to_numpy() != joined) & ~np.eye(graph.n, dtype=bool)
    return possible @ np.eye(q, dtype=int)[labels]


@pytest.mark.parametrize("joined", [False, True])
@pytest.mark.parametrize("listed", [False, True])
@pytest.mark.parametrize("n", [63, 64, 65])
def test_annealing_keeps_count_of_its_conflicts(n, listed, joined):
    graph, start = ErdosRenyi(n, 0.4).sample(rng=n).graph, np.arange(n) % 3
    walk = Annealing(graph, start.copy(), 3, listed=listed, joined=joined)
    before = walk.conflicts
    finish(walk.cool(0.5, 0.01, 50, 1))
    for labels, conflicts in ((start, before), (walk.labels, walk.conflicts)):
        assert costs(graph, labels, 3, joined)[np.arange(n), labels].sum() == 2 * conflicts
    assert walk.conflicts < before


@pytest.mark.parametrize("joined", [False, True])
@pytest.mark.parametrize(("n", "p"), [(65, 0.4), (400, 0.03)])
def test_no_settled_vertex_gains_by_moving(n, p, joined):
    graph = ErdosRenyi(n, p).sample(rng=0).graph
    labels = finish(settle(Partitioning(graph, 3, joined), np.full(n, -1), 0))
    table = costs(graph, labels, 3, joined)
    assert labels.min() == 0 and np.array_equal(table[np.arange(n), labels], table.min(axis=1))


def test_regions_of_a_grid_are_equal_and_have_short_borders():
    graph = as_graph(nx.grid_2d_graph(30, 30))
    labels, (u, v) = finish(regions(graph, 5, Budget(), 0)), graph.edges().T
    assert np.bincount(labels).tolist() == [180] * 5 and np.mean(labels[u] != labels[v]) < 0.12
