"""The one schedule. It decides what runs when, for every problem and every method.

It runs in rounds. A round's work is shared out among the tasks that are awake, and they take their turns on all the
workers at once, while the state stands still. Their proposals are then applied in the order of the list. Work is
counted and not timed, so the result does not depend on the number of workers.
"""

import math
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from planted.engine.state import Run
from planted.runtime.effort import SECOND, SHORTEST_STEP
from planted.runtime.streams import derive
from planted.runtime.tasks import Need, Proposal, Task, Turns, Until

Shared = TypeVar("Shared", bound=Run)

# A round is long enough to keep the workers evenly busy, and short enough that a result does not wait for its end.
_SHORTEST_ROUND, _LONGEST_ROUND = 2 * SHORTEST_STEP, SECOND
_ROUND_OF_DROUGHT, _ROUND_OF_WORK = 1 / 4, 1 / 8
_MEMORY = 0.95  # What is left of every task's record after each improvement.
_LASTING_SHARE = 50  # A larger share is only for a moment, and counts as this in forecasts.
_MOST_COPIES = 64  # With more, each gets too little of a round to repay its turn.
_WIDEST = 8  # Copies of a search in a long drought. Most use two threads, so these fill 16 workers.


@dataclass(frozen=True, eq=False)
class Method(Generic[Shared]):
    """A way to improve the state.

    Attributes
    ----------
    run : callable
        Starts the task: see `planted.runtime.tasks`.
    share : callable
        Its claim on the work as things stand, beside the other methods' claims. At 0 it sleeps.
    copies : bool
        Whether copies with other seeds are worth running beside it.
    start : float
        The work that it must have been granted before it starts, which is more if it must load much.
    """

    name: str
    run: Callable[[Shared, Task], Turns[Any]]
    share: Callable[[Shared], float]
    copies: bool = False
    start: float = SHORTEST_STEP / 4


class _Runner:
    """One task and its record: `finds` improvements for `recent` work, both of which fade."""

    def __init__(self, method: Method[Any], copy: int, state: Run, key: int) -> None:
        self.method, self.copy, self._state, self._key = method, copy, state, key
        self.task, self._steps = Task(0), self._start()
        self.need, self._until = method.start, lambda: True
        self.share = self.finds = self.recent = self.spent = 0.0
        self.apply: Callable[[], int] | None = None
        self.ended = self.converged = False

    def _start(self) -> Turns[Any]:
        self.task.key = derive(self._key, self.method.name, self.copy)
        return (yield from self.method.run(self._state, self.task))

    def claim(self, copies: int) -> float:
        """Its share of this round, its record aside."""
        if self.ended or self.copy >= copies or not (share := self.method.share(self._state)) or not self._until():
            return 0
        return share / copies if self.method.copies else share

    def take_turn(self) -> None:
        """Take steps until the credit is used up, or the task proposes something, waits or ends."""
        task, self.need, self._until = self.task, 0, lambda: True
        try:
            while task.credit >= self.need and not self._state.budget.exhausted:
                match next(self._steps):
                    case Need(work):
                        self.need = work
                    case Until(ready):
                        task.credit, self._until = min(task.credit, 0), ready
                        return
                    case Proposal(apply, work):
                        task.credit, self.spent, self.apply = min(task.credit - work, 0), self.spent + work, apply
                        return
                    case work:
                        task.credit, self.spent, self.need = task.credit - work, self.spent + work, 0
        except StopIteration as end:
            self.ended, self.converged = True, bool(end.value)
        except MemoryError as error:
            self.ended = True
            warnings.warn(f"{self.method.name} was left out: {str(error) or 'it ran out of memory'}", stacklevel=1)

    def settle(self) -> int:
        """Apply the turn's proposal, and bring the record up to date. Return the number of improvements."""
        self._state.work += self.spent
        finds = self.apply() if self.apply else 0
        # A task whose luck has turned loses its record, or the others would wait many times its drought.
        self.finds = self.finds + finds if finds else self.finds * self.recent / max(1, self.recent + self.spent)
        self.recent, self.spent, self.apply = self.recent + self.spent, 0, None
        return finds

    def close(self) -> None:
        """End the task, so that it lets go of its memory and its child processes."""
        self.ended = True
        self._steps.close()


