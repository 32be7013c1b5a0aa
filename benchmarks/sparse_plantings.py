"""Planted colorings of sparse graphs, near the Kesten–Stigum threshold, through plain `solve`."""

from functools import partial

import harness

import planted

SEEDS = 3


def _seconds_to(solution, q):
    """When the run first had a checked coloring with q colors, and when it returned."""
    reached = [moment["seconds"] for moment in solution.history if moment["colors"] <= q]
    return f"{reached[0]:.2f} ({solution.seconds:.2f})" if reached else f"missed: {solution.colors} colors"


def _plantings(n, q, degree, target, options):
    planted.solve(planted.CorrectedColoring(5000, q, 1.3 * degree / 5000).sample(rng=0).graph)  # Loads the kernels.
    model, times, drawing = planted.CorrectedColoring(n, q, degree / n), {q: [], None: []}, []
    for seed in range(options.seed, options.seed + SEEDS):
        for told, results in times.items():
            sample, seconds = harness.timed(model.sample, rng=seed)  # Drawn afresh, since a graph keeps its cores.
            results.append(_seconds_to(planted.solve(sample.graph, told), q))
            drawing.append(seconds)
    measured = f"not told: {', '.join(times[None])}; told: {', '.join(times[q])}; sampling {max(drawing):.2f}"
    harness.row(f"n = {n:,}, q = {q}, degree {degree}", target, f"seconds to q colors (and to the end), {measured}")


JOBS = {
    "five": partial(_plantings, 100_000, 5, 18, "3 s; 1.5 s when told"),
    "threshold": partial(_plantings, 100_000, 5, 16.5, "15 s"),
    "ten": partial(_plantings, 20_000, 10, 90, "5 s"),
    "million": partial(_plantings, 10**6, 3, 6, "15 s; sampling in 1 s"),
}

if __name__ == "__main__":
    harness.run(JOBS, __doc__)
