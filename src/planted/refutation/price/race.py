"""Running several searches side by side. Turns are measured in work, so the workers do not affect the result."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from planted.refutation.price.lists import STEP
from planted.runtime.budget import Budget
from planted.runtime.effort import Steps

Found = TypeVar("Found")

WIDTH = 4
"""How many searches take a turn at once. Two threads share four uneven turns about evenly."""


class Runner(Generic[Found]):
    """A search, and its `result` once it has `ended`. `progress` is its work so far, divided by its `share`."""

    def __init__(self, search: Steps[Found | None], share: float = 1) -> None:
        self._search, self._share = search, share
        self.progress, self.ended = 0.0, False
        self.result: Found | None = None

    def take_turn(self) -> float:
        """Search on for at least one `STEP`, or to the end. Return the work done."""
        work = 0.0
        try:
            while work < STEP:
                work += next(self._search)
        except StopIteration as end:
            self.ended, self.result = True, end.value
        self.progress += work / self._share
        return work


def take_turns(runners: Sequence[Runner[Found]], budget: Budget) -> float:
    """Give each of the `runners` a turn, on all the workers. Return the work done."""
    return sum(budget.map(Runner.take_turn, runners, quick=len(runners) == 1))


def first_answer(runners: Sequence[Runner[Found]], budget: Budget) -> Steps[Found | None]:
    """Give the `runners` work by their shares, until one has an answer or all have given up."""
    while waiting := sorted((runner for runner in runners if not runner.ended), key=lambda runner: runner.progress):
        behind = [runner for runner in waiting[:WIDTH] if runner.progress < waiting[0].progress + 2 * STEP]
        yield take_turns(behind if waiting[0].progress else waiting[:1], budget)  # Most end in their first turn.
        for runner in behind:
            if runner.result is not None:
                return runner.result
    return None