class Schedule(Generic[Shared]):
    """The tasks of some `methods` over one `state`. Use it in a ``with`` block, at whose end the tasks are closed."""

    def __init__(self, state: Shared, methods: Sequence[Method[Shared]], key: int) -> None:
        self._state, self._key = state, key
        self._runners = [_Runner(method, 0, state, key) for method in methods]
        self._copies = 1

    def __enter__(self) -> "Schedule[Shared]":
        return self

    def __exit__(self, *_: object) -> None:
        self.retire([runner.method for runner in self._runners])

    def retire(self, methods: Sequence[Method[Shared]]) -> None:
        """End the tasks of these methods."""
        for runner in self._runners:
            if runner.method in methods:
                runner.close()

    def _of(self, methods: Sequence[Method[Shared]]) -> list[_Runner]:
        return [runner for runner in self._runners if not methods or runner.method in methods]

    def run(self, done: Callable[[], str | None], needed: Sequence[Method[Shared]] = ()) -> str:
        """Run rounds until `done` gives a reason or there is another to stop, and return that. It may be run again.

        It has ``"converged"`` when no task is awake or, if some methods are `needed`, none of theirs.
        """
        state = self._state
        while not (reason := done() or state.budget.stopped_by or state.spent_by):
            awake = self._wake()
            if not any(not needed or runner.method in needed for runner in awake):
                cut_short = any(each.share or (each.ended and not each.converged) for each in self._of(needed))
                return state.limited_by if cut_short else "converged"
            ready = self._grant(awake)
            longest_first = sorted(ready, key=lambda runner: -runner.task.credit)
            quick = len(ready) == 1 and ready[0].task.credit < SHORTEST_STEP
            state.budget.map(_Runner.take_turn, longest_first, quick=quick)
            if finds := sum(runner.settle() for runner in ready):
                state.improved_at = state.work
                for runner in self._runners:
                    runner.finds, runner.recent = runner.finds * _MEMORY**finds, runner.recent * _MEMORY**finds
            state.publish()
        return reason

    def _wake(self) -> list[_Runner]:
        """The tasks that want work and can get enough."""
        state = self._state
        # Copies fill the workers under a time limit. Otherwise their number must not depend on the workers.
        if state.budget.timed:
            copies = min(math.ceil(state.budget.workers / 2), _MOST_COPIES)
        else:
            copies = _WIDEST if state.drought > state.effort / 2 else 1
        for copy in range(self._copies, copies):
            searches = [each.method for each in self._runners if each.method.copies and not (each.copy or each.ended)]
            self._runners += [_Runner(method, copy, state, self._key) for method in searches]
        self._copies = max(self._copies, copies)
        for runner in self._runners:
            runner.share = runner.claim(copies)
        left = state.left
        return [runner for runner in self._runners if runner.share and runner.need - runner.task.credit <= left]

    def _grant(self, awake: list[_Runner]) -> list[_Runner]:
        """Share out one round's work, favoring what has lately paid. Return the tasks that can afford a step."""
        state = self._state
        left, total = state.left, sum(runner.share + runner.finds for runner in awake)
        lasting = sum(min(runner.share, _LASTING_SHARE) for runner in awake)
        parts = [(runner, (runner.share + runner.finds) / total) for runner in awake]
        length = max(_SHORTEST_ROUND, _ROUND_OF_DROUGHT * state.drought, _ROUND_OF_WORK * state.work)
        # If every task is saving up, the round stretches until the first has enough.
        wait = min((runner.need - runner.task.credit + 1) / part for runner, part in parts)
        length = max(min(length, _LONGEST_ROUND, left), wait)
        for runner, part in parts:
            runner.task.credit += length * part
            runner.task.left = runner.task.credit + left * min(runner.share, _LASTING_SHARE) / lasting
        return [runner for runner in awake if runner.task.credit >= runner.need]
