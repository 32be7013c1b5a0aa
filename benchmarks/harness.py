"""What the benchmark scripts share: their options, timing, and one table row a target."""

import argparse
import subprocess
import sys
import time
import warnings
from pathlib import Path

import numpy as np
import psutil

import planted

COMMAND = str(Path(sys.executable).with_name("planted"))


def run(jobs, description):
    """Run the jobs named on the command line, or all but those in capitals (long ones). Each gets the options."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"any of: {', '.join(jobs)}")
    parser.add_argument(
        "--graphs", type=Path, help="the folder of public graphs; jobs that need it are skipped without"
    )
    parser.add_argument("--seed", type=int, default=int(time.time()), help="first seed (default: fresh)")
    options = parser.parse_args()
    if unknown := set(options.jobs) - set(jobs):
        parser.error(f"unknown jobs: {', '.join(sorted(unknown))}")
    print(f"First seed: {options.seed}\n\n| Job | Target | Measured |\n|---|---|---|", flush=True)
    for name in options.jobs or [name for name in jobs if not name.isupper()]:
        jobs[name](options)


def row(job, target, measured):
    print(f"| {job} | {target} | {measured} |", flush=True)


def timed(function, *arguments, **options):
    """A call's result and its wall time."""
    start = time.perf_counter()
    return function(*arguments, **options), time.perf_counter() - start


def timed_process(*command, **options):
    """A process's wall time and its peak resident memory in GB (sampled). Its output is discarded."""
    start, peak = time.perf_counter(), 0
    with psutil.Popen([str(part) for part in command], stdout=subprocess.DEVNULL, **options) as process:
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.005)
    if process.returncode not in (0, 1):
        raise RuntimeError(f"{command} exited with status {process.returncode}")
    return time.perf_counter() - start, peak / 1e9


def public_graph(options, name, seed=0):
    """A public graph with its vertices shuffled and its comments gone; None, with a row that says so, if not given."""
    if options.graphs is None:
        row(name, "", "skipped: needs --graphs")
        return None
    with warnings.catch_warnings(action="ignore"):
        graph = planted.read_graph(options.graphs / name)
    return graph.subgraph(np.random.default_rng([options.seed, seed]).permutation(graph.n))
