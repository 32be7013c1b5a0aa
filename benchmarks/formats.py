"""Reading and writing graph files: speed, memory, and growth with size."""

import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import harness
import networkx as nx
import numpy as np
import pandas as pd
import scipy.sparse

import planted
from planted.formats import InputWarning, write_graphs
from planted.graph import as_graph

_MEASURE = """
import sys, warnings, planted, psutil
warnings.simplefilter("ignore")
planted.read_graph(sys.argv[1]).edge_count
before = psutil.Process().memory_info().rss
graph = planted.read_graph(sys.argv[2])
peak = int(next(line for line in open("/proc/self/status") if line.startswith("VmHWM")).split()[1]) * 1024
print(peak - before, sum(part.nbytes for part in graph.neighbor_lists()) if graph.sparse else graph.rows.nbytes)
"""


def _random_graph(n, options):
    return planted.ErdosRenyi(n).sample(rng=options.seed).graph


def _read(path):
    """The seconds that a warm read takes: the best of two."""
    return min(harness.timed(list, planted.read_graphs(path))[1] for _ in range(2))


def _speed(path):
    seconds = _read(path)
    return f"{path.stat().st_size / 1e6 / seconds:,.0f} MB/s ({path.stat().st_size / 1e6:,.0f} MB in {seconds:.2f} s)"


def text(options):
    """DIMACS and numeric edge lists, at the usual size and at ten times the bytes."""
    with tempfile.TemporaryDirectory() as folder:
        for suffix in (".col", ".txt", ".csv"):
            for n in (2000, 6300):
                planted.write_graph(_random_graph(n, options), path := Path(folder, "graph" + suffix))
                harness.row(f"read {suffix}, n = {n:,}", "200 MB/s", _speed(path))
        planted.write_graph(_random_graph(2000, options), path := Path(folder, "graph.txt"))
        harness.row("peers on .txt, n = 2,000", "", _peers(path))


def _peers(path):
    size = path.stat().st_size / 1e6
    pandas_seconds = harness.timed(pd.read_csv, path, sep=" ", header=None)[1]
    networkx_seconds = harness.timed(nx.read_edgelist, path, nodetype=int)[1]
    return f"pandas.read_csv (no graph) {size / pandas_seconds:.0f} MB/s, networkx {size / networkx_seconds:.0f} MB/s"


def untidy(options):
    """Edge lists as they come: shuffled sparse ids, Windows line ends, weights, names."""
    rng = np.random.default_rng(options.seed)
    ends = rng.choice(10**9, 5000, replace=False)[rng.integers(5000, size=(1_000_000, 2))].tolist()
    kinds = {
        "shuffled nine-digit ids, CRLF": ("{}\t{}\r\n", "200 MB/s"),
        "the same with weights": ("{},{},0.731\n", "200 MB/s"),
        "text names": ("v{},v{}\n", ""),
    }
    with tempfile.TemporaryDirectory() as folder:
        for kind, (line, target) in kinds.items():
            (path := Path(folder, "graph.txt")).write_bytes("".join(line.format(*pair) for pair in ends).encode())
            harness.row(f"read an edge list, {kind}", target, _speed(path))


def graph6(options):
    with tempfile.TemporaryDirectory() as folder:
        for n, count in ((8, 10_000), (30, 1000), (200, 1), (2000, 1)):
            write_graphs([_random_graph(n, options)] * count, path := Path(folder, "graph.g6"))
            ours, theirs = _read(path), harness.timed(nx.read_graph6, path)[1]
            measured = f"{theirs / ours:,.0f}× ({1e3 * ours:.1f} ms against {1e3 * theirs:,.0f} ms)"
            harness.row(f"read graph6, {count:,} of n = {n:,}", "20× networkx", measured)


def memory(options):
    """The growth of a process's peak resident memory while it reads. Linux only."""
    with tempfile.TemporaryDirectory() as folder:
        graph = planted.ErdosRenyi(30_000, p=0.02).sample(rng=options.seed).graph
        for suffix in (".col", ".txt", ".g6", ".col.b"):
            planted.write_graph(_random_graph(200, options), small := Path(folder, "small" + suffix))
            planted.write_graph(graph, path := Path(folder, "graph" + suffix))
            output = subprocess.check_output([sys.executable, "-c", _MEASURE, small, path])
            grown, matrix = (int(word) / 1e6 for word in output.split())
            measured = (
                f"{grown:.0f} MB, for a matrix of {matrix:.0f} MB and a file of {path.stat().st_size / 1e6:.0f} MB"
            )
            harness.row(f"memory to read {suffix}, n = 30,000", "near the bit matrix", measured)


def _sparse_graph(n, options):
    """A random graph with ten edges for each vertex."""
    return planted.Graph.from_edges(
        n, np.random.default_rng(options.seed).integers(n, size=(10 * n, 2), dtype=np.int32)
    )


