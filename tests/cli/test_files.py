"""The commands info, convert and verify."""

import gzip
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from planted.checker import Verdict
from planted.cli.graphs import FORMAT, READABLE
from planted.formats import FORMATS, kinds

PAW = b"p edge 4 4\ne 1 2\ne 1 3\ne 2 3\ne 3 4\n"


def test_the_command_line_offers_every_format():
    assert (tuple(FORMAT.choices), tuple(READABLE.choices)) == (FORMATS, kinds.READABLE)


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
    for option, value in (("--format", "dot"), ("--columns", "1"), ("--encoding", "zip"), ("--separator", "ab")):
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
    Path("alias.txt").hardlink_to("g.txt")  # As G.txt is, on a disk that ignores case.
    assert cli("convert", "g.txt", "alias.txt").refused("overwritten")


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


def test_a_suffix_of_another_format_is_refused(cli):
    for name in ("out.cnf", "out.lp.gz", "out.graphml", "out.PNG"):
        assert cli("convert", "-", name, stdin=PAW).refused("cannot write")
    assert not list(Path().iterdir())


def test_convert_keeps_lists_or_says_so(cli):
    assert cli("convert", "-", "-", stdin=PAW + b'f 2 3 "Mon 9"\n').out.endswith('e 3 4\nf 2 3 "Mon 9"\n')
    assert "lists of colors are dropped" in cli("convert", "-", "paw.g6", stdin=PAW + b"f 2 3\n").err


def test_a_solution_that_meets_a_certificate_is_optimal(cli):
    Path("paw.col").write_bytes(PAW)
    Path("four.sol").write_text("0 1 2 3")
    Path("bad.sol").write_text("0 0 2 3")
    cli("solve", "paw.col", "-o", "best.sol", "--certificate", "proof.json")
    assert cli("verify", "paw.col", "proof.json", "best.sol").out.startswith("valid, optimal: a proper coloring")
    outcome = cli("verify", "paw.col", "four.sol", "proof.json", "--json")
    assert (outcome.status, outcome.json["valid"], outcome.json["optimal"]) == (0, True, False)
    outcome = cli("verify", "paw.col", "best.sol", "bad.sol", "proof.json")
    assert outcome.status == 1 and outcome.out.startswith("not valid: bad.sol: ")


@pytest.mark.parametrize(("stop", "status"), [(KeyboardInterrupt, 130), (MemoryError, 3)])
@pytest.mark.parametrize("stage", ["planted.formats.read_graph", "planted.verification.check_partition"])
def test_a_check_that_is_cut_short_is_undecided(cli, monkeypatch, stage, stop, status):
    def fail(*_, **__):
        raise stop

    monkeypatch.setattr(stage, fail)
    Path("paw.col").write_bytes(PAW)
    outcome = cli("verify", "paw.col", "-", "--json", stdin=b"0 1 2 0")
    assert (outcome.status, outcome.json["valid"], outcome.json["decided"]) == (status, False, False)


@pytest.mark.parametrize(("arguments", "status"), [([], 130), (["--time-limit", 0], 3)])
def test_a_certificate_that_the_budget_cuts_short_is_undecided(cli, monkeypatch, arguments, status):
    def stopped(graph, document, budget, lists):
        if not arguments:
            signal.raise_signal(signal.SIGINT)
        assert budget.exhausted
        return Verdict(False, "cut short", decided=False)

    Path("paw.col").write_bytes(PAW)
    monkeypatch.setattr("planted.verification.check_certificate", stopped)
    outcome = cli("verify", "paw.col", "-", *arguments, stdin=b'{"format": "planted-certificate"}')
    assert (outcome.status, outcome.out) == (status, "undecided: cut short\n")


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_ctrl_c_in_a_stream_of_graphs_is_not_success():
    command = [sys.executable, "-c", "from planted.cli.main import main; main()", "info", "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        process.stdin.write(b"DQc\n" * 25_000)
        process.stdin.flush()
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        process.communicate()
    assert process.returncode == 130


def test_our_own_solution_for_a_graph_in_another_encoding(cli):
    Path("g.csv").write_bytes("from,to\nZoë,Al\n".encode("cp1252"))
    Path("s.csv").write_bytes("vertex,color\nZoë,0\nAl,1\n".encode())
    assert cli("verify", "g.csv", "s.csv", "--encoding", "cp1252").refused("--file-encoding utf-8")
    assert cli("verify", "g.csv", "s.csv", "--encoding", "cp1252", "--file-encoding", "utf-8").status == 0


@pytest.mark.parametrize("option", ["--start", "--truth"])
def test_solve_reads_a_solution_as_verify_does(cli, option):
    Path("g.csv").write_text("from,to\nZoë,Ann\nAnn,René\n", "cp1252")
    table = "vertex,color\nAnn,blue\nRené,grün\nZoë,grün\n"
    Path("theirs.csv").write_text(table, "cp1252")
    Path("ours.csv").write_text(table, "utf-8")
    solve = ("solve", "g.csv", "--encoding", "cp1252", "--json", option)
    assert cli(*solve, "ours.csv").refused("--file-encoding utf-8")
    Path("g.txt").write_text("1 2\n2 3\n")
    Path("zero.csv").write_text("vertex,color\n1,0\n0,1\n2,1\n")
    for outcome in (
        cli(*solve, "theirs.csv"),
        cli(*solve, "ours.csv", "--file-encoding", "utf-8"),
        cli("solve", "g.txt", "--json", option, "zero.csv", "--count-from", 0),
    ):
        assert outcome.json["colors"] == 2 and (option == "--start" or outcome.json["overlap"] == 1)
