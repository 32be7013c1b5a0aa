import io

import networkx as nx
import numpy as np
import pytest

from planted.formats import FormatError, InputWarning
from planted.graph import Graph

pytestmark = pytest.mark.filterwarnings("ignore::planted.formats.InputWarning")

PATH = "p edge 4 2\ne 1 2\ne 2 3\n"
BANNER = "%%MatrixMarket matrix coordinate "


def npy(array):
    np.save(stream := io.BytesIO(), array)
    return stream.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        PATH,
        PATH.upper(),
        PATH.rstrip(),
        PATH.replace("\n", "\r\n") + "\x1a",
        PATH.replace("\n", "\r"),
        PATH.replace(" ", "\t "),
        PATH.replace("\n", " \n\n  "),
        PATH.replace("\n", "\nc e 1 4\n"),
        "\ufeff" + PATH,
        "c caf\xe9\n".encode("latin-1") + PATH.encode(),
        "c remark\n" * 9000 + PATH,
        *(PATH.replace("edge", word) for word in ("edges", "col", "band")),
        "p edge 4 4\ne 1 2\ne 2 1\ne 2 3\ne 3 2\n",
        "p edge 4 2\ne 1 2\ne 2 1\ne 02 +3\ne 3 2\n",
        b"11\np edge 4 4\n\x00\x80\x40\x00",
        BANNER + "pattern symmetric\n4 4 2\n2 1\n3 2",
        "%%MatrixMarket\r\n% remark\r\n4 4 2\r\n1 2\r\n\r\n% remark\r\n2 3\r\n",
        "%MatrixMarket Matrix Coordinate Integer General \n4 4 4\n1 2 1\n2 1 1\n2 3 1\n3 2 1\n",
        BANNER + "real symmetric\n4 4 2\n2 1 +1.0\n3 2 1e0\n",
        "c PACE\np td 4 2\n1 2\nc remark\n2 3\n",
        "4 2\n2\n1 3\n2\n\n",
        "% METIS, trimmed\r\n4 2 000\r\n 2 \r\n% remark\r\n1\t3\r\n2",
        "% sym unweighted\n% 2 4 4\n1 2\n2\t3 \n",
    ],
    ids=lambda content: ascii(content[:50]),
)
def test_every_spelling_of_a_path_and_an_isolated_vertex(read, content):
    graph = read(content)
    assert (graph, graph.names, graph.notes) == (Graph.from_edges(4, [(0, 1), (1, 2)]), range(1, 5), ())


@pytest.mark.parametrize(
    ("content", "edges", "note"),
    [
        ("p edge 3 4\ne 1 2\ne 2 3\ne 1 3\ne 1 1\n", 3, "dropped 1 self-loop"),
        (b"11\np edge 3 2\n\x80\x80\x00", 1, "dropped 1 self-loop"),
        ("p edge 3 1\ne 1 2 7\n", 1, "edge weights"),
        ("p edge 3 1\nn 1 5\ne 1 2\n", 1, "vertex weights"),
        (BANNER + "integer symmetric\n3 3 2\n2 1 1\n3 1 0\n", 1, "1 stored zero"),
        ("3 1 1\n2 9\n1 9\n\n", 1, "weights are ignored"),
        ("3 1 10\n7 2\n0 1\n8\n", 1, "weights are ignored"),
        ("3 1 111 2\n1 7 7 2 9\n1 7 7 1 9\n1 7 7\n", 1, "weights are ignored"),
        ("p edge 3 2\ne 1 2\n", 1, "each edge twice"),
        ("My graph\n\np edge 3 1\ne 1 2\n", 1, "skipped the text"),
        ("c remark\ne 1 3\n", 1, "no p line"),
        (BANNER + "pattern general\n3 3 1\n1 2\n", 1, "not symmetric"),
        (BANNER + "real symmetric\n3 3 1\n2 1 -0.5\n", 1, "weights are ignored"),
        (npy(np.triu(np.ones((3, 3)), 1)), 3, "not symmetric"),
        (nx.to_sparse6_bytes(nx.MultiGraph([(0, 1), (2, 2)])), 1, "dropped 1 self-loop"),
    ],
)
def test_what_is_dropped_or_assumed_is_reported(read, content, edges, note):
    with pytest.warns(InputWarning, match=note):
        graph = read(content)
    assert (graph.n, graph.edge_count, len(graph.notes)) == (3, edges, 1)


