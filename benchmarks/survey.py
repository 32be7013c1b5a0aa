"""Every public function and command on a tiny, a medium and a large input, with a peer where there is one.

Each cell has the wall time, then in brackets the CPU time, children included, and for a search what it found.
"""

import os
import subprocess
import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np
from harness import COMMAND, heading, public_graph, row, run, timed, timed_process

import planted
from planted import lowdegree, reduction, refutation
from planted.graph import as_graph
from planted.search.coloring.dsatur import dsatur

SIZES = ("tiny", "medium", "large")
SPEC = 'task = "recover"\nmodel = "coloring"\ntrials = 4\n[grid]\nn = [{n}]\nq = [{q}]\n'


def cpu_seconds():
    return sum(os.times()[:4])


def outcome(result):
    """The figure by which a search is judged."""
    match result:
        case planted.solving.Solution():
            return f": {result.lower_bound}..{result.colors}"
        case planted.solving.Partition():
            return f": {result.conflicts:,} conflicts"
        case planted.solving.FoundSets():
            return f": {len(result.sets[0]):,} of at most {result.upper_bound}"
        case planted.solving.LowerBound():
            return f": bound {result.lower_bound}"
    return ""


def measured(call):
    before = cpu_seconds()
    result, seconds = timed(call)
    return f"{seconds:.2f} ({cpu_seconds() - before:.2f}){outcome(result)}"


def survey(title, calls_at, options):
    """One table. ``calls_at(size, folder, seed)`` gives the calls by name, for the sizes 0, 1 and 2."""
    heading(title, *SIZES)
    with tempfile.TemporaryDirectory() as root:
        folders = [Path(tempfile.mkdtemp(dir=root)) for _ in range(4)]
        warming, *tables = map(partial(calls_at, seed=options.seed), (0, 0, 1, 2), folders)
        for name, load_kernels in warming.items():
            load_kernels()
            row(name, *(measured(calls[name]) if name in calls else "–" for calls in tables))


def as_commands(lines, folder, **values):
    def call(words):
        done = subprocess.run([sys.executable, "-m", "planted", *words], cwd=folder, capture_output=True, text=True)
        if done.returncode not in (0, 1):
            raise RuntimeError(f"planted {' '.join(words)}: {done.stderr}")

    return {f"`planted {line}`": partial(call, line.format(**values).split()) for line in lines}


def dense_model(size):
    n, q, p = [(50, 5, 0.45), (700, 17, 0.4), (6000, 70, 0.6)][size]
    return planted.PlantedColoring(n, q, p=p)


def sparse_model(size):
    n, q, degree = [(90, 3, 7), (24_000, 5, 21), (400_000, 4, 13)][size]
    return planted.PlantedColoring(n, q, p=degree / n * q / (q - 1))


def conditions(sample, seed):
    """Lists of up to three colors for all vertices, and fixed colors for a twentieth, that the planting keeps."""
    others = np.random.default_rng(seed).integers(sample.labels.max() + 1, size=(sample.graph.n, 2))
    lists = dict(enumerate(map(set, np.column_stack([sample.labels, others]).tolist())))
    return lists, {v: int(sample.labels[v]) for v in range(0, sample.graph.n, 20)}


