"""A result is not lost to a signal, a failed write or a lack of memory."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import networkx as nx
import pytest

from planted import ErdosRenyi, PlantedColoring, write_graph
from planted.detection.findings import Findings
from planted.solving.problem import ColoringProblem

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and /dev")


@pytest.fixture
def files(cli):
    write_graph(ErdosRenyi(200).sample(rng=0).graph, "random.col")
    write_graph(PlantedColoring(120, 4).sample(rng=0).graph, "easy.col")
    return cli


@posix
@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL"])
def test_a_long_run_leaves_its_best_so_far(files, name):
    arguments = [
        "solve",
        "random.col",
        "--time-limit",
        "3600",
        "-o",
        "best.sol",
        "--certificate",
        "proof.json",
        "--json",
    ]
    script = "from planted.cli import main, results; results._SAVING_SECONDS = 0.05; main.main()"
    with subprocess.Popen([sys.executable, "-c", script, *arguments], stdout=subprocess.PIPE) as process:
        while not Path("proof.json").exists():
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(getattr(signal, name))
        printed = process.communicate(timeout=300)[0]
    assert files("verify", "random.col", "best.sol", "proof.json").status == 0
    if name == "SIGTERM":
        assert json.loads(printed)["stopped_by"] == "interrupt" and not list(Path().glob("*.part"))


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_failed_write_loses_neither_the_result_nor_the_other_files(files):
    outcome = files("solve", "easy.col", "-o", "/dev/full", "--certificate", "proof.json", "--json")
    assert outcome.status == 2 and "/dev/full" in outcome.err and outcome.err.count("\n") == 1
    assert len(outcome.json["labels"]) == 120 and files("verify", "easy.col", "proof.json").status == 0


def test_a_stage_that_runs_out_of_memory_loses_nothing(files, monkeypatch):
    def too_much(*_, **__):
        raise MemoryError

    monkeypatch.setattr("planted.search.coloring.repair.tabu_search", too_much)
    outcome = files("solve", "random.col", "--time-limit", 0.5, "-o", "best.sol")
    assert (
        outcome.status == 0 and "was left out" in outcome.err and files("verify", "random.col", "best.sol").status == 0
    )


@posix
def test_ctrl_c_on_one_of_many_graphs_ends_the_command_and_says_so(cli, monkeypatch):
    real = ColoringProblem.solution
    monkeypatch.setattr(ColoringProblem, "solution", lambda *all: (signal.raise_signal(signal.SIGINT), real(*all))[1])
    outcome = cli("solve", "-", "--json", stdin=nx.to_graph6_bytes(nx.cycle_graph(5), header=False) * 3)
    assert outcome.status == 130 and outcome.json["colors"] == 3


@posix
def test_ctrl_c_on_one_of_many_graphs_ends_detect_too(cli, monkeypatch):
    real = Findings.conclusion
    monkeypatch.setattr(Findings, "conclusion", lambda self: (signal.raise_signal(signal.SIGINT), real(self))[1])
    outcome = cli("detect", "-", "--json", stdin=nx.to_graph6_bytes(nx.cycle_graph(5), header=False) * 3)
    assert outcome.status == 130 and outcome.json["n"] == 5


@pytest.mark.parametrize("command", [["solve"], ["find"], ["partition", "-q", "3"]])
@pytest.mark.parametrize("name", ["out.xlsx", "out.png", "out.npy.gz"])
def test_a_solution_is_not_written_under_the_suffix_of_another_format(files, command, name):
    outcome = files(*command, "random.col", "-o", name)
    assert (outcome.status, outcome.out) == (2, "") and ".csv" in outcome.err and not Path(name).exists()


def test_a_run_is_continued_from_its_own_output(files):
    first = files("solve", "random.col", "--time-limit", 0.5, "-o", "best.sol", "--json").json
    again = files("solve", "random.col", "--time-limit", 0, "--start", "best.sol", "-o", "best.sol", "--json").json
    assert again["colors"] == first["colors"] == first["history"][-1]["colors"] and first["seconds"] > 0


def test_planted_and_movable_are_printed_only_where_they_say_something(files):
    write_graph(nx.to_numpy_array(nx.grid_2d_graph(20, 20), dtype=bool), "grid.col")
    assert not {"planted", "movable"} & set(files("solve", "grid.col").out.split())
    assert "planted" in files("solve", "easy.col").out.split()
