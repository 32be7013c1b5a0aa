"""Large sparse graphs: the linear-time steps beside their peers, `solve` on real graphs, and growth with size."""

import importlib.util
import tempfile
import warnings
from pathlib import Path

import harness
import numpy as np
from scipy.spatial import Delaunay

import planted
from planted.checker.solutions import check_partition
from planted.checker.subjects import fingerprint
from planted.graph.cores import cores
from planted.graph.hard_parts import hard_parts
from planted.runtime.budget import Budget
from planted.search.coloring.dsatur import dsatur, first_fit
from planted.search.sets.degeneracy import largest_clique

# The file, the time limit, and the target.
REAL = [
    ("deezer-HU.col.xz", 1, "optimal in 0.1 s"),
    ("email-Enron.col.xz", 2, "20..24 in 0.5 s; 23 colors in 2 s"),
    ("soc-Slashdot0902.col.xz", 2, "27..30 in 0.5 s; 29 colors in 2 s"),
    ("copter2.graph.xz", 5, "5..7 in 5 s"),
    ("p2p-Gnutella31.col.xz", 5, "4..5 in 5 s"),
    ("mdual.graph.xz", 5, "optimal in 1 s"),
]
_RUSTWORKX_EDGES = 5_000_000  # On the largest graph it would take longer than all the rest of the job.


def _from_edges(n, edges):
    with warnings.catch_warnings(action="ignore"):
        return planted.Graph.from_edges(n, edges)


def _chung_lu_edges(n, seed):
    """10n edges, whose ends are drawn with weights (i + 10)^(−2/3) and then shuffled."""
    rng, ends = np.random.default_rng(seed), np.empty((20, n), np.int32)
    order, low, high = rng.permutation(n), 10 ** (1 / 3), (n + 10) ** (1 / 3)
    for some in ends:
        some[:] = order[(rng.uniform(low, high, n) ** 3 - 10).astype(np.int64).clip(0, n - 1)]
    return ends.reshape(-1, 2)


def _chung_lu(n, seed):
    return _from_edges(n, _chung_lu_edges(n, seed))


def _mesh(n, seed):
    triangles = Delaunay(np.random.default_rng(seed).random((n, 2))).simplices
    return _from_edges(n, triangles[:, [0, 1, 1, 2, 0, 2]].reshape(-1, 2))


def _graphs(options):
    """The name, graph, time limit and target of each case."""
    for name, limit, target in REAL:
        if (graph := harness.public_graph(options, f"sparse/{name}")) is not None:
            yield name.split(".")[0], graph.renamed(None), limit, target
    yield "Delaunay mesh, 10⁶ points", _mesh(10**6, options.seed), 5, "optimal in 5 s, in 0.6 GB"
    yield "Chung-Lu, 10⁷ edges", _chung_lu(10**6, options.seed), 5, "26..28 in 5 s, in 1 GB"


def _clique(graph):
    found = []
    for _ in largest_clique(graph, Budget(), on_found=found.append):
        pass
    return found[-1]


def _warm():
    graph = _chung_lu(20_000, 0)
    check_partition(graph, dsatur(graph)), first_fit(graph), _clique(graph)
    for colors in (2, 20):
        hard_parts(graph, colors, Budget())


def _peers(graph):
    """What the peers that are installed make of `graph`. Building their graphs is not timed."""
    if importlib.util.find_spec("igraph"):
        import igraph

        colors, seconds = harness.timed(igraph.Graph(graph.n, graph.edges()).vertex_coloring_greedy, "dsatur")
        yield f"igraph {max(colors) + 1} in {seconds:.3f} s"
    if importlib.util.find_spec("rustworkx") and graph.edge_count <= _RUSTWORKX_EDGES:
        import rustworkx

        theirs = rustworkx.PyGraph()
        theirs.add_nodes_from(range(graph.n))
        theirs.add_edges_from_no_data(list(map(tuple, graph.edges().tolist())))
        strategy = rustworkx.ColoringStrategy.Saturation
        colors, seconds = harness.timed(rustworkx.graph_greedy_color, theirs, strategy=strategy)
        yield f"rustworkx {max(colors.values()) + 1} in {seconds:.3f} s"


def first_answers(options):
    _warm()
    for name, graph, _, _ in _graphs(options):
        clique, seconds = harness.timed(_clique, graph)
        harness.row(f"largest clique, {name}", "", f"{len(clique)} in {seconds:.3f} s")
        labels, seconds = harness.timed(dsatur, graph)
        ours = f"{labels.max() + 1} colors in {seconds:.3f} s"
        harness.row(f"DSATUR, {name}", "2× the peers", "; ".join([ours, *_peers(graph)]))


def solving(options):
    for graph in (_chung_lu(50_000, 0), _mesh(20_000, 0)):
        planted.solve(graph, time_limit=1)
    for name, graph, limit, target in _graphs(options):
        found = planted.solve(graph, time_limit=limit)
        steps = [f"{each['lower_bound']}..{each['colors']} after {each['seconds']:.2f} s" for each in found.history]
        harness.row(f"solve, {name}", target, ", ".join(steps[-3:]))


def memory(options):
    """The whole command, on a DIMACS file."""
    with tempfile.TemporaryDirectory() as folder:
        for name, graph, _, _ in _graphs(options):
            planted.write_graph(graph, path := Path(folder, "graph.col"))
            command = harness.COMMAND, "solve", path, "--time-limit", 5, "-o", path.with_suffix(".sol")
            target = "" if graph.n >= 10**6 else "0.35 GB"
            harness.row(f"command, {name}", target, "{:.1f} s, {:.2f} GB".format(*harness.timed_process(*command)))


def _steps(n, options):
    graph, seconds = harness.timed(_from_edges, n, _chung_lu_edges(n, options.seed))
    times = {"lists": seconds, "cores": harness.timed(cores, graph)[1]}
    clique, times["clique"] = harness.timed(_clique, graph)
    labels, times["greedy coloring"] = harness.timed(first_fit, graph)
    _, times["reduction"] = harness.timed(hard_parts, graph, len(clique), Budget())
    _, times["check"] = harness.timed(check_partition, graph, labels)
    _, times["hash"] = harness.timed(fingerprint, graph)
    return f"{len(clique)}..{labels.max() + 1}; " + ", ".join(f"{step} {time:.2f} s" for step, time in times.items())


def growth(options):
    _warm()
    for n in (10**5, 10**6, 10**7):
        harness.row(f"steps, Chung-Lu, {10 * n:,} edges", "10× the edges, 10× the time", _steps(n, options))


def from_a_file(options):
    with tempfile.TemporaryDirectory() as folder:
        graph, solution, proof = (Path(folder, name) for name in ("graph.col", "graph.sol", "proof.json"))
        for n, limit, target in [(10**5, 0.5, ""), (10**6, 5, "1 GB"), (10**7, 50, "120 s, 8 GB")]:
            planted.write_graph(_chung_lu(n, options.seed), graph)
            outputs = "-o", solution, "--certificate", proof
            solved = harness.timed_process(harness.COMMAND, "solve", graph, "--time-limit", limit, *outputs)
            checked = harness.timed_process(harness.COMMAND, "verify", graph, solution, proof)
            measured = "solve {:.1f} s, {:.2f} GB; verify {:.1f} s, {:.2f} GB".format(*solved, *checked)
            harness.row(f"commands, Chung-Lu, {10 * n:,} edges", target, measured)


if __name__ == "__main__":
    harness.run(
        {"first": first_answers, "solve": solving, "memory": memory, "growth": growth, "FILES": from_a_file}, __doc__
    )
