import csv
import shutil
import signal
import sqlite3
import time
from concurrent.futures import Executor, Future
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import planted
from planted.experiments import read_store, replay

RELEASED = Path(__file__).parent / "data" / "store-0.1.0.db"
TINY = {"task": "detect", "model": "gnp", "method": "edge", "n": [8, 9], "trials": 3}
RECOVER = {"task": "recover", "model": "coloring", "n": 30, "q": 3}


class InPlace(Executor):
    """Runs each call at once, on the main thread, as a process pool's worker does."""

    def submit(self, function, *arguments):
        future = Future()
        future.set_result(function(*arguments))
        return future


@settings(max_examples=10)
@given(st.lists(st.tuples(st.sets(st.integers(4, 8), min_size=1), st.integers(1, 9)), min_size=2, max_size=3))
def test_any_sequence_of_sweeps_computes_each_trial_once(tmp_path_factory, steps):
    path, known = tmp_path_factory.mktemp("store") / "trials.db", set()
    for sizes, trials in steps:
        wanted = {(n, trial) for n in sizes for trial in range(trials)}
        results = planted.sweep(TINY | {"n": sizes, "trials": trials}, path, executor=InPlace())
        assert results.computed == len(wanted - known)
        assert [(row["n"], row["trial"]) for row in results.rows()] == sorted(wanted)
        known |= wanted
    assert len(read_store(path)) == len(known)


def test_a_trial_replays_alone(sweep, untimed):
    for row in untimed(sweep(TINY)):
        assert replay(TINY, row["trial"], n=row["n"]).row | {"seconds": None} == row
    with pytest.raises(ValueError, match="picks 2 cells"):
        replay(TINY)


def test_an_edited_method_is_run_afresh(sweep, tmp_path):
    def spec(answer):
        return TINY | {"method": lambda graph: answer}

    runs = [sweep(spec(answer), tmp_path / "store") for answer in (0.5, 0.5, 0.25)]
    assert [(run.computed, next(run.rows())["p_value"]) for run in runs] == [(6, 0.5), (0, 0.5), (6, 0.25)]


def test_failures_are_kept_until_retried(sweep, tmp_path):
    def reading(graph):
        return float((tmp_path / "answer").read_text()) if graph.n == 8 else 1.0

    spec, path = TINY | {"method": reading}, tmp_path / "store"
    assert next(sweep(spec, path).rows())["error"].startswith("FileNotFoundError")
    with pytest.raises(FileNotFoundError):
        replay(spec, n=8)
    (tmp_path / "answer").write_text("0.5")
    with pytest.warns(UserWarning, match="your code depends on a file"):
        assert [cell["failed"] for cell in sweep(spec, path).summary()] == [3, 0]
        again = sweep(spec, path, retry=True)
    assert (again.computed, [row["status"] for row in again.rows()]) == (3, ["ok"] * 6)


def test_time_outs_are_recorded():
    def endless(graph):
        while True:
            signal.pause()

    spec = {"task": "recover", "model": "coloring", "n": 300, "q": 24, "time_limit": 1e-4, "method": ["tabu", endless]}
    kept, broken = planted.sweep(spec, executor=InPlace()).rows()
    assert (kept["status"], kept["stopped_by"], kept["valid"]) == ("timeout", "time_limit", True)
    assert (broken["status"], broken["success"]) == ("timeout", False)


def test_a_method_that_keeps_its_own_time_is_not_broken_off(monkeypatch):
    """A worker's first trial also loads the code, which can take longer than a short limit."""
    recover = planted.recover

    def loading(*arguments, **settings):
        time.sleep(1.3)
        return recover(*arguments, **settings)

    monkeypatch.setattr("planted.solving.recover", loading)
    [row] = planted.sweep(RECOVER | {"time_limit": 0.01}, executor=InPlace()).rows()
    assert (row["status"], row["valid"]) == ("timeout", True)


def test_each_trial_names_the_version_that_computed_it(sweep, tmp_path):
    path = tmp_path / "store"
    sweep(TINY | {"trials": 1}, path)
    _execute(path, "UPDATE trials SET planted_version = '0.0.1'")
    with pytest.warns(UserWarning, match="computed by 0.0.1"):
        results = sweep(TINY, path)
    assert [row["planted_version"] for row in results.rows()] == ["0.0.1", *[planted.__version__] * 2] * 2


def test_a_key_that_a_result_would_overwrite_is_refused(sweep):
    with pytest.raises(ValueError, match="'colors' is the name of a column"):
        sweep(RECOVER | {"method": lambda graph, colors: None, "colors": [3, 4]})


def _reports_interrupt(graph):
    return SimpleNamespace(p_value=1.0, stopped_by="interrupt" if graph.n == 9 else None)


def _hides_interrupt(graph):
    from planted.runtime.budget import Budget

    with Budget().interruptible():
        if graph.n == 9:
            signal.raise_signal(signal.SIGINT)
    return 1.0


def test_an_interrupted_trial_is_never_stored(tmp_path):
    results = planted.sweep(TINY | {"method": _reports_interrupt}, tmp_path / "store", executor=InPlace())
    assert results.stopped_by == "interrupt"
    assert {row["n"] for row in read_store(tmp_path / "store").rows()} == {8}


