"""Adding up a count from pieces of work, in Python integers so that nothing overflows."""

import itertools
import threading
from collections.abc import Callable, Sequence
from functools import reduce
from typing import TypeVar

import numpy as np
from numpy.typing import DTypeLike

from planted.runtime.budget import Budget
from planted.runtime.jit import Array

Piece = TypeVar("Piece")

_LARGEST_ESTIMATE = 1e32  # Pairwise summation errs by under 1e-14 of the sum, which is then far below 2⁶³.


class Unfinished(Exception):
    """The budget ran out part of the way through a count, and part of a count is worth nothing."""


class Scratch:
    """One array of zeros for each thread that asks, so that a piece of work need not clear an array of n entries."""

    def __init__(self, shape: tuple[int, ...], dtype: DTypeLike) -> None:
        self._shape, self._dtype = shape, dtype
        self.arrays: dict[int, Array] = {}

    def own(self) -> Array:
        """The calling thread's array, as it last left it."""
        if (thread := threading.get_ident()) not in self.arrays:
            self.arrays[thread] = np.zeros(self._shape, self._dtype)
        return self.arrays[thread]


def exact_dot(*factors: Array) -> int:
    """The sum of the entrywise product of non-negative integer arrays, without wrapping.

    Wrapping arithmetic gives its last 64 bits, and floating point the rest.
    """
    estimate = float(np.sum(reduce(np.multiply, (factor.astype(float) for factor in factors))))
    if estimate > _LARGEST_ESTIMATE:
        return int(np.sum(reduce(np.multiply, (factor.astype(object) for factor in factors))))
    wrapped = int(np.sum(reduce(np.multiply, (factor.astype(np.uint64) for factor in factors))))
    return wrapped + (round((estimate - wrapped) / 2**64) << 64)


def add_up(
    count: Callable[[Piece], list[int]], pieces: Sequence[Piece], stage: str, budget: Budget, *, quick: bool = False
) -> list[int]:
    """The totals of the lists that `count` returns for the pieces; `Unfinished` if the budget runs out first."""
    finished = itertools.count(1)

    def run(piece: Piece) -> list[int]:
        if budget.exhausted:
            raise Unfinished
        subtotals = count(piece)
        budget.report(stage, next(finished), len(pieces))
        return subtotals

    return [sum(subtotals) for subtotals in zip(*budget.map(run, pieces, quick=quick), strict=True)]
