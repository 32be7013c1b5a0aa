"""Whether the classes of a partition are the blocks of a block model, and not the best that chance offers."""

import math
from typing import NamedTuple

import numpy as np

from planted.counts.products import adjacency_product
from planted.graph import Graph
from planted.graph.partitions import grouped
from planted.recovery.chance import BEYOND_CHANCE
from planted.runtime.budget import Budget
from planted.runtime.jit import Array

_MOST_ENTRIES, _MOST_CLASSES = 1 << 24, 512  # Beyond these, judging would take longer than searching.
_SPREAD = 1.5  # Counts of neighbors fit independent edges if their variance is within this factor of a binomial's.
_EVEN_DEGREE = 20  # Generators may even out degrees of this size. Below it, even degrees mean a mesh or a lattice.
_SAMPLED_VERTICES, _STRAY_TRIANGLES = 16, 0.05  # The share of their paths of two edges that chance may close.
_FIRM_MARGIN = 2  # Conflicts. With 1, two neighbors could often trade places for nothing.


class Blocks(NamedTuple):
    """Whether classes look `planted`, and if so whether they are `firm`: every vertex would lose much by moving."""

    planted: bool = False
    firm: bool = False


def _divergence(edges: float, pairs: float, p: float) -> float:
    """Minus the log of a bound on the chance that so many `pairs` of G(n, p) have this many `edges`."""
    outcomes = (edges, p), (pairs - edges, 1 - p)
    return sum(seen * math.log(seen / (pairs * chance)) for seen, chance in outcomes if seen)


def _beyond_chance(graph: Graph, sizes: Array, conflicts: int, joined: bool) -> bool:
    """Whether G(n, p) is unlikely to have any partition with these sizes and so few conflicts."""
    within, p = int(sizes @ (sizes - 1)) // 2, graph.density
    inside, across = within - conflicts if joined else conflicts, math.comb(graph.n, 2) - within
    if not 0 < p < 1 or (inside > p * within) != joined:
        return False
    surprise = _divergence(inside, within, p) + _divergence(graph.edge_count - inside, across, p)
    return surprise - float(sizes @ np.log(graph.n / sizes)) >= BEYOND_CHANCE


def _edges_look_independent(graph: Graph, labels: Array, own: Array, counts: Array) -> bool:
    """Whether the `counts` of each vertex's neighbors in each class, and the triangles, fit a block model."""
    bounds, members = grouped(labels)
    sizes = np.diff(bounds)
    means = np.add.reduceat(counts[members], bounds[:-1], dtype=float) / sizes[:, None]
    variances = sizes[:, None] * means * (1 - means / (sizes - np.eye(len(sizes))).clip(min=1))
    departures, across = counts - means[labels], variances.sum() - np.trace(variances)
    if not variances.any() or sizes.min() == 1:  # Nothing is left to chance, or a hub stands in for a block.
        return False
    if not across / _SPREAD <= np.square(departures[~own]).sum() <= across * _SPREAD:
        return False
    least = 0 if graph.density * graph.n >= _EVEN_DEGREE else 1 / _SPREAD**2
    if not least * variances.sum() <= np.square(departures.sum(axis=1)).sum() <= _SPREAD**2 * variances.sum():
        return False
    sampled = range(0, graph.n, math.ceil(graph.n / _SAMPLED_VERTICES))
    closed = sum(int(graph.common_neighbors(v)[graph.neighbors(v)].sum()) for v in sampled)
    paths = int(np.square(graph.degrees()[sampled]).sum())
    return bool(closed <= (_SPREAD * (means / sizes).max() + _STRAY_TRIANGLES) * paths)


def judge_blocks(graph: Graph, labels: Array, conflicts: int, budget: Budget, *, joined: bool) -> Blocks:
    """Judge classes numbered from 0, whose `conflicts` are the edges inside them or, if `joined`, the non-edges.

    They must be beyond chance. Meshes and social networks beat G(n, p) easily, so the edges must also look independent.
    """
    sizes = np.bincount(labels)
    most = min(_MOST_CLASSES, _MOST_ENTRIES / max(1, graph.n))
    if not 1 < len(sizes) <= most or not _beyond_chance(graph, sizes, conflicts, joined):
        return Blocks()
    own = labels[:, None] == np.arange(len(sizes))
    counts = np.rint(adjacency_product(graph, own.astype(np.float32), budget))
    if not _edges_look_independent(graph, labels, own, counts):
        return Blocks()
    costs = sizes - own - counts if joined else counts
    return Blocks(True, bool((np.where(own, np.inf, costs).min(axis=1) - costs[own]).min() >= _FIRM_MARGIN))
