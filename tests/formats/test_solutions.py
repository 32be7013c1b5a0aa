import json
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from planted import find_cliques, recover, verify
from planted.formats import FormatError, read_solution, write_solution
from planted.graph import Graph
from planted.graph.partitions import canonical_labels

pytestmark = pytest.mark.filterwarnings("ignore::planted.formats.InputWarning")

PAW = Graph(Graph.from_edges(4, [(0, 1), (1, 2), (0, 2), (2, 3)]).rows, names=range(1, 5))
NAMES = [range(6), range(1, 7), [5, 0, 9, 2, 1, 70], ["=1+1", "New York", "#x", 'a"b,', "vertex", (1, 2)]]


@pytest.mark.parametrize("suffix", [".sol", ".csv", ".tsv", ".json.gz"])
@given(st.lists(st.integers(-1, 3), min_size=6, max_size=6), st.sampled_from(NAMES), st.booleans())
def test_round_trip(tmp_path_factory, suffix, labels, names, cliques):
    graph = Graph(Graph.from_edges(6, []).rows, names=names)
    graph, path = graph.complement() if cliques else graph, tmp_path_factory.getbasetemp() / f"solution{suffix}"
    write_solution(labels, path, graph=graph, cliques=cliques)
    assert (canonical_labels(read_solution(path, graph).labels) == canonical_labels(np.array(labels))).all()
    assert verify(graph, path, cliques=cliques and min(labels) >= 0).valid == (max(labels) >= 0)


@pytest.mark.parametrize(
    "content",
    [
        "c by another solver\ns col 3\nb 3\nl 1 1\nl 2 2\nl 3 3\nl 4 1\n",
        "\ufeffS COL 4\r\n\r\nL 4 0\r\nL 3 2\r\nL 2 1\r\nL 1 0",
        "l 0 1\nl 1 2\nl 2 3\nl 3 1\n",
        "vertex,color\n1,0\n2,1\n3,2\n4,0\n",
        "My coloring\n\nColour ; Node\nred;1\ngreen;2\nblue;3\nred;4\n;\n",
        ",node,color\n0,4,1.0\n1,3,3\n2,2,2\n3,1,1\n",
        "who,what\n1,a\n2,b\n3,c\n4,a\n",
        "0 5\n1 6\n2 7\n3 5\n",
        "0\n1\n2\n0\n",
        "color\n0\n1\n2\n0\n",
        "1 2 3 1\n",
        "3 0\n0 1 2 0\n",
        "[0, 1, 2, 0]",
        "[[1, 4], [2], [3]]",
        '{"1": "r", "2": "g", "3": "b", "4": "r"}',
        '{"r": [1, 4], "g": [2], "b": [3]}',
        '{"seconds": 2, "coloring": {"1": 0, "2": 1, "3": 2, "4": 0}}',
        '{"colors": 3, "cliques": false, "labels": [0, 2, 1, 0], "names": [4, 3, 2, 1]}',
    ],
)
def test_colorings_by_other_solvers(saved, content):
    assert canonical_labels(read_solution(saved(content), PAW).labels).tolist() == [0, 1, 2, 0]
    assert verify(PAW, saved(content)).reason == "a proper coloring with 3 colors"


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("s col 2\nl 1 1\nl 2 2\nl 3 3\nl 4 1\n", "claims 2 classes and has 3"),
        ('{"colors": 2, "labels": [0, 1, 2, 0]}', "claims 2 classes and has 3"),
        ("s col 3\nl 1 1\nl 2 2\nl 3 3\n", "vertex 4 is in no class"),
        ("vertex,color\n1,0\n2,1\n3,2\n4,NaN\n", "vertex 4 is in no class"),
        ("[0, 1, 2, null]", "vertex 4 is in no class"),
        ("[0, 1, 2]", "3 labels"),
        ("s col 3\nl 1 1\nl 2 2\nl 3 3\nl 4 3\n", "vertices 3 and 4"),
        ("vertex,color\n1,0\n2,1\n3,2\n4,2.0\n", "vertices 3 and 4"),
        ("s col 3\nl 1 2\nl 1 1\nl 2 2\nl 3 3\nl 4 1\n", "vertex 1 is listed more than once"),
        ("s clq 4\nv 1\nv 2\nv 3\n", "claims 4 vertices and lists 3"),
        ("s clq 3\nv 1\nv 2\nv 2\n", "more than once"),
        ("s clq 2\nv 1\nv 4\n", "not adjacent"),
        ("s clqs 2\nl 1 1\nl 2 1\n", "claims 2 classes and has 1"),
        ('{"sets": [[1, 2]], "independent": true}', "are adjacent"),
        ('{"sets": []}', "no vertex"),
    ],
)
def test_false_claims_are_not_valid(saved, content, reason):
    verdict = verify(PAW, saved(content))
    assert not verdict and reason in verdict.reason


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("s col 3\nl 1 1\nl 9 2\n", "line 3: the graph has no vertex '9'"),
        ("s col 3\nl 1 1\nl 2", "line 3: expected"),
        ("s col 3\nv 1\n", "line 2: a line that starts with v"),
        ('{"labels": [0, 1', "cut off"),
        ('{"1": 0, "1": 1}', "'1' stands twice"),
        ('{"lower_bound": 3, "method": "clique"}', "a certificate"),
        ('{"format": "planted-solution", "version": 2, "labels": [0, 1, 2, 0]}', "version 2"),
        ("[" * 100_000, "nested too deeply"),
        ("p edge 4 1\ne 1 2\n", "this is a graph"),
        ("some words\n", "expected a solution"),
        ("3\n0\n1\n2\n0\n", "line 1: .*counts"),
        ("4 3\n1 0\n2 1\n3 2\n4 0\n", "line 1: .*counts"),
        ("1 4\n2\n3\n", "line 2: rows differ"),
        ("s clq 3\nv 0\nv 1\nv 2\n", "line 2: .*no vertex '0'.*--count-from 0"),
        ("[" * 900 + "]" * 900, "nested too deeply"),
        ('{"labels":' * 900 + "[0]" + "}" * 900, "nested too deeply"),
    ],
    ids=lambda value: value[:30],
)
def test_unreadable_files_are_refused(saved, content, cause):
    with pytest.raises(FormatError, match=cause):
        verify(PAW, saved(content))


