"""The low-degree calculator: its speed, and its agreement with files of independently computed values.

Each job is timed in a fresh process, after its imports, so that it finds nothing already computed.
"""

import argparse
import json
import math
import subprocess
import sys
from ast import literal_eval
from fractions import Fraction
from pathlib import Path

import harness
import numpy as np

from planted import find_cliques
from planted.lowdegree import (
    BoundWeights,
    advantage_bound,
    advantage_squared,
    mmse,
    moment,
    quietest_planting,
    symbolic_moment,
)
from planted.models import MultipleCliques, PlantedClique, make_model
from planted.shapes import as_shape, block_shapes

FRESH = """
import time
from planted.lowdegree import *
from planted.models import *
n, q, k = 10**6, 10**4, 50
blocks = BlockModel(n, [[.5, .6, .45, .5], [.6, .3, .51, .5], [.45, .51, .7, .2], [.5, .5, .2, .55]], [1, 2, 3, 4])
for statement in {statements}:
    start = time.perf_counter()
    eval(statement)
    print(time.perf_counter() - start)
"""

BUILT_IN = {"gnp": "", "clique": "k", "cliques": "q", "partial": "qk", "coloring": "q", "corrected": "q", "quiet": "q"}


def fresh(*statements):
    """The seconds that each statement takes, run in order in a new process."""
    script = FRESH.format(statements=statements)
    return [float(line) for line in subprocess.check_output([sys.executable, "-c", script], text=True).split()]


def degree_six(options):
    first, again, commands = [], [], []
    for name, needs in BUILT_IN.items():
        model = f"make_model({name!r}, n=n, {', '.join(f'{key}={key}' for key in needs)})"
        first += fresh(f"advantage_squared({model}, 6)")
        again += fresh("moment(ErdosRenyi(2), 'edge')", f"advantage_squared({model}, 6).contributions")[1:]
        sizes = [part for key in needs for part in (f"-{key}", {"q": 10**4, "k": 50}[key])]
        commands.append(harness.timed_process(harness.COMMAND, "advantage", name, "-n", 10**6, *sizes, "-D", 6)[0])
    measured = f"{max(again):.3f} s, or {max(first):.2f} s as a process's first kernel; {max(commands):.2f} s"
    harness.row("slowest built-in model, D = 6", "0.2 s; the command 1.5 s", measured)


def degree_fourteen(options):
    for model in ("CorrectedColoring", "QuietColoring"):
        once, further = fresh(*(f"advantage_squared({model}({sizes}), 14)" for sizes in ("n, q", "123457, 4321")))
        harness.row(f"{model}, D = 14", "15 s, then 10 ms", f"{once:.1f} s, then {1000 * further:.1f} ms")


def single_calls(options):
    for job, target, statement in (
        ("`clique`, k = 1,000, D = 1,000", "2 s", "advantage_squared(PlantedClique(n, 1000), 1000)"),
        ("`cliques`, D = 200", "5 s", "advantage_squared(MultipleCliques(n, q), 200)"),
        ("`partial`, D = 30", "3 s", "advantage_squared(PartialCliques(n, q, k), 30)"),
        ("a 4-label block model, D = 10", "10 s", "advantage_squared(blocks, 10)"),
        ("Proposition 4.2, D = 12", "15 s", "advantage_bound(MultipleCliques(n, q), 12, versus=q + 1)"),
        ("two plantings, true value, D = 5", "10 s", "advantage_squared(MultipleCliques(n, q), 5, versus=q + 1)"),
        ("`quietest`, n = 9, q = 3, D = 5", "15 s", "quietest_planting(9, 3, 5)"),
    ):
        harness.row(job, target, f"{fresh(statement)[0]:.2f} s")


def recovery_errors(options):
    models = {"cliques": "MultipleCliques(n, 1000)", "coloring": "PlantedColoring(n, 1000)"}
    for name, model in (models | {"clique": "PlantedClique(n, 1000)"}).items():
        four, five = (fresh(f"mmse({model}, {degree})")[0] for degree in (4, 5))
        harness.row(f"`mmse {name}`, k = 1,000, D = 4; 5", "10 s; 120 s", f"{four:.2f} s; {five:.1f} s")
    seconds = fresh("mmse_bound(PlantedColoring(n, q), 10)")[0]
    harness.row("`mmse coloring --bound`, D = 10", "", f"{seconds:.1f} s")


