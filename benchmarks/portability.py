"""The same jobs compiled for this processor, for AVX2 and for a generic one: the results must agree.

With `--digests` it prints a hash of each result instead, to compare between machines, as arm.sh does.
"""

import hashlib
import json
import os
import subprocess
import sys
import tempfile

from harness import row, run, timed

import planted

AVX2 = "+avx,+avx2,+bmi,+bmi2,+fma,+lzcnt,+popcnt,+sse4.2"
TARGETS = {
    "native": {},
    "AVX2": {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": AVX2},
    "generic": {"NUMBA_CPU_NAME": "generic"},
}


def draw(model):
    return model.sample(rng=0).graph


def solved(model, **options):
    solution = planted.solve(draw(model), **options)
    return solution.labels.tolist(), solution.lower_bound


JOBS = {
    "sample `quiet`, n = 10,000": lambda: draw(planted.QuietColoring(10_000, 300)).rows.tobytes(),
    "sample `coloring`, sparse, n = 100,000": lambda: draw(planted.PlantedColoring(10**5, 5, p=2e-4)).edges().tolist(),
    "`solve`, n = 1,000, q = 30": lambda: solved(planted.PlantedColoring(1000, 30)),
    "`solve`, G(60, 1/2)": lambda: solved(planted.ErdosRenyi(60)),
    "`solve`, `bp`, n = 5,000": lambda: solved(planted.PlantedColoring(5000, 5, p=0.005), q=5, method="bp"),
    "`recover`, n = 5,000, q = 118": lambda: planted.recover(draw(planted.PlantedColoring(5000, 118))).labels.tolist(),
    "`recover`, `flat`, n = 1,000": lambda: planted.recover(draw(planted.FlatColoring(1000, 76))).labels.tolist(),
    "`recover`, G(250, 1/2)": lambda: planted.recover(draw(planted.ErdosRenyi(250)), effort=0.05).labels.tolist(),
    "`find_cliques`, n = 2,000": lambda: planted.find_cliques(draw(planted.PlantedClique(2000, 28)), 28, count=1).sets,
    "`clique_bound`, G(400, 1/2)": lambda: planted.clique_bound(draw(planted.ErdosRenyi(400))).upper_bound,
    "`lower_bound`, G(150, 1/2)": lambda: planted.lower_bound(draw(planted.ErdosRenyi(150))).lower_bound,
    "`signed_count`, n = 4,000": lambda: planted.signed_count(draw(planted.ErdosRenyi(4000)), "4-cycle"),
}


def digest_of(value):
    return hashlib.sha256(repr(value).encode()).hexdigest()


def print_digests():
    for name, job in JOBS.items():
        print(digest_of(job())[:16], name, flush=True)


def measure():
    results = {}
    for name, job in JOBS.items():
        job()
        value, seconds = timed(job)
        results[name] = digest_of(value), seconds
    print(json.dumps(results))


def compare(options):
    runs = {}
    with tempfile.TemporaryDirectory() as cache:
        for target, settings in TARGETS.items():
            environment = os.environ | settings | ({"NUMBA_CACHE_DIR": cache} if settings else {})
            runs[target] = json.loads(subprocess.check_output([sys.executable, __file__, "--measure"], env=environment))
    for name, (digest, seconds) in runs.pop("native").items():
        slowdowns = ", ".join(f"{target} {results[name][1] / seconds:.1f}×" for target, results in runs.items())
        same = all(results[name][0] == digest for results in runs.values())
        row(name, "the same result", f"{'same' if same else 'DIFFERENT'}; {seconds:.2g} s; {slowdowns}")


if __name__ == "__main__":
    if sys.argv[1:] == ["--measure"]:
        measure()
    elif sys.argv[1:] == ["--digests"]:
        print_digests()
    else:
        run({"compare": compare}, __doc__)
