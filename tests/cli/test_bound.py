import json
from pathlib import Path

import networkx as nx
import pytest
from refutation_oracles import small_graphs

PENTAGON = b"p edge 5 5\ne 1 2\ne 2 3\ne 3 4\ne 4 5\ne 5 1\n"


@pytest.fixture
def pentagon(cli):
    Path("g.col").write_bytes(PENTAGON)
    return "g.col"


@pytest.mark.parametrize(
    ("options", "status", "expected"),
    [
        ([], 0, {"lower_bound": 3, "method": "cones", "stopped_by": "optimal"}),
        (["-q", 2, "--method", "theta"], 0, {"lower_bound": 3, "method": "theta", "answer": "NO"}),
        (["-q", 3], 1, {"lower_bound": 3, "answer": "MAYBE", "refuted": False}),
        (["-q", 1, "--method", "trace", "-m", 2], 0, {"m": 2, "f_estimate": pytest.approx(100 / 256)}),
        (["--cliques"], 0, {"lower_bound": 3, "quantity": "clique_cover_number"}),
        (["-k", 3], 0, {"upper_bound": 2, "lower_bound": 2, "answer": "NO"}),
        (["-k", 2], 1, {"upper_bound": 2, "answer": "MAYBE"}),
        (["--largest", "--independent"], 0, {"upper_bound": 2, "quantity": "independence_number"}),
    ],
)
def test_answers_and_their_certificates(cli, pentagon, options, status, expected):
    outcome = cli("bound", pentagon, "--json", "-o", "proof.json", *options)
    assert outcome.status == status
    assert {name: outcome.json[name] for name in expected} == expected
    assert cli("verify", pentagon, "proof.json", "--json").json["valid"]


def test_the_text_says_what_is_proved(cli, pentagon):
    out = cli("bound", pentagon, "-q", 2).out
    assert "every proper coloring has at least 3 colors" in out and "NO: q = 2 is ruled out" in out


def test_a_certificate_outlives_the_file_format_but_not_tampering(cli, pentagon):
    text = cli("bound", pentagon, "-o", "-").out
    Path("g.g6").write_bytes(nx.to_graph6_bytes(nx.cycle_graph(5)))
    Path("whole.json").write_text(text)
    Path("raised.json").write_text(json.dumps(json.loads(text) | {"lower_bound": 4}))
    Path("cut.json").write_text(text[:-20])
    assert cli("verify", "g.g6", "whole.json").status == 0
    assert cli("verify", "g.g6", "raised.json").status == 1
    assert cli("verify", "g.g6", "cut.json").status in (1, 2)


def test_a_file_of_many_graphs_gives_one_result_each(cli):
    cases = [(graph, colors) for graph, colors, _ in small_graphs() if graph.n == 5]
    Path("all.g6").write_bytes(b"".join(nx.to_graph6_bytes(nx.Graph(g.to_numpy()), header=False) for g, _ in cases))
    lines = cli("bound", "all.g6", "--json").out.splitlines()
    assert [json.loads(line)["lower_bound"] for line in lines] == [colors for _, colors in cases]
    assert cli("bound", "all.g6", "-o", "proof.json").status == 2


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["-q", 2, "-k", 3], "cannot go with -k"),
        (["--independent"], "needs -k"),
        (["--method", "magic"], "method must be one of"),
        (["-m", 3], "belongs to the method trace"),
        (["-o", "g.col"], "would be overwritten"),
    ],
)
def test_bad_usage_is_refused(cli, pentagon, options, cause):
    assert cli("bound", pentagon, *options).refused(cause)
    assert Path(pentagon).read_bytes() == PENTAGON
