"""Lower bounds. Every time includes the exact check, and excludes reading the graph and compiling."""

import math
import sys
import tempfile
from pathlib import Path

import numpy as np
from harness import public_graph, row, run, timed, timed_process

import planted


def warm_up():
    graph = planted.ErdosRenyi(450).sample(rng=0).graph
    for method in ("auto", "spectral", "theta", "branch"):
        planted.lower_bound(graph, method=method, effort=0.05)
    planted.solve(planted.PlantedColoring(400, 16).sample(rng=0).graph)


def bound_row(job, target, graph, *arguments, **options):
    if graph is not None:
        result, seconds = timed(planted.lower_bound, graph, *arguments, **options)
        row(job, target, f"χ ≥ {result.lower_bound} in {seconds:.1f} s")


def spectral(options):
    from scipy.sparse.linalg import eigsh

    graph = planted.ErdosRenyi(10_000).sample(rng=options.seed).graph
    bound_row("spectral, G(10,000, 1/2)", "χ ≥ 51 in 45 s", graph, method="spectral")
    matrix = graph.to_numpy().astype(np.float32)
    (least, greatest), seconds = timed(eigsh, matrix, 2, which="BE", tol=1e-3, return_eigenvectors=False)
    row("peer: SciPy `eigsh`, unproved", "", f"{1 - greatest / least:.2f} in {seconds:.1f} s")


def theta_by_scs(graph):
    """The greatest ΣX over X ⪰ 0 with trace 1 and zeros off the edges, in its dual form."""
    import scs
    from scipy import sparse

    rows, columns = np.triu_indices(graph.n)
    free = np.flatnonzero(graph.complement().to_numpy()[rows, columns])
    table = sparse.hstack([sparse.csc_matrix((rows == columns)[:, None] * 1.0), sparse.eye(len(rows)).tocsc()[:, free]])
    cost = np.zeros(1 + len(free))
    cost[0] = 1
    data = {"A": -table.tocsc(), "b": -np.where(rows == columns, 1, math.sqrt(2)), "c": cost}
    return scs.solve(data, {"s": [graph.n]}, eps_abs=1e-3, eps_rel=1e-3, time_limit_secs=90, verbose=False)["x"][0]


def theta(options):
    if (graph := public_graph(options, "DSJC1000.5.col.b")) is not None:
        bound_row("theta, DSJC1000.5", "χ ≥ 32 in 4 s", graph, method="theta")
        value, seconds = timed(planted.lovasz_theta, graph, complement=True)
        bracket = f"{float(value.lower_bound):.3f} to {float(value.upper_bound):.3f}"
        row("theta, DSJC1000.5, the value", "to 0.1% in 8 s", f"{bracket} in {seconds:.1f} s")


def theta_peer(options):
    if (graph := public_graph(options, "DSJC1000.5.col.b")) is not None:
        value, seconds = timed(theta_by_scs, graph)
        row("peer: SCS at tolerance 1e-3, unproved", "", f"{value:.3f} in {seconds:.1f} s")


def in_a_process(n, seed, call):
    """The time and memory of a process that samples G(n, 1/2) and evaluates `call`, and what that gave."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "result"
        sample = f"import planted; graph = planted.ErdosRenyi({n}).sample(rng={seed}).graph"
        seconds, memory = timed_process(sys.executable, "-c", f"{sample}; open({str(path)!r}, 'w').write(str({call}))")
        return f"{path.read_text()} in {seconds:.0f} s and {memory:.2f} GB, sampling included"


def large_theta(options):
    measured = in_a_process(3000, options.seed, "planted.lovasz_theta(graph, complement=True, tolerance=0.01)")
    row("theta, G(3,000, 1/2)", "within 1% in 120 s and 1.5 GB", measured)


def large_bound(options):
    measured = in_a_process(100_000, options.seed, "planted.lower_bound(graph).lower_bound")
    row("`bound`, G(100,000, 1/2)", "χ ≥ 50 in 120 s and 6 GB", f"χ ≥ {measured}")


def weights(options):
    for name, q, target in (
        ("DSJC250.5", None, "26 in 10 s"),
        ("DSJC500.5", 38, "39 in 1.5 s"),
        ("DSJC500.5", None, "43 in 300 s"),
        ("DSJC1000.5", 66, "67 in 60 s"),
    ):
        job = f"weights, {name}" + (f", `-q {q}`" if q else "")
        bound_row(job, target, public_graph(options, f"{name}.col.b"), q, method="weights")


def default_weights(options):
    bound_row("weights, DSJC1000.5", "67 in 60 s", public_graph(options, "DSJC1000.5.col.b"), method="weights")


def record(options):
    graph = public_graph(options, "DSJC1000.5.col.b")
    job = "weights, DSJC1000.5, `-q 72 --time-limit 1800`"
    bound_row(job, "73 in 30 min", graph, 72, method="weights", time_limit=1800)


def optimal(options):
    cases = [(name, public_graph(options, name), "30 s") for name in ("flat1000_50_0.col.b", "flat300_28_0.col")]
    cases.append(("myciel5.col", public_graph(options, "myciel5.col"), "the default effort"))
    cases.append(("G(60, 1/2)", planted.ErdosRenyi(60).sample(rng=options.seed).graph, "the default effort"))
    for q in (20, 25):
        graph = planted.PlantedColoring(1000, q).sample(rng=options.seed).graph
        cases.append((f"`coloring` n = 1,000, q = {q}", graph, "10 s"))
    for name, graph, limit in cases:
        if graph is not None:
            result, seconds = timed(planted.solve, graph)
            measured = f"{result.lower_bound} ≤ χ ≤ {result.colors} by {result.bound_method} in {seconds:.2f} s"
            row(f"`solve`, {name.partition('.col')[0]}", f"proved optimal in {limit}", measured)


if __name__ == "__main__":
    warm_up()
    quick = {"spectral": spectral, "theta": theta, "weights": weights, "optimal": optimal}
    long = {"SCS": theta_peer, "THETA": large_theta, "LARGE": large_bound, "WEIGHTS": default_weights, "RECORD": record}
    run(quick | long, __doc__)
