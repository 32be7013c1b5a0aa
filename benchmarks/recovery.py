"""Recovery, coloring and clique search against their targets, with peers beside them."""

import math
import multiprocessing
import os
import statistics
import sys
import tempfile
from pathlib import Path

import numpy as np
from harness import COMMAND, public_graph, row, run, timed, timed_process

import planted
from planted import CorrectedColoring, FlatColoring, PartialCliques, PlantedClique, PlantedColoring, QuietColoring
from planted.graph.partitions import canonical_labels, overlap

PEER_SECONDS = 20


def warm_up():
    planted.recover(FlatColoring(400, 34).sample(rng=0).graph, effort=0.1)
    planted.recover(planted.ErdosRenyi(80).sample(rng=0).graph, effort=0.1)
    planted.find_cliques(planted.ErdosRenyi(80).sample(rng=0).graph, effort=0.1)


def seconds(times):
    return ", ".join(f"{time:.3g}" for time in times) + " s"


def recover_fresh(options, model, target, *, told=False, seeds=3):
    times, missed = [], []
    for seed in range(options.seed, options.seed + seeds):
        found, time = timed(planted.recover, model.sample(rng=seed).graph, model.q if told else None)
        times.append(time)
        missed += [found.colors] if found.colors > model.q else []
    density = f", p = {model.p}" if getattr(model, "p", 0.5) != 0.5 else ""
    job = f"`{type(model).__name__}` n = {model.n:,}, q = {model.q}{density}" + ", told q" * told
    row(job, f"{target} s", seconds(times) + (f"; MISSED with {missed} colors" if missed else ""))


def planted_colorings(options):
    for n, q, target in [(2000, 100, 1.5), (5000, 118, 2), (10000, 100, 1.5), (10000, 200, 10), (2000, 112, 4)]:
        recover_fresh(options, PlantedColoring(n, q), target)
    for model in (CorrectedColoring(5000, 118), QuietColoring(5000, 118)):
        recover_fresh(options, model, 10)
    for model in (PlantedColoring(2000, 15, p=0.1), PlantedColoring(2000, 200, p=0.9)):
        recover_fresh(options, model, 2)
        recover_fresh(options, model, 0.2, told=True)
    for model in (FlatColoring(1000, 76), FlatColoring(2000, 110)):
        recover_fresh(options, model, 2)


def hard_colorings(options):
    for n, q, target in [(2000, 120, 60), (10000, 250, 30), (10000, 333, 300), (30000, 346, 180)]:
        recover_fresh(options, PlantedColoring(n, q), target)


def largest(options):
    results = []
    for seed in range(options.seed, options.seed + 3):
        script = f"import planted; g = planted.PlantedColoring(100_000, 316).sample(rng={seed}).graph\n"
        results.append(timed_process(sys.executable, "-c", script + "exit(2 * (planted.recover(g).colors > 316))"))
    times, peaks = zip(*results, strict=True)
    job = "`PlantedColoring` n = 100,000, q = 316, sampling included"
    row(job, "180 s, 4 GB", f"{seconds(times)}; {max(peaks):.1f} GB")


def planted_cliques(options):
    for model, target in [(PlantedClique(10000, 40), 30), (PartialCliques(10000, 50, 50), 60)]:
        samples = [model.sample(rng=seed) for seed in range(options.seed, options.seed + 3)]
        results = [timed(planted.find_cliques, sample.graph) for sample in samples]
        exact = sum(overlap(found.labels, s.labels) == 1 for (found, _), s in zip(results, samples, strict=True))
        row(f"`{model}`, told nothing", f"exact in {target} s", f"{seconds(t for _, t in results)}; {exact} of 3 exact")


def on_public_graph(options, name, goal, target, search, *, seeds=5):
    """`search` takes a graph and a seed, and says whether it met the goal."""
    times = []
    for seed in range(seeds):
        if (graph := public_graph(options, name, seed)) is None:
            return
        met, time = timed(search, graph, options.seed + seed)
        times.append(time if met else math.inf)
    worst = f", slowest {max(times):.3g} s" * (seeds > 1)
    row(f"{name.split('.c')[0]}: {goal}", f"{target} s", f"{statistics.median(times):.3g} s{worst}")


def color_public(options, name, q, target, *, told=True, limit=None, seeds=5):
    def search(graph, seed):
        return planted.recover(graph, q if told else None, rng=seed, time_limit=limit).colors <= q

    on_public_graph(options, name, f"{q} colors" + ", not told" * (not told), target, search, seeds=seeds)


def find_public(options, name, k, target, *, limit=None, seeds=5):
    def search(graph, seed):
        return planted.find_cliques(graph, k, rng=seed, time_limit=limit).reached

    on_public_graph(options, name, f"a clique of {k}", target, search, seeds=seeds)


