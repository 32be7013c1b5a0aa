"""The best weights, which give the fractional chromatic number, by column generation.

A linear program finds the best weights for a pool of independent sets, and local search finds sets that those weights
overload. The exhaustive search runs only when local search finds no set that stands in the way of the next bound.
"""

import math
from dataclasses import replace

import numpy as np

from planted.graph.partitions import classes_of
from planted.refutation.fractional.weighted_graph import Weighing
from planted.runtime.blas import blas_threads
from planted.runtime.jit import Array

_MOST_ROUNDS = 200
_BATCHES_KEPT = 12
_NEARLY_FULL = 0.97
_INERTIA = 0.25
_CONVERGED_GAP = 2e-4


def _prove_best(weighing: Weighing, heaviest: int) -> list[Array]:
    """Offer the best bound that the weights give within the effort. Return the sets that stood in its way, if any."""
    attempt = weighing.attempt
    matter = np.flatnonzero(weighing.weights > weighing.weights.mean() / 2000)
    trimmed = Weighing.of(attempt, weighing.vertices[matter], weighing.weights[matter])
    bound = trimmed.bound(heaviest)
    while attempt.improves(bound) and not attempt.over:
        if (cost := trimmed.cost(trimmed.limit(bound))) <= attempt.left:
            return [matter[members] for members in trimmed.prove(trimmed.limit(bound), cost)]
        bound -= 1
    return []


def by_column_generation(weighing: Weighing, largest: int) -> None:
    """Improve on the equal weights of `weighing` until the integer bound is settled or the effort is spent.

    `largest` is about the size of its largest independent set.
    """
    from planted.refutation.fractional.packing import solve_packing

    attempt, n = weighing.attempt, weighing.graph.n
    unit = 2**30 // n
    cover = classes_of(attempt.witness[weighing.vertices])
    pricing = min(n, 1200) ** 2 * max(100.0, 0.7 * n)
    batch = max(10, min(n, 4_000_000 // largest**2))  # A set costs the linear program the square of its size.
    pool = weighing.search(pricing, most=8 * batch)
    best, heaviest = weighing, max(largest, weighing.heaviest(pool))
    reserve = 4 * weighing.cost(heaviest)
    gap = 0.01
    for _ in range(_MOST_ROUNDS):
        attempt.budget.report("weights", best.weights.sum() / heaviest)
        with blas_threads(1):  # One thread, so that the weights do not depend on the workers.
            packing = solve_packing(cover + pool, n, gap / 8, attempt.budget)
        attempt.spend(packing.work)
        possible = min(attempt.target, math.ceil(packing.ceiling - 1e-7))
        if attempt.over or not attempt.improves(possible):
            break
        pool = [pool[i] for i in np.argsort(-packing.loads[len(cover) :], kind="stable")[: _BATCHES_KEPT * batch]]
        mixed = _INERTIA * best.weights / heaviest + (1 - _INERTIA) * packing.weights
        trial = replace(weighing, weights=np.maximum(1, (unit * mixed).astype(np.int64)))
        found = trial.search(pricing, floor=int(_NEARLY_FULL * unit), most=3 * batch)
        pool = list({members.tobytes(): members for members in pool + found}.values())
        # New sets may show that earlier weights were overrated.
        rated = [(each, each.heaviest(pool)) for each in (best, trial)]
        best, heaviest = max(rated, key=lambda pair: pair[0].weights.sum() / pair[1])
        gap = min(0.01, max(_CONVERGED_GAP / 2, 1 - best.weights.sum() / heaviest / packing.ceiling))
        if best.bound(heaviest) >= possible or gap < _CONVERGED_GAP or attempt.left < reserve + 2 * pricing:
            if not (heavier := _prove_best(best, heaviest)):
                break
            pool, pricing = pool + heavier, 1.5 * pricing
            heaviest = best.heaviest(pool)
    else:
        _prove_best(best, heaviest)
    attempt.converged = n == attempt.graph.n and not attempt.improves(possible)