def _sparse_files(n, suffixes, options):
    graph = _sparse_graph(n, options)
    with tempfile.TemporaryDirectory() as folder:
        for suffix in suffixes:
            planted.write_graph(_sparse_graph(5000, options), path := Path(folder, "graph" + suffix))
            planted.read_graph(path)
            written = harness.timed(planted.write_graph, graph, path)[1]
            seconds, peak = harness.timed_process(harness.COMMAND, "info", path, stderr=subprocess.DEVNULL)
            measured = f"{seconds:.1f} s, {peak:.2f} GB (written in {written:.1f} s)"
            harness.row(f"planted info on {suffix}, n = {n:,}, 10n edges", "60 s, 5 GB" * (n == 10**7), measured)
            if suffix == ".txt" and n < 10**7:
                seconds = harness.timed(pd.read_csv, path, sep=" ", header=None)[1]
                harness.row("pandas.read_csv on the same (no graph)", "", f"{seconds:.1f} s")
            path.unlink()


def sparse(options):
    """Files of a million vertices and ten million edges, through the command."""
    _sparse_files(10**6, (".col", ".txt", ".graph", ".mtx", ".s6"), options)


def adapters(options):
    """Other libraries' sparse graphs, and edge lists with names, at two sizes."""
    as_graph(nx.path_graph(5000))
    for n in (10**5, 10**6):
        u, v = _sparse_graph(n, options).edges().T
        objects = {
            "a SciPy matrix": scipy.sparse.csr_array((np.ones(u.size, np.int8), (u, v)), (n, n)),
            "a pandas edge table": pd.DataFrame({"source": u, "target": v}),
        }
        for kind, theirs in objects.items():
            harness.row(f"{kind}, n = {n:,}, 10n edges", "", f"{harness.timed(as_graph, theirs)[1]:.2f} s")
    for n in (10**4, 10**5):
        graph = _sparse_graph(n, options).renamed([f"v{v}" for v in range(n)])
        seconds = harness.timed(as_graph, nx.Graph(graph.edges().tolist()))[1]
        harness.row(f"a networkx graph, n = {n:,}, 10n edges", "", f"{seconds:.2f} s")
        with tempfile.TemporaryDirectory() as folder:
            planted.write_graph(graph, path := Path(folder, "graph.csv"))
            harness.row(f"read .csv with text names, n = {n:,}, 10n edges", "", _speed(path))


def HUGE(options):
    _sparse_files(10**7, (".col", ".txt"), options)


def solutions(options):
    """A coloring of ten million vertices."""
    n = 10**7
    graph, labels = planted.Graph.from_edges(n, [(0, 1)]), np.random.default_rng(options.seed).integers(30, size=n)
    with tempfile.TemporaryDirectory() as folder:
        for suffix in (".sol", ".csv", ".json"):
            written = harness.timed(planted.write_solution, labels, path := Path(folder, "s" + suffix), graph=graph)[1]
            measured = (
                f"written in {written:.1f} s, read in {harness.timed(planted.read_solution, path, graph)[1]:.1f} s"
            )
            harness.row(f"a solution of {n:,} labels as {suffix}", "a few seconds", measured)


def binary(options):
    with tempfile.TemporaryDirectory() as folder:
        for n in (31_600, 100_000):
            planted.write_graph(_random_graph(n, options), path := Path(folder, "graph.col.b"))
            seconds = harness.timed(planted.read_graph, path)[1]
            harness.row(f"read binary DIMACS, n = {n:,}", "10 s" if n == 100_000 else "", f"{seconds:.2f} s")


def pipe(options):
    """10,000 graphs of 8 vertices through one process."""
    rng = np.random.default_rng(options.seed)
    lines = b"".join(
        b"G" + bytes(63 + np.append(rng.integers(64, size=4), 4 * rng.integers(16)).astype(np.uint8)) + b"\n"
        for _ in range(10_000)
    )
    for command, target in (("info", ""), ("solve", "20 s")):
        subprocess.run([harness.COMMAND, command, "-"], input=lines[:700], capture_output=True, check=True)
        start = time.perf_counter()
        output = subprocess.check_output([harness.COMMAND, command, "-", "--json"], input=lines)
        harness.row(
            f"{len(output.splitlines()):,} graphs of 8 vertices piped through {command}",
            target,
            f"{time.perf_counter() - start:.1f} s",
        )


def public(options):
    """Every public file has the size that its folder's index lists."""
    if options.graphs is None:
        return harness.row("public files", "", "skipped: needs --graphs")
    index = pd.read_csv(options.graphs / "index.csv")
    graphs = (planted.read_graph(options.graphs / name) for name in index["file"])
    sizes = [[graph.n, graph.edge_count] for graph in graphs]
    right = (index[["vertices", "edges"]].to_numpy() == sizes).all(axis=1)
    harness.row("public files with their listed sizes", len(index), right.sum())


if __name__ == "__main__":
    warnings.simplefilter("ignore", InputWarning)
    jobs = text, untidy, graph6, memory, sparse, adapters, solutions, binary, pipe, public, HUGE
    harness.run({job.__name__: job for job in jobs}, __doc__)
