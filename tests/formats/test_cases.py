"""Files as other programs save them: each is read as the graph that it means, or refused with the cause."""

import gzip
import io
import lzma
import re
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from planted import verify
from planted.formats import FormatError, read_graph, read_graphs
from planted.graph import Graph, as_graph

pytestmark = pytest.mark.filterwarnings("ignore::planted.formats.InputWarning")

CASES = Path(__file__).parent / "cases"
TRIANGLE_AND_ONE = nx.disjoint_union(nx.cycle_graph(3), nx.empty_graph(1))
K4, PAW = nx.complete_graph(4), nx.Graph([(0, 1), (1, 2), (0, 2), (2, 3)])


def is_like(graph, theirs):
    return nx.is_isomorphic(nx.from_numpy_array(graph.to_numpy()), theirs)


def named_edges(graph):
    return {frozenset(str(graph.names[v]) for v in pair) for pair in graph.edges().tolist()}


@pytest.mark.parametrize(
    ("name", "right"),
    [
        ("matrix-named-corner.csv", TRIANGLE_AND_ONE),
        ("matrix-named.csv", TRIANGLE_AND_ONE),
        ("matrix-gephi.csv", TRIANGLE_AND_ONE),
        ("matrix-numbered.csv", K4),
        ("pandas-default.csv", K4),
        ("pandas-index-own-titles.csv", nx.cycle_graph(3)),
        ("out.konect-two-sided", nx.cycle_graph(6)),
        ("metis-k4.graph", K4),
        ("metis-wheel.graph", nx.wheel_graph(6)),
        ("pace.gr", TRIANGLE_AND_ONE),
    ],
)
def test_read_with_no_option_and_no_suffix_and_as_a_frame(read, name, right):
    assert is_like(read_graph(CASES / name), right) and is_like(read((CASES / name).read_bytes()), right)
    for index in (None, 0) if name.endswith(".csv") else ():
        assert is_like(as_graph(pd.read_csv(CASES / name, sep=";" if "gephi" in name else ",", index_col=index)), right)


@pytest.mark.parametrize(
    ("name", "cause", "options", "right"),
    [
        ("julia.lg", "--header", {"header": True}, nx.Graph([(1, 2), (3, 4), (4, 5)])),
        ("zero-weights.csv", "--zero-weights drop", {"zero_weights": "drop"}, nx.path_graph(4)),
        ("hash-in-other-column.csv", "--exact-names", {"exact_names": True}, nx.cycle_graph(3)),
        ("mixed-names.csv", "--exact-names", {"exact_names": True}, PAW),
        ("course.txt", "--header", {"header": True}, nx.star_graph(3)),
    ],
)
def test_the_advice_in_a_refusal_leads_to_the_right_graph(name, cause, options, right):
    with pytest.raises(FormatError, match=cause):
        read_graph(CASES / name)
    assert is_like(read_graph(CASES / name, **options), right)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("yed.tgf", "list of vertices"),
        ("edge-index.txt", "each column were an edge"),
        ("sections.graph", "TSPLIB sections"),
        ("stray-quotes.csv", "line 2: a quotation mark"),
        ("second-stream-damaged.txt.bz2", "damaged"),
    ],
)
def test_refused_with_the_cause_and_no_misleading_option(read, name, cause):
    with pytest.raises(FormatError, match=cause) as refusal:
        read((CASES / name).read_bytes())
    assert not re.search(r" --\w", str(refusal.value))


def test_frames_follow_the_rules_of_files():
    assert is_like(as_graph(pd.read_csv(CASES / "mixed-names.csv")), PAW)
    with pytest.raises(ValueError, match="weight 0"):
        as_graph(pd.read_csv(CASES / "zero-weights.csv"))


def test_a_file_is_read_to_its_end_or_refused(read):
    assert read_graph(CASES / "two-streams.txt.xz").edge_count == 199
    with pytest.raises(FormatError, match="no line end"):
        read_graph(CASES / "cut.s6")
    with pytest.raises(FormatError, match="damaged"):
        read(lzma.compress(b"1 2\n") + lzma.compress(b"2 3\n")[:-5])
    with pytest.raises(FormatError, match=r"line 2: a quoted cell is longer"):
        read(f'source,target,note\n1,2,"{"x" * 150_000}"\n2,3,y\n')


def test_a_flipped_bit_in_a_gzipped_array_never_gives_another_graph(read):
    np.save(stream := io.BytesIO(), matrix := nx.to_numpy_array(nx.gnp_random_graph(300, 0.5, seed=0), dtype=bool))
    packed, rng = gzip.compress(stream.getvalue(), 1), np.random.default_rng(0)
    for at in rng.integers(20, len(packed), 30):
        damaged = bytearray(packed)
        damaged[at] ^= 1 << rng.integers(8)
        try:
            assert read(bytes(damaged)) == Graph.from_numpy(matrix)
        except FormatError:
            continue


