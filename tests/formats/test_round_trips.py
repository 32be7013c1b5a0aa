import bz2
import gzip
import lzma
import tempfile
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
import scipy.io
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from planted.formats import FORMATS, InputWarning, read_graph, read_graphs, write_graph, write_graphs
from planted.formats.names import clean
from planted.graph import Graph

pytestmark = pytest.mark.filterwarnings("ignore::planted.formats.InputWarning")


NUMBERED = ["dimacs", "dimacs-binary", "graph6", "sparse6", "mtx", "npy", "pace"]


def random_graph(n, p, seed=0):
    upper = np.triu(np.random.default_rng(seed).random((n, n)) < p, 1)
    return Graph.from_numpy(upper | upper.T)


sizes = st.integers(0, 20) | st.sampled_from([32, 62, 63, 64, 65])
graphs = st.builds(random_graph, sizes, st.sampled_from([0, 0.03, 0.2, 0.5, 1]), st.integers(0, 999))


def named_edges(graph):
    return {frozenset(str(graph.names[v]) for v in pair) for pair in graph.edges().tolist()}


@pytest.fixture(scope="module")
def path():
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder, "graph")


@pytest.mark.parametrize("format", NUMBERED)
@given(graphs)
def test_numbered_formats_keep_the_graph_and_are_recognized_without_a_suffix(path, format, graph):
    write_graph(graph, path, format=format)
    again = read_graph(path)
    assert again == graph
    assert again.notes == ()


@given(graphs)
def test_metis_lists_the_neighbors_of_each_vertex(path, graph):
    write_graph(graph, path := path.with_suffix(".graph"))
    rows = [[int(cell) - 1 for cell in line.split()] for line in path.read_text().splitlines()[1:]]
    assert rows == [np.flatnonzero(row).tolist() for row in graph.to_numpy()]
    assert read_graph(path) == graph


@pytest.mark.parametrize("format", ["edgelist", "csv", "tsv"])
@given(graphs.filter(lambda graph: graph.edge_count))
def test_edge_lists_keep_the_edges(path, format, graph):
    write_graph(graph, path, format=format)
    assert named_edges(read_graph(path)) == named_edges(graph)


@pytest.mark.parametrize("format", ["edgelist", "csv", "tsv"])
@given(
    st.lists(st.text("ab1 ,;\"'#%=-@{é[.", min_size=1, max_size=4).filter(clean).map(clean), min_size=2, unique=True)
)
def test_edge_lists_keep_any_names(path, format, names):
    graph = Graph(random_graph(len(names), 1).rows, names=names)
    write_graph(graph, path, format=format)
    assert named_edges(read_graph(path, exact_names=True)) == named_edges(graph)


@pytest.mark.parametrize("format", FORMATS)
def test_files_of_many_blocks(path, format):
    graph = random_graph(1900, 0.05)
    write_graph(graph, path, format=format)
    assert read_graph(path) == graph


@given(graphs.filter(lambda graph: graph.n))
def test_graph6_and_sparse6_agree_with_networkx(path, graph):
    theirs = nx.from_numpy_array(graph.to_numpy())
    for encode in (nx.to_graph6_bytes, nx.to_sparse6_bytes):
        path.write_bytes(encode(theirs))
        assert read_graph(path) == graph
    write_graph(graph, path, format="graph6")
    assert path.read_bytes() == nx.to_graph6_bytes(theirs, header=False)
    write_graph(graph, path, format="sparse6")
    assert_array_equal(nx.to_numpy_array(nx.read_sparse6(path)), graph.to_numpy())


@pytest.mark.parametrize("n", [2, 4, 8, 16])
def test_sparse6_padding_is_never_a_loop(path, n):
    for seed in range(20):
        graph = Graph.from_edges(n, random_graph(n - 1, 0.5, seed).edges())
        write_graph(graph, path, format="sparse6")
        assert nx.read_sparse6(path).number_of_edges() == graph.edge_count


@given(graphs.filter(lambda graph: graph.edge_count))
def test_other_formats_agree_with_networkx_scipy_and_numpy(path, graph):
    adjacency = graph.to_numpy()
    write_graph(graph, path, format="edgelist")
    assert set(map(frozenset, nx.read_edgelist(path).edges)) == named_edges(graph)
    nx.write_edgelist(nx.from_numpy_array(adjacency), path)
    assert named_edges(read_graph(path)) == named_edges(graph)
    write_graph(graph, matrix := path.with_suffix(".mtx"))
    assert_array_equal(scipy.io.mmread(matrix, spmatrix=False).toarray(), adjacency)
    for theirs in (scipy.sparse.coo_array(adjacency * 1), adjacency * 0.5):
        scipy.io.mmwrite(matrix, theirs)
        assert read_graph(matrix) == graph
    write_graph(graph, array := path.with_suffix(".npy"))
    assert_array_equal(np.load(array), adjacency)
    np.save(array, np.asfortranarray(adjacency, ">f4"))
    assert read_graph(array) == graph


@pytest.mark.parametrize(("suffix", "module"), [(".gz", gzip), (".bz2", bz2), (".XZ", lzma)])
def test_compression(tmp_path, suffix, module):
    graph = random_graph(40, 0.5)
    write_graph(graph, path := tmp_path / f"graph.g6{suffix}")
    assert nx.from_graph6_bytes(module.decompress(path.read_bytes()).strip()).number_of_edges() == graph.edge_count
    bare = path.rename(tmp_path / "bare")
    assert read_graph(bare) == graph
    bare.write_bytes(bare.read_bytes()[:-9])
    with pytest.raises(ValueError, match=r"bare: .*cut off"):
        read_graph(bare)


def test_many_graphs_of_mixed_sizes_come_back_in_order(tmp_path):
    many = [random_graph(n, 0.5, seed) for seed, n in enumerate([0, 0, 1, 70, 70, 450] + [8] * 600 + [3])]
    write_graphs(many, path := tmp_path / "many.g6")
    assert list(read_graphs(path)) == many
    with pytest.raises(ValueError, match="several graphs"):
        read_graph(path)
    with pytest.raises(ValueError, match="holds only one"):
        write_graphs(many, tmp_path / "many.col")
    assert not (tmp_path / "many.col").exists()


def test_a_conversion_says_what_it_loses(tmp_path):
    graph = nx.Graph([("a", "b")])
    graph.add_node("c")
    with pytest.warns(InputWarning, match="names are lost"):
        write_graph(graph, tmp_path / "graph.col")
    with pytest.warns(InputWarning, match="1 isolated vertex is lost"):
        write_graph(graph, tmp_path / "graph.csv")
    with pytest.raises(ValueError, match="would be the same"):
        write_graph(nx.Graph([(1, "1")]), tmp_path / "graph.csv")
    with pytest.raises(ValueError, match=r"cannot write \.gml"):
        write_graph(graph, tmp_path / "graph.gml")


@pytest.mark.parametrize("name", ["graph.g6", "graph"])
def test_graph6_is_recognized_whatever_its_first_two_characters(tmp_path, name):
    for n in range(4, 63):
        for second in "?@A[]{}cep~":  # Those that start JSON or DIMACS, and the extremes.
            (tmp_path / name).write_text(chr(n + 63) + second.ljust(-(-n * (n - 1) // 12), "?") + "\n")
            assert read_graph(tmp_path / name).n == n
