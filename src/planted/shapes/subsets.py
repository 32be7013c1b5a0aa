"""Tables over all subsets of a shape's edges. A subset is a number whose bit i stands for edge i."""

from collections.abc import Sequence

import numpy as np

from planted.runtime.jit import Array, kernel
from planted.runtime.streams import random_word
from planted.runtime.vectors import lowest_bit, popcount
from planted.shapes.shape import Edges

MAX_MARKED_DEGREE = 6
"""Up to this many edges, different shapes have different marks."""


@kernel
def _survey(edges: Array, marked: int, ranks: Array, marks: Array, parts: Array, colors: Array) -> None:
    size = parts.shape[1]
    for v in range(size):
        parts[0, v] = v
    for subset in range(1, ranks.size):
        last, before = lowest_bit(subset), subset & (subset - 1)
        kept, lost = parts[before, edges[last, 0]], parts[before, edges[last, 1]]
        ranks[subset] = ranks[before] + (kept != lost)
        for v in range(size):
            parts[subset, v] = kept if parts[before, v] == lost else parts[before, v]
        if popcount(subset) > marked:
            continue
        colors[:] = 0
        for step in range(len(colors) - 1):
            rest = subset
            while rest:
                u, v = edges[lowest_bit(rest), 0], edges[lowest_bit(rest), 1]
                colors[step + 1, u] += random_word(colors[step, v], colors[step, u] >> np.uint64(1))
                colors[step + 1, v] += random_word(colors[step, u], colors[step, v] >> np.uint64(1))
                rest &= rest - 1
        marks[subset] = ranks[subset]
        for v in range(size):
            marks[subset] += colors[-1, v]


def survey(edges: Edges, marked: int = 0) -> tuple[Array, Array]:
    """Each subset's rank (its vertices less its components), and a mark of its shape if it has at most `marked` edges.

    A mark is the rank plus three rounds of color refinement. The other subsets, and the empty one, have mark 0.

    >>> survey(((0, 1), (1, 2), (0, 2)))[0].tolist()
    [0, 1, 1, 2, 1, 2, 2, 2]
    """
    ends = np.array(edges, np.int64).reshape(-1, 2)
    count, size = 1 << len(edges), int(ends.max(initial=0)) + 1
    ranks, marks = np.zeros(count, np.int64), np.zeros(count, np.uint64)
    _survey(ends, marked, ranks, marks, np.empty((count, size), np.uint8), np.empty((4, size), np.uint64))
    return ranks, marks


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
