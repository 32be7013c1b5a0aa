import json
import math
from dataclasses import asdict

import networkx as nx
import numpy as np
import pytest
from scipy.stats import binom

from planted.detection import battery, detect, signed_count
from planted.graph import Graph
from planted.models import (
    CorrectedColoring,
    ErdosRenyi,
    FlatColoring,
    PlantedClique,
    PlantedColoring,
    QuietColoring,
    WhitenedColoring,
)
from planted.shapes import SHAPE_NAMES

SHAPES = (*SHAPE_NAMES, "K2,3")


@pytest.mark.parametrize(("n", "p"), [(6, 0.5), (12, 0.5), (30, 0.1), (30, 0.5), (100, 0.01)])
@pytest.mark.parametrize("fitted", [False, True])
def test_random_graphs_are_seldom_flagged(n, p, fitted):
    model = ErdosRenyi(n, p=p)
    p_values = np.array([detect(model.sample(seed).graph, p=None if fitted else p).p_value for seed in range(150)])
    assert np.mean(p_values < 0.05) <= 0.06
    assert p_values.min() > 1e-4


@pytest.mark.parametrize(
    ("model", "p", "leak"),
    [
        (PlantedColoring(300, 25), 0.5, "edge"),
        (PlantedColoring(50, 4), None, "triangle"),
        (CorrectedColoring(400, 20), None, "triangle"),
        (QuietColoring(500, 25), None, "4-cycle"),
        (FlatColoring(300, 28), None, "triangle"),
    ],
)
def test_plantings_are_flagged_and_their_leak_is_named(model, p, leak):
    result = detect(model.sample(rng=0).graph, p=p)
    assert result.p_value < 0.001
    assert result.giveaway == max(result.shapes, key=lambda name: abs(result.shapes[name].z))
    assert f"signed {result.giveaway} count" in result.verdict and leak in result.verdict


def test_k23_exposes_a_whitened_planting():
    result = detect(WhitenedColoring(600, 27).sample(rng=0).graph)
    assert result.giveaway == "K2,3" and result.p_value < 0.001


def test_a_clique_shows_in_the_top_eigenvalue_only():
    result = detect(PlantedClique(600, 55).sample(rng=0).graph)
    assert result.eigenvalues["top"].p_value < 1e-9 < 0.01 < result.eigenvalues["bottom"].p_value
    assert "top eigenvalue" in result.verdict


def test_a_sparse_planting_shows_in_the_bottom_eigenvalue():
    bottom = detect(CorrectedColoring(5000, 5, p=24 / 5000).sample(rng=1).graph).eigenvalues["bottom"]
    assert bottom.z > 4 and bottom.p_value < 1e-4


def test_the_table_holds_the_signed_counts_and_the_exact_edge_tail():
    graph = ErdosRenyi(40, p=0.45).sample(rng=0).graph
    result = detect(graph, p=0.5)
    assert {name: test.count for name, test in result.shapes.items()} == {
        name: signed_count(graph, name) for name in SHAPES
    }
    assert result.shapes["triangle"].z == pytest.approx(result.shapes["triangle"].count / math.comb(40, 3) ** 0.5)
    assert result.shapes["edge"].p_value == pytest.approx(2 * binom.cdf(graph.edge_count, 780, 0.5))
    assert (result.tests, detect(graph).tests) == (13, 12)


def test_one_chance_triangle_in_a_sparse_graph_is_no_more_surprising_than_it_is_rare():
    graph = Graph.from_edges(1000, [(0, 1), (1, 2), (0, 2), *((v, v + 1) for v in range(10, 204, 2))])
    test = detect(graph).shapes["triangle"]
    assert test.z > 20
    assert test.p_value >= 0.9 * math.comb(1000, 3) * graph.density**3


def test_every_tiny_graph_gets_finite_answers():
    for small in nx.graph_atlas_g()[:53]:
        for p in (None, 0.3):
            result = detect(Graph.from_edges(len(small), list(small.edges)), p=p)
            json.dumps(asdict(result), allow_nan=False)
            assert 0 < result.p_value <= 1
            assert set(SHAPES) - set(result.shapes) == set(result.left_out) - {"eigenvalues", "Bethe Hessian"}


def test_empty_and_complete_graphs_get_a_plain_statement():
    empty = Graph.from_edges(30, [])
    for graph, word in ((empty, "empty"), (empty.complement(), "complete")):
        fitted, given = detect(graph), detect(graph, p=0.5)
        assert word in fitted.verdict and word in given.verdict
        assert fitted.p_value == 1 and given.p_value < 1e-100


def test_costly_shapes_are_left_out_unless_asked_for(monkeypatch):
    monkeypatch.setattr(battery, "_LONE_WORK", 0)
    graph = ErdosRenyi(40).sample(rng=0).graph
    assert set(detect(graph).left_out) == {"K4", "5-cycle"}
    assert list(detect(graph, shapes=["K4"]).shapes) == ["K4"]
    monkeypatch.setattr(battery, "_SHARED_WORK", 50)
    assert list(detect(graph).shapes) == ["edge", "2-path", "3-star"] and "eigenvalues" in detect(graph).left_out
    assert not detect(graph, time_limit=1000).left_out


def test_a_time_limit_keeps_the_cheap_tests():
    result = detect(ErdosRenyi(500).sample(rng=0).graph, time_limit=0)
    assert (result.stopped_by, result.tests, result.left_out["triangle"]) == ("time_limit", 2, "out of time")


def test_the_result_does_not_depend_on_the_workers():
    model = ErdosRenyi(1100)
    assert detect(model.sample(rng=0).graph, workers=1) == detect(model.sample(rng=0).graph, workers=3)
