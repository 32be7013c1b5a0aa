"""What a task says to the schedule. A task is a generator, and each value that it yields is one of these:

- a number: the work that it has just done;
- a `Need`: it saves up for a long step;
- an `Until`: it has nothing to do for now;
- a `Proposal`: it has something for the shared state.

It returns True if it has nothing more to give, whatever the effort.
"""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import TypeAlias

from planted.runtime.effort import Result
from planted.runtime.streams import derive


@dataclass(frozen=True)
class Need:
    """Go on once the schedule has granted this much `work`. That is how cheap steps come before dear ones."""

    work: float


@dataclass(frozen=True)
class Until:
    """Go on once `ready` says so. It may look at the shared state, and not at the clock."""

    ready: Callable[[], bool]


@dataclass(frozen=True)
class Proposal:
    """A change to the shared state, which took `work`. The task goes on once it has been applied.

    `apply` is called between rounds, and returns how many improvements it made.
    """

    apply: Callable[[], int]
    work: float = 0


Turns: TypeAlias = Generator[float | Need | Until | Proposal, None, Result]


@dataclass
class Task:
    """What a running task knows of itself.

    Attributes
    ----------
    key : int
        The key of its random streams.
    credit : float
        The work that it has been granted and has not done. Negative after a step that overran.
    left : float
        A forecast of all the work that it may still do.
    """

    key: int
    credit: float = 0
    left: float = 0

    def next_key(self) -> int:
        """The key of a stream that has not been used."""
        self.key = derive(self.key, "next")
        return self.key


def finish(steps: Turns[Result]) -> Result:
    """Take all of `steps` at once, outside any schedule. They must propose nothing."""
    try:
        while True:
            next(steps)
    except StopIteration as end:
        return end.value


def as_long_as(wanted: Callable[[], bool], steps: Turns[Result]) -> Turns[Result | None]:
    """Take `steps`, and drop them as soon as they are no longer `wanted`. The result is then None."""
    try:
        while wanted():
            yield next(steps)
    except StopIteration as end:
        return end.value
    finally:
        steps.close()
    return None


def while_current(current: Callable[[], bool], steps: Turns[object]) -> Turns[None]:
    """Take `steps` while what they work on is `current`. If they end first, sleep until it no longer is."""
    yield from as_long_as(current, steps)
    if current():
        yield Until(lambda: not current())


def within(work: float, steps: Turns[Result]) -> Turns[Result | None]:
    """Take `steps` until they have done `work`. The result is None if they have not ended by then."""
    try:
        while work > 0:
            step = next(steps)
            work -= 0 if isinstance(step, Need | Until | Proposal) else step
            yield step
    except StopIteration as end:
        return end.value
    finally:
        steps.close()
    return None
