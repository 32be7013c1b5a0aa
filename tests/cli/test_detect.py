from pathlib import Path

import networkx as nx
import pytest

import planted
from planted.shapes import SHAPE_NAMES


@pytest.fixture
def graph(cli):
    graph = planted.PlantedColoring(200, 4).sample(rng=0).graph
    planted.write_graph(graph, "g.col")
    return graph


def test_json_has_exact_counts(cli, graph):
    record = cli("detect", "g.col", "-p", "1/2", "--json").json
    assert record["p_value"] < 1e-100 and list(record["shapes"]) == [*SHAPE_NAMES, "K2,3"]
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
    [
        (["--shape", "square"], "4-cycle, paw"),
        (["-p", 1], "p must be"),
        (["--between", 4, 4], "must differ"),
        (["--null", "degrees", "-p", 0.5], "takes no p"),
    ],
)
def test_bad_options_are_refused(cli, graph, arguments, cause):
    assert cli("detect", "g.col", *arguments).refused(cause)


@pytest.mark.parametrize("name", ["K2,3", "6-cycle"])
def test_larger_shapes_are_counted_by_name(cli, graph, name):
    record = cli("detect", "g.col", "-p", 0.5, "--shape", name, "--json").json
    assert list(record["shapes"]) == [name] and record["shapes"][name]["count"] == planted.signed_count(graph, name)


def test_a_network_with_hubs_is_also_compared_with_its_own_degrees(cli):
    planted.write_graph(
        planted.Graph.from_edges(300, list(nx.powerlaw_cluster_graph(300, 3, 0.5, seed=0).edges)), "g.col"
    )
    assert "not a random graph with the same degrees" in cli("detect", "g.col").out.splitlines()[-1]
    assert "same degrees" not in cli("detect", "g.col", "--null", "gnp").out
    assert (
        cli("detect", "g.col", "--json").json["given_degrees"]
        == cli("detect", "g.col", "--null", "degrees", "--json").json
    )
