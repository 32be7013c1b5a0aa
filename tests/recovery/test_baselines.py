import networkx as nx
import numpy as np
import pytest

from planted.graph import as_graph
from planted.models import PlantedClique
from planted.recovery.baselines import amp_set, spectral_set
from planted.runtime.budget import Budget


def found(method, n, k, *, told=True, p=0.5):
    samples = [PlantedClique(n, k, p).sample(seed) for seed in range(8)]
    sets = [method(sample.graph.complement(), k if told else None, Budget(), 0) for sample in samples]
    return sum(np.array_equal(s, np.flatnonzero(x.labels >= 0)) for s, x in zip(sets, samples, strict=True))


def test_message_passing_reaches_below_the_spectral_threshold():
    assert found(amp_set, 2500, 42) >= 7 and found(spectral_set, 2500, 42) <= 3
    assert found(amp_set, 2500, 22) == 0


@pytest.mark.parametrize("method", [amp_set, spectral_set])
@pytest.mark.parametrize(("k", "p"), [(50, 0.5), (400, 0.5), (25, 0.1), (170, 0.9)])
def test_a_set_above_the_threshold_is_found_without_its_size(method, k, p):
    assert found(method, 900, k, told=False, p=p) >= 7


@pytest.mark.parametrize("method", [amp_set, spectral_set])
@pytest.mark.parametrize("limit", [None, 0])
def test_the_answer_is_always_a_maximal_independent_set(method, limit):
    graphs = [*nx.graph_atlas_g()[:53], nx.star_graph(64), nx.cycle_graph(5000), nx.complete_bipartite_graph(30, 33)]
    for graph, k in [(each, k) for each in graphs for k in (None, 1, len(each))]:
        members = method(as_graph(graph), k, Budget(time_limit=limit), 0).tolist()
        assert not graph.subgraph(members).edges and nx.is_dominating_set(graph, members)
