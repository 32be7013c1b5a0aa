"""Real workers, drivers and a Dask scheduler, all on this machine and on loopback."""

import json
import os
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import psutil
import pytest

import planted
from planted.experiments import executors, read_store

pytestmark = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")

SEARCH = {"task": "recover", "model": "coloring", "trials": 3, "effort": 0.01, "n": 120, "q": [4, 16]}
SEARCH |= {"method": ["auto", "spectral"], "told": [True, False]}

# No __main__ guard, and a method of the script's own. It never gets past the larger graphs until told to.
SCRIPT = """
import os, time, planted

def patient(graph, rng):
    while graph.n == 9 and rng % 8 == 0 and not os.path.exists("go"):
        time.sleep(0.01)
    return graph.density

spec = {"task": "detect", "model": "gnp", "n": [8, 9], "trials": 100, "method": patient}
results = planted.sweep(spec, "store", workers=1)
print(results.stopped_by, results.computed)
"""


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Start Python in an empty folder. Whatever is still running at the end is killed."""
    monkeypatch.chdir(tmp_path)
    processes = []

    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"}
        command = [sys.executable, *map(str, arguments)]
        processes.append(psutil.Popen(command, stdout=subprocess.PIPE, env=environment, start_new_session=True))
        return processes[-1]

    yield run
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
        process.communicate(timeout=120)


def _stored():
    try:
        return list(read_store("store").rows())
    except (FileNotFoundError, ValueError):
        return []


def _intact():
    with closing(sqlite3.connect("store")) as connection:
        return connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def _alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_driver_loses_nothing_and_leaves_no_worker(blow, start, tmp_path, wait_until):
    (tmp_path / "script.py").write_text(SCRIPT)
    driver = start("script.py")
    wait_until(_stored)
    workers = driver.children()
    os.killpg(driver.pid, blow) if blow == signal.SIGINT else driver.kill()  # A terminal signals the whole group.
    assert driver.communicate(timeout=120)[0].startswith(b"interrupt") == (blow == signal.SIGINT)
    wait_until(lambda: not any(map(_alive, workers)))
    before = _stored()
    (tmp_path / "go").touch()
    assert start("script.py").communicate(timeout=120)[0].split() == [b"trials", b"%d" % (200 - len(before))]
    after = _stored()
    assert 0 < len(before) < 200 and all(row in after for row in before) and _intact()
    assert [(row["n"], row["trial"], row["status"]) for row in after] == [
        (n, t, "ok") for n in (8, 9) for t in range(100)
    ]


def test_a_worker_that_loky_has_replaced_ends_with_the_driver_too(start, wait_until):
    script = """
import os, time
from planted.experiments.executors import local_pool

def seem_to_leak():
    from loky import process_executor
    process_executor._MEMORY_LEAK_CHECK_DELAY, process_executor._MAX_MEMORY_LEAK_SIZE = 0, -10**12
    return os.getpid()

with local_pool(1) as pool:
    first = pool.executor.submit(seem_to_leak).result()
    while (worker := pool.executor.submit(os.getpid).result()) == first:
        pass
    print(worker, flush=True)
    time.sleep(600)