def estimators(options, n=300, trials=60):
    for name, sizes in (("cliques", {"q": 12}), ("coloring", {"q": 17}), ("clique", {"k": 20})):
        model = make_model(name, n=n, **sizes)
        result, errors = mmse(model, 4), []
        for trial in range(trials):
            sample = model.sample(rng=options.seed + trial)
            truth = sample.labels >= 0 if name == "clique" else sample.labels[:, None] == sample.labels
            squares = (result.estimator(sample.graph, workers=1) - truth) ** 2
            errors.append(squares.sum() / math.perm(n, squares.ndim))
        found = f"{np.mean(errors):.5f} ± {np.std(errors, ddof=1) / math.sqrt(trials):.5f}"
        harness.row(f"the estimator's error, {model}, D = 4, {trials} graphs", f"{float(result):.5f}", found)


def growth_rate(by_degree):
    """The r in log Adv² ≈ C·Σ r^m/m, from the last two terms of that series. It converges exactly if r < 1."""
    steps, terms = np.diff([0, *map(float, by_degree)]), []
    for m in range(1, len(steps)):
        terms.append(m * steps[m] - np.dot(terms, steps[m - 1 : 0 : -1]))
    return terms[-1] / terms[-2]


def kesten_stigum(options):
    """Just below c = 16 the values level off only far past D = 14, so the growth rate says which way they go."""
    seconds = fresh("advantage_squared(CorrectedColoring(n, 5, p=15 / n), 14)")[0]
    harness.row("`corrected`, q = 5, p = c/n, D = 14", "15 s", f"{seconds:.1f} s")
    for c in (8, 12, 15, 17, 32):
        values = advantage_squared(make_model("corrected", n=10**6, q=5, p=c / 10**6), 14).by_degree
        shown = ", ".join(f"{float(values[degree]):.4g}" for degree in (8, 10, 12, 14))
        harness.row(
            f"the same at c = {c}: Adv² at D = 8, 10, 12, 14",
            "levels off" if c < 16 else "grows",
            f"{shown}; growth rate {growth_rate(values):.3f}",
        )


def baselines(options, trials=20, ratio=1.2):
    for method, limit in (("amp", math.e**-0.5), ("spectral", 1)):
        for n in (10_000, 30_000):
            k, found, seconds = round(ratio * limit * math.sqrt(n)), 0, 0
            for trial in range(trials):
                sample = PlantedClique(n, k).sample(rng=options.seed + trial)
                result, took = harness.timed(find_cliques, sample.graph, k=k, method=method)
                found += np.array_equal(result.labels, sample.labels)
                seconds += took / trials
            job = f"`{method}`, n = {n:,}, k = {k}, {ratio} times its threshold"
            harness.row(job, "half found" * (method == "amp"), f"{found} of {trials}, {seconds:.2f} s each")


def agrees(value, text):
    """Exactly, for a fraction; to 16 digits, for a decimal."""
    expected = Fraction(text)
    return abs(value - expected) <= abs(expected) / 10**16 if "." in text else value == expected


def model_of(entry):
    return make_model(entry["model"], **{key: entry.get(key) for key in "nqk"})


def formula(text, **values):
    """A closed form, which is in Python's syntax, at exact values."""
    import sympy

    return Fraction(str(sympy.sympify(text).subs(values)))


def check_series(by_degree, entry, prefix):
    """Every list in `entry` whose name starts with `prefix`, against the values by degree."""
    for key in (key for key in entry if key.startswith(prefix) and isinstance(entry[key], list)):
        for degree, text in enumerate(entry[key]):
            if text is not None:
                yield agrees(by_degree[degree] - ("minus_1" in key), text)


def check_moments(reference):
    section = reference["a_moments"]
    shapes = section["shape_edges"]
    for entry in section["values"]:
        yield from (agrees(moment(model_of(entry), shapes[name]), text) for name, text in entry["moments"].items())
    for name, forms in section["closed_forms_in_q"].items():
        for shape, text in forms.items():
            function = symbolic_moment(make_model(name, n=10, q=3), shapes[shape])
            yield formula(f"cancel(({text}) - ({function}))") == 0


def check_advantages(reference, sections=("b_advantage_small_n", "e_advantage_large_n")):
    for entry in (entry for section in sections for entry in reference[section]["values"]):
        by_degree = advantage_squared(model_of(entry), len(entry["adv2_by_D"]) - 1).by_degree
        yield from check_series(by_degree, entry, "adv2")


def check_high_degrees(reference):
    yield from check_advantages(reference, ["e_advantage_to_degree_14"])
    degrees = [block.degree for block in block_shapes(14)]
    counts = reference["e_advantage_to_degree_14"]["two_connected_shapes_by_edges_1_to_14"]
    yield from (degrees.count(degree) == count for degree, count in enumerate(counts, 1))
    for entry in reference["e_advantage_high_degree"]["values"]:
        yield agrees(advantage_squared(model_of(entry), entry["D"]).advantage_squared, entry["adv2"])


