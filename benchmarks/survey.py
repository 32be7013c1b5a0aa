"""Every public function and command on a tiny, a medium and a large input, with a peer where there is one."""

import tempfile
import warnings
from pathlib import Path

import networkx as nx
import numpy as np
from harness import COMMAND, public_graph, row, run, timed, timed_process

import planted
from planted import lowdegree, reduction, refutation
from planted.graph import as_graph
from planted.search.coloring.dsatur import dsatur

SIZES = {"tiny": (50, 5, 0.45), "medium": (700, 17, 0.4), "large": (6000, 70, 0.6)}
SPEC = 'task = "recover"\nmodel = "coloring"\ntrials = 4\n[grid]\nn = [{n}]\nq = [{q}]\n'


def instance(options, size):
    n, q, p = SIZES[size]
    return planted.PlantedColoring(n, q, p=p).sample(rng=options.seed)


def across_sizes(name, measure):
    row(name, "", " / ".join("–" if (seconds := measure(size)) is None else f"{seconds:.2g}" for size in SIZES) + " s")


def library_calls(sample, size, path):
    graph, (n, q, _) = sample.graph, SIZES[size]
    degree, small = {"tiny": (3, 5), "medium": (8, 7), "large": (12, 8)}[size]
    quiet, k = planted.QuietColoring(n, q), 3 * int(n**0.5)
    calls = {
        "Model.sample": quiet.sample,
        "write_graph": lambda: planted.write_graph(graph, path),
        "read_graph": lambda: planted.read_graph(path),
        "write_solution": lambda: planted.write_solution(sample.labels, path.with_suffix(".sol")),
        "read_solution": lambda: planted.read_solution(path.with_suffix(".sol"), graph),
        "verify": lambda: planted.verify(graph, sample.labels),
        "recover": lambda: planted.recover(graph),
        "solve": lambda: planted.solve(graph),
        "find_cliques": lambda: planted.find_cliques(graph, independent=True),
        "decide_planted_clique": lambda: reduction.decide_planted_clique(
            planted.PlantedClique(n, k).sample().graph, k, 3
        ),
        "lower_bound": lambda: planted.lower_bound(graph, q // 2),
        "clique_bound": lambda: planted.clique_bound(graph, n // 4),
        "detect": lambda: planted.detect(graph.subgraph(range(n))),  # A copy, since counts are remembered.
        "signed_count": lambda: planted.signed_count(graph.subgraph(range(n)), "4-cycle"),
        "edge_test": lambda: planted.edge_test(graph, q, q + 1),
        "separation": lambda: planted.separation("triangle", quiet, planted.ErdosRenyi(n), trials=20),
        "advantage_squared": lambda: planted.advantage_squared(quiet, degree),
        "advantage_bound": lambda: lowdegree.advantage_bound(planted.MultipleCliques(n, q), degree, versus=q + 1),
        "threshold": lambda: planted.threshold(planted.PartialCliques(n, 2, k)),
        "quietest_planting": lambda: planted.quietest_planting(small, 3, degree=5),
    }
    if size != "large":
        calls["lovasz_theta"] = lambda: planted.lovasz_theta(graph)
        calls["trace_polynomial"] = lambda: refutation.trace_polynomial(graph, q, 4)
    return calls


def library(options):
    times = {}
    with tempfile.TemporaryDirectory() as folder:
        for size in ["tiny", *SIZES]:  # The first pass loads the kernels.
            for name, call in library_calls(instance(options, size), size, Path(folder, "graph.col")).items():
                times.setdefault(name, {})[size] = timed(call)[1]
    for name, by_size in times.items():
        across_sizes(f"`{name}`", by_size.get)


def commands(options):
    lines = [
        "sample coloring -n {n} -q {q} -p {p} --seed {seed} -o g.col --truth t.sol",
        "info g.col",
        "convert g.col g.g6",
        "verify g.col t.sol",
        "solve g.col",
        "find g.col --independent",
        "bound g.col -q {half}",
        "detect g.col",
        "advantage quiet -n {n} -q {q} -D 6",
        "threshold partial -n {n} -q 2 -k {q}",
        "quietest -n {small} -q 3 -D 5",
        "sweep spec.toml --store {n}.db",
        "plot {n}.db",
    ]
    times = {}
    with tempfile.TemporaryDirectory() as folder:
        for size, small in [("tiny", 5), *zip(SIZES, (5, 7, 8), strict=True)]:
            n, q, p = SIZES[size]
            Path(folder, "spec.toml").write_text(SPEC.format(n=n, q=q))
            Path(folder, f"{n}.db").unlink(missing_ok=True)
            for line in lines:
                words = line.format(n=n, q=q, p=p, half=q // 2, small=small, seed=options.seed).split()
                times.setdefault(words[0], {})[size] = timed_process(COMMAND, *words, cwd=folder)[0]
    for name, by_size in times.items():
        across_sizes(f"`planted {name}`", by_size.get)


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
    run({"library": library, "commands": commands, "graphs": against_dsatur}, __doc__)