@pytest.mark.parametrize("filler", [b" ", b"1 1\n"])
def test_a_small_file_that_expands_to_gigabytes_is_refused(saved, filler):
    bomb = gzip.compress(filler * (1 << 22)) * 600
    with pytest.raises(FormatError, match="expands"):
        verify(nx.path_graph(5), saved(gzip.compress(b"[0, 1" if filler == b" " else b"0 0\n") + bomb))
    with pytest.raises(FormatError, match="expands"):
        read_graph(saved(gzip.compress(b"%%MatrixMarket matrix coordinate pattern general\n2 2 1\n") + bomb))


def test_solutions_as_other_programs_save_them(cli):
    assert cli("verify", CASES / "course.txt", CASES / "course.answer", "--header").out.endswith("2 colors\n")
    outcome = cli("verify", CASES / "cp1252-edges.csv", CASES / "cp1252-solution.csv", "--encoding", "cp1252")
    assert outcome.out == "valid: a proper coloring with 3 colors\n"
    outcome = cli("verify", CASES / "five-clique.col", CASES / "five-clique-off-by-one.sol")
    assert outcome.status == 1 and "--count-from 0" in outcome.out


def test_a_timetable_with_an_easy_bound_is_solved_with_no_option(cli):
    assert cli("solve", CASES / "exams.col.gz", "-o", "slots.sol", "--certificate", "proof.json").status == 0
    verdict = cli("verify", CASES / "exams.col.gz", "slots.sol", "proof.json", "--json").json
    assert verdict["valid"] and verdict["optimal"] and "with 24 colors" in verdict["reason"]


@pytest.mark.parametrize("n", [3, 9, 230])
@pytest.mark.parametrize("name", [int, "exam {}".format, lambda v: 3 * v + 10])
def test_a_matrix_as_pandas_saves_it_in_any_way(read, n, name):
    theirs = nx.relabel_nodes(nx.gnp_random_graph(n, 0.3 if n > 3 else 0.7, seed=n), name)
    frame, edges = nx.to_pandas_adjacency(theirs, dtype=int), {frozenset(map(str, edge)) for edge in theirs.edges}
    texts = [frame.to_csv(), frame.to_csv(index=False), (frame * 2.5).to_csv(sep=";", decimal=",")]
    if n < 100:
        texts += [frame.to_csv(sep="\t", index_label="who"), frame[::-1].to_csv(), frame.to_csv(header=False)]
        texts += [frame.to_csv(sep=" ", index_label=False), "Clashes\n\n" + (frame > 0).to_csv()]
        texts += [frame.map(lambda entry: "x" * entry).to_csv(), (frame * np.tri(n, dtype=int)).to_csv()]
    for text in texts:
        assert ((graph := read(text)).n, named_edges(graph)) == (n, edges), text[:200]
    assert read(frame.to_csv(header=False, index=False)) == as_graph(theirs)
    assert read(f"{n}\n" + frame.to_csv(header=False, index=False, sep=" ")) == as_graph(theirs)
    for text, index in ((texts[0], None), (texts[0], 0), (texts[1], None)):
        assert named_edges(as_graph(pd.read_csv(io.StringIO(text), index_col=index))) == edges


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (",a,b,c\na,0,1,1\nb,1,0,1\n", "cut off"),
        (",a,b,c\na,0,1,1\nb,1,0,1\nc,1", "line 4: .*1 entries"),
        (",a,b\na,0,NA\nb,1,0\n", "line 2: 'NA'"),
        (",a,b,Total\na,0,2,2\nb,2,0,2\nTotal,2,2,4\n", "sums"),
        (",a,b,c\na,0,1,-1\nb,1,0,1\nc,-1,1,0\n", "1 and -1"),
        ("student,Art,Bio,Chem\nAl,1,0,1\nBo,0,1,1\n", "looks like a matrix"),
        ("name,age,city\nAl,3,Rome\nBo,4,Oslo\nCy,5,Rome\n", "table of vertices"),
        ("0 0 1 2\n1 2 2 3\n0.5 1 1 2\n", "each column were an edge"),
        ("Al\nBo\nCy\nAl Bo\n", "list of vertices"),
        ("1 10\n2 20\n#\n1 2\n", "line 3: .*list of vertices"),
        ("tag,source,target\n# 5,1,2\nx,2,3\n", "line 2: .*quote that cell"),
        (",a,b,c\na,0,1,1\nb,1,0,1\nC ,1,1,0\n", "line 4: .*no column has the title 'C'"),
        (",a,b,c\na,0,1,1\nb,1,0,one\nc,1,1,0\n", "line 3: .*'one' is not a number"),
        ("exam,Art,Bio,Chem\n", "one long row"),
        ("edge(1,2).\nedge(1,3).\nedge(2,3).\n", "brackets"),
        ("a: b, c\nb: a, c\nc: a, b\n", "adjacency list"),
        ("a 2\nb {}\nc {}\nb 1\nc {}\nc 0\n", "line 2: .*adjacency list"),
        ("4 6\n1 2 3\n0 2 3\n0 1 3\n0 1 2\n", "adjacency list"),
        ("a b c\nb d e\nc f g\n", "also in another"),
        ("1 Ann\n2 Bob\n3 Cy\n1 2\n2 3\n", "not vertices and their labels"),
        ('source,target,note\n1,2,"hi\n2,3,bye"\n3,4,x\n', "line 2: .*another row"),
        ("".join(f"a{i} a{i + 1}\n" for i in range(300)) + "New York a1\n", "line 301: the row has 3 cells"),
    ],
    ids=lambda value: ascii(value[:30]),
)
def test_tables_that_are_neither_an_edge_list_nor_a_whole_matrix(read, content, cause):
    with pytest.raises(FormatError, match=cause):
        read(content)


