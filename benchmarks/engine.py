"""The schedule: plain commands on graphs that should be settled at once, its use of the cores, and its regret."""

import json
import statistics
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

import generated
import networkx as nx
import numpy as np
from harness import COMMAND, interval, public_graph, row, run, timed

import planted
from planted.graph import as_graph

QUICK = ["will199GPIA", "4-FullIns_4", "ash608GPIA", "ash958GPIA", "abb313GPIA"]
STRUCTURED = ["r250.5", "DSJR500.5", "r1000.5", "wap01a", "wap02a", "wap06a"]
SEARCHES = ["beam", "tabu", "weighted", "bp"]
PROVERS = ["clique", "spectral", "theta", "weights", "branch", "sat", "cones", "price"]
ALONE_SECONDS, AUTO_SECONDS = 0.5, 10
START_UP = 0.01  # Seconds. A method that is quicker than this counts as taking this long.


def shuffled(source, seed):
    graph = as_graph(source)
    return graph.subgraph(np.random.default_rng(seed).permutation(graph.n)).renamed(None)


def command(name, graph, runs=2):
    """The JSON of the command `name` on `graph`, and the wall time of the last run. The first may have to compile."""
    with tempfile.TemporaryDirectory() as folder:
        planted.write_graph(graph.renamed(None), path := Path(folder, "graph.col"))
        for _ in range(runs):
            printed, seconds = timed(subprocess.check_output, [COMMAND, name, path, "--json"])
    return json.loads(printed), seconds


def solved(job, target, graph, runs=2):
    if graph is not None:
        found, seconds = command("solve", graph, runs)
        last = found["history"][-1]["seconds"]
        bounds = interval(found["lower_bound"], found["colors"])
        row(f"`solve`, {job}", target, f"{bounds} in {seconds:.1f} s; the search had it after {last:.2f} s")


def public(options):
    for name in QUICK:
        solved(name, "optimal in 3 s", public_graph(options, f"dimacs/{name}.col.b.gz"))
    solved("a timetable", "optimal in 3 s", public_graph(options, "../cases/exams.col.gz"))
    for name in STRUCTURED:
        solved(name, "optimal in 5 s", public_graph(options, f"dimacs/{name}.col.b.gz"))


def trivial(options):
    graphs = {
        "K5000": planted.Graph.from_edges(5000, []).complement(),
        "an odd cycle of 50,001": nx.cycle_graph(50_001),
        "a 13-cube beside a K7": nx.disjoint_union(nx.hypercube_graph(13), nx.complete_graph(7)),
    }
    for job, graph in graphs.items():
        solved(job, "2 s", shuffled(graph, options.seed))
    for job, graph in {
        "3,000 vertices, no edge": nx.empty_graph(3000),
        "a star of 20,000": nx.star_graph(19_999),
    }.items():
        found, seconds = command("find", shuffled(graph, options.seed))
        row(f"`find`, {job}", "2 s", f"{found['upper_bound']}, {found['stopped_by']}, in {seconds:.1f} s")


def large_random(options):
    solved("DSJC1000.5", "69..85 in 45 s", public_graph(options, "DSJC1000.5.col.b"), runs=1)


def cores(options):
    graph = planted.ErdosRenyi(500).sample(rng=options.seed).graph
    planted.solve(graph, time_limit=1)
    start = time.process_time()
    _, seconds = timed(planted.solve, graph, time_limit=12)
    row("busy cores, 12 s on G(500, 1/2)", "1.85 of 2", f"{(time.process_time() - start) / seconds:.2f}")


def _sampled(model, seed):
    return model.sample(rng=seed).graph


def varied_graphs():
    """Every other one of the generated graphs, and ten with something planted or nothing to find."""
    models = [
        planted.PlantedColoring(700, 33),
        planted.PlantedColoring(3000, 60, p=0.4),
        planted.PlantedColoring(900, 9, p=0.12),
        planted.CorrectedColoring(8000, 4, p=12 / 8000),
        planted.FlatColoring(500, 40),
        planted.ErdosRenyi(180, 0.35),
        planted.ErdosRenyi(350, 0.7),
        planted.ErdosRenyi(4000, 0.002),
    ]
    graphs = dict(list(generated.GRAPHS.items())[::2]) | {str(model): partial(_sampled, model) for model in models}
    return graphs | {
        "small world": partial(nx.watts_strogatz_graph, 3000, 14, 0.2),
        "power law": partial(nx.powerlaw_cluster_graph, 2000, 12, 0.6),
    }


def _reached(result, key, value):
    return next((moment["seconds"] for moment in result.history if moment[key] == value), float("inf"))


def _best_alone(function, graph, methods, key, sign):
    """The best value of `key` that one method reaches, the least time in which one does, and that method."""
    results = {method: function(graph, method=method, time_limit=ALONE_SECONDS) for method in methods}
    best = sign * min(sign * getattr(result, key) for result in results.values())
    return best, *min((_reached(result, key, best), method) for method, result in results.items())


def _regret(graph):
    """The time that `solve` takes to match the best search and the best prover, over the longer of their times."""
    colors, coloring_time, search = _best_alone(planted.recover, graph, SEARCHES, "colors", 1)
    bound, proving_time, prover = _best_alone(planted.lower_bound, graph, PROVERS, "lower_bound", -1)

    def matches(so_far):
        return so_far.colors <= colors and so_far.lower_bound >= bound

    found = planted.solve(graph, time_limit=AUTO_SECONDS, on_improvement=matches)
    alone, together = max(coloring_time, proving_time), found.history[-1]["seconds"] if matches(found) else float("inf")
    account = f"{search} {colors} in {coloring_time:.3f} s, {prover} {bound} in {proving_time:.3f} s"
    return max(together, START_UP) / max(alone, START_UP), f"{account}; auto {together:.3f} s"


def regret(options):
    _regret(_sampled(planted.ErdosRenyi(90, 0.3), 0))  # To load the kernels and libraries.
    ratios = []
    for name, make in varied_graphs().items():
        ratio, account = _regret(shuffled(make(seed=options.seed), options.seed))
        ratios.append(ratio)
        row(f"regret, {name}", "", f"{ratio:.1f}: {account}")
    row(f"regret on {len(ratios)} graphs", "median 2, worst 8", f"{statistics.median(ratios):.1f}; {max(ratios):.1f}")


if __name__ == "__main__":
    run({"public": public, "trivial": trivial, "random": large_random, "cores": cores, "regret": regret}, __doc__)
