"""Adding up a count from pieces of work, in Python integers so that nothing overflows."""

import itertools
from collections.abc import Callable, Sequence
from typing import TypeVar

from planted.runtime.budget import Budget
from planted.runtime.jit import Array

Piece = TypeVar("Piece")


class Unfinished(Exception):
    """The budget ran out part of the way through a count, and part of a count is worth nothing."""


def exact_sum(values: Array) -> int:
    """The sum of an integer array, without wrapping."""
    return sum(values.tolist())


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
