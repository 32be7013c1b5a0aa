import json
from pathlib import Path

import pytest


@pytest.fixture
def sampled(cli):
    cli("sample", "coloring", "-n", 200, "-q", 6, "--seed", 1, "-o", "g.col", "--truth", "truth.sol")
    return cli


def test_solve_writes_what_verify_accepts(sampled):
    result = sampled(
        "solve", "g.col", "-o", "s.sol", "--certificate", "c.json", "--truth", "truth.sol", "--plot", "p.png", "--json"
    ).json
    assert (result["colors"], result["lower_bound"], result["optimal"], result["overlap"]) == (6, 6, True, 1)
    assert len(result["labels"]) == 200 and "names" not in result
    assert sampled("verify", "g.col", "s.sol").status == sampled("verify", "g.col", "c.json").status == 0
    assert Path("p.png").read_bytes().startswith(b"\x89PNG")


def test_a_missed_goal_exits_1_with_a_coloring(sampled):
    outcome = sampled("solve", "g.col", "-q", 3, "--json")
    assert outcome.status == 1 and outcome.json["stopped_by"] == "refuted" and outcome.json["colors"] > 3


def test_many_graphs_from_stdin_get_a_line_each(cli):
    outcome = cli("solve", "-", "--json", stdin=b"@\nDQc\nD~{\n")
    assert [json.loads(line)["colors"] for line in outcome.out.splitlines()] == [1, 2, 5]


def test_names_are_printed_as_text(cli):
    Path("g.txt").write_text("[bold] b\nb c\nd e\n")
    assert "[bold]" in cli("solve", "g.txt").out and "[bold]" in cli("solve", "g.txt", "--json").json["names"]


@pytest.mark.parametrize(("text", "colors"), [("p edge 0 0\n", 0), ("p edge 1 0\n", 1), ("p edge 4 1\ne 1 2\n", 2)])
def test_tiny_graphs_just_work(cli, text, colors):
    Path("g.col").write_text(text)
    result = cli("solve", "g.col", "--json", "--plot", "p.png").json
    assert result["colors"] == colors and result["optimal"] and len(result["labels"]) == int(text.split()[2])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.col"], "missing.col"),
        (["g.col", "-q", 0], "-q"),
        (["g.col", "--method", "magic"], "magic"),
        (["g.col", "-o", "g.col"], "overwritten"),
        (["g.col", "-o", "no/such/folder"], "no/such"),
        (["g.col", "--plot", "p.bmp"], ".png"),
        (["g.col", "--time-limit", "nan"], "number of seconds"),
    ],
)
def test_bad_usage_gets_one_line(sampled, arguments, cause):
    assert sampled("solve", *arguments).refused(cause)
