import csv

import pytest

SPEC = """
task = "recover"
model = "coloring"
trials = 2
effort = 0.01
[grid]
n = [60, 120]
q = [3, "1.2 sqrt(n)"]
method = ["spectral"]
"""


def test_sweep_resume_replay_and_plot(cli, tmp_path):
    (tmp_path / "spec.toml").write_bytes(SPEC.replace("\n", "\r\n").encode("utf-8-sig"))
    first = cli("sweep", "spec.toml", "--store", "trials.db", "--workers", 1, "--json").json
    assert (first["trials"], first["computed"], first["stopped_by"], len(first["cells"])) == (8, 8, "trials", 4)
    again = cli("sweep", "spec.toml", "--store", "trials.db", "--csv", "-")
    assert again.status == 0 and "8 trials, 0 computed now" in again.err
    rows = list(csv.DictReader(again.out.splitlines()))
    assert {"n", "q", "method", "trial", "seconds", "success", "overlap"} <= set(rows[0])
    assert [row["q"] for row in rows[::2]] == ["3", "9", "3", "13"]
    replayed = cli("sweep", "spec.toml", "--replay", "n=120,q=13,trial=1", "--json").json
    assert (replayed["overlap"], replayed["graph_seed"]) == (float(rows[-1]["overlap"]), int(rows[-1]["graph_seed"]))

    drawn = cli("plot", "trials.db", "--json").json
    assert (drawn["panels"], drawn["fits"][0]["key"]) == (["success", "heatmap", "exponent"], "q")
    assert (tmp_path / "trials.png").read_bytes()[1:4] == b"PNG"
    assert cli("plot", "trials.db", "--where", "n=60", "-y", "overlap", "-o", "one.pdf").out == "one.pdf: success\n"
    assert cli("plot", "trials.db", "--where", "n=61").refused("no trials")
    assert cli("plot", "trials.db", "--where", "size=60").refused("no cell has the key 'size'")
    assert cli("plot", "trials.db", "-y", "overlp").refused("no trial has a value of 'overlp'")
    assert cli("plot", "trials.db", "-x", "method").refused("an axis must be one of")
    assert cli("plot", "trials.db", "--kind", "advantage").refused("no trials of the task advantage")
    assert cli("plot", "trials.db", "-o", "trials.db").refused("overwritten")


@pytest.mark.parametrize(
    ("text", "arguments", "cause"),
    [
        (SPEC.replace("trials", "trails"), ["--store", "s"], "spec.toml: unknown key 'trails'"),
        (SPEC.replace("model", "modle"), ["--store", "s"], "is 'modle' meant?"),
        (SPEC.replace('"coloring"', "coloring"), ["--store", "s"], "line 3"),
        (SPEC.replace("trials = 2", "trials = 'two'"), ["--store", "s"], "trials must be an integer"),
        (SPEC, [], "--store"),
        (SPEC, ["--store", "spec.toml"], "overwritten"),
        (SPEC, ["--store", "s", "--csv", "s"], "overwritten"),
        (SPEC, ["--store", "no/s"], "not a writable folder"),
        (SPEC, ["--replay", "n"], "not a list such as"),
    ],
)
def test_bad_sweeps_get_one_line_and_write_nothing(cli, tmp_path, text, arguments, cause):
    (tmp_path / "spec.toml").write_text(text)
    assert cli("sweep", "spec.toml", *arguments).refused(cause)
    assert [path.name for path in tmp_path.iterdir()] == ["spec.toml"]


def test_missing_files_and_clashing_options(cli):
    assert cli("plot", "none.db").refused("none.db: No such file")
    assert cli("sweep", "none.toml", "--store", "s").refused("none.toml: No such file")
    assert cli("reproduce", "--quick", "--full").refused("not both")


@pytest.mark.parametrize("value", ["[" * 900 + "]" * 900, "{a = " * 900 + "1" + "}" * 900], ids=["lists", "tables"])
def test_a_deeply_nested_spec_is_refused(value, cli, tmp_path):
    (tmp_path / "deep.toml").write_text(f"n = {value}")
    assert cli("sweep", "deep.toml", "--store", "store").refused("nested too deeply")


def test_a_terminal_escape_in_an_error_is_shown_as_text(cli, tmp_path):
    (tmp_path / "spec.toml").write_text('task = "detect"\nmodel = "gnp"\nn = "\\u001b[2J"')
    outcome = cli("sweep", "spec.toml", "--store", "store")
    assert outcome.refused("n=\\x1b[2J") and "\x1b" not in outcome.err


def test_the_help_says_that_the_scheduler_needs_planted_too(cli):
    assert "It and its workers need planted" in " ".join(cli("sweep", "--help").out.split())
