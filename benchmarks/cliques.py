"""Largest cliques on very dense graphs, and branch and price. Every public graph is shuffled."""

import json
import subprocess
import tempfile
from pathlib import Path

import networkx as nx
import numpy as np
from harness import COMMAND, public_graph, row, run, timed

import planted

LARGEST = {"MANN_a27": (126, 1), "gen400_p0.9_55": (55, 1), "sanr200_0.9": (42, 1), "p_hat500-3": (50, 5)}
"""Each graph's clique number, and the seconds in which it should be proved."""

CHROMATIC = {"queen8_8": 9, "queen9_9": 10, "queen10_10": 11, "DSJC125.9": 44, "DSJC125.5": 17, "DSJC250.9": 72}
CHROMATIC |= {f"queen{side}_{side}": side for side in (11, 12, 13, 14, 16)}


def largest(options):
    """The times include the exact check, and exclude reading the graph and loading the kernels."""
    for function in (planted.find_cliques, planted.clique_bound):
        function(planted.ErdosRenyi(500, 0.9).sample(rng=0).graph, effort=0.05)
    for name, (size, allowed) in LARGEST.items():
        if (graph := public_graph(options, f"{name}.clq.b")) is None:
            continue
        for function in (planted.find_cliques, planted.clique_bound):
            result, seconds = timed(function, graph, rng=options.seed)
            verdict, checking = timed(planted.verify, graph, result.certificate)
            bounds = f"{result.history[-1]['lower_bound']}..{result.upper_bound}"
            check = f"checked in {checking:.2f} s" if verdict.valid else "REFUSED"
            row(f"`{function.__name__}`, {name}", f"ω = {size} in {allowed} s", f"{bounds} in {seconds:.2f} s, {check}")


def command(*arguments):
    """What a command prints as JSON, and the wall time of its whole process."""
    process, seconds = timed(subprocess.run, [COMMAND, *map(str, arguments), "--json"], stdout=subprocess.PIPE)
    return json.loads(process.stdout), seconds


def solve_row(name, target, graph):
    with tempfile.TemporaryDirectory() as folder:
        path, solution, proof = (Path(folder, file) for file in ("graph.col", "graph.sol", "proof.json"))
        planted.write_graph(graph, path)
        result, seconds = command("solve", path, "--time-limit", 60, "-o", solution, "--certificate", proof)
        verdict, checking = command("verify", path, solution, proof)
        kind, size = json.loads(proof.read_bytes())["proof"]["kind"], proof.stat().st_size / 1e6
    check = f"checked in {checking:.1f} s" if verdict["valid"] else "REFUSED"
    bounds = f"{result['lower_bound']}..{result['colors']}"
    row(f"`solve`, {name}", target, f"{bounds} in {seconds:.1f} s; `{kind}` proof of {size:.1f} MB {check}")


def price(options):
    for name, colors in CHROMATIC.items():
        if (graph := public_graph(options, f"dimacs/{name}.col.b.gz")) is not None:
            solve_row(name, f"χ = {colors} in 60 s", graph)


def queens(rows, columns):
    across, down = (abs(line[:, None] - line) for line in np.divmod(np.arange(rows * columns), columns))
    return planted.Graph.from_numpy(((across * down == 0) | (across == down)) & (across + down > 0))


def generated_graphs(seed):
    yield from ((f"queens, {rows} × {columns}", queens(rows, columns)) for rows, columns in ((9, 10), (11, 12)))
    for n, p in ((100, 0.5), (115, 0.5), (170, 0.9), (200, 0.9)):
        yield f"G({n}, {p})", planted.ErdosRenyi(n, p).sample(rng=seed).graph
    for n, k in ((10, 2), (9, 3)):
        yield f"Kneser K({n}, {k})", planted.Graph.from_numpy(nx.to_numpy_array(nx.kneser_graph(n, k)))


def generated(options):
    for name, graph in generated_graphs(options.seed):
        solve_row(name, "", graph.subgraph(np.random.default_rng(options.seed).permutation(graph.n)))


if __name__ == "__main__":
    run({"largest": largest, "PRICE": price, "GENERATED": generated}, __doc__)
