"""The best weights, which give the fractional chromatic number, by column generation.

A linear program finds the best weights for a pool of independent sets, and local search finds sets that those weights
overload. The exhaustive search runs only when local search finds no set that stands in the way of the next bound.
"""

import math
from dataclasses import replace

import numpy as np

from planted.engine.colorings import ColoringState
from planted.graph.partitions import classes_of
from planted.refutation.fractional.weighted_graph import WeightedGraph
from planted.runtime.blas import blas_threads
from planted.runtime.jit import Array
from planted.runtime.tasks import Need, Turns

_MOST_ROUNDS = 200
_BATCHES_KEPT = 12
_NEARLY_FULL = 0.97
_INERTIA = 0.25
_CONVERGED_GAP = 2e-4


def _prove_best(state: ColoringState, whole: WeightedGraph, heaviest: int) -> Turns[list[Array]]:
    """Offer the best bound that the weights give within the effort. Return the sets that stood in its way, if any."""
    matter = np.flatnonzero(whole.weights > whole.weights.mean() / 2000)
    trimmed = WeightedGraph.of(state, whole.task, whole.vertices[matter], whole.weights[matter])
    bound = trimmed.bound(heaviest)
    while state.improves(bound):
        if (cost := (yield from trimmed.cost(trimmed.limit(bound), whole.task.left))) <= whole.task.left:
            return [matter[members] for members in (yield from trimmed.prove(trimmed.limit(bound), cost))]
        bound -= 1
    return []


def by_column_generation(state: ColoringState, equal: WeightedGraph, largest: int) -> Turns[bool]:
    """Improve on `equal` weights until the integer bound is settled, and say whether it was on the whole graph.

    `largest` is about the size of the largest independent set.
    """
    from planted.refutation.fractional.packing import solve_packing

    task, n = equal.task, equal.graph.n
    unit = 2**30 // n
    cover = classes_of(state.labels[equal.vertices])
    pricing = min(n, 1200) ** 2 * max(100.0, 0.7 * n)
    batch = max(10, min(n, 4_000_000 // largest**2))  # A set costs the linear program the square of its size.
    yield Need(pricing)
    pool = yield from equal.search(pricing, most=8 * batch)
    best, heaviest = equal, max(largest, equal.heaviest(pool))
    reserve = 4 * (yield from equal.cost(heaviest, task.left))
    gap = 0.01
    for _ in range(_MOST_ROUNDS):
        with blas_threads(1):  # One thread, so that the weights do not depend on the workers.
            packing = solve_packing(cover + pool, n, gap / 8, state.budget)
        yield packing.work
        possible = min(state.target, math.ceil(packing.ceiling - 1e-7))
        if not state.improves(possible):
            break
        pool = [pool[i] for i in np.argsort(-packing.loads[len(cover) :], kind="stable")[: _BATCHES_KEPT * batch]]
        mixed = _INERTIA * best.weights / heaviest + (1 - _INERTIA) * packing.weights
        trial = replace(equal, weights=np.maximum(1, (unit * mixed).astype(np.int64)))
        found = yield from trial.search(pricing, floor=int(_NEARLY_FULL * unit), most=3 * batch)
        pool = list({members.tobytes(): members for members in pool + found}.values())
        # New sets may show that earlier weights were overrated.
        rated = [(each, each.heaviest(pool)) for each in (best, trial)]
        best, heaviest = max(rated, key=lambda pair: pair[0].weights.sum() / pair[1])
        gap = min(0.01, max(_CONVERGED_GAP / 2, 1 - best.weights.sum() / heaviest / packing.ceiling))
        if best.bound(heaviest) >= possible or gap < _CONVERGED_GAP or task.left < reserve + 2 * pricing:
            if not (heavier := (yield from _prove_best(state, best, heaviest))):
                break
            pool, pricing = pool + heavier, 1.5 * pricing
            heaviest = best.heaviest(pool)
    else:
        yield from _prove_best(state, best, heaviest)
    return n == state.graph.n and not state.improves(possible)
