import math
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from oracles import from_networkx
from refutation_oracles import random_graph
from scipy.optimize import linprog

import planted
from planted.checker import check_certificate
from planted.graph import Graph
from planted.refutation import trace_polynomial
from planted.solving import clique_bound, lower_bound, set_methods
from planted.solving.coloring_methods import BOUNDS as METHODS


def signs(graph):
    return 1 - 2 * graph.to_numpy().astype(int) - np.eye(graph.n, dtype=int)


@pytest.mark.parametrize("method", METHODS)
def test_rounding_never_passes_a_bound_that_is_exactly_ten(method):
    graph = from_networkx(nx.from_graph6_bytes(b"N??XXlNTzNp~d~h~w~w"))
    bound = lower_bound(graph, method=method, labels=np.arange(graph.n)).lower_bound
    assert bound <= 10 if method in ("trace", "spectral", "cones") else bound == 10


@pytest.mark.parametrize(
    ("graph", "colors"),
    [(nx.tutte_graph(), 3), (nx.circulant_graph(24, [4, 5, 6, 7]), 3), (nx.mycielski_graph(6), 6)],
)
def test_known_chromatic_numbers_are_proved_optimal(graph, colors):
    bound = lower_bound(from_networkx(graph))
    assert (bound.lower_bound, bound.stopped_by, bound.labels.max() + 1) == (colors, "optimal", colors)


def test_k5_and_an_isolated_vertex():
    graph = from_networkx(nx.disjoint_union(nx.complete_graph(5), nx.empty_graph(1)))
    assert [clique_bound(graph, method=method).upper_bound for method in ("auto", "clique", "theta")] == [5, 5, 5]


@pytest.mark.parametrize(("n", "p"), [(64, 0.5), (150, 0.2), (450, 0.5)])
def test_spectral_is_hoffmans_bound(n, p):
    graph = random_graph(n, p, 1)
    spectrum = np.linalg.eigvalsh(graph.to_numpy())
    bound = lower_bound(graph, method="spectral")
    assert (bound.lower_bound, bound.stopped_by) == (math.ceil(1 - spectrum[-1] / spectrum[0]), "converged")


def test_the_trace_polynomial_is_exact():
    graph = random_graph(9, 0.5, 0)
    trace = np.linalg.matrix_power(signs(graph).astype(object), 60).trace()
    assert trace_polynomial(graph, 2, 30) == trace / Fraction(7, 2) ** 60


@pytest.mark.parametrize("m", [1, 2, 3, 6, 11])
def test_trace_says_no_exactly_when_the_polynomial_is_below_one(m):
    graph = random_graph(120, 0.5, 0)
    for q in range(1, 8):
        bound, f = lower_bound(graph, q, method="trace", m=m), trace_polynomial(graph, q, m)
        assert bound.refuted == (f < 1)
        assert bound.details == {"m": m, "f_estimate": pytest.approx(float(f))}