def graph_calls(model, folder, seed):
    """What is asked of dense and of sparse graphs alike."""
    sample, n, q = model.sample(rng=seed), model.n, model.q
    graph, (lists, fixed) = sample.graph, conditions(sample, seed)
    named = graph.renamed([f"user{v:x}" for v in range(n)])
    return {
        "`Model.sample`": model.sample,
        "`write_graph`": lambda: planted.write_graph(graph, folder / "graph.col"),
        "`read_graph`": lambda: planted.read_graph(folder / "graph.col"),
        "`write_graph`, names": lambda: planted.write_graph(named, folder / "graph.csv"),
        "`read_graph`, names": lambda: planted.read_graph(folder / "graph.csv"),
        "`write_solution`, names": lambda: planted.write_solution(sample.labels, folder / "truth.csv", graph=named),
        "`read_solution`, names": lambda: planted.read_solution(folder / "truth.csv", named),
        "`verify`": lambda: planted.verify(graph, sample.labels),
        "`verify`, a table of lists": lambda: planted.verify(named, folder / "truth.csv", lists=folder / "truth.csv"),
        "`recover`": lambda: planted.recover(graph),
        "`solve`": lambda: planted.solve(graph),
        "`solve`, `start`": lambda: planted.solve(graph, start=sample.labels),
        "`solve`, lists": lambda: planted.solve(graph, q, lists=lists),
        "`solve`, fixed colors": lambda: planted.solve(graph, q, lists=fixed),
        "`solve`, `balance`, a spare color": lambda: planted.solve(graph, q + 1, balance=True),
        "`partition`": lambda: planted.partition(graph, q),
        "`partition`, a class short": lambda: planted.partition(graph, q - 1),
        "`partition`, `cliques`": lambda: planted.partition(graph, 2, cliques=True),
        "`find_cliques`": lambda: planted.find_cliques(graph, effort=0.2),
        "`find_cliques`, `independent`": lambda: planted.find_cliques(graph, independent=True),
        "`lower_bound`": lambda: planted.lower_bound(graph, q // 2),
        "`clique_bound`": lambda: planted.clique_bound(graph, n // 4),
        "`detect`": lambda: planted.detect(graph.subgraph(range(n))),  # A copy, since counts are remembered.
        "`signed_count`": lambda: planted.signed_count(graph.subgraph(range(n)), "4-cycle"),
        "`edge_test`": lambda: planted.edge_test(graph, q, q + 1),
    }


def dense_calls(size, folder, seed):
    return graph_calls(dense_model(size), folder, seed)


def sparse_calls(size, folder, seed):
    model = sparse_model(size)
    graph = model.sample(rng=seed).graph
    return graph_calls(model, folder, seed) | {"`solve`, `bp`": lambda: planted.solve(graph, model.q, method="bp")}


def theory_calls(size, folder, seed):
    model, degree, small = dense_model(size), (3, 8, 12)[size], (5, 7, 8)[size]
    n, q, k = model.n, model.q, 3 * int(model.n**0.5)
    quiet, with_clique = planted.QuietColoring(n, q), planted.PlantedClique(n, k).sample(rng=seed).graph
    return {
        "`decide_planted_clique`": lambda: reduction.decide_planted_clique(with_clique, k, 3),
        "`find_cliques`, `amp`": lambda: planted.find_cliques(with_clique, k, method="amp"),
        "`separation`": lambda: planted.separation("triangle", quiet, planted.ErdosRenyi(n), trials=20),
        "`advantage_squared`": lambda: planted.advantage_squared(quiet, degree),
        "`advantage_squared`, p ≠ 1/2": lambda: planted.advantage_squared(model, degree),
        "`advantage_bound`": lambda: lowdegree.advantage_bound(planted.MultipleCliques(n, q), degree, versus=q + 1),
        "`mmse`": lambda: planted.mmse(model, size + 2),
        "`threshold`": lambda: planted.threshold(planted.PartialCliques(n, 2, k)),
        "`quietest_planting`": lambda: planted.quietest_planting(small, 3, degree=5),
    }


def proof_calls(size, folder, seed):
    graphs = {
        "sat": planted.ErdosRenyi((20, 70, 130)[size], p=0.2).sample(rng=seed).graph,
        "cones": as_graph(nx.mycielski_graph((4, 7, 11)[size])),
        "price": planted.ErdosRenyi((25, 70, 110)[size], p=0.85).sample(rng=seed).graph,
    }
    calls = {}
    for method, graph in graphs.items():
        planted.write_graph(graph, folder / f"{method}.col")
        calls[f"`lower_bound`, `{method}`"] = partial(planted.lower_bound, graph, method=method)
        lines = [f"bound {method}.col --method {method} -o {method}.json", f"verify {method}.col {method}.json"]
        calls |= as_commands(lines, folder)
    graph = planted.ErdosRenyi((40, 150, 500)[size], p=0.4).sample(rng=seed).graph
    calls["`lovasz_theta`"] = partial(planted.lovasz_theta, graph)
    calls["`trace_polynomial`"] = partial(refutation.trace_polynomial, graph, 5, 4)
    return calls | as_commands(["export sat.col sat.json -o proof"], folder)


GRAPH_COMMANDS = [
    "sample coloring -n {n} -q {q} -p {p} --seed {seed} -o g.col --truth t.csv",
    "info g.col",
    "convert g.col g.s6",
    "verify g.col t.csv",
    "solve g.col",
    "solve g.col --balance --start t.csv -o s.sol --certificate c.json",
    "solve g.col --lists t.csv",
    "solve g.col -q {q} --truth t.csv --plot g.png",
    "partition g.col -q {q}",
    "find g.col --independent",
    "bound g.col -q {half}",
    "detect g.col",
]
THEORY_COMMANDS = [
    "advantage quiet -n {n} -q {q} -D 6",
    "mmse coloring -n {n} -q {q} -D 3",
    "threshold partial -n {n} -q 2 -k {q}",
    "quietest -n {small} -q 3 -D 5",
    "sweep spec.toml --store sweep.db",
    "plot sweep.db",
]


def dense_commands(size, folder, seed):
    model = dense_model(size)
    (folder / "spec.toml").write_text(SPEC.format(n=model.n, q=model.q))
    values = {"n": model.n, "q": model.q, "p": model.p, "half": model.q // 2, "small": (5, 7, 8)[size]}
    return as_commands(GRAPH_COMMANDS + THEORY_COMMANDS, folder, seed=seed, **values)


def sparse_commands(size, folder, seed):
    model = sparse_model(size)
    return as_commands(GRAPH_COMMANDS, folder, seed=seed, n=model.n, q=model.q, p=model.p, half=2)


def unusual_graphs(options):
    rng, seed = np.random.default_rng(options.seed), options.seed % 2**32
    unequal = planted.BlockModel(1500, 0.5 - np.eye(30) / 2, weights=range(3, 33)).sample(rng=rng).graph
    clean = planted.PlantedColoring(1000, 20).sample(rng=rng).graph
    noise = np.argwhere(np.triu(~clean.to_numpy(), 1))
    noisy = planted.Graph.from_edges(1000, np.vstack([clean.edges(), rng.choice(noise, clean.edge_count // 100)]))
    yield "30 unequal classes, n = 1,500", unequal
    yield "20 classes with 1% more edges, n = 1,000", noisy
    yield "G(60, 0.3)", planted.ErdosRenyi(60, p=0.3).sample(rng=rng).graph
    yield "G(300, 0.8)", planted.ErdosRenyi(300, p=0.8).sample(rng=rng).graph
    yield "`coloring`, n = 3,000, q = 5, p = 0.015", planted.PlantedColoring(3000, 5, p=0.015).sample(rng=rng).graph
    yield "geometric, n = 2,000", as_graph(nx.random_geometric_graph(2000, 0.07, seed=seed))
    yield "preferential attachment, n = 3,000", as_graph(nx.barabasi_albert_graph(3000, 6, seed=seed))
    for name in ("CA-GrQc.txt", "bio-celegans.mtx", "homer.col", "le450_15a.col"):
        if (graph := public_graph(options, name)) is not None:
            yield name, graph


def against_dsatur(options):
    heading("Graph", "DSATUR", "Measured")
    for name, graph in unusual_graphs(options):
        solution, seconds = timed(planted.solve, graph)
        peer = f"{dsatur(graph).max() + 1} colors"  # The tests show that this is networkx's coloring, which is slow.
        if graph.n <= 1000:
            coloring, peer_seconds = timed(nx.greedy_color, nx.from_numpy_array(graph.to_numpy()), "DSATUR")
            peer = f"{max(coloring.values()) + 1} colors in {peer_seconds:.2g} s"
        row(f"`solve`, {name}", peer, f"{solution.colors} colors, bound {solution.lower_bound}, {seconds:.2g} s")
    if options.graphs:
        row(
            "`planted solve CA-GrQc.txt`",
            "3 s",
            f"{timed_process(COMMAND, 'solve', options.graphs / 'CA-GrQc.txt')[0]:.2g} s",
        )


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    tables = {
        "dense": dense_calls,
        "sparse": sparse_calls,
        "theory": theory_calls,
        "proofs": proof_calls,
        "dense-commands": dense_commands,
        "sparse-commands": sparse_commands,
    }
    jobs = {name: partial(survey, name, calls_at) for name, calls_at in tables.items()}
    run(jobs | {"graphs": against_dsatur}, __doc__)