"""
    driver = start("-W", "ignore", "-c", script)
    worker = psutil.Process(int(driver.stdout.readline()))
    driver.kill()
    wait_until(lambda: not _alive(worker))


@pytest.mark.parametrize("blow", ["SIGTERM", "SIGHUP"])
def test_a_scheduler_that_signals_the_whole_job_ends_the_command_as_ctrl_c_does(blow, start, tmp_path, wait_until):
    (tmp_path / "spec").write_text('task = "detect"\nmodel = "gnp"\nn = 8\nmethod = "edge"\ntrials = 100_000_000')
    main = "import signal; signal.signal(signal.SIGHUP, signal.SIG_DFL); from planted.cli.main import main; main()"
    driver = start("-c", main, "sweep", "spec", "--store", "store", "--csv", "rows.csv", "--workers", 1, "--json")
    wait_until(_stored)
    os.killpg(driver.pid, getattr(signal, blow))
    report = json.loads(driver.communicate(timeout=120)[0])
    assert (driver.returncode, report["stopped_by"], report["failed"]) == (130, "interrupt", 0)
    assert report["trials"] == len(_stored()) == len((tmp_path / "rows.csv").read_text().splitlines()) - 1


def test_two_sweeps_share_a_store(start, tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT.replace("100", "2000"))
    (tmp_path / "go").touch()
    drivers = [start("script.py") for _ in range(2)]
    assert all(driver.communicate(timeout=120)[0].startswith(b"trials") for driver in drivers) and _intact()
    assert [(row["n"], row["trial"]) for row in _stored()] == [(n, trial) for n in (8, 9) for trial in range(2000)]


def test_a_trial_that_kills_its_worker_is_recorded_alone():
    def fatal(graph):
        return os._exit(1) if graph.n == 9 else 0.5

    results = planted.sweep({"task": "detect", "model": "gnp", "n": [7, 8, 9, 10], "method": fatal}, workers=1)
    assert [row["status"] for row in results.rows()] == ["ok", "ok", "failed", "ok"]


def test_trials_that_do_not_fit_together_take_turns(monkeypatch, tmp_path):
    def alone(graph):
        (tmp_path / "busy").mkdir()
        time.sleep(0.01)
        (tmp_path / "busy").rmdir()
        return 0.5

    with ThreadPoolExecutor(4) as threads:
        pool = executors.Pool(threads, lambda: 4, memory=1)
        monkeypatch.setattr("planted.experiments.runner.borrowed_pool", lambda *_: pool)
        results = planted.sweep(
            {"task": "detect", "model": "gnp", "n": 8, "method": alone, "trials": 9}, executor=threads
        )
    assert [row["status"] for row in results.rows()] == ["ok"] * 9


def test_slow_trials_after_many_fast_ones_go_to_different_workers(sweep, tmp_path, wait_until):
    def meeting(graph, place):
        if place >= 98:
            (tmp_path / str(place)).touch()
            wait_until(lambda: len(list(tmp_path.iterdir())) == 2)
        return 0.5

    results = sweep({"task": "detect", "model": "gnp", "n": 4, "method": meeting, "place": range(100)})
    assert [row["status"] for row in results.rows()] == ["ok"] * 100


@pytest.fixture
def cluster(start, tmp_path, wait_until, monkeypatch):
    """The address of a scheduler, and its two workers."""
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(executors, "CONNECT_SECONDS", 120)
    loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    file = tmp_path / "scheduler.json"
    scheduler = start("-m", "dask", "scheduler", *loopback, "--port", 0, "--scheduler-file", file)
    address = json.loads(wait_until(lambda: file.exists() and file.read_text()))["address"]
    options = ["--nthreads", 1, "--no-nanny", "--local-directory", tmp_path]
    workers = [start("-m", "dask", "worker", address, *loopback, *options) for _ in range(2)]
    with distributed.Client(address, timeout=120, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=120)
    sockets = [link for process in (scheduler, *workers) for link in process.net_connections()]
    assert {link.laddr.ip for link in sockets} == {"127.0.0.1"}
    return address, workers


def test_one_worker_two_workers_and_dask_agree_and_dask_outlives_a_worker(cluster, untimed, tmp_path):
    address, workers = cluster
    alone = untimed(planted.sweep(SEARCH, workers=1))
    assert {row["stopped_by"] for row in alone} >= {"goal", "effort"}
    assert untimed(planted.sweep(SEARCH, workers=2)) == alone == untimed(planted.sweep(SEARCH, scheduler=address))
    victim = workers[0].pid

    def stalling(graph):
        if os.getpid() == victim:
            (tmp_path / "held").touch()
            time.sleep(600)
        time.sleep(0.01)
        return graph.density

    def kill_in_mid_trial(*_):
        if (tmp_path / "held").exists() and workers[0].poll() is None:
            workers[0].kill()

    spec = {"task": "detect", "model": "gnp", "n": 8, "trials": 40, "method": stalling}
    results = planted.sweep(spec, scheduler=address, progress=kill_in_mid_trial)
    assert workers[0].wait() == -signal.SIGKILL
    assert [(row["trial"], row["status"]) for row in results.rows()] == [(trial, "ok") for trial in range(40)]


@pytest.mark.parametrize("listening", [False, True])
def test_an_unreachable_scheduler_is_named_and_no_store_is_made(listening, monkeypatch, tmp_path):
    pytest.importorskip("distributed")
    monkeypatch.setattr(executors, "CONNECT_SECONDS", 0.3)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        if listening:
            unused.listen()
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(ConnectionError, match=f"no Dask scheduler answers at {address}"):
            planted.sweep(SEARCH, tmp_path / "store", scheduler=address)
    assert not list(tmp_path.iterdir())
