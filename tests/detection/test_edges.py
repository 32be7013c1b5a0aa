import math

import numpy as np
import pytest

from planted.detection import edge_test
from planted.graph import Graph
from planted.models import ErdosRenyi, MultipleCliques, PlantedColoring


@pytest.mark.parametrize(("n", "few", "many", "p"), [(12, 2, 3, 0.5), (60, 8, 10, 0.5), (40, 4, 6, 0.2), (30, 3, 4, 1)])
def test_predicted_error_rates_match_simulation(n, few, many, p):
    test = edge_test(PlantedColoring(n, few, p=p).sample(rng=0).graph, many, few, p=p)
    random = np.random.default_rng(0)
    for q in (few, many):
        sizes = random.multinomial(n, [1 / q] * q, 100_000)
        edges = random.binomial((n * n - (sizes**2).sum(axis=1)) // 2, p)
        wrong = np.mean((edges >= test.threshold) == (q == few))
        assert test.expected_edges[q] == pytest.approx(edges.mean(), rel=0.005)
        assert test.error_rates[q] == pytest.approx(wrong, abs=0.01)
        assert wrong <= test.error_bound


def test_the_interval_covers_the_truth_and_is_not_needlessly_wide():
    tests = [edge_test(PlantedColoring(100, 6).sample(seed).graph, 5, 6, confidence=0.8) for seed in range(60)]
    assert 0.68 < np.mean([test.interval[0] <= 6 <= test.interval[1] for test in tests]) < 0.92
    assert all(test.interval[0] < test.q_estimate < test.interval[1] for test in tests)


def test_cliques_are_the_complement_of_colorings():
    graph = MultipleCliques(400, 4, p=0.25).sample(rng=0).graph
    cliques, colors = edge_test(graph, 4, 5, cliques=True, p=0.25), edge_test(graph.complement(), 4, 5, p=0.75)
    assert (cliques.decision, cliques.interval, cliques.error_rates) == (4, colors.interval, colors.error_rates)
    assert cliques.expected_edges[4] == pytest.approx(math.comb(400, 2) * (1 / 4 + 3 / 16))


def test_a_graph_with_no_classes_fits_neither_candidate():
    test = edge_test(ErdosRenyi(300).sample(rng=0).graph, 3, 4)
    assert test.interval[1] == math.inf and not test.plausible


def test_an_empty_graph_has_one_color_and_a_complete_one_no_end_of_them():
    empty = Graph.from_edges(20, [])
    test = edge_test(empty, 1, 2)
    assert (test.decision, test.q_estimate, test.interval[0], test.error_rates[1]) == (1, 1, 1, 0)
    assert edge_test(empty.complement(), 1, 2).q_estimate == math.inf


@pytest.mark.parametrize(
    ("candidates", "options"),
    [((3, 3), {}), ((0, 2), {}), ((2, 11), {}), ((2, 3), {"p": 0}), ((2, 3), {"confidence": 1})],
)
def test_impossible_questions_are_refused(candidates, options):
    with pytest.raises(ValueError, match="must"):
        edge_test(Graph.from_edges(10, []), *candidates, **options)