@pytest.mark.parametrize("name", [int, "exam{}".format])
@pytest.mark.parametrize("join", [",".join, "; ".join, " ".join, str])
def test_a_column_of_lists_of_neighbors_is_refused_in_a_file_and_in_a_frame(read, name, join):
    theirs = nx.relabel_nodes(nx.gnp_random_graph(12, 0.4, seed=3), name)
    frame = pd.DataFrame({"exam": list(theirs), "clashes": [join(list(map(str, theirs[v]))) for v in theirs]})
    with pytest.raises(ValueError, match="adjacency list"):
        as_graph(frame)
    with pytest.raises(FormatError, match="adjacency list"):
        read(frame.to_csv(index=False), header=True, separator="comma")


_REGULAR_OR_NOT = [nx.cycle_graph(4), nx.cycle_graph(300), nx.petersen_graph(), nx.gnp_random_graph(12, 0.4, seed=3)]


@pytest.mark.parametrize("theirs", _REGULAR_OR_NOT, ids=str)
@pytest.mark.parametrize("header", ["", "v,neighbors\n"])
def test_neighbors_between_semicolons_are_refused_as_an_adjacency_list(read, theirs, header):
    with pytest.raises(FormatError, match="looks like an adjacency list"):
        read(header + "".join(f"{v},{';'.join(map(str, theirs[v]))}\n" for v in theirs))


@pytest.mark.parametrize("theirs", _REGULAR_OR_NOT, ids=str)
@pytest.mark.parametrize("header", [None, True, False])
def test_a_lad_file_is_refused_by_name(read, theirs, header):
    rows = [[len(theirs)], *([theirs.degree[v], *theirs[v]] for v in theirs)]
    with pytest.raises(FormatError, match="LAD"):
        read("".join(" ".join(map(str, row)) + "\n" for row in rows), header=header)


@pytest.mark.parametrize("n", [5, 400])
def test_a_star_below_its_count_of_vertices_is_no_lad_file(read, n):
    assert read(f"{n}\n" + "".join(f"1 {v}\n" for v in range(2, n + 1)), header=True).edge_count == n - 1


@pytest.mark.parametrize("name", [int, "exam{}".format])
@pytest.mark.parametrize("row_numbers", [False, True])
def test_a_melted_matrix_needs_only_to_be_told_what_zero_means(read, name, row_numbers):
    theirs = nx.relabel_nodes(nx.gnp_random_graph(9, 0.4, seed=3), name)
    text = nx.to_pandas_adjacency(theirs, dtype=int).reset_index().melt("index").to_csv(index=row_numbers)
    with pytest.raises(FormatError, match="--zero-weights drop"):
        read(text)
    assert named_edges(read(text, zero_weights="drop")) == named_edges(as_graph(theirs))


@pytest.mark.parametrize("name", ["colors.sol", "colors.csv", "colors.tsv", "colors.json", "proof.json"])
def test_a_result_in_the_place_of_the_graph_is_called_so(cli, name):
    Path("graph").write_text("1 2\n2 3\n1 3\n")
    assert cli("solve", "graph", "--certificate" if name == "proof.json" else "-o", name).status == 0
    assert cli("verify", name, "graph").refused("where a graph is needed")


@pytest.mark.parametrize(
    "content", ["a -> b\nb -> c\nc -> a\n", "a pp b\nb pp c\nc pp a\n", "No,one,other\n100,1,2\n101,2,3\n102,3,1\n"]
)
def test_the_columns_that_a_refusal_names_first_hold_the_graph(cli, content):
    Path("graph").write_text(content)
    options = re.search(r"(?:--header )?--columns \d,\d", cli("info", "graph").err)[0].split()
    assert cli("info", "graph", *options).out.startswith("3 vertices, 3 edges")


@pytest.mark.parametrize("write", [nx.write_graphml, nx.write_gml, nx.write_pajek])
def test_formats_that_networkx_reads(tmp_path, monkeypatch, write):
    theirs = nx.relabel_nodes(TRIANGLE_AND_ONE, "exam {}".format)
    write(theirs, path := tmp_path / "graph")
    (graph,) = read_graphs(path)
    assert (graph, graph.names) == (as_graph(theirs), list(theirs))
    monkeypatch.setitem(sys.modules, "networkx", None)
    with pytest.raises(FormatError, match="pip install networkx"):
        read_graph(path)


def test_pajek_need_not_list_its_vertices(edges_of):
    assert edges_of("% remark\n*Vertices 4\n*Arcs\n1 2 1\n\n*Edges\n2 3\n") == {"1-2", "2-3"}
