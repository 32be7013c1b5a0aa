import json
from collections import Counter
from dataclasses import asdict

import networkx as nx
import numpy as np
import pytest
from scipy.stats import chisquare
from strategies import both_storages, stored

from planted.detection import detect, edge_test
from planted.detection.bethe import BetheHessian
from planted.detection.rewiring import Rewiring
from planted.graph import Graph
from planted.models import CorrectedColoring, ErdosRenyi
from planted.runtime.budget import Budget


def chung_lu(n, degree, seed, colors=None):
    """Degrees with a power law and, if `colors` is given, no edge within a color."""
    rng, weights = np.random.default_rng(seed), (np.arange(n) + 10) ** (-2 / 3)
    u, v = rng.choice(n, (2, n * degree // 2), p=weights / weights.sum())
    kept = (u - v) % (colors or n) != 0
    return Graph.from_edges(n, np.column_stack([u[kept], v[kept]]))


def test_the_bottom_bethe_eigenvalues_are_the_negative_ones_of_the_hessian():
    graph = CorrectedColoring(400, 4, p=20 / 400).sample(rng=0).graph
    adjacency, degrees = graph.to_numpy(), graph.degrees()
    square = degrees @ degrees / degrees.sum() - 1
    diagonal = degrees + square - 1
    centered = adjacency - np.outer(degrees, degrees) / degrees.sum()
    values = np.linalg.eigvalsh(square**0.5 * centered / np.sqrt(np.outer(diagonal, diagonal)))
    hessian = BetheHessian(graph, 0, Budget())
    assert [hessian.values[-1], hessian.values[1]] == pytest.approx(values[[0, -1]], abs=1e-3)
    negative = np.sum(np.linalg.eigvalsh(np.diag(diagonal) + square**0.5 * adjacency) < 0)
    assert hessian.count_beyond(-1, 0.96, 1) == (negative, False) == (3, False)


@pytest.mark.parametrize(("n", "q", "degree"), [(6000, 3, 6), (5000, 5, 24), (5000, 2, 3)])
def test_a_sparse_planting_is_flagged_and_its_classes_are_counted(n, q, degree):
    result = detect(CorrectedColoring(n, q, p=degree / n).sample(rng=0).graph)
    assert result.p_value < 0.001 and f"{q} classes" in result.verdict
    assert [test.classes_estimate for test in result.bethe_hessian.values()] == [None, q]


def test_more_communities_than_the_first_block_holds_are_counted():
    graph = nx.planted_partition_graph(20, 60, 0.3, 0.002, seed=0)
    top = detect(graph, null="degrees").bethe_hessian["top"]
    assert (top.classes_estimate, top.at_least) == (20, False)


@pytest.mark.parametrize("degree", [2, 8])
def test_sparse_random_graphs_are_seldom_flagged(degree):
    results = [detect(ErdosRenyi(500, p=degree / 500).sample(seed).graph, null="gnp") for seed in range(40)]
    p_values = np.array([test.p_value for result in results for test in result.bethe_hessian.values()])
    assert len(p_values) == 80 and np.sum(p_values < 0.05) <= 7 and p_values.min() > 1e-3


def test_uneven_degrees_alone_pass_the_null_that_keeps_them():
    results = [detect(chung_lu(400, 6, seed)) for seed in range(6)]
    assert max(result.p_value for result in results) < 1e-6
    assert min(result.given_degrees.p_value for result in results) > 0.05


def test_hubs_that_are_all_joined_to_each_other_pass_it():
    weights = 400 * (np.arange(800) + 1) ** (-2 / 3)
    chances = np.outer(weights, weights) / weights.sum()
    edges = np.argwhere(np.triu(np.random.default_rng(0).random(chances.shape) < chances, 1))
    assert detect(Graph.from_edges(800, edges), null="degrees").p_value > 0.05


def test_a_coloring_under_uneven_degrees_fails_it():
    result = detect(chung_lu(2000, 20, 0, colors=3), null="degrees")
    assert result.p_value < 0.001 and result.bethe_hessian["bottom"].classes_estimate == 3


def test_the_degrees_null_counts_copies_and_ignores_the_workers():
    club = nx.Graph(nx.karate_club_graph().edges)
    result = detect(club, null="degrees", workers=1)
    assert result.shapes["triangle"].count == sum(nx.triangles(club).values()) // 3
    assert result == detect(club, null="degrees", workers=3)
    assert detect(club, null="degrees", shapes=["2-path", "K4"]).left_out == {"2-path": "the degrees fix it"}
    assert detect(club, null="degrees", time_limit=0).left_out["triangle"] == "out of time"


def test_rewiring_draws_every_graph_with_the_degrees_equally_often():
    hexagon = Rewiring(stored(nx.cycle_graph(6), False), Budget())
    draws = Counter(hexagon.draw(key, Budget()).edges().tobytes() for key in range(700))
    assert len(draws) == 60 + 10  # Hexagons, and pairs of triangles.
    assert chisquare(list(draws.values())).pvalue > 0.001


def test_awkward_graphs_keep_their_degrees_and_get_finite_answers():
    for _, graph in both_storages((0, 1, 2, 9, 65)):
        if graph.edge_count:
            assert Rewiring(graph, Budget()).draw(0, Budget()).degrees().tolist() == sorted(graph.degrees())
        for null in ("gnp", "degrees"):
            result = detect(graph, null=null)
            json.dumps(asdict(result), allow_nan=False)
            assert 0 < result.p_value <= 1


def test_awkward_wheel_too_large_for_a_bit_matrix_gets_every_test():
    rim = np.arange(1, 260_000)
    wheel = Graph.from_edges(260_000, np.column_stack([np.tile(rim, 2), np.append(0 * rim, np.roll(rim, 1))]))
    result = detect(wheel, null="gnp")
    assert result.p_value < 1e-9 and list(result.left_out) == ["eigenvalues"]
    assert edge_test(wheel, 2, 3, p=6 / wheel.n).decision == 3
