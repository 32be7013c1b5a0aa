"""Theorem 2.5: degrees tell who is in a class, and common neighbors tell who is in the same one.

The paper plants cliques, and this works on the complement, so it counts non-neighbors. The paper names no thresholds.
Here each is the midpoint between the means of the two groups that the counts fall into, which needs neither k nor p.
"""

import numpy as np

from planted.graph import Graph, bits
from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.search.sets.pools import greedy_set

_DISTINCT_DEVIATIONS = 4
_ATTEMPTS = 8


def _upper_group(values: Array) -> Array:
    """Whether each value is above the split that leaves the least variance within the two sides."""
    ordered = np.sort(values).astype(float)
    if ordered.size == 0 or ordered[0] == ordered[-1]:
        return np.ones(values.size, bool)
    below = np.arange(1, ordered.size)
    sums = np.cumsum(ordered - ordered.mean())[:-1]
    return values > ordered[np.argmax(sums**2 / (below * (ordered.size - below)))]


def _class_vertices(graph: Graph) -> Array:
    """The degree step. Everyone passes unless the degrees fall into two distinct groups."""
    missing = graph.n - 1 - graph.degrees()
    upper = _upper_group(missing)
    deviation = np.sqrt(graph.n * graph.density * (1 - graph.density))
    distinct = not upper.all() and missing[upper].mean() - missing[~upper].mean() > _DISTINCT_DEVIATIONS * deviation
    return np.flatnonzero(upper | (not distinct))


def neighbor_classes(graph: Graph, budget: Budget, *, covering: bool) -> list[Array]:
    """The classes that thresholding finds. With `covering` every vertex is in one, so the degree step is skipped."""
    left = np.arange(graph.n) if covering else _class_vertices(graph)
    everyone, degrees = bits.pack(np.ones(graph.n, bool)), graph.degrees()
    classes: list[Array] = []
    free, failures = np.ones(graph.n, bool), 0
    while left.size > failures and failures < _ATTEMPTS and not budget.exhausted:
        budget.report("thresholding common neighbors", graph.n - left.size, graph.n)
        pivot = left[failures]
        shared = graph.n - degrees[pivot] - bits.count_within(graph.rows, everyone & ~graph.rows[pivot], budget)
        others = left[left != pivot]
        # The last class has no other group to stand out from.
        alone = not (bits.union(graph.rows, left[:1]) & bits.as_row(left, graph.n)).any()
        group = np.append(others if alone else others[_upper_group(shared[others])], pivot)
        members = greedy_set(graph.rows, group, -shared)
        if 2 * len(members) < len(group):
            failures += 1
        else:
            # A member that fell just short of a threshold still fits the class, and nobody else is likely to.
            fitting = np.flatnonzero(free & ~bits.unpack(bits.union(graph.rows, members), graph.n))
            members = greedy_set(graph.rows, fitting, -shared)
            free[members] = False
            classes.append(members)
            left, failures = np.setdiff1d(left, members, assume_unique=True), 0
    return classes
