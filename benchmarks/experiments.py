"""Sweeps: overhead, the gain from a second core, flat memory, resuming, and the report."""

import json
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import harness
from harness import COMMAND, row, timed, timed_process

import planted

TINY = {"task": "detect", "model": "gnp", "method": "edge", "n": list(range(8, 18))}


def _write(folder, spec):
    path = Path(folder) / "spec.toml"
    path.write_text("".join(f"{key} = {json.dumps(value)}\n" for key, value in spec.items()))
    return path


def overhead(options):
    """The method does nothing, so what is left is the harness, the store and drawing a graph of 8 vertices."""
    trials, model = 30_000, planted.ErdosRenyi(8)
    spec = {"task": "detect", "model": model, "method": lambda graph: 1.0, "trials": trials, "seed": options.seed}
    model.sample(rng=0)
    _, drawing = timed(lambda: [model.sample(rng=seed, workers=1).graph.n for seed in range(trials)])
    with tempfile.TemporaryDirectory() as folder:
        _, seconds = timed(planted.sweep, spec, Path(folder) / "store", workers=1)
    measured = f"{1e3 * (seconds - drawing) / trials:.3f} ms ({1e3 * seconds / trials:.3f} ms with the graph)"
    row(f"Overhead a trial: {trials:,} empty trials, one worker, its start included", "1 ms", measured)


def cores(options):
    spec = {"task": "recover", "model": "coloring", "n": 1000, "q": [40, 50, 60], "trials": 130, "effort": 0.01}
    with tempfile.TemporaryDirectory() as folder:
        path = _write(folder, {**spec, "seed": options.seed})
        timed_process(COMMAND, "sweep", path, "--store", f"{path}.warm", "--trials", 3)
        one, two = (
            timed_process(COMMAND, "sweep", path, "--store", f"{path}.{workers}", "--workers", workers)[0]
            for workers in (1, 2)
        )
    row(
        "`planted sweep`, 390 recoveries, two workers against one",
        "1.8×",
        f"{one / two:.2f}× ({one:.1f} s, {two:.1f} s)",
    )


def many(options):
    with tempfile.TemporaryDirectory() as folder:
        path = _write(folder, {**TINY, "seed": options.seed})
        runs = {}
        for trials in (1000, 10_000):
            command = COMMAND, "sweep", path, "--store", f"{path}.{trials}", "--trials", trials
            runs[trials] = timed_process(*command, "--csv", f"{path}.csv")
        (_, few), (seconds, peak) = runs.values()
        measured = f"driver's peak {1e3 * peak:.0f} MB, against {1e3 * few:.0f} MB for 10,000; {seconds:.1f} s"
        row("100,000 tiny trials, with their CSV", "flat memory", measured)
        row("Resuming that store", "2 s", f"{timed_process(*command)[0]:.2f} s")


def small(options):
    with tempfile.TemporaryDirectory() as folder:
        path = _write(folder, {"task": "recover", "model": "coloring", "n": 50, "q": [3, 5], "trials": 5})
        for name, arguments in (("sweep", [path, "--store"]), ("plot", [])):
            seconds, _ = timed_process(COMMAND, name, *arguments, Path(folder) / "store")
            row(f"`planted {name}`, 10 trials at n = 50", "2 s", f"{seconds:.2f} s")


def unreachable(options):
    with tempfile.TemporaryDirectory() as folder, socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        silent.listen()  # It takes the connection and never answers, which is the slowest way to fail.
        path, start = _write(folder, TINY), time.perf_counter()
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        command = [COMMAND, "sweep", path, "--store", f"{path}.db", "--scheduler", address]
        status = subprocess.run(command, capture_output=True).returncode
    row("A scheduler that does not answer", "15 s", f"exit {status} after {time.perf_counter() - start:.1f} s")


def report(options):
    with tempfile.TemporaryDirectory() as folder:
        seconds, _ = timed_process(COMMAND, "reproduce", "-o", Path(folder) / "report.html", "--seed", options.seed)
    row("`planted reproduce`", "300 s", f"{seconds:.0f} s")


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (overhead, cores, many, small, unreachable)}
    harness.run({**jobs, "REPORT": report}, __doc__)
