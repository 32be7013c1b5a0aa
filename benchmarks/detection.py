"""Signed counts, the honesty and power of the tests, and the whitened model."""

import math
import os
import subprocess
import sys
import tempfile
import tracemalloc

import numpy as np
from harness import public_graph, row, run, timed, timed_process
from portability import AVX2

import planted
from planted.detection.tails import shape_p_value
from planted.lowdegree import moment
from planted.shapes import SHAPE_NAMES, as_shape


def cycles(graph):
    return planted.signed_count(graph, "triangle"), planted.signed_count(graph, "4-cycle")


def cycles_by_syrk(graph):
    """The same two counts with NumPy, and the time of its float32 syrk alone."""
    n, signs = graph.n, graph.to_numpy().astype(np.float32)
    signs *= 2
    signs -= 1
    np.fill_diagonal(signs, 0)
    square, seconds = timed(np.matmul, signs, signs.T)
    cubes, fourths = (int(np.einsum("ij,ij", square, other, dtype=float)) for other in (signs, square))
    return (cubes // 6, (fourths - n * (n - 1) * (2 * n - 3)) // 8), seconds


def peak_megabytes(function, graph):
    """The most memory that a call holds at once, the graph included."""
    tracemalloc.start()
    result = function(graph)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    arrays = graph.neighbor_lists() if graph.sparse else [graph.rows]
    return result, (peak + sum(array.nbytes for array in arrays)) / 1e6


def best(function, n, seed):
    """Counts are kept with a graph, so every timing draws its graph anew."""
    return min(timed(function, planted.ErdosRenyi(n).sample(seed + i).graph)[1] for i in range(3))


def syrk(options):
    ours, model = best(cycles, 10_000, options.seed), planted.ErdosRenyi(10_000)
    counts, memory = peak_megabytes(cycles, model.sample(options.seed).graph)
    (expected, peer), peer_memory = peak_megabytes(cycles_by_syrk, model.sample(options.seed).graph)
    assert counts == expected
    job, target = "Triangles and 4-cycles, n = 10,000", "15× float32 `syrk`; 10× on AVX2"
    row(job, target, f"{ours:.3f} s against {peer:.2f} s: {peer / ours:.1f}×")
    row(f"{job}: memory", "a tenth", f"{memory:.0f} MB against {peer_memory:.0f} MB")


def avx2(options):
    """The job `syrk`, with both our kernels and OpenBLAS held to AVX2."""
    with tempfile.TemporaryDirectory() as cache:
        limits = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": AVX2, "OPENBLAS_CORETYPE": "Haswell"}
        command = [sys.executable, __file__, "syrk", "--seed", str(options.seed)]
        output = subprocess.check_output(command, env=os.environ | limits | {"NUMBA_CACHE_DIR": cache}, text=True)
    print(output.splitlines()[-2].replace("| ", "| On AVX2: ", 1), flush=True)


def speed(options):
    def count(shape, n):
        return best(lambda graph: planted.signed_count(graph, shape), n, options.seed)

    row("5-cycle; 6-cycle, n = 5,000", "", f"{count('5-cycle', 5000):.2f} s; {count('6-cycle', 5000):.2f} s")
    row("K4, n = 1,000", "2 s", f"{count('K4', 1000):.3f} s")
    for n in (1000, 10_000):
        row(f"`detect`, n = {n:,}", "", f"{best(planted.detect, n, options.seed):.2f} s")
    row("One `whitened` sample, n = 1,000, q = 60", "10 s", f"{timed(whitened_sample, options.seed)[1]:.2f} s")


def chung_lu(n, degree, seed):
    """Edges whose ends are drawn with weights (i + 10)^(−2/3), less loops and repeats."""
    weights = (np.arange(n) + 10) ** (-2 / 3)
    edges = np.random.default_rng(seed).choice(n, (n * degree // 2, 2), p=weights / weights.sum())
    return planted.Graph.from_edges(n, edges[edges[:, 0] != edges[:, 1]])


def threshold(options):
    """The Kesten-Stigum threshold for five colors is a mean degree of 16."""
    n = 100_000
    models = {"flagged": planted.CorrectedColoring(n, 5, p=18 / n), "passes": planted.ErdosRenyi(n, p=18 / n)}
    for target, model in models.items():
        runs = [timed(planted.detect, model.sample(options.seed + i).graph) for i in range(5)]
        found = [f"p = {r.p_value:.1g}, {r.bethe_hessian['bottom'].classes_estimate or 'no'} classes" for r, _ in runs]
        row(f"`detect` on {model}", target, f"{'; '.join(found)}; median {np.median([t for _, t in runs]):.1f} s")


def scaling(options):
    def against_gnp(graph):
        return planted.detect(graph, null="gnp")

    against_gnp(chung_lu(5000, 4, 0))
    for n in (100_000, 1_000_000):
        graphs = {"G(n, 10/n)": lambda n: planted.ErdosRenyi(n, p=10 / n).sample(options.seed).graph}
        for name, draw in (graphs | {"Chung-Lu": lambda n: chung_lu(n, 10, options.seed)}).items():
            graph = draw(n)
            (result, megabytes), seconds = timed(peak_megabytes, against_gnp, graph)
            measured = f"{seconds:.1f} s, {megabytes:.0f} MB; left out: {', '.join(result.left_out)}"
            row(f"`detect --null gnp` on {name}, {graph}", "linear", measured)


def networks(options):
    for name in ("CA-GrQc.txt", "sparse/email-Enron.col.xz", "sparse/deezer-HU.col.xz", "sparse/mdual.graph.xz"):
        if graph := public_graph(options, name):
            result, seconds = timed(planted.detect, graph)
            second = result.given_degrees
            triangles, top = second.shapes["triangle"], second.bethe_hessian["top"]
            classes = f"{'at least ' if top.at_least else ''}{top.classes_estimate} communities"
            measured = f"{triangles.count:,} triangles for {triangles.expected:,.0f} expected; {classes}"
            row(f"`detect` on {name}", "more than its degrees", f"{measured}; {seconds:.1f} s")


def sparse_calibration(options):
    for n, degree, samples in ((300, 2, 1000), (300, 10, 1000), (5000, 3, 300), (5000, 18, 300)):
        graphs = (planted.ErdosRenyi(n, p=degree / n).sample(options.seed + i).graph for i in range(samples))
        alarms = sum(planted.detect(graph, null="gnp").p_value < 0.05 for graph in graphs)
        row(f"False alarms at 0.05 in G({n:,}, {degree}/n)", "at most 5%", f"{alarms} of {samples:,}")
    for n, degree, samples in ((200, 4, 200), (1000, 12, 100), (10_000, 10, 20)):
        graphs = (chung_lu(n, degree, options.seed + i) for i in range(samples))
        alarms = sum(planted.detect(graph, null="degrees").p_value < 0.05 for graph in graphs)
        job = f"False alarms at 0.05 in Chung-Lu graphs, n = {n:,}, degree {degree}, `--null degrees`"
        row(job, "at most 5%", f"{alarms} of {samples:,}")


def whitened_sample(seed):
    return planted.WhitenedColoring(1000, 60).sample(seed)


def large(options):
    script = (
        f"import planted; graph = planted.ErdosRenyi(50_000).sample({options.seed}).graph; "
        "planted.signed_count(graph, 'triangle'); planted.signed_count(graph, '4-cycle')"
    )
    seconds, gigabytes = timed_process(sys.executable, "-c", script)
    row("Triangles and 4-cycles, n = 50,000, whole process", "40 s, 1 GB", f"{seconds:.1f} s, {gigabytes:.2f} GB")


def k23_by_numpy(graph):
    """Two vertices and three more: the third elementary symmetric sum of n − 2 signs, from their plain sum s."""
    n, signs = graph.n, 2 * graph.to_numpy().astype(np.float32) - 1
    np.fill_diagonal(signs, 0)
    sums = (row[:v].astype(np.int64) for v, row in enumerate(signs @ signs.T))
    return sum(int(np.sum(s**3 - (3 * (n - 2) - 2) * s)) for s in sums) // 6


def k23(options):
    def seconds(shape):
        return best(lambda graph: planted.signed_count(graph, shape), 10_000, options.seed)

    row("K2,3; 4-cycle, n = 10,000", "2× at most", f"{seconds('K2,3'):.3f} s; {seconds('4-cycle'):.3f} s")
    graph = planted.ErdosRenyi(10_000).sample(options.seed).graph
    row("K2,3, n = 10,000", f"NumPy's {k23_by_numpy(graph):,}", f"{planted.signed_count(graph, 'K2,3'):,}")


def exactness(options):
    """The complete graph takes the dense kernels to their largest sums."""
    graph = planted.ErdosRenyi(16_000, p=1).sample(options.seed).graph
    count, expected = planted.signed_count(graph, "5-cycle"), math.perm(16_000, 5) // 10
    row("5-cycles in K16,000", f"exactly {expected:,}, past int64", f"{count:,}")


def calibration(options):
    for n, p in ((30, 0.1), (30, 0.5), (300, 0.1), (300, 0.5)):
        graphs = (planted.ErdosRenyi(n, p=p).sample(options.seed + i).graph for i in range(2000))
        p_values = np.array(
            [[planted.detect(graph, p=given, null="gnp").p_value for given in (None, p)] for graph in graphs]
        )
        fitted, given = np.mean(p_values < 0.05, axis=0)
        job = f"2,000 samples of G({n}, {p}) with an overall p-value under 0.05"
        row(job, "at most 6%", f"{fitted:.2%} with p fitted, {given:.2%} with p given")


def tails(options):
    """The k-th largest |z| among the samples should have a p-value of k / samples, or more."""
    samples, ranks = 30_000, (10, 100, 1000)
    for n, p in ((20, 0.5), (60, 0.02)):
        graphs = (planted.ErdosRenyi(n, p=p).sample(options.seed + i).graph for i in range(samples))
        z = -np.sort(-np.abs(z_scores(graphs, p)), axis=0)
        ratios = [
            max(
                k / samples / shape_p_value(z[k - 1, i], as_shape(name), n, p)
                for i, name in enumerate(SHAPE_NAMES)
                if i
            )
            for k in ranks
        ]
        job = f"G({n}, {p}): frequency over p-value, worst shape, at ranks {ranks} of {samples:,}"
        row(job, "at most about 1", ", ".join(f"{ratio:.2f}" for ratio in ratios))


def z_scores(graphs, p=0.5):
    """One row a graph, one column a shape."""
    return np.array(
        [
            [planted.signed_count(graph, name, p=p) / math.sqrt(as_shape(name).copies(graph.n)) for name in SHAPE_NAMES]
            for graph in graphs
        ]
    )


def exact_z(model, name):
    return float(moment(model, name)) * math.sqrt(as_shape(name).copies(model.n))


def means(options):
    kinds = planted.MultipleCliques, planted.PlantedColoring, planted.CorrectedColoring, planted.QuietColoring
    models = [*(kind(100, 8) for kind in kinds), planted.PlantedClique(100, 20), planted.PartialCliques(100, 3, 15)]
    gaps = []
    for model in models:
        z = z_scores(model.sample(options.seed + i).graph for i in range(400))
        gaps += list((z.mean(axis=0) - [exact_z(model, name) for name in SHAPE_NAMES]) / (z.std(axis=0) / 20))
    summary = f"root mean square {np.sqrt(np.mean(np.square(gaps))):.2f}, worst {np.abs(gaps).max():.1f}"
    row(f"Simulated less exact means, {len(gaps)} cases, in standard errors", "about 1", summary)


def power(options):
    """With q = c·n^exponent the area under the ROC should depend on c, and hardly on n."""
    cases = [
        ("edges, `coloring`, q = c·n", "edge", planted.PlantedColoring, 1, (0.1, 0.5, 1)),
        ("triangles, `corrected`, q = c·n^(3/4)", "triangle", planted.CorrectedColoring, 3 / 4, (0.3, 0.6, 1.5)),
        ("4-cycles, `quiet`, q = c·n^(2/3)", "4-cycle", planted.QuietColoring, 2 / 3, (0.5, 0.85, 1.5)),
        ("edges, q against q + 2, q = c·√(2n)", "edge", planted.PlantedColoring, 1 / 2, (0.3, 0.8, 2)),
    ]
    for job, shape, kind, exponent, constants in cases:
        measured = []
        for n in (200, 800, 3200):
            areas = []
            for c in constants:
                q = round(c * (2 * n if exponent == 1 / 2 else n) ** exponent)
                null = kind(n, q + 2) if exponent == 1 / 2 else planted.ErdosRenyi(n)
                areas.append(planted.separation(shape, kind(n, q), null, trials=150, rng=options.seed).auc.value)
            measured.append(f"n = {n:,}: {', '.join(f'{area:.2f}' for area in areas)}")
        row(f"Area under the ROC: {job}, c = {', '.join(map(str, constants))}", "alike for all n", "; ".join(measured))


def public(options):
    for name, target in (("flat1000_76_0.col", "p < 1e-6"), ("DSJC1000.5.col.b", "passes")):
        if graph := public_graph(options, name):
            result = planted.detect(graph)
            row(f"`detect` on {name.split('.col')[0]}", target, f"p = {result.p_value:.2g}, giveaway {result.giveaway}")


def whitened(options):
    for kind, target in ((planted.QuietColoring, "4-cycle about 3.2"), (planted.WhitenedColoring, "within ±0.5")):
        z = z_scores(kind(1000, 60).sample(options.seed + i).graph for i in range(50))[:, :-1]
        measured = ", ".join(f"{name} {mean:z.2f}" for name, mean in zip(SHAPE_NAMES, z.mean(axis=0), strict=False))
        row(f"Mean z of 50 samples of {kind(1000, 60)}", target, measured)


def leaks(options):
    """Where the signal goes: to shapes on five vertices, or to the spectrum."""
    for q in (25, 32, 40, 50, 60):
        for model in (planted.QuietColoring(1000, q), planted.WhitenedColoring(1000, q)):
            scores, flagged = [], 0
            for graph in (model.sample(options.seed + i).graph for i in range(20)):
                result = planted.detect(graph, p=0.5)
                tests = result.shapes["4-cycle"], result.shapes["5-cycle"], *result.eigenvalues.values()
                scores.append([*(test.z for test in tests), result.shapes["K2,3"].z])
                flagged += result.p_value < 0.05
            summary = ", ".join(f"{z.mean():z.1f} ± {z.std(ddof=1) / 20**0.5:.1f}" for z in np.transpose(scores))
            row(f"{model}: mean z of 4-cycle, 5-cycle, top, bottom, K2,3", "", f"{summary}; {flagged} of 20 flagged")


if __name__ == "__main__":
    jobs = [syrk, speed, k23, large, exactness, threshold, scaling, networks]
    jobs += [calibration, means, power, public, whitened]
    long_jobs = [avx2, sparse_calibration, tails, leaks]
    run({job.__name__: job for job in jobs} | {job.__name__.upper(): job for job in long_jobs}, __doc__)
