import signal

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import conflicts, from_networkx, same_partition

from planted import (
    CorrectedColoring,
    ErdosRenyi,
    FlatColoring,
    MultipleCliques,
    PlantedColoring,
    QuietColoring,
    recover,
)
from planted.search.coloring.dsatur import dsatur
from planted.solving.colorings import METHODS


@pytest.mark.parametrize(
    "model",
    [
        PlantedColoring(2000, 90),
        PlantedColoring(1000, 10, p=0.1),
        PlantedColoring(1000, 100, p=0.9),
        CorrectedColoring(1000, 45),
        QuietColoring(1000, 45),
        FlatColoring(600, 48),
    ],
    ids=repr,
)
def test_plantings_below_the_spectral_threshold_are_recovered_without_q(model):
    sample = model.sample(rng=3)
    found = recover(sample.graph, truth=sample.labels)
    assert conflicts(sample.graph, found.labels) == 0
    assert found.colors <= model.q and found.overlap > 0.95 and found.planted and found.stopped_by == "planted"


@pytest.mark.parametrize("told", [False, True])
@pytest.mark.parametrize(
    ("method", "n", "q"), [("neighbors", 6000, 6), ("spectral", 900, 20), ("tabu", 400, 14), ("beam", 900, 35)]
)
def test_each_method_recovers_a_clique_partition_in_its_range(method, n, q, told):
    sample = MultipleCliques(n, q).sample(rng=0)
    found = recover(sample.graph, q if told else None, method=method, cliques=True)
    assert same_partition(found.labels, sample.labels) and found.movable == () and "DSATUR" not in found.found_by


@given(
    st.sampled_from(list(METHODS)),
    st.integers(0, 70),
    st.sampled_from([0, 0.05, 0.5, 0.95, 1]),
    st.none() | st.integers(1, 80),
)
def test_every_method_colors_every_graph_properly(method, n, p, q):
    graph = ErdosRenyi(n, p=p).sample(rng=n).graph
    found = recover(graph, q, method=method, effort=0.02)
    assert conflicts(graph, found.labels) == 0
    assert found.colors == len(set(found.labels))
    assert method in ("neighbors", "spectral", "bp") or found.colors <= len(set(dsatur(graph)))


def test_the_result_does_not_depend_on_the_number_of_workers():
    for graph in (ErdosRenyi(150).sample(rng=0).graph, PlantedColoring(1000, 60).sample(rng=0).graph):
        one, three = (recover(graph, workers=workers, effort=0.03) for workers in (1, 3))
        assert one.labels.tolist() == three.labels.tolist() and one.found_by == three.found_by


def test_a_large_random_graph_is_colored_well_and_not_called_planted():
    graph = ErdosRenyi(1500).sample(rng=0).graph
    found = recover(graph, effort=0.01)
    assert conflicts(graph, found.labels) == 0 and found.colors < 0.85 * len(set(dsatur(graph)))
    assert not found.planted and found.stopped_by == "effort"


def test_a_circulant_that_fools_greedy_gets_three_colors():
    assert recover(from_networkx(nx.circulant_graph(24, [4, 5, 6, 7]))).colors == 3


@pytest.mark.parametrize("method", METHODS)
def test_no_time_still_gives_a_proper_coloring(method):
    graph = ErdosRenyi(300).sample(rng=0).graph
    found = recover(graph, method=method, time_limit=0)
    assert conflicts(graph, found.labels) == 0 and found.stopped_by == "time_limit"


def test_ctrl_c_returns_the_best_so_far():
    graph, calls = ErdosRenyi(300).sample(rng=0).graph, iter(range(10**9))
    found = recover(graph, time_limit=600, progress=lambda *_: next(calls) == 40 and signal.raise_signal(signal.SIGINT))
    assert conflicts(graph, found.labels) == 0 and found.stopped_by == "interrupt"


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"q": 0}, ValueError),
        ({"q": "2"}, TypeError),
        ({"method": "x"}, ValueError),
        ({"truth": [0]}, ValueError),
        ({"effort": 0}, ValueError),
    ],
)
def test_bad_arguments_are_named(options, error):
    with pytest.raises(error, match=next(iter(options))):
        recover(np.zeros((3, 3)), **options)


def test_the_truth_may_come_in_any_form_that_a_result_has():
    found = recover(nx.cycle_graph("abcdef"))
    for truth in (found.labels, found.labels.tolist(), found.coloring, found.classes):
        assert recover(nx.cycle_graph("abcdef"), truth=truth).overlap == 1


@pytest.mark.parametrize("by_class", [False, True])
def test_classes_that_are_found_in_a_sample_are_taken_whole(by_class, monkeypatch):
    monkeypatch.setattr("planted.recovery.peeling._SMALLEST_SAMPLE", 300)
    sample = PlantedColoring(3000, 20).sample(rng=0)
    order = np.argsort(sample.labels) if by_class else np.arange(3000)
    found = recover(sample.graph.subgraph(order), truth=sample.labels[order])
    assert found.overlap == 1 and found.found_by.startswith("20 classes by message passing")
