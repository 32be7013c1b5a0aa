"""Work, the unit of default efforts.

A kernel counts its own operations and weighs them so that one unit is roughly a nanosecond of one recent core. Unlike
time, the count is the same on every machine and for any number of workers, so results are too.
"""

from collections.abc import Generator
from typing import TypeAlias, TypeVar

Result = TypeVar("Result")

Steps: TypeAlias = Generator[float, None, Result]
"""A computation that can be paused. After each step it yields the work that the step took, and at last it returns.

A long step that cannot be broken up yields its work beforehand, and so waits until the schedule has granted that much.
"""

SECOND = 1_000_000_000
"""About a second of one core."""

SHORTEST_STEP = SECOND // 2000
"""Less work than this is not worth handing to a thread."""

LONGEST_STEP = SECOND // 25
"""More work than this in one kernel call would delay a time limit or Ctrl-C."""


def default_effort(n: int) -> float:
    """The work that a search of `n` vertices may do without finding anything that stands out."""
    if n <= 100:
        return 1.4 * SECOND * (n / 100) ** 4
    return 1.4 * SECOND * (min(n, 1000) / 100) ** 1.5 * max(1, n / 1000) ** 0.4