@pytest.mark.parametrize(
    ("content", "vertices", "edges"),
    [
        (":An", 2, 1),
        (">>graph6<<DQc\n", 5, 4),
        (">>graph6<<DQc\r\n", 5, 4),
        ("\ufeffDQc \n\n", 5, 4),
        ("@", 1, 0),
        ("?", 0, 0),
        ("N??XXlNTzNp~d~h~w~w", 15, nx.from_graph6_bytes(b"N??XXlNTzNp~d~h~w~w").number_of_edges()),
        ("p edge 4 1\ne 1 2\n", 4, 1),
        ("p edge 0 0\n", 0, 0),
    ],
)
def test_small_inputs_that_have_broken_other_tools(read, content, vertices, edges):
    graph = read(content)
    assert (graph.n, graph.edge_count, graph.notes) == (vertices, edges, ())


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("g.col", "", "empty"),
        ("g.col", "c only a comment\n", "no p line"),
        ("g.col", "p edge 3\n", "line 1: expected 'p edge"),
        ("g.col", "p cnf 3 1\n1 2 0\n", "line 1: expected 'p edge"),
        ("g.col", "1 2\n", "line 1: expected a DIMACS line"),
        ("g.col", "p edge 3 3\ne 1 2\ne 2 3\n", "line 1: .* cut off.*--any-count"),
        ("g.col", "p edge 3 1\ne 1 2\ne 2 3\n", "line 1: .*promises 1 edge"),
        ("g.col", "p edge 3 2\ne 1 2\n\ne 2", "line 4: expected an edge"),
        ("g.col", "p edge 3 1\ne 1 2.5\n", "line 2: expected an edge"),
        ("g.col", "p edge 3 1\ne 1 2 e 2 3\n", "line 2: expected one edge"),
        ("g.col", "p edge 3 1\r\ne 0 2\r\n", "line 2: vertex 0 is out of range"),
        ("g.col", "p edge 3 1\ne 1 18446744073709551618\n", "line 2: vertex 18446744073709551618 is out of range"),
        ("g.col", "p edge 3 1\n" + "e 1 2\n" * 99_999 + "e 1 4\n", "line 100001: vertex 4"),
        ("g.col", PATH + PATH, "line 4: a p line must come once"),
        ("g.col", "p edge 500000000 0\n", "line 1: .*100,000,000 vertices"),
        ("g.col", "e 1 500000000\n", "line 1: .*100,000,000"),
        ("g.col", "p edge 50000000 9000000000\n", "line 1: .*1,000,000,000 edges"),
        ("g.col", PATH.encode("utf-16"), "--encoding"),
        ("g.b", b"11\np edge 4 2\n\x00\x80", "cut off at vertex 3"),
        ("g.b", b"11\np edge 1 0\n\x00\x80", "goes on after"),
        ("g.b", b"11\np edge 2 1\n\x40\x00", "past the diagonal"),
        ("g.b", b"17\np edge 5000000 0\n", "250,000 vertices"),
        ("g.g6", "D?", "line 1: .*cut off"),
        ("g.g6", "DQc\nD!c", "line 2: '!' is not"),
        ("g.g6", "DQc?\n", "too long"),
        ("g.g6", ">>graph6<<\n", "no graph"),
        ("g.g6", "&AG\n", "expected a graph"),
        ("g.s6", ":~~?~~~~~\n", "100,000,000 vertices"),
        ("g.s6", ":DW\n", "past the last"),
        ("g", "D!c", "expected two vertices"),
        ("g.mtx", BANNER + "pattern general\n2 3 0\n", "square"),
        ("g.mtx", BANNER + "pattern general\n3 3 2\n1 2\n", "line 2: .*cut off"),
        ("g.mtx", BANNER + "pattern general\n3 3 1\n1 2.7\n", "line 3: expected an entry"),
        ("g.mtx", BANNER + "pattern general\n%\n3 3 1\n1 4\n", "ine 4: .*out of bounds"),
        ("g.mtx", BANNER + "real general\n3 3 1\n1 2 nan\n", "NaN"),
        ("g.mtx", BANNER + "real general\n3 3 1\n1 2 0x1\n", "line 3: expected an entry"),
        ("g.mtx", BANNER + "real general\n3 3 1\n1 2 0,5\n", "line 3: expected an entry"),
        ("g.mtx", BANNER + "pattern general\n500000000 500000000 1\n1 2\n", "100,000,000 vertices"),
        ("g.mtx", "%%MatrixMarket matrix array real general\n90000000 90000000\n1\n", "line 2: .*250,000 rows"),
        ("g.mtx", BANNER + "pattern general\n3 3 1\n1 99999999999\n", "line 3: .*out of bounds"),
        ("g.mtx", BANNER + "integer symmetric\n3 3 3\n2 1 1\n3 1 -1\n3 2 1\n", "all 1 and -1"),
        ("g.graph", "4 6\n2 3 4\n1 3 4\n", "cut off"),
        ("g", "4 6\n2 3 4\n1 3 4\n", "cut off"),
        ("g.graph", "3 2\n2 3\n1\n\n", "once at each of their ends"),
        ("g.graph", "3 2\n1 2\n0\n0\n", "line 3: .*neighbors of vertex 2"),
        ("g.graph", "2 1\n2\n1\n1\n", "line 4: .*no more than"),
        ("g.gr", "p tw 3 2\n1 2\n", "cut off"),
        ("g.gr", "p tw 3 1\n1 2 3\n", "line 2: expected one edge"),
        ("g", "% bip unweighted\n% 3 2 2\n1 1\n", "line 2: .*cut off"),
        ("g", "% bip unweighted\n0 1\n", "vertex 0 is out of range"),
        ("g.net", "*Vertices 3\n*Edgeslist\n1 2 3\n", "line 2: .*Edgeslist"),
        ("g.net", '*Vertices 2\n1 "a"\n2 "a"\n*Edges\n1 2\n', "one label"),
        ("g.graphml", "<graphml><graph>", "cannot be read"),
        ("g.npy", npy(np.zeros((3, 2))), "square"),
        ("g.npy", npy(np.zeros((3, 3)))[:-1], "cut off"),
        ("g.npy", npy(np.full((2, 2), None)), "must hold numbers"),
        ("g", "graph [\n node [ id 1 \n", "GML cannot be read"),
        ("g", "digraph G {\n a -> b\n}\n", "not supported"),
        ("g", '{"nodes": [1, 2], "links": []}', "not supported"),
    ],
    ids=lambda value: ascii(value[:30]),
)
def test_bad_files_are_refused_with_the_cause(read, name, content, cause):
    with pytest.raises(FormatError, match=f"{name}[,:].*{cause}"):
        read(content, name)


def test_options_override_the_guess(read):
    assert read("p edge 3 3\ne 1 2\ne 2 3\n", any_count=True).edge_count == 2
    assert read(PATH.encode("utf-16"), encoding="utf-16") == read(PATH)
    assert read("DQc", "misnamed.col", format="graph6").n == 5
    with pytest.raises(ValueError, match="format must be one of"):
        read(PATH, format="dot")
