"""Sampling, beside a hand-packed NumPy sampler, igraph and networkx."""

import subprocess
import sys

import harness
import numpy as np

from planted.models import BlockModel, FlatColoring, make_model

PARAMETERS = {
    "gnp": {},
    "clique": {"k": 200},
    "cliques": {"q": 100},
    "partial": {"q": 20, "k": 200},
    "coloring": {"q": 100},
    "corrected": {"q": 100},
    "quiet": {"q": 100},
}

LARGE = """
import resource, time
from planted.models import make_model
make_model({name!r}, n=5000, **{parameters}).sample()
start = time.perf_counter()
make_model({name!r}, n=100_000, **{parameters}).sample()
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9)
"""

SPARSE = """
import resource, time
from planted.models import CorrectedColoring
CorrectedColoring(5000, 3, p=0.001).sample()
start = time.perf_counter()
CorrectedColoring({n}, 3, p={degree} / {n}).sample()
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9)
"""


def numpy_coloring(n, q, seed):
    """A planted coloring at p = 1/2 from random words, made symmetric by transposing 8 × 8 squares of bits."""
    random, width = np.random.default_rng(seed), n // 8
    labels = random.integers(q, size=n)
    squares = random.bit_generator.random_raw((width, width))
    mirrored = squares.T.copy()
    for shift, mask in ((7, 0x00AA00AA00AA00AA), (14, 0x0000CCCC0000CCCC), (28, 0x00000000F0F0F0F0)):
        moved = (mirrored ^ mirrored >> np.uint64(shift)) & np.uint64(mask)
        mirrored ^= moved ^ moved << np.uint64(shift)
    squares ^= mirrored
    rows = squares.view(np.uint8).reshape(width, width, 8).transpose(0, 2, 1).reshape(n, width)
    return rows & np.packbits(labels != np.arange(q)[:, None], axis=1, bitorder="little")[labels]


def best(function, *arguments, **options):
    return min(harness.timed(function, *arguments, **options)[1] for _ in range(9))


def medium(options):
    peer = best(numpy_coloring, 10_000, 100, options.seed)
    for name, parameters in PARAMETERS.items():
        ours = best(make_model(name, n=10_000, **parameters).sample, options.seed)
        measured = f"{1000 * ours:.1f} ms; NumPy {1000 * peer:.1f} ms ({peer / ours:.1f}×)"
        harness.row(f"sample `{name}`, n = 10,000", "2× hand-packed NumPy", measured)
    for job, model in (
        ("`coloring`, p = 0.3", make_model("coloring", n=10_000, q=100, p=0.3)),
        ("`coloring`, p = 0.001", make_model("coloring", n=10_000, q=100, p=0.001)),
        ("a 4-label block model", BlockModel(10_000, 0.1 + np.add.outer(range(4), range(4)) / 10)),
        ("`flat`", FlatColoring(10_000, 100)),
    ):
        harness.row(f"sample {job}, n = 10,000", "", f"{1000 * best(model.sample, options.seed):.1f} ms")


def large(options):
    for name, parameters in [*PARAMETERS.items(), ("coloring", {"q": 2}), ("coloring", {"q": 100, "p": 0.3})]:
        script = LARGE.format(name=name, parameters=parameters)
        seconds, memory = map(float, subprocess.check_output([sys.executable, "-c", script]).split())
        sizes = "".join(f", {key} = {value}" for key, value in parameters.items())
        harness.row(f"sample `{name}`, n = 100,000{sizes}", "2 s, 1.5 GB", f"{seconds:.2f} s, {memory:.2f} GB")


def sparse(options):
    for n, degree in ((10**5, 6), (10**6, 6), (10**7, 6)):
        script = SPARSE.format(n=n, degree=degree)
        seconds, memory = map(float, subprocess.check_output([sys.executable, "-c", script]).split())
        job = f"sample `corrected`, n = {n:,}, q = 3, degree {degree}"
        harness.row(job, "1 s" * (n == 10**6), f"{seconds:.3f} s, {memory:.2f} GB")
    try:
        import igraph
    except ImportError:
        return
    n = 999_999
    seconds = harness.timed(igraph.Graph.SBM, pref_matrix=(9 / n * (1 - np.eye(3))).tolist(), block_sizes=[n // 3] * 3)
    harness.row(f"igraph's `SBM`, n = {n:,}, q = 3, degree 6", "", f"{seconds[1]:.2f} s")


def networkx_peer(options):
    import networkx

    seconds = harness.timed(networkx.gnp_random_graph, 10_000, 0.5, seed=options.seed)[1]
    harness.row("networkx `gnp_random_graph`, n = 10,000", "", f"{seconds:.0f} s")


if __name__ == "__main__":
    harness.run({"medium": medium, "large": large, "sparse": sparse, "NETWORKX": networkx_peer}, __doc__)
