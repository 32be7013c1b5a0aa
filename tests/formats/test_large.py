"""Graphs too large for a bit matrix, and solutions long enough to be read in bulk."""

import numpy as np
import pytest

from planted import read_graph, read_solution, verify, write_graph, write_solution
from planted.graph import Graph

pytestmark = pytest.mark.filterwarnings("ignore::planted.formats.InputWarning")


def cycle(n):
    order = np.random.default_rng(0).permutation(n)
    return Graph.from_edges(n, np.column_stack((order, np.roll(order, 1)))), np.argsort(order) % 2


@pytest.fixture(scope="module")
def graph():
    return cycle(260_000)[0]


@pytest.mark.parametrize("suffix", [".col", ".s6", ".mtx", ".txt", ".csv", ".graph", ".gr"])
def test_round_trip(tmp_path, graph, suffix):
    write_graph(graph, path := tmp_path / f"graph{suffix}", format="metis" if suffix == ".graph" else None)
    assert read_graph(path, format="metis" if suffix == ".graph" else None) == graph


def test_large_ids_in_any_order(tmp_path, graph):
    ids = np.unique(np.random.default_rng(1).integers(0, 10**18, graph.n) >> np.arange(graph.n) % 2 * 25).tolist()
    write_graph(graph.renamed(ids), path := tmp_path / "graph.txt")
    again = read_graph(path)
    assert again == graph and again.names == ids


@pytest.mark.parametrize("suffix", [".g6", ".b", ".npy"])
def test_formats_that_hold_every_pair_are_refused(tmp_path, graph, suffix):
    with pytest.raises(ValueError, match="n² bits"):
        write_graph(graph, tmp_path / f"graph{suffix}")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", [".sol", ".csv", ".json"])
@pytest.mark.parametrize("names", [None, lambda v: 10**6 - 3 * v, lambda v: v if v % 20_100 else f"v {v}"])
def test_long_solutions(tmp_path, suffix, names):
    graph, labels = cycle(21_000)
    graph = graph.renamed(names and [names(v) for v in range(graph.n)])
    write_solution(labels, path := tmp_path / f"solution{suffix}", graph=graph)
    assert (read_solution(path, graph).labels == labels).all()
    if suffix == ".sol":
        write_solution(labels - 1, path, graph=graph)
        assert verify(graph, path).reason == "an independent set of size 10500"


@pytest.mark.parametrize("between", ["\n", " ", ", "])
def test_long_lists_of_colors_in_order(saved, between):
    graph, labels = cycle(21_000)
    assert verify(graph, saved(between.join(map(str, labels)))).reason == "a proper coloring with 2 colors"
