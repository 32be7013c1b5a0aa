"""`partition` on noisy plantings and block models, beside gcol's tabu search and scikit-learn's spectral clustering."""

import importlib.util
import random
from functools import partial

import harness
import numpy as np

import planted
from planted.checker.partitions import count_conflicts
from planted.graph.partitions import overlap

SEEDS = 3

# The vertices, the classes, the chances of an edge inside and across, and the target.
MODELS = {
    "noisy": (1500, 25, 0.05, 0.5, "no more conflicts than the planted classes, in 2 s"),
    "blocks": (1000, 2, 0.9, 0.1, "overlap 1"),
    "hundred": (10_000, 100, 0.1, 0.5, "overlap 0.99 in 10 s"),
    "sparse": (100_000, 4, 4.8e-5, 30.4e-5, "overlap 0.85 in 5 s"),  # Degree 24, with 5% of the edges inside.
}


def _by_gcol(graph, q, cliques, seed, *, iterations):
    import gcol
    import networkx as nx

    network = nx.empty_graph(graph.n)
    network.add_edges_from((graph.complement() if cliques else graph).edges().tolist())
    random.seed(seed)
    colors, seconds = harness.timed(gcol.min_cost_k_coloring, network, q, weights_at="edges", it_limit=iterations)
    return np.array([colors[v] for v in range(graph.n)]), seconds


def _by_sklearn(graph, q, cliques, seed):
    """It looks for dense clusters, so it gets the complement where the classes are sparse."""
    from sklearn.cluster import SpectralClustering

    matrix = (graph if cliques else graph.complement()).to_numpy().astype(np.float32)
    return harness.timed(SpectralClustering(q, affinity="precomputed", random_state=seed).fit_predict, matrix)


def _sample(name, seed):
    n, q, inside, across, _ = MODELS[name]
    return planted.BlockModel(n, np.where(np.eye(q), inside, across)).sample(rng=seed), q, inside > across


def _title(name):
    return "n = {:,}, q = {}, {:g} inside and {:g} across".format(*MODELS[name])


def _summary(sample, labels, cliques, seconds):
    found, truth = (count_conflicts(sample.graph, each, cliques=cliques) for each in (labels, sample.labels))
    return f"{found:,} conflicts (planted: {truth:,}), overlap {overlap(labels, sample.labels):.4f}, {seconds:.2f} s"


def _ours(name, options):
    results = []
    for seed in range(options.seed, options.seed + SEEDS):
        sample, q, cliques = _sample(name, seed)
        if not results:
            planted.partition(sample.graph, q, cliques=cliques, time_limit=0.5)  # Loads the kernels.
            sample = _sample(name, seed)[0]
        found, seconds = harness.timed(planted.partition, sample.graph, q, cliques=cliques)
        results.append(_summary(sample, found.labels, cliques, seconds))
    harness.row(_title(name), MODELS[name][-1], "; ".join(results))


def _peer(package, method, names, options):
    for name in names:
        if importlib.util.find_spec(package) is None:
            harness.row(f"{package}: {_title(name)}", "", "skipped: not installed")
            continue
        sample, q, cliques = _sample(name, options.seed)
        labels, seconds = method(sample.graph, q, cliques, options.seed)
        harness.row(f"{package}: {_title(name)}", "", _summary(sample, labels, cliques, seconds))


def _unplanted(name, q, options):
    """Too few colors for a public graph, with nothing to recover."""
    if (graph := harness.public_graph(options, name)) is not None:
        planted.partition(graph, q, time_limit=0.5)
        found, seconds = harness.timed(planted.partition, graph, q)
        measured = f"{found.conflicts:,} conflicts in {seconds:.2f} s"
        if importlib.util.find_spec("gcol"):
            labels, seconds = _by_gcol(graph, q, False, options.seed, iterations=20_000)
            measured += f"; gcol {count_conflicts(graph, labels):,} in {seconds:.2f} s"
        harness.row(f"{name} in {q} classes", "", measured)


# gcol takes a networkx graph, which for `hundred` would not fit in memory. scikit-learn would need the complement of
# `sparse`, and one step of gcol there scans every vertex.
JOBS = {name: partial(_ours, name) for name in MODELS} | {
    "random": partial(_unplanted, "DSJC250.5.col.b", 20),
    "leighton": partial(_unplanted, "le450_25c.col", 20),
    "gcol": partial(_peer, "gcol", partial(_by_gcol, iterations=5000), ["noisy", "blocks"]),
    "sklearn": partial(_peer, "sklearn", _by_sklearn, ["noisy", "blocks"]),
    "GCOL": partial(_peer, "gcol", partial(_by_gcol, iterations=200), ["sparse"]),
    "SKLEARN": partial(_peer, "sklearn", _by_sklearn, ["hundred"]),
}

if __name__ == "__main__":
    harness.run(JOBS, __doc__)
