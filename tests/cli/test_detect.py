from pathlib import Path

import pytest

import planted
from planted.shapes import SHAPE_NAMES

PUBLIC = Path(__file__).parents[3] / "shared" / "graphs"


@pytest.fixture
def graph(cli):
    graph = planted.PlantedColoring(200, 4).sample(rng=0).graph
    planted.write_graph(graph, "g.col")
    return graph


def test_json_has_exact_counts(cli, graph):
    record = cli("detect", "g.col", "-p", "1/2", "--json").json
    assert record["p_value"] < 1e-100 and list(record["shapes"]) == list(SHAPE_NAMES)
    count = record["shapes"]["K4"]["count"]
    assert type(count) is int and count == planted.signed_count(graph, "K4")


def test_the_table_ends_with_the_verdict(cli, graph):
    outcome = cli("detect", "g.col")
    assert outcome.status == 0 and outcome.out.splitlines()[-1] == planted.detect(graph).verdict


def test_between_decides_and_estimates(cli, graph):
    record = cli("detect", "g.col", "--between", 5, 4, "--json").json
    assert record["decision"] == 4 and record["interval"][0] < 4 < record["interval"][1]
    assert cli("detect", "g.col", "--between", 4, 5, "--cliques", "--json").json["q_estimate"] is None
    assert "Neither candidate" in cli("detect", "g.col", "--between", 4, 5, "--cliques").out


@pytest.mark.parametrize(
    ("text", "statement"),
    [(b"p edge 1 0\n", "fewer than two"), (b"p edge 9 0\n", "empty"), (b"p edge 3 1\ne 1 2\n", "only 3 vertices")],
)
def test_degenerate_graphs_get_a_plain_statement(cli, text, statement):
    Path("g.col").write_bytes(text)
    outcome = cli("detect", "g.col")
    assert outcome.status == 0 and statement in outcome.out and "nan" not in outcome.out
    assert cli("detect", "g.col", "--json").json["p_value"] == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["--shape", "square"], "4-cycle, paw"), (["-p", 1], "p must be"), (["--between", 4, 4], "must differ")],
)
def test_bad_options_are_refused(cli, graph, arguments, cause):
    assert cli("detect", "g.col", *arguments).refused(cause)


@pytest.mark.skipif(not PUBLIC.is_dir(), reason="needs the public graphs")
def test_public_graphs(cli):
    assert cli("detect", PUBLIC / "flat1000_76_0.col", "--json").json["p_value"] < 1e-6
    assert cli("detect", PUBLIC / "DSJC1000.5.col.b", "--json").json["p_value"] > 0.05
