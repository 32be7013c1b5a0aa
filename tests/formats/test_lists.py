import numpy as np
import pandas as pd
import pytest

from planted.formats import write_graph
from planted.formats.lists import lists_for
from planted.graph import Graph

EXAMS = Graph.from_edges(3, [(0, 1)]).renamed(["Art", "Bio 2", "Chem"])
LISTS = {0: ("Mon 9:00",), 1: ("Mon 9:00", "Tue 9:00")}


@pytest.mark.parametrize(
    "content",
    [
        "Art,Mon 9:00\nBio 2,Mon 9:00,Tue 9:00\n",
        "\ufeffvertex;color\r\nBio 2;Mon 9:00\r\nArt ; Mon  9:00\r\nBio 2;Tue 9:00\r\n;\r\n",
        "Spring\n\nexam\tslot 1\tslot 2\nArt\tMon 9:00\t\nBio 2\tMon 9:00\tTue 9:00\n",
        ",slot,exam,why\n0,Mon 9:00,Art,x\n1,Mon 9:00,Bio 2,y\n2,Tue 9:00,Bio 2,\n",
        'Art "Mon 9:00"\n# a comment\n"Bio 2" "Mon 9:00" "Tue 9:00"\n',
        "exam,Mon 9:00,Tue 9:00\nArt,1,0\nBio 2,1,1\n",
        ",Mon 9:00,Tue 9:00\nArt,x,\nBio 2,x,x\n",
    ],
)
def test_every_way_of_saving_lists(saved, content):
    assert lists_for(EXAMS, saved(content)) == LISTS


def test_lists_from_a_mapping():
    for lists in (
        {"Bio 2": {"Tue 9:00", "Mon 9:00"}, "Art": "Mon 9:00"},
        pd.Series({"Art": LISTS[0], "Bio 2": LISTS[1]}),
    ):
        assert lists_for(EXAMS, lists) == LISTS
    assert lists_for(EXAMS, {"Art": range(2), "Chem": np.array([3, 3])}) == {0: (0, 1), 2: (3,)}


def test_dimacs_keeps_lists(read, saved, tmp_path):
    graph = read("f 3 1\np edge 3 1\nF 1 2 3 2\ne 1 2\nf 3 1\n")
    assert (graph.lists, graph.notes) == ({1: (2, 3), 3: (1,)}, ())
    write_graph(graph, path := tmp_path / "again.col")
    for source in (graph.lists, path, saved("c lists\nf 1 2 3\nf 3 1\n"), saved("1 2 3\n3 1.0\n", "table")):
        assert lists_for(graph, source) == {0: (2, 3), 2: (1,)}


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ({"Drama": 1}, "no vertex 'Drama'"),
        ({"Art": []}, "vertex Art has an empty list"),
        ({"Art": None}, "vertex Art must have"),
        ({"Art": 1, "Art ": 2}, "two different lists"),
        ("Atr,Mon\nChem,Tue\n", "line 1: the graph has no vertex 'Atr'"),
        ("vertex,color\nArt,Mon\nDrama,Tue\n", "line 3: the graph has no vertex 'Drama'"),
        ("Art,Mon\nChem,\nArt,Tue\n", "line 2: vertex Chem has an empty list"),
        ("Art,Mon,Tue\nArt,Wed\n", "line 2: vertex Art has two different lists"),
        ('vertex,colors\nArt,"1, 2"\n', "line 2: vertex Art .*may be several"),
        ("vertex,colors\nArt,Mon|Tue\n", "may be several"),
        ("vertex,color\n", "no lists"),
    ],
)
def test_bad_entries_name_the_vertex(saved, source, cause):
    with pytest.raises(ValueError, match=cause):
        lists_for(EXAMS, saved(source) if isinstance(source, str) else source)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("f 4 1", "line 2: .*no vertex '4'"),
        ("f 2", "vertex 2 has an empty"),
        ("f 2 1\nf 2 3", "line 3: vertex 2 has two"),
    ],
)
def test_bad_f_lines_name_the_vertex(read, lines, cause):
    with pytest.raises(ValueError, match=cause):
        read(f"p edge 3 0\n{lines}\n")