def test_a_worker_does_not_let_a_solver_swallow_ctrl_c():
    with pytest.raises(KeyboardInterrupt):
        replay(TINY | {"method": _hides_interrupt}, n=9)


def test_a_sweep_stops_at_its_time_limit_and_resumes(sweep, tmp_path):
    assert sweep(TINY, tmp_path / "store", time_limit=0).stopped_by == "time_limit"
    assert sweep(TINY, tmp_path / "store").computed == 6


def _execute(path, statement):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(statement)


@pytest.mark.parametrize("kind", ["text", "one byte", "other database", "newer", "cut off"])
def test_other_files_are_refused_untouched(kind, sweep, tmp_path):
    path, cause = tmp_path / "file", {"newer": "version 2", "cut off": "damaged"}.get(kind, "not a store")
    if kind in ("text", "one byte"):
        path.write_text("x" if kind == "one byte" else "p edge 3 0\n" * 100)
    elif kind == "other database":
        _execute(path, "CREATE TABLE trials (x); PRAGMA user_version = 1")
    else:
        sweep(TINY, path)
        _execute(path, "PRAGMA user_version = 2") if kind == "newer" else path.write_bytes(path.read_bytes()[:5000])
    before = path.read_bytes()
    for use in (read_store, lambda path: sweep(TINY, path)):
        with pytest.raises(ValueError, match=cause):
            use(path)
    assert path.read_bytes() == before and list(tmp_path.iterdir()) == [path]


def test_exports_have_a_row_a_trial_and_text_stays_text(sweep, tmp_path):
    texts = ["=1+1", "@x", 'a,"b"\nc', "é"]
    results = sweep(TINY | {"method": lambda graph, note, shift: 0.0, "note": texts, "shift": -1, "n": 8, "trials": 1})
    results.to_csv(tmp_path / "out.csv")
    with open(tmp_path / "out.csv", newline="", encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream))
    assert [row["note"] for row in rows] == ["'=1+1", "'@x", *texts[2:]]
    assert {(row["shift"], row["success"], row["trial"]) for row in rows} == {("-1", "1", "0")}
    frame = results.to_dataframe()
    assert (list(frame.columns), frame["note"].tolist(), frame["success"].mean()) == (list(rows[0]), texts, 1)


def test_a_store_of_release_0_1_0_opens_whole_and_resumes(sweep, tmp_path, recwarn):
    path = shutil.copy(RELEASED, tmp_path / "store")
    read_store(path).to_csv(tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == RELEASED.with_suffix(".csv").read_text()
    spec = {"task": "recover", "model": "coloring", "n": [30, 40], "q": [3, "sqrt(n)"], "trials": 2, "effort": 0.01}
    assert sweep(spec, path).computed == 0


ENDLESS = "WITH RECURSIVE up(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM up) SELECT i AS cell, i AS trial FROM up"


@pytest.mark.parametrize(
    "damage",
    [
        *(f"UPDATE cells SET parameters = json_remove(parameters, '$.{key}')" for key in ("task", "model")),
        "UPDATE cells SET parameters = json_remove(parameters, '$.n') WHERE id = 1",
        "UPDATE cells SET parameters = json_set(parameters, '$.q', json('[1]')) WHERE id = 1",
        "UPDATE cells SET parameters = json_set(parameters, '$.p', NULL) WHERE id = 1",
        "UPDATE cells SET rules = '[]'",
        "UPDATE cells SET rules = json_object('q_rule', 1)",
        pytest.param(
            f"DELETE FROM trials WHERE cell > 1; UPDATE trials SET results = '{{\"x\": {'[' * 900}{']' * 900}}}'",
            id="deep",
        ),
        pytest.param(f"UPDATE cells SET rules = '{'[' * 90000}'", id="deeper"),
        "UPDATE trials SET seconds = 'long'",
        "UPDATE trials SET error = NULL",
        f"DROP TABLE trials; CREATE VIEW trials AS {ENDLESS}",
        f"CREATE TRIGGER stall AFTER INSERT ON Trials BEGIN SELECT COUNT(*) FROM ({ENDLESS}); END",
    ],
)
def test_a_damaged_store_is_refused_in_a_line(damage, cli):
    _execute(shutil.copy(RELEASED, "store"), damage)
    assert cli("plot", "store").refused("store is damaged")


def test_a_users_own_views_and_indexes_are_no_damage(tmp_path):
    path = shutil.copy(RELEASED, tmp_path / "store")
    _execute(path, "CREATE VIEW slow AS SELECT * FROM trials; CREATE INDEX by_time ON trials (seconds); VACUUM")
    assert len(read_store(path)) == len(read_store(RELEASED))


def test_trials_on_the_sparse_graphs_of_release_0_1_0_are_kept_apart(sweep, tmp_path):
    spec, path = TINY | {"n": 5000, "p": 0.001, "method": lambda graph: 0.5}, tmp_path / "store"
    sweep(spec, path)
    _execute(path, "UPDATE cells SET parameters = replace(parameters, ', \"graph_version\": 2', '')")
    assert sweep(spec, path).computed == 3
    assert read_store(path).values("graph_version") == [None, 2]
