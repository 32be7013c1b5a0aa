"""Largest cliques on very dense graphs, and branch and price. Every public graph is shuffled.

INTERIOR and SIMPLEX compare our two linear-program solvers with HiGHS, and need `highspy`.
"""

import json
import subprocess
import tempfile
import warnings
from pathlib import Path
from unittest import mock

import networkx as nx
import numpy as np
from harness import COMMAND, public_graph, row, run, timed

import planted
from planted.graph import bits
from planted.refutation.fractional import packing
from planted.refutation.price.cases import Case
from planted.refutation.price.lists import Root, list_sets
from planted.runtime.blas import blas_threads
from planted.runtime.tasks import finish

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
        with warnings.catch_warnings(action="ignore"):  # The names that are lost are those from before the shuffle.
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


def highs_model(n, **options):
    """HiGHS on one thread, with a row for each vertex to cover."""
    import highspy

    model = highspy.Highs()
    for name, value in {"output_flag": False, "threads": 1, **options}.items():
        model.setOptionValue(name, value)
    model.addRows(n, np.ones(n), np.full(n, np.inf), 0, np.zeros(n), [], [])
    return model


def add_sets(model, sets):
    count, starts, members = len(sets), np.cumsum([0, *map(len, sets[:-1])]), np.concatenate(sets)
    bounds = np.zeros(count), np.full(count, np.inf)
    model.addCols(count, np.ones(count), *bounds, len(members), starts, members, np.ones(len(members)))


def interior_point(options):
    """The programs of one run of column generation, each solved afresh to the same gap."""
    graph = planted.ErdosRenyi(250, 0.5).sample(rng=options.seed).graph
    with mock.patch.object(packing, "solve_packing", wraps=packing.solve_packing) as spy:
        planted.lower_bound(graph, method="weights")
    ours = peer = 0
    for sets, n, gap, budget in (call.args for call in spy.call_args_list):
        with blas_threads(1):
            ours += timed(packing.solve_packing, sets, n, gap, budget)[1]
        add_sets(model := highs_model(n, solver="ipm", run_crossover="off", ipm_optimality_tolerance=gap), sets)
        peer += timed(model.run)[1]
    row(f"{spy.call_count} programs for the weights of G(250, 0.5)", "", f"{ours:.2f} s; HiGHS: {peer:.2f} s")


def simplex(options):
    """The programs along one path of a tree of cases, each from the basis of the last."""
    graph, rng = planted.ErdosRenyi(125, 0.5).sample(rng=options.seed).graph, np.random.default_rng(options.seed)
    sets = finish(list_sets(Root(graph, 30, np.zeros(graph.n, int), 1, np.empty((0, 30), int)), 10**6, np.inf))
    finish(Case.first(sets, graph.n, 30).solve())
    case, model, columns, times = Case.first(sets, graph.n, 30), highs_model(graph.n, solver="simplex"), {}, []
    for _ in range(11):
        wanted = {each.tobytes(): each for each in case.sets}
        if new := [name for name in wanted if name not in columns]:
            add_sets(model, [bits.members(wanted[name]) for name in new])
        columns |= dict.fromkeys(new)
        most = [np.inf if name in wanted else 0 for name in columns]
        model.changeColsBounds(len(most), np.arange(len(most)), np.zeros(len(most)), most)
        times.append((timed(finish, case.solve())[1], timed(model.run)[1]))
        if abs(model.getObjectiveValue() - case.basis.weights.sum()) > 1e-3:
            raise RuntimeError("the two solvers disagree")
        case = case.split(*rng.choice(bits.members(case.basis.sets[case.basis.uses.argmax()]), 2, replace=False))[1]
    for job, (ours, peer) in (("the root", times[0]), ("10 cases", np.sum(times[1:], axis=0))):
        row(f"{job} of G(125, 0.5), {len(sets):,} sets", "", f"{ours:.2f} s; HiGHS: {peer:.2f} s")


if __name__ == "__main__":
    jobs = {"largest": largest, "PRICE": price, "GENERATED": generated}
    run(jobs | {"INTERIOR": interior_point, "SIMPLEX": simplex}, __doc__)
