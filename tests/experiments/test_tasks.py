import math
from fractions import Fraction
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pytest
from scipy.stats import binomtest
from threadpoolctl import threadpool_info

import planted
from planted.experiments import replay


def test_recovery_rows_are_those_of_the_library_at_the_stored_seed(sweep):
    spec = {"task": "recover", "model": "coloring", "trials": 2, "effort": 0.01, "n": 120, "q": [4, 16]}
    for row in sweep(spec | {"told": [True, False]}).rows():
        sample, q = planted.PlantedColoring(120, row["q"]).sample(rng=row["graph_seed"]), row["q"]
        found = planted.recover(
            sample.graph, q if row["told"] else None, truth=sample.labels, effort=0.01, rng=row["graph_seed"] + 1
        )
        assert (row["colors"], row["overlap"], row["success"]) == (found.colors, found.overlap, found.colors <= q)


def test_clique_overlap_counts_planted_vertices_only(sweep):
    spec = {"task": "recover", "model": ["clique", "partial"], "n": 80, "q": 2, "k": 25}
    rows = list(sweep(spec | {"method": {"auto": "auto", "nothing": lambda graph: None}}).rows())
    assert [(row["success"], row["overlap"], row["exact"]) for row in rows] == [(True, 1, True), (False, 0, False)] * 2


def test_own_methods_are_judged_by_the_checker(sweep):
    def greedy(graph, strategy):
        return nx.greedy_color(nx.from_numpy_array(graph.to_numpy()), strategy)

    methods = {"greedy": greedy, "one color": lambda graph: np.zeros(graph.n, int), "short": lambda graph: [0]}
    results = sweep({"task": "recover", "model": "coloring", "n": 40, "q": 2, "method": methods, "strategy": "DSATUR"})
    good, improper, short = results.rows()
    assert (good["success"], good["colors"], good["strategy"]) == (True, 2, "DSATUR")
    assert (improper["status"], improper["success"], improper["valid"], improper["colors"]) == (
        "ok",
        False,
        False,
        None,
    )
    assert (short["status"], short["success"]) == ("failed", False) and "has 1 labels" in short["error"]
    assert good["graph_seed"] == improper["graph_seed"] == short["graph_seed"]


def test_own_models_take_grid_keys(sweep):
    def blocks(n, across):
        return planted.BlockModel(n, [[0, across], [across, 0]])

    class Cycle:
        def __init__(self, n):
            self.n = n

        def sample(self, rng):
            return SimpleNamespace(graph=nx.cycle_graph(self.n), labels=[0, 1] * (self.n // 2))

    rows = list(sweep({"task": "recover", "model": [blocks, Cycle], "n": 60, "across": [0.5, 1]}).rows())
    assert [(row["model"], row.get("across"), row["exact"]) for row in rows] == [
        ("blocks", 0.5, True),
        ("blocks", 1, True),
        ("Cycle", None, True),
    ]


def test_trials_run_on_one_thread_and_leave_blas_as_it_was(sweep):
    def threads(graph, workers):
        blas = [pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"]
        return 0.0 if {workers, *blas} == {1} else 1.0

    spec = {"task": "detect", "model": "gnp", "n": 4, "method": threads, "trials": 4}
    sweep(spec)
    before = threadpool_info()
    assert sweep(spec).summary()[0]["successes"] == 4
    assert threadpool_info() == before


def test_detection_by_edges_is_the_binomial_test(sweep):
    spec = {"task": "detect", "model": "coloring", "n": 60, "q": [4, 60], "method": "edge", "trials": 3, "level": 0.01}
    for row in sweep(spec).rows():
        edges = replay(spec, row["trial"], q=row["q"]).sample.graph.edge_count
        assert row["p_value"] == pytest.approx(binomtest(edges, math.comb(60, 2)).pvalue)
        assert row["success"] == (row["p_value"] < 0.01)


def test_the_edge_test_tells_q_from_versus(sweep):
    [row] = sweep({"task": "detect", "model": "cliques", "n": 200, "q": 2, "versus": "q + 1"}).rows()
    assert (row["versus"], row["decision"], row["success"]) == (3, 2, True)


def test_refutation_is_sound_and_finds_the_clique_number(sweep):
    spec = {"task": "refute", "n": 40, "trials": 2, "method": "branch"}
    found = sweep(spec | {"model": ["coloring", "cliques"], "q": 3, "goal": ["q - 1", "q"]}).summary()
    assert [cell["successes"] for cell in found] == [2, 0, 2, 0]
    for row in sweep(spec | {"model": "gnp", "k": [6, 7, 8, 9]}).rows():
        graph = nx.from_numpy_array(planted.ErdosRenyi(40).sample(rng=row["graph_seed"]).graph.to_numpy())
        assert row["success"] == (max(map(len, nx.find_cliques(graph))) < row["k"])
    assert sweep(spec | {"model": "gnp", "n": 10}).summary()[0]["successes"] is None


def test_an_own_refutation_counts_only_with_a_true_certificate(sweep):
    def honest(graph, q):
        return planted.lower_bound(graph, q, method="clique").certificate

    def boastful(graph, q):
        return honest(graph, q) | {"lower_bound": 30}

    true, false = sweep({"task": "refute", "model": "gnp", "n": 30, "q": 3, "method": [honest, boastful]}).rows()
    assert (true["success"], false["success"], false["status"]) == (True, False, "failed")


def test_advantage_is_exact_and_runs_once(sweep):
    [row] = sweep({"task": "advantage", "model": "coloring", "n": 10**6, "q": "4n", "D": 1, "trials": 5}).rows()
    excess = Fraction(math.comb(10**6, 2), (4 * 10**6) ** 2)
    assert (Fraction(row["advantage_squared"]), row["success"]) == (1 + excess, False)
    assert row["log10_excess"] == pytest.approx(math.log10(excess))
    [row] = sweep({"task": "advantage", "model": "cliques", "n": 3, "q": 2, "versus": 3, "D": 2, "bound": True}).rows()
    assert Fraction(row["advantage_squared_bound"]) == Fraction(307, 256)


def test_noisy_blocks_succeed_by_overlap(sweep):
    def by_signs(graph):
        return (np.linalg.eigh(graph.to_numpy() - graph.density)[1][:, -1] > 0).astype(int)

    def by_parity(graph):
        return np.arange(graph.n) % 2

    model = planted.BlockModel(80, [[0.9, 0.1], [0.1, 0.9]])
    right, wrong = sweep({"task": "recover", "model": model, "method": [by_signs, by_parity]}).rows()
    assert (right["overlap"], right["success"], wrong["success"]) == (1, True, False)


def test_belief_propagation_turns_at_the_kesten_stigum_threshold(sweep):
    grid = {"q": [3, 4, 5], "ratio": [0.7, 1.5], "p": "ratio * (q - 1)^2 / n"}
    results = sweep({"task": "recover", "model": "corrected", "method": "bp", "n": 5000, "grid": grid})
    assert results.distinguishing() == ["q", "ratio"]
    for row in results.rows():
        assert row["overlap"] > 0.9 if row["ratio"] > 1 else row["overlap"] < 1 / row["q"] + 0.1
