"""Whether the classes of a partition are the blocks of a block model, and not the best that chance offers."""

import math
from typing import NamedTuple

import numpy as np

from planted.counts.products import adjacency_product
from planted.graph import Graph
from planted.recovery.chance import BEYOND_CHANCE, has_even_degrees
from planted.runtime.budget import Budget
from planted.runtime.jit import Array

_MOST_ENTRIES = 1 << 24
_SPREAD = 1.5  # Counts of neighbors fit independent edges if their variance is within this factor of a binomial's.
_FIRM_MARGIN = 2  # Conflicts. With 1, two neighbors could often trade places for nothing.


class Blocks(NamedTuple):
    """Whether classes look `planted`, and if so whether they are `firm`: every vertex would lose much by moving."""

    planted: bool = False
    firm: bool = False


def _divergence(edges: float, pairs: float, p: float) -> float:
    """Minus the log of a bound on the chance that so many `pairs` of G(n, p) have this many `edges`."""
    outcomes = (edges, p), (pairs - edges, 1 - p)
    return sum(seen * math.log(seen / (pairs * chance)) for seen, chance in outcomes if seen)


def judge_blocks(graph: Graph, labels: Array, conflicts: int, budget: Budget, *, joined: bool) -> Blocks:
    """Judge classes numbered from 0, whose `conflicts` are the edges inside them or, if `joined`, the non-edges.

    G(n, p) must be unlikely to have any partition with these sizes and so few conflicts. Meshes and social networks
    beat G(n, p) easily, so the degrees must also be even, and the edges across the classes look independent.
    """
    sizes, p = np.bincount(labels), graph.density
    within = int(sizes @ (sizes - 1)) // 2
    inside, across = within - conflicts if joined else conflicts, math.comb(graph.n, 2) - within
    if not 0 < p < 1 or not across or graph.n * len(sizes) > _MOST_ENTRIES:
        return Blocks()
    surprise = _divergence(inside, within, p) + _divergence(graph.edge_count - inside, across, p)
    choices = float(sizes @ np.log(graph.n / sizes))
    if surprise - choices < BEYOND_CHANCE or (inside > p * within) != joined or not has_even_degrees(graph):
        return Blocks()
    own = labels[:, None] == np.arange(len(sizes))
    counts = np.rint(adjacency_product(graph, own.astype(np.float32), budget))
    chance = (graph.edge_count - inside) / across
    variance = np.square(counts - chance * sizes)[~own].sum()
    expected = 2 * across * chance * (1 - chance)
    if not expected / _SPREAD <= variance <= expected * _SPREAD:
        return Blocks()
    costs = sizes - own - counts if joined else counts
    return Blocks(True, bool((np.where(own, np.inf, costs).min(axis=1) - costs[own]).min() >= _FIRM_MARGIN))
