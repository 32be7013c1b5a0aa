"""Tables over all subsets of a shape's edges. A subset is a number whose bit i stands for edge i."""

from collections.abc import Sequence

import numpy as np

from planted.runtime.jit import Array, kernel
from planted.runtime.vectors import lowest_bit
from planted.shapes.shape import Edges


@kernel
def _ranks(edges: Array, ranks: Array, parts: Array) -> None:
    size = parts.shape[1]
    for v in range(size):
        parts[0, v] = v
    for subset in range(1, ranks.size):
        last, before = lowest_bit(subset), subset & (subset - 1)
        kept, lost = parts[before, edges[last, 0]], parts[before, edges[last, 1]]
        ranks[subset] = ranks[before] + (kept != lost)
        for v in range(size):
            parts[subset, v] = kept if parts[before, v] == lost else parts[before, v]


def subset_ranks(edges: Edges) -> Array:
    """Each subset's rank: its vertices less its components.

    >>> subset_ranks(((0, 1), (1, 2), (0, 2))).tolist()
    [0, 1, 1, 2, 1, 2, 2, 2]
    """
    ends = np.array(edges, np.int64).reshape(-1, 2)
    ranks = np.zeros(1 << len(edges), np.int64)
    _ranks(ends, ranks, np.empty((len(ranks), int(ends.max(initial=0)) + 1), np.uint8))
    return ranks


def without_bridges(ranks: Array) -> Array:
    """Each subset, less those of its edges that lie on none of its cycles."""
    subsets = np.arange(len(ranks))
    cores = subsets.copy()
    for edge in range(len(ranks).bit_length() - 1):
        cores ^= (ranks > ranks[subsets ^ 1 << edge]).astype(np.int64) << edge
    return cores


def subgraphs(edges: Edges, subsets: Sequence[int] | Array, size: int) -> Array:
    """The given subsets as small graphs on `size` vertices."""
    single = np.zeros((len(edges), size), np.int64)
    for i, (u, v) in enumerate(edges):
        single[i, u], single[i, v] = 1 << v, 1 << u
    return (np.asarray(subsets)[:, None] >> np.arange(len(edges)) & 1) @ single
