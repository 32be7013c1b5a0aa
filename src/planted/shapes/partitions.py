"""The partitions of a small set."""

from functools import lru_cache

import numpy as np

from planted.runtime.jit import Array


@lru_cache(maxsize=16)
def set_partitions(size: int) -> tuple[tuple[int, ...], ...]:
    """Each partition as labels numbered in order of first use. Those that differ only in the last label are adjacent.

    >>> set_partitions(3)
    ((0, 0, 0), (0, 0, 1), (0, 1, 0), (0, 1, 1), (0, 1, 2))
    """
    if size == 0:
        return ((),)
    return tuple((*labels, last) for labels in set_partitions(size - 1) for last in range(len(set(labels)) + 1))


@lru_cache(maxsize=1 << 12)
def restriction(size: int, members: tuple[int, ...]) -> Array:
    """For each partition of `size` elements, the index of the partition that it induces on `members`, in that order."""
    index = {labels: i for i, labels in enumerate(set_partitions(len(members)))}

    def induced(labels: tuple[int, ...]) -> tuple[int, ...]:
        renamed: dict[int, int] = {}
        return tuple(renamed.setdefault(labels[member], len(renamed)) for member in members)

    return np.array([index[induced(labels)] for labels in set_partitions(size)])