def public(options):
    for name in ("flat300_20_0.col.b", "flat300_28_0.col", "flat1000_50_0.col.b", "flat1000_76_0.col"):
        color_public(options, name, int(name.split("_")[1]), 2, told=False)
    for case in [("DSJC250.5.col.b", 28, 0.5), ("DSJC500.5.col.b", 49, 2), ("le450_15c.col", 15, 4)]:
        color_public(options, *case)
    optima = {"le450_5a": 5, "le450_15a": 15, "queen8_8": 9, "myciel5": 6, "anna": 11, "homer": 13, "miles250": 8}
    for name, q in optima.items():
        color_public(options, f"{name}.col", q, 2)
    for name, k in {"brock200_2.clq.b": 12, "keller4.clq.b": 11, "C125.9.clq": 34, "p_hat300-1.clq": 8}.items():
        find_public(options, name, k, 1)
    find_public(options, "brock400_2.clq.b", 29, 30)


def large_random(options):
    color_public(options, "DSJC1000.5.col.b", 85, 20)


def stretch(options):
    color_public(options, "DSJC500.5.col.b", 48, 300, limit=300, seeds=1)
    color_public(options, "DSJC1000.5.col.b", 84, 300, limit=300, seeds=1)
    find_public(options, "brock800_2.clq.b", 24, 300, limit=300, seeds=1)


def reach(options):
    """Raise q until a run of 60 s fails."""
    for n, ladder in {2000: (120, 124, 128), 10000: (315, 333, 350), 30000: (380, 410, 440)}.items():
        reached = "none"
        for q in ladder:
            found, time = timed(planted.recover, PlantedColoring(n, q).sample(rng=options.seed).graph, time_limit=60)
            if found.colors > q:
                reached += f"; not q = {q}"
                break
            reached = f"{math.sqrt(n) / q:.3f} (q = {q}, {time:.0f} s)"
        row(f"least k/√n reached in 60 s, n = {n:,}", "", reached)


def _scikit_learn(graph, q):
    from sklearn.cluster import SpectralClustering

    affinity = graph.complement().to_numpy().astype(np.float32)
    return timed(SpectralClustering(q, affinity="precomputed", random_state=0).fit_predict, affinity)


def _gcol(graph, q):
    import gcol
    import networkx

    view = networkx.from_numpy_array(graph.to_numpy())
    coloring, time = timed(gcol.node_k_coloring, view, q, opt_alg=3, it_limit=10**9)
    return np.array([coloring[v] for v in range(graph.n)]), time


def _ours(graph, q, method):
    planted.recover(PlantedColoring(300, 12).sample(rng=0).graph, 12, method=method)
    found, time = timed(planted.recover, graph, q, method=method)
    return found.labels, time


def peers(options):
    """Each is told q, and runs in a process of its own so that it can be stopped."""
    entrants = {method: (_ours, method) for method in ("auto", "spectral", "tabu")}
    entrants |= {"scikit-learn": (_scikit_learn,), "gcol": (_gcol,)}
    for n, q in [(2000, 25), (2000, 100), (10000, 100)]:
        sample, cells = PlantedColoring(n, q).sample(rng=options.seed), []
        for name, (function, *extra) in entrants.items():
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                try:
                    labels, time = pool.apply_async(function, (sample.graph, q, *extra)).get(PEER_SECONDS)
                    cells.append(f"{name} {time:.2g} s, overlap {overlap(canonical_labels(labels), sample.labels):.2f}")
                except multiprocessing.TimeoutError:
                    cells.append(f"{name} none in {PEER_SECONDS} s")
        row(f"`PlantedColoring` n = {n:,}, q = {q}, told q", "", "; ".join(cells))


def commands(options):
    with tempfile.TemporaryDirectory() as folder:
        fresh = os.environ | {"NUMBA_CACHE_DIR": str(Path(folder, "cache"))}
        for job, target in [("`planted demo`, first run", "30 s"), ("`planted demo`, later", "5 s")]:
            row(job, target, f"{timed_process(COMMAND, 'demo', cwd=folder, env=fresh)[0]:.2g} s")
    row("`planted --help`", "0.2 s", f"{min(timed_process(COMMAND, '--help')[0] for _ in range(3)):.2g} s")
    if options.graphs:
        command = COMMAND, "solve", options.graphs / "flat1000_76_0.col"
        row("`planted solve flat1000_76_0.col`", "10 s", f"{min(timed_process(*command)[0] for _ in range(2)):.2g} s")


if __name__ == "__main__":
    warm_up()
    jobs = {"colorings": planted_colorings, "public": public, "commands": commands, "hard": hard_colorings}
    jobs |= {"cliques": planted_cliques, "largest": largest, "random": large_random}
    run(jobs | {"PEERS": peers, "REACH": reach, "STRETCH": stretch}, __doc__)
