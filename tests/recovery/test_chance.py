import math

import networkx as nx
import numpy as np
import pytest
from oracles import from_networkx

from planted import ErdosRenyi, FlatColoring, PlantedColoring
from planted.recovery.chance import looks_planted, profile_surprise, set_surprise, surprising_size
from planted.search.coloring.dsatur import dsatur


@pytest.mark.parametrize("p", [0, 0.1, 0.5, 0.9])
def test_surprising_size_is_the_first_with_a_small_expected_count(p):
    sizes = (s for s in range(1, 201) if math.comb(200, s) * (1 - p) ** math.comb(s, 2) <= 0.001)
    assert surprising_size(200, p, math.log(1000)) == next(sizes, 201)
    assert set_surprise(200, 5, p) == pytest.approx(-math.log(math.comb(200, 5) * (1 - p) ** 10))


def test_a_flat_class_has_a_surprising_profile_and_an_ordinary_one_does_not():
    flat, plain = (model(600, 46).sample(rng=0) for model in (FlatColoring, PlantedColoring))
    assert profile_surprise(flat.graph, np.flatnonzero(flat.labels == 0)) > 7
    assert profile_surprise(plain.graph, np.flatnonzero(plain.labels == 0)) < 0


def test_only_a_wholly_planted_coloring_looks_planted():
    sample = PlantedColoring(400, 10).sample(rng=0)
    assert looks_planted(sample.graph, sample.labels)
    for graph in (ErdosRenyi(400).sample(rng=0).graph, from_networkx(nx.random_geometric_graph(400, 0.2, seed=0))):
        assert not looks_planted(graph, dsatur(graph))
    half = ErdosRenyi(600).sample(rng=1).graph.to_numpy()
    half[:400, :400] = sample.graph.to_numpy()
    graph = sample.graph.from_numpy(half)
    assert not looks_planted(graph, np.append(sample.labels, 10 + dsatur(graph.subgraph(range(400, 600)))))


def test_a_rigid_partition_of_a_structured_graph_does_not_look_planted():
    ring = from_networkx(nx.watts_strogatz_graph(400, 6, 0, seed=0)).complement()
    assert not looks_planted(ring, np.arange(400) // 4)


def test_one_tiny_class_does_not_hide_a_planting():
    sample = PlantedColoring(400, 10).sample(rng=0)
    kept = np.append(np.flatnonzero(sample.labels > 0), sample.labels.argmin())
    assert looks_planted(sample.graph.subgraph(kept), sample.labels[kept])