def check_two_plantings(reference):
    section = reference["c_planted_vs_planted"]
    for entry in section["small"] + section["large"] + reference["c_prop42_bound_to_degree_12"]["values"]:
        model, versus = MultipleCliques(entry["n"], entry["q"]), entry["q"] + entry["l"]
        if true := entry.get("true_adv2_by_D"):
            yield from check_series(advantage_squared(model, len(true) - 1, versus=versus).by_degree, entry, "true")
        defined = sum(text is not None for text in entry["prop42_bound_by_D"])
        yield from check_series(advantage_bound(model, defined - 1, versus=versus).by_degree, entry, "prop42")
        if defined < len(entry["prop42_bound_by_D"]):
            yield divides_by_zero(advantage_bound, model, defined, versus=versus)


def divides_by_zero(function, *arguments, **options):
    try:
        function(*arguments, **options)
    except ValueError as error:
        return "divides by zero" in str(error)
    return False


def check_weights(reference):
    section, shapes = reference["c_planted_vs_planted"], reference["a_moments"]["shape_edges"]
    for entry in section["w_values"]:
        weights = BoundWeights(entry["q"], entry["q"] + entry["l"])
        for name, values in entry["shapes"].items():
            edges = shapes[name]
            if values is None:
                yield divides_by_zero(weights.w, edges)
                continue
            found = {"w": weights.w(edges), "w_hat": weights.w_hat(edges), "M_diag": weights.m(edges, edges)}
            yield from (agrees(found[key], text) for key, text in values.items())
    for q, gap in ((3, 2), (7, 1), (1009, 37)):
        for name, text in section["w_hat_closed_forms_in_q_l"].items():
            yield BoundWeights(q, q + gap).w_hat(shapes[name]) == formula(text, q=q, l=gap)


def check_quietest(reference):
    for entry in reference["d_minmax"]["values"] + reference["d_minmax_n8_n9"]["values"]:
        result = quietest_planting(entry["n"], entry["q"], entry["D"])
        yield result.graphs == entry["colourable_classes"]
        pairs = [(result.value, entry["val_primal"]), (result.dual_value, entry["val_dual"])]
        if "min_adv2" in entry:
            pairs.append((result.advantage_squared, entry["min_adv2"]))
        if entry.get("val_squared_exact"):
            pairs.append((result.value, math.sqrt(Fraction(entry["val_squared_exact"]))))
        for term in entry.get("best_polynomial") or []:  # The file's polynomial has variance 1.
            coefficient = result.refuter.coefficients.get(as_shape(literal_eval(term["shape"])), 0)
            pairs.append((coefficient * result.value, term["coefficient_per_copy"]))
        yield from (abs(ours - theirs) <= 1e-7 for ours, theirs in pairs)


CHECKS = (check_moments, check_advantages, check_high_degrees, check_two_plantings, check_weights, check_quietest)


def check_estimation(entries):
    for entry in entries:
        model = make_model(entry["model"], p=Fraction(entry["p"]), **{key: entry.get(key) for key in "nqk"})
        error = mmse(model, entry["D"])
        found = {"mmse": error.mmse, "trivial_mmse": error.trivial_mmse}
        found["advantage_squared"] = advantage_squared(model, entry["D"]).advantage_squared
        yield from (abs(value - entry[key]) <= 1e-9 for key, value in found.items())


def compare(path, option, checks):
    if path is None:
        harness.row("reference values", "all agree", f"skipped: needs {option}")
        return
    reference = json.loads(path.read_text())
    for check in checks:
        results = list(check(reference))
        job = check.__name__.removeprefix("check_").replace("_", " ")
        harness.row(f"reference values: {job}", "all agree", f"{sum(results):,} of {len(results):,}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--reference", type=Path)
    parser.add_argument("--reference-estimation", type=Path)
    known, sys.argv[1:] = parser.parse_known_args()
    jobs = {
        "six": degree_six,
        "fourteen": degree_fourteen,
        "calls": single_calls,
        "mmse": recovery_errors,
        "estimators": estimators,
        "sparse": kesten_stigum,
        "baselines": baselines,
        "reference": lambda _: compare(known.reference, "--reference", CHECKS),
        "estimation": lambda _: compare(known.reference_estimation, "--reference-estimation", [check_estimation]),
    }
    harness.run(jobs, f"{__doc__} Give the files as --reference FILE and --reference-estimation FILE.")
