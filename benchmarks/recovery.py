"""Recovery, coloring and clique search against their targets, with peers beside them."""

import math
import multiprocessing
import os
import statistics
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
    row(job, target, seconds(times) + (f"; MISSED with {missed} colors" if missed else ""))


def planted_colorings(options):
    for n, q, target in [(2000, 100, 1.5), (5000, 118, 2), (10000, 100, 1.5), (10000, 200, 10), (2000, 112, 4)]:
        recover_fresh(options, PlantedColoring(n, q), f"{target} s")
    for model in (CorrectedColoring(5000, 118), QuietColoring(5000, 118)):
        recover_fresh(options, model, "10 s")
    for model in (PlantedColoring(2000, 15, p=0.1), PlantedColoring(2000, 200, p=0.9)):
        recover_fresh(options, model, "2 s")
        recover_fresh(options, model, "0.2 s", told=True)
    for model in (FlatColoring(1000, 76), FlatColoring(2000, 110)):
        recover_fresh(options, model, "2 s")


def hard_colorings(options):
    """To compare with another release, run the same jobs and seed with its source on PYTHONPATH."""
    for n, q in [(2000, 120), (10000, 300)]:
        recover_fresh(options, PlantedColoring(n, q), "half the median of 0.1.0", seeds=5)
    for n, q, target in [(10000, 250, "30 s"), (10000, 333, "300 s"), (30000, 346, "180 s")]:
        recover_fresh(options, PlantedColoring(n, q), target)


def largest(options):
    recover_fresh(options, PlantedColoring(100_000, 316), "a tenth of 0.1.0")
    recover_fresh(options, PlantedColoring(250_000, 316), "twice the row above", seeds=1)
    recover_fresh(options, PlantedColoring(100_000, 500), "300 s", seeds=1)


def find_fresh(options, model, target, seeds):
    times, exact = [], 0
    for seed in range(options.seed, options.seed + seeds):
        sample = model.sample(rng=seed)
        found, time = timed(planted.find_cliques, sample.graph)
        times.append(time)
        exact += overlap(found.labels, sample.labels) == 1
    measured = f"{exact} of {seeds} exact; median {statistics.median(times):.3g} s; {seconds(sorted(times))}"
    row(f"`{model}`, told nothing", target, measured)


def planted_cliques(options):
    find_fresh(options, PlantedClique(10000, 40), "all exact", 20)
    find_fresh(options, PartialCliques(10000, 50, 50), "exact in 60 s", 3)


def on_public_graph(options, name, goal, target, search, *, seeds=5):
    """`search` takes a graph and a seed, and says whether it met the goal."""
    times = []
    for seed in range(seeds):
        if (graph := public_graph(options, name, seed)) is None:
            return
        met, time = timed(search, graph, options.seed + seed)
        times.append(time if met else math.inf)
    worst = f", slowest {max(times):.3g} s" * (seeds > 1)
    row(f"{Path(name).name.split('.c')[0]}: {goal}", f"{target} s", f"{statistics.median(times):.3g} s{worst}")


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


def hard_public(options):
    goals = [("DSJC1000.1", 20, 60), ("DSJC500.9", 126, 60), ("le450_25c", 25, 60), ("latin_square_10", 100, 120)]
    for name, q, limit in goals:
        color_public(options, f"dimacs/{name}.col.b.gz", q, limit, limit=limit, seeds=3)


def stretch(options):
    color_public(options, "DSJC500.5.col.b", 47, 1200, limit=1200, seeds=1)
    color_public(options, "DSJC1000.5.col.b", 83, 1200, limit=1200, seeds=1)


def reach(options):
    """Raise q until a run fails."""
    for n, limit, ladder in [(2000, 60, (124, 128, 132)), (10000, 60, (350, 365, 380)), (30000, 300, (495, 540, 580))]:
        reached = "none"
        for q in ladder:
            graph = PlantedColoring(n, q).sample(rng=options.seed).graph
            found, time = timed(planted.recover, graph, time_limit=limit)
            if found.colors > q:
                reached += f"; not q = {q}"
                break
            reached = f"{math.sqrt(n) / q:.3f} (q = {q}, {time:.0f} s)"
        row(f"least k/√n reached in {limit} s, n = {n:,}", "0.35" if n == 30000 else "", reached)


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
    run(jobs | {"HARD": hard_public, "PEERS": peers, "REACH": reach, "STRETCH": stretch}, __doc__)
