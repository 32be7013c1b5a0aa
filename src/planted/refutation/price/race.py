"""Running several searches in turns, on one thread."""

import heapq
from collections.abc import Sequence
from typing import TypeVar

from planted.runtime.effort import Steps

Found = TypeVar("Found")


def first_answer(searches: Sequence[Steps[Found | None]], shares: Sequence[float] = ()) -> Steps[Found | None]:
    """Give the `searches` work by their `shares`, or equally, until one has an answer or all have given up."""
    queue = [(0.0, number) for number in range(len(searches))]
    while queue:
        done, number = heapq.heappop(queue)
        try:
            work = next(searches[number])
        except StopIteration as end:
            if end.value is not None:
                return end.value
        else:
            heapq.heappush(queue, (done + work / (shares[number] if shares else 1), number))
            yield work
    return None
