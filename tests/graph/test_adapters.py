import subprocess
import sys

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from numpy.testing import assert_array_equal

from planted.graph import Graph, as_graph
from planted.graph.notes import InputWarning

pytestmark = pytest.mark.filterwarnings("error::planted.graph.notes.InputWarning")


@pytest.mark.parametrize("n", [1, 63, 64, 65, 600])
def test_every_kind_of_input_gives_the_same_graph(n):
    theirs = nx.relabel_nodes(nx.gnp_random_graph(n, 0.1, seed=n), lambda v: f"v{-v}")
    adjacency = nx.to_numpy_array(theirs)
    frame = nx.to_pandas_adjacency(theirs)
    sparse = scipy.sparse.csr_array(adjacency), scipy.sparse.lil_matrix(adjacency)
    nullable = (frame.astype("Int64"), frame.astype("boolean")) if n < 100 else ()
    for source in (theirs, adjacency, adjacency.astype(bool).tolist(), *sparse, frame, frame[::-1], *nullable):
        assert_array_equal(as_graph(source).to_numpy(), adjacency)
    assert as_graph(theirs).names == as_graph(frame).names == list(theirs)
    table = as_graph(nx.to_pandas_edgelist(theirs))
    edges = {frozenset(table.names[v] for v in pair) for pair in table.edges().tolist()}
    assert edges == set(map(frozenset, theirs.edges))


def test_edge_tables_keep_their_names():
    assert as_graph(pd.DataFrame({"a": [30, 4], "b": [4, 7]})).names == [4, 7, 30]
    assert as_graph(pd.DataFrame([[0, 1], [1, 2]])).edges().tolist() == [[0, 1], [1, 2]]
    assert as_graph(pd.DataFrame({"To": ["b", 1], "From": ["a", "b"]})).names == ["a", "b", 1]
    assert as_graph(pd.DataFrame({"u": ["x"], "v": ["y"]}, dtype="category")).names == ["x", "y"]
    assert as_graph(pd.DataFrame({"source": [], "target": []})).n == 0


@pytest.mark.parametrize(
    ("source", "note"),
    [
        (nx.DiGraph([(0, 1)]), "direction is ignored"),
        (nx.MultiGraph([(0, 1), (0, 1)]), "parallel"),
        (nx.Graph([(0, 1), (1, 1)]), "1 self-loop"),
        (nx.Graph([(0, 1, {"weight": 0})]), "weights are ignored"),
        (np.array([[0, 1], [0, 0]]), "not symmetric"),
        (np.array([[0, 0.5], [0.5, 0]]), "weights are ignored"),
        (np.array([[1, 1], [1, 0]]), "1 self-loop"),
        (scipy.sparse.coo_array(([1], ([0], [1])), (2, 2)), "not symmetric"),
        (scipy.sparse.csr_array([[0, -3], [-3, 0]]), "weights are ignored"),
        (pd.DataFrame({"weight": [0], "source": [5], "target": [6]}), "between 'source' and 'target'"),
    ],
)
def test_what_is_dropped_is_reported_once(source, note):
    with pytest.warns(InputWarning, match=note) as caught:
        assert as_graph(source) == Graph.from_edges(2, [(0, 1)])
    assert len(caught) == 1


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (np.zeros((3, 2)), "square"),
        (np.array([[0, np.nan], [np.nan, 0]]), "NaN"),
        (scipy.sparse.csr_array([[0, np.inf], [1, 0]]), "infinity"),
        (np.array([["0", "1"], ["1", "0"]]), "must hold numbers"),
        (np.array([[0, 1, -1], [1, 0, 1], [-1, 1, 0]]), "matrix > 0"),
        (scipy.sparse.coo_array((10**9, 10**9)), "100,000,000 vertices"),
        (pd.DataFrame({"source": [1, 2], "target": [2, None]}), "row 1 .* lacks a vertex"),
        (scipy.sparse.csr_array([[0, 1, -1], [1, 0, 1], [-1, 1, 0]]), "matrix > 0"),
        (pd.DataFrame({"Art": [1, 0, 2], "Bio": [1, 1, 0]}, index=["Al", "Bo", "Cy"]), "looks like a matrix"),
        (pd.DataFrame([[0, 0, 0, 1, 1, 2], [1, 2, 3, 2, 3, 3]]), "each column were an edge"),
        (pd.DataFrame({"4": [7, 8], "7": [8, 9]}), "may be the first edge"),
        (pd.DataFrame({"u": [2.0**60], "v": [1.0]}), "too large"),
        (pd.DataFrame([[0, 1, 5], [1, 2, 5], [2, 3, 5]]), "may be an edge table"),
    ],
)
def test_what_has_no_one_meaning_is_refused(source, cause):
    with pytest.raises(ValueError, match=cause):
        as_graph(source)


@pytest.mark.parametrize("source", ["graph.col", [(0, 1), (1, 2)], None])
def test_other_types_are_refused(source):
    with pytest.raises(TypeError, match="graph must be"):
        as_graph(source)


def test_networkx_and_pandas_stay_optional():
    script = "import sys, planted.verification; sys.exit('networkx' in sys.modules or 'pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_large_ids_of_two_types_stay_distinct():
    ids = [2**60 + i for i in range(4)]
    graph = as_graph(pd.DataFrame({"u": np.array(ids[:2], np.int64), "v": np.array(ids[2:], np.uint64)}))
    assert (graph.names, graph.edges().tolist()) == (ids, [[0, 2], [1, 3]])


def test_a_stored_zero_is_no_edge():
    with pytest.warns(InputWarning, match="2 stored zeros"):
        assert as_graph(scipy.sparse.coo_array(([0, 0], ([0, 1], [1, 0])))).edge_count == 0


def test_a_large_sparse_matrix_takes_no_dense_step():
    n = 400_000
    graph = as_graph(scipy.sparse.diags_array([1.0] * 4, offsets=[-7, -1, 1, 7], shape=(n, n)))
    assert (graph.n, graph.edge_count, graph.neighbors(n - 2).tolist()) == (n, 2 * n - 8, [n - 9, n - 3, n - 1])