def test_trace_chooses_the_least_power_of_two_that_refutes():
    graph = random_graph(120, 0.5, 0)
    m = lower_bound(graph, 4, method="trace").details["m"]
    assert trace_polynomial(graph, 4, m) < 1 <= trace_polynomial(graph, 4, m // 2)


def test_trace_refutes_a_clique_as_in_remark_2_15():
    graph = random_graph(200, 0.5, 0)
    assert clique_bound(graph, math.ceil(2.2 * 200**0.5), method="trace").refuted
    assert clique_bound(graph, 20, method="trace").refuted is False


@pytest.mark.parametrize(("n", "p"), [(25, 0.3), (40, 0.5), (50, 0.7), (60, 0.5), (60, 0.9)])
def test_weights_reach_the_fractional_chromatic_number(n, p):
    graph = random_graph(n, p, 2)
    sets = list(nx.find_cliques(nx.complement(nx.from_numpy_array(graph.to_numpy()))))
    table = np.array([np.isin(range(n), members) for members in sets])
    fractional = -linprog(-np.ones(n), table, np.ones(len(sets))).fun
    assert lower_bound(graph, method="weights").lower_bound == math.ceil(fractional - 1e-6)


@pytest.mark.parametrize("method", ["auto", "theta", "weights"])
def test_a_planted_coloring_is_not_colorable_with_one_color_less(method):
    """Proposition A.1 on an instance whose cliques are too small to show it."""
    sample = planted.PlantedColoring(300, 13).sample(rng=0)
    bound = lower_bound(sample.graph, 12, method=method, labels=sample.labels)
    assert (bound.lower_bound, bound.refuted, bound.stopped_by) == (13, True, "optimal")
    assert bound.method != "clique" and check_certificate(sample.graph, bound.certificate)


def test_a_goal_stops_the_work_early():
    bound = lower_bound(random_graph(1500, 0.5, 0), 20)
    assert bound.refuted and bound.stopped_by == "goal"


def test_a_graph_too_large_for_the_effort_is_bounded_on_a_subgraph():
    graph = random_graph(2500, 0.5, 0)
    bound = lower_bound(graph, effort=0.015)
    assert bound.lower_bound >= 35 and len(bound.certificate["proof"]["vertices"]) < 1000
    assert check_certificate(graph, bound.certificate)


def test_the_result_does_not_depend_on_the_workers():
    graph = random_graph(170, 0.5, 0)
    assert lower_bound(graph, workers=1, effort=0.1) == lower_bound(graph, workers=3, effort=0.1)


@pytest.mark.parametrize("method", METHODS)
def test_without_time_the_bound_is_weak_but_proved(method):
    graph = random_graph(100, 0.5, 0)
    for function in (lower_bound, clique_bound) if method in set_methods.BOUNDS else (lower_bound,):
        bound = function(graph, method=method, time_limit=0)
        assert bound.stopped_by == "time_limit" and check_certificate(graph, bound.certificate)


def test_a_run_that_ends_early_says_why():
    """Five seconds do not cover theta of 5,000 vertices."""
    large, small = Graph.from_edges(5000, [(0, 1)]), random_graph(170, 0.7, 0)
    assert clique_bound(large, method="theta", time_limit=5).stopped_by == "time_limit"
    assert clique_bound(small, method="clique", time_limit=200).stopped_by == "converged"
    assert lower_bound(small, method="weights").stopped_by == "converged"


def test_branch_colors_what_it_cannot_refute_and_splits_components():
    """Backtracking across the even cycles would take 2^40 steps."""
    parts = [nx.cycle_graph(4)] * 40 + [nx.cycle_graph(101), nx.path_graph(30)]
    graph = from_networkx(nx.disjoint_union_all(parts))
    bound = lower_bound(graph, method="branch", labels=np.arange(graph.n))
    assert (bound.lower_bound, bound.labels.max() + 1) == (3, 3)
    assert all(bound.labels[u] != bound.labels[v] for u, v in graph.edges())


def test_branch_meets_a_coloring_on_graphs_that_it_reduces_first():
    for seed in range(150):
        graph = random_graph(17 + seed % 20, 0.05 + seed / 170, seed)
        bound = lower_bound(graph, method="branch", labels=np.arange(graph.n))
        assert bound.lower_bound == bound.labels.max() + 1
        assert all(bound.labels[u] != bound.labels[v] for u, v in graph.edges())


def test_a_bound_for_the_complement_is_certified_against_the_users_graph():
    graph = random_graph(30, 0.3, 0)
    bound = lower_bound(graph, cliques=True)
    assert bound.lower_bound == lower_bound(graph.complement()).lower_bound
    assert "partition into cliques" in check_certificate(graph, bound.certificate).reason


def test_the_known_solution_may_come_by_name():
    graph = nx.cycle_graph("abcde")
    bound = lower_bound(graph, labels={"e": "x", "a": "y", "b": "z", "c": "y", "d": "z"})
    assert (bound.lower_bound, bound.stopped_by, bound.labels) == (3, "optimal", None)


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"q": 0}, ValueError, "q must be an integer of at least 1"),
        ({"q": "2"}, TypeError, "q must be an integer"),
        ({"method": "magic"}, ValueError, "method must be one of"),
        ({"m": 2}, ValueError, "belongs to the method trace"),
        ({"labels": [0, 0, 1]}, ValueError, "in one class"),
        ({"labels": [0, 1]}, ValueError, "2 labels"),
    ],
)
def test_bad_arguments_are_refused(options, error, cause):
    with pytest.raises(error, match=cause):
        lower_bound(Graph.from_edges(3, [(0, 1)]), **options)
