"""Tests against a random graph in which each vertex keeps its degree. That null's law is estimated from draws."""

import itertools
import math

import numpy as np

from planted.counts.signed import countable_shape, plain_count
from planted.detection import tails
from planted.detection.bethe import LEAST_BRANCHING, BetheHessian
from planted.detection.findings import BETHE, SIDES, TREE_LIKE, Findings
from planted.detection.results import BetheTest, Detection, ShapeTest
from planted.detection.rewiring import BYTES_PER_EDGE, Rewiring
from planted.graph import Graph
from planted.graph.branching import branching
from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.runtime.memory import require_memory
from planted.runtime.streams import derive

_SHAPES = ("triangle", "4-cycle")
_FIXED_SHAPES = ("edge", "2-path", "3-star")
_FEWEST_DRAWS, _MOST_DRAWS, _EDGES_DRAWN = 10, 30, 1_000_000
_POISSON_COUNT = 100  # Up to this mean, a count is taken to vary at least as much as a Poisson variable.


def _shape_test(count: int, draws: Array) -> ShapeTest:
    """Counts are compared by their square roots, whose law is nearer to normal when copies are few."""
    roots, mean = np.sqrt(draws), float(draws.mean())
    least = 0.5 * math.sqrt(_POISSON_COUNT / max(_POISSON_COUNT, mean))
    z = float((math.sqrt(count) - roots.mean()) / max(least, roots.std(ddof=1)))
    return ShapeTest(count, z, 2 * tails.student_tail(abs(z), len(draws)), mean)


def _add_bethe(findings: Findings, hessian: BetheHessian, draws: Array) -> None:
    """The draws may all miss a rare knot of short cycles, so the deviation is at least that of G(n, p)."""
    graph = findings.graph
    least = tails.bethe_law(int(np.count_nonzero(graph.degrees())), graph.density, branching(graph))[1]
    findings.hessian = hessian
    for (name, side), values in zip(SIDES.items(), draws.T, strict=True):
        mean, deviation = float(values.mean()), max(least, float(values.std(ddof=1)))
        z = side * (hessian.values[side] - mean) / deviation
        findings.bethe[name] = BetheTest(hessian.values[side], mean, z, tails.student_tail(z, len(values)))
        findings.bethe_deviations[name] = deviation


def _compare(findings: Findings, names: list[str], spectral: bool, key: int) -> None:
    graph, budget, finished = findings.graph, findings.budget, itertools.count(1)
    size = min(_MOST_DRAWS, max(_FEWEST_DRAWS, _EDGES_DRAWN // graph.edge_count))
    require_memory(BYTES_PER_EDGE * (graph.n + graph.edge_count) * min(size, budget.workers), "rewiring the graph")
    counts = [plain_count(graph, countable_shape(name), budget) for name in names]
    hessian = BetheHessian(graph, key, budget) if spectral else None
    rewiring = Rewiring(graph, budget)

    def measure(draw: int) -> list[float]:
        other = rewiring.draw(derive(key, "rewiring", draw), budget)
        values = [float(plain_count(other, countable_shape(name), budget)) for name in names]
        if spectral:
            values += map(BetheHessian(other, derive(key, "start", draw), budget).values.__getitem__, SIDES.values())
        budget.report("graphs with the same degrees", next(finished), size)
        return values

    draws = np.array(budget.map(measure, range(size)))
    findings.shapes = {name: _shape_test(counts[i], draws[:, i]) for i, name in enumerate(names)}
    if hessian is not None:
        _add_bethe(findings, hessian, draws[:, len(names) :])


def against_degrees(graph: Graph, shapes: list[str] | None, key: int, budget: Budget) -> Detection:
    """Compare the copies of some shapes, or by default of two and the Bethe Hessian, with rewired graphs."""
    findings = Findings(graph, budget, "degrees")
    names = list(_SHAPES) if shapes is None else shapes
    findings.left_out = {name: "the degrees fix it" for name in names if name in _FIXED_SHAPES or not graph.edge_count}
    names = [name for name in names if name not in findings.left_out]
    spectral = shapes is None and branching(graph) >= LEAST_BRANCHING
    if shapes is None and not spectral:
        findings.left_out[BETHE] = TREE_LIKE
    if names:
        with findings.attempt(*names, *([BETHE] if spectral else [])):
            _compare(findings, names, spectral, key)
    findings.count_classes()
    return findings.conclusion()
