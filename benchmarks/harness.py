"""What the benchmark scripts share: their options, timing, and one table row a target."""

import argparse
import fnmatch
import json
import os
import subprocess
import sys
import tempfile
import time
import warnings
from contextlib import suppress
from dataclasses import dataclass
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


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def heading(*titles):
    print(f"\n| {' | '.join(titles)} |\n{'|---' * len(titles)}|", flush=True)


def timed(function, *arguments, **options):
    """A call's result and its wall time."""
    start = time.perf_counter()
    return function(*arguments, **options), time.perf_counter() - start


def timed_process(*command, **options):
    """A process's wall time and its peak memory in GB, children included (sampled). Its output is dropped."""
    start, peak = time.perf_counter(), 0
    with psutil.Popen([str(part) for part in command], stdout=subprocess.DEVNULL, **options) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children()]))
            time.sleep(0.02)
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


@dataclass(frozen=True)
class Solved:
    """What ``planted solve`` gave and ``planted verify`` accepted, with the wall time of each whole command."""

    lower_bound: int
    colors: int
    method: str
    seconds: float
    check_seconds: float

    TITLES = ("Bounds", "Proof", "Solve, s", "Verify, s")

    @property
    def optimal(self):
        return self.lower_bound == self.colors

    @property
    def checked_in_time(self):
        return self.check_seconds <= max(2, self.seconds)

    def cells(self):
        return interval(self.lower_bound, self.colors), self.method, f"{self.seconds:.1f}", f"{self.check_seconds:.1f}"


def interval(lower, upper):
    return str(lower) if lower == upper else f"{lower}..{upper}"


def _compiled_kernels():
    return len(list(Path(os.environ.get("NUMBA_CACHE_DIR") or Path(planted.__file__).parent).rglob("*.nbc")))


def _timed_command(*arguments):
    """The JSON that a command prints, and its wall time. A run that had to compile a kernel is repeated."""
    while True:
        before = _compiled_kernels()
        done, seconds = timed(subprocess.run, [COMMAND, *map(str, arguments), "--json"], capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"planted {arguments[0]} exited with {done.returncode}: {done.stdout}{done.stderr}")
        if _compiled_kernels() == before:
            return json.loads(done.stdout), seconds


def solve_and_verify(graph, time_limit):
    """Write `graph` as DIMACS text under a neutral name, solve it, and verify both results in a fresh process."""
    with tempfile.TemporaryDirectory() as folder:
        path, solution, certificate = (Path(folder, name) for name in ("graph.col", "graph.sol", "proof.json"))
        planted.write_graph(planted.Graph.from_edges(graph.n, graph.edges()), path)
        found, seconds = _timed_command(
            "solve", path, "--time-limit", time_limit, "-o", solution, "--certificate", certificate
        )
        verdict, check_seconds = _timed_command("verify", path, solution, certificate)
    if verdict["optimal"] != found["optimal"]:
        raise RuntimeError(f"solve gave {found['lower_bound']}..{found['colors']}, and verify: {verdict['reason']}")
    return Solved(found["lower_bound"], found["colors"], found["bound_method"], seconds, check_seconds)


def suite_options(parser, names, time_limit):
    """The options of a script that solves graphs. ``names(options)`` gives all, and ``options.names`` the chosen."""
    parser.add_argument("names", nargs="*", metavar="NAME", help="graphs to run, with * as a wildcard (default: all)")
    parser.add_argument("--time-limit", type=float, default=time_limit, help=f"seconds a graph (default: {time_limit})")
    parser.add_argument("--seed", type=int, default=int(time.time()), help="seed of the graphs (default: fresh)")
    options = parser.parse_intermixed_args()
    known = list(names(options))
    if unknown := [pattern for pattern in options.names if not fnmatch.filter(known, pattern)]:
        parser.error(f"no graph is named {', '.join(unknown)}")
    options.names = [name for name in known if any(fnmatch.fnmatch(name, each) for each in options.names or ["*"])]
    print(f"Seed: {options.seed}. Time limit: {options.time_limit:g} s.", flush=True)
    return options
