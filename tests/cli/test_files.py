"""The commands info, convert and verify."""

import gzip
import json
from pathlib import Path

from planted.cli.graphs import FORMAT
from planted.formats import FORMATS

PAW = b"p edge 4 4\ne 1 2\ne 1 3\ne 2 3\ne 3 4\n"


def test_the_command_line_offers_every_format():
    assert tuple(FORMAT.choices) == FORMATS


def test_info_reports_the_size_and_what_was_dropped(cli):
    outcome = cli("info", "-", "--json", stdin=gzip.compress(b"p edge 4 2\ne 1 2\ne 1 1\n"))
    assert [outcome.json[key] for key in ("vertices", "edges", "isolated", "max_degree")] == [4, 1, 2, 1]
    assert outcome.err == "planted: note: dropped 1 self-loop\n"
    assert cli("info", "-", stdin=PAW).out == "4 vertices, 4 edges, density 0.6667, degrees 1 to 3\n"


def test_info_gives_a_line_for_each_graph(cli):
    lines = cli("info", "-", "--json", stdin=b"?\n@\nA_\n:An\nBw\n").out.splitlines()
    assert [json.loads(line)["edges"] for line in lines] == [0, 0, 1, 1, 3]


def test_reading_options_reach_the_reader(cli):
    assert cli("info", "-", stdin=b"3 2\n1 2\n1 3\n").refused("--no-header")
    assert cli("info", "-", "--no-header", "--json", stdin=b"3 2\n1 2\n1 3\n").json["edges"] == 3
    assert (
        cli("info", "-", "--separator", "|", "--columns", "b,3", "--json", stdin=b"a|b|c\n1|2|3\n").json["edges"] == 1
    )


def test_bad_input_gets_one_line(cli):
    assert cli("info", "missing.col").refused("missing.col: No such file")
    assert cli("info", ".").refused("directory")
    assert cli("info", "-").refused("empty")
    assert cli("info", "-", stdin=PAW[:-3]).refused("standard input, line 5")
    for option, value in (("--format", "gml"), ("--columns", "1"), ("--encoding", "zip"), ("--separator", "ab")):
        assert cli("info", "-", option, value, stdin=b"1 2\n").refused(option[2:])


def test_convert(cli):
    assert cli("convert", "-", "paw.s6.xz", "--json", stdin=PAW).json == {"graphs": 1, "vertices": 4, "edges": 4}
    assert cli("convert", "paw.s6.xz", "-").out == PAW.decode()
    outcome = cli("convert", "-", "-", "--to", "csv", "--complement", stdin=PAW)
    assert (outcome.out, "1 isolated vertex is lost" in outcome.err) == ("source,target\n1,4\n2,4\n", True)
    assert cli("convert", "-", "-", "--to", "graph6", "--complement", stdin=b"A_\nBw\n").out == "A?\nB?\n"


def test_format_taken_for_the_outputs_points_to_the_right_option(cli):
    assert cli("convert", "-", "-", "--format", "graph6", stdin=PAW).refused("--to is that of OUT")


def test_a_failed_conversion_leaves_the_old_file(cli):
    Path("out.g6").write_text("old")
    assert cli("convert", "-", "out.g6", stdin=b"A_\nD?\n").refused("line 2")
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("out.g6", "old")]


def test_a_conversion_never_overwrites_its_input(cli):
    Path("g.txt").write_text("1 2 0.5\n")
    assert cli("convert", "g.txt", "./g.txt").refused("overwritten")


def test_verify_has_three_outcomes(cli):
    Path("paw.col").write_bytes(PAW)
    valid, invalid = (cli("verify", "paw.col", "-", "--json", stdin=labels) for labels in (b"0 1 2 0", b"0 0 0 1"))
    assert (valid.status, valid.json["valid"], invalid.status, invalid.json["valid"]) == (0, True, 1, False)
    assert cli("verify", "paw.col", "-", "--cliques", stdin=b"0 0 0 1").out == "valid: a partition into 2 cliques\n"
    assert cli("verify", "paw.col", "-", stdin=b"s col 1\nl 7 1\n").refused("line 2")
    assert cli("verify", "paw.col", "paw.col").refused("this is a graph")


def test_names_stay_text_in_the_terminal(cli):
    Path("graph.csv").write_text("from,to\n[bold],\x1b]0;x\n")
    assert "vertices [bold] and \\x1b]0;x are" in cli("verify", "graph.csv", "-", stdin=b"[0, 0]").out
