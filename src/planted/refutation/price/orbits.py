"""Colorings whose classes a group of automorphisms permutes (the method of Kramer and Mesner, 1976).

Such a coloring covers the orbits of the vertices with a few orbits of sets, which is a far smaller search. It can only
find: a graph may have colorings and no symmetric one.
"""

import numpy as np

from planted.checker.set_lists import CoverSearch, as_sets, labels_from, weigh
from planted.graph import bits
from planted.refutation.price.lists import STEP
from planted.runtime.effort import Steps
from planted.runtime.jit import Array, kernel
from planted.runtime.vectors import lowest_bit

_ONE = np.uint64(1)


@kernel
def _project(sets: Array, group: Array, orbits: Array, reached: Array, images: Array) -> None:
    """Note the vertex orbits that each set meets, and count its images under the `group`."""
    members = np.empty(orbits.size, np.int64)
    for j in range(len(sets)):
        size, fixing = 0, 0
        for w in range(sets.shape[1]):
            left = sets[j, w]
            while left:
                members[size] = 64 * w + lowest_bit(left)
                reached[j, orbits[members[size]] >> 6] |= _ONE << np.uint64(orbits[members[size]] & 63)
                left &= left - _ONE
                size += 1
        for h in range(len(group)):
            i = 0
            while i < size and sets[j, group[h, members[i]] >> 6] >> np.uint64(group[h, members[i]] & 63) & _ONE:
                i += 1
            fixing += i == size
        images[j] = len(group) // fixing


def symmetric_coloring(sets: Array, weights: Array, colors: int, group: Array) -> Steps[Array | None]:
    """The labels of a coloring by whole orbits of `sets`, or None if there is none."""
    n = len(weights)
    _, orbits = np.unique(group.min(axis=0), return_inverse=True)
    orbit_weights = np.bincount(orbits, weights).astype(np.int64)
    reached = np.zeros((len(sets), -(-len(orbit_weights) // 64)), np.uint64)
    images = np.empty(len(sets), np.int64)
    _project(sets, group, orbits, reached, images)
    loads = weigh(reached, orbit_weights)
    limit = int((-(-loads // images)).max(initial=1))
    usable = np.flatnonzero(images * limit - loads <= colors * limit - weights.sum())
    yield 100_000 + (40 + 5 * len(group)) * len(sets)
    # The sets of one orbit reach the same vertices. One of them is enough, from the shortest orbit.
    usable = usable[np.lexsort((images[usable], *reached[usable].T))]
    distinct = usable[np.diff(reached[usable], axis=0, prepend=np.uint64(0)).any(axis=1)]
    search = CoverSearch(reached[distinct], orbit_weights, images[distinct] * limit, colors * limit)
    yield 100_000 + 150 * len(usable)
    while search.cover is None:
        if search.refuted:
            return None
        yield search.advance(STEP)
    chosen = [distinct[(reached[distinct] == row).all(axis=1).argmax()] for row in search.cover]
    classes = np.unique(bits.unpack(sets[chosen], n)[:, group].reshape(-1, n), axis=0)
    return labels_from(as_sets(classes), n)