def test_the_numbering_is_never_guessed_in_a_claims_favor(saved):
    graph = Graph.from_edges(20, np.array(nx.complete_graph(range(3, 8)).edges))
    assert not verify(graph, path := saved("s cqu 5\n" + "".join(f"v {v}\n" for v in range(3, 8))))
    assert verify(graph, path, count_from=0)


def test_written_files_keep_names_and_formulas_stay_text(tmp_path):
    graph = nx.Graph([("=1+1", "b")])
    for name, text in (("s.csv", "vertex,color\n'=1+1,0\nb,1\n"), ("s.sol", "s col 2\nl =1+1 1\nl b 2\n")):
        write_solution([0, 1], tmp_path / name, graph=graph)
        assert (tmp_path / name).read_text() == text
    write_solution([0, 1], tmp_path / "s.json", graph=graph)
    assert json.loads((tmp_path / "s.json").read_text())["names"] == ["=1+1", "b"]
    with pytest.raises(ValueError, match="one entry for each"):
        write_solution([0], tmp_path / "s.sol", graph=graph)


def test_a_result_is_written_with_its_names_and_kind(tmp_path):
    graph, path = nx.Graph(["ab", "bc", "ca", "cd"]), tmp_path / "s.json"
    for result, reason in [
        (recover(graph), "a proper coloring with 3 colors"),
        (recover(graph, cliques=True), "a partition into 2 cliques"),
        (find_cliques(graph), "a clique of size 3"),
        (find_cliques(graph, independent=True), "an independent set of size 2"),
    ]:
        write_solution(result, path)
        assert verify(graph, path).reason == reason


@pytest.mark.parametrize(
    ("line", "labels", "statement"),
    [
        (0, [0, 1, 2, 0], "a proper coloring with 3 colors"),
        (1, [0, 1, 2, 0], "a proper coloring with 3 colors"),
        (2, [0, 0, 0, 1], "2 cliques"),
        (3, [0, 0, 0, -1], "a clique of size 3"),
        (4, [0, -1, -1, 0], "an independent set of size 2"),
    ],
)
def test_json_solutions_of_the_first_release_still_open(tmp_path, line, labels, statement):
    graph, path = nx.Graph(["ab", "bc", "ca", "cd"]), tmp_path / "s.json"
    path.write_text(Path(__file__).with_name("solutions-0.1.0.jsonl").read_text().splitlines()[line])
    assert read_solution(path, graph=graph).labels.tolist() == labels
    assert (verdict := verify(graph, path)).valid and statement in verdict.reason


def test_a_result_without_a_coloring_is_refused_with_that_cause(tmp_path):
    with pytest.raises(ValueError, match="no coloring to write"):
        write_solution(recover(PAW, lists={1: "a", 2: "a"}), tmp_path / "s.csv")
