import math

import clarabel
import networkx as nx
import numpy as np
import pytest
from oracles import from_networkx
from refutation_oracles import random_graph
from scipy import sparse

from planted import PlantedClique, lovasz_theta, lower_bound


def theta_by_clarabel(graph):
    """The least t for which tI − J, plus any values on the edges, is positive semidefinite."""
    rows, columns = np.tril_indices(graph.n)
    scale = np.where(rows == columns, 1, math.sqrt(2))
    free = np.flatnonzero(graph.to_numpy()[rows, columns])
    table = sparse.hstack([sparse.csc_matrix((rows == columns)[:, None] * 1.0), sparse.eye(len(rows)).tocsc()[:, free]])
    settings = clarabel.DefaultSettings()
    settings.verbose = False
    cost, cones = np.eye(1 + len(free))[0], [clarabel.PSDTriangleConeT(graph.n)]
    zero = sparse.csc_matrix((len(cost), len(cost)))
    return clarabel.DefaultSolver(zero, cost, -table.tocsc(), -scale, cones, settings).solve().x[0]


@pytest.mark.parametrize("seed", range(9))
def test_the_bracket_holds_the_value_of_another_solver(seed):
    graph = random_graph(10 + 2 * seed, 0.1 + seed / 10, seed)
    theta, expected = lovasz_theta(graph), theta_by_clarabel(graph)
    assert theta.lower_bound - 1e-6 <= expected <= theta.upper_bound + 1e-6
    assert theta.stopped_by == "tolerance" and theta.upper_bound - theta.lower_bound <= 1e-4 * theta.upper_bound
    assert lower_bound(graph, method="theta", cliques=True).lower_bound == math.ceil(expected - 1e-5)


@pytest.mark.parametrize(
    ("graph", "complement", "value"),
    [
        (nx.petersen_graph(), False, 4),
        (nx.from_graph6_bytes(b"N??XXlNTzNp~d~h~w~w"), True, 10),
        (nx.cycle_graph(7), False, 7 * math.cos(math.pi / 7) / (1 + math.cos(math.pi / 7))),
        (nx.paley_graph(257).to_undirected(), False, math.sqrt(257)),
        (nx.empty_graph(0), False, 0),
        (nx.empty_graph(6), False, 6),
        (nx.complete_graph(6), False, 1),
    ],
)
def test_known_values(graph, complement, value):
    theta = lovasz_theta(from_networkx(graph), complement=complement)
    assert theta.lower_bound <= value <= theta.upper_bound
    assert theta.value == pytest.approx(value, rel=1e-3)


def test_a_planted_independent_set_that_attains_theta_closes_the_bracket_early():
    graph, steps = PlantedClique(150, 40).sample(rng=0).graph.complement(), []
    theta = lovasz_theta(graph, progress=lambda stage, done, total: steps.append(done) if stage == "theta" else None)
    assert theta.lower_bound <= 40 <= theta.upper_bound < 40.01 and max(steps) < 200


def test_the_tutte_graph():
    assert lovasz_theta(from_networkx(nx.tutte_graph()), complement=True).value == pytest.approx(2.2944, abs=2e-4)


def test_an_unconverged_bracket_is_wide_and_right():
    graph = random_graph(80, 0.5, 0)
    rough, fine = lovasz_theta(graph, time_limit=0), lovasz_theta(graph)
    assert rough.stopped_by == "time_limit"
    assert rough.lower_bound < fine.lower_bound < fine.upper_bound < rough.upper_bound


@pytest.mark.parametrize("tolerance", [0, 1, float("nan")])
def test_a_bad_tolerance_is_refused(tolerance):
    with pytest.raises(ValueError, match="tolerance must be"):
        lovasz_theta(random_graph(5, 0.5, 0), tolerance=tolerance)
