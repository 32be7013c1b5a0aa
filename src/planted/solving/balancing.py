"""``balance=True``: the tasks that even out the class sizes once the number of colors is settled."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from planted.engine.balance import Balance
from planted.engine.schedule import Method, Schedule
from planted.graph import Graph
from planted.runtime.budget import Budget
from planted.runtime.effort import SECOND
from planted.runtime.jit import Array
from planted.runtime.tasks import Proposal, Task, Turns, Until, while_current, within
from planted.search.coloring.evening import by_exchanges, by_free_moves, pass_work
from planted.solving.results import Recovery
from planted.solving.shares import FIRST, always

COLORING_SHARE = 0.8
"""Of a time limit. The rest is kept for balancing."""

_PATIENCE, _LEAST_PATIENCE, _MOST_PATIENCE = 2000, SECOND / 4, 5 * SECOND  # The first in passes over the graph.
_FIRST_ATTEMPT = 4  # Passes.
_ONE_BY_ONE = 4  # Classes. Few usually stay small, each around a vertex that is joined to nearly all.

Record = TypeVar("Record", bound=Recovery)
Aim = tuple[Array, int] | None
"""The least size of each class, and the greatest size of any; None if there is nothing more modest to try."""

Limits = Callable[[Balance, int], Aim]


def _patience(graph: Graph, colors: int) -> float:
    """The work that balancing may do without improving the smallest or the largest class."""
    one_pass = pass_work(graph, colors)
    return max(min(_PATIENCE * one_pass, _MOST_PATIENCE), _LEAST_PATIENCE, 3 * _FIRST_ATTEMPT * one_pass)


def _one_pass(state: Balance) -> Turns[None]:
    labels = yield from by_free_moves(state.graph, state.labels, state.sizes, state.classes)
    yield Proposal(partial(state.offer, labels))


def _free_moves(state: Balance, task: Task) -> Turns[None]:
    """A pass after every change to the coloring."""

    def is_current(labels: object) -> bool:
        return state.labels is labels

    while True:
        yield from while_current(partial(is_current, state.labels), _one_pass(state))


def _level(state: Balance, left_out: int = 0) -> tuple[int, int]:
    """The sizes that the classes would have if they were equal, but for so many of the smallest."""
    sizes = np.sort(state.sizes[state.sizes > 0])[left_out:]
    return int(sizes.sum()) // len(sizes), -(-int(sizes.sum()) // len(sizes))


def _all_at_once(state: Balance, failures: int) -> Aim:
    """Equal sizes, but for ever more of the smallest classes: one more after each failure, and then twice as many."""
    left_out = min(failures, _ONE_BY_ONE) << max(0, failures - _ONE_BY_ONE)
    others = np.argsort(state.sizes, kind="stable")[np.count_nonzero(state.sizes == 0) + left_out :]
    if not len(others) or np.ptp(state.sizes[others]) <= 1:
        return None
    least = state.sizes.copy()
    least[others], most = _level(state, left_out)
    return least, most


def _smaller_largest(state: Balance, failures: int) -> Aim:
    step = (state.largest - _level(state)[1]) >> failures
    return (np.full(len(state.sizes), state.smallest), state.largest - step) if step else None


def _larger_smallest(state: Balance, failures: int) -> Aim:
    step = (_level(state)[0] - state.smallest) >> failures
    return (np.full(len(state.sizes), state.smallest + step), state.largest) if step else None


def _narrowing(limits: Limits, state: Balance, task: Task) -> Turns[None]:
    """Aim at ever more modest `limits` on the sizes. When the last has failed, start again with twice the work."""
    work, failures = _FIRST_ATTEMPT * pass_work(state.graph, len(state.sizes)), 0
    while True:
        if not limits(state, 0):
            yield Until(lambda: limits(state, 0) is not None)
        if (aim := limits(state, failures)) is None:
            work, failures = 2 * work, 0
            continue
        labels = yield from within(work, by_exchanges(state.graph, state.labels, state.sizes, *aim, task.next_key()))
        if labels is None:
            failures += 1
        else:
            yield Proposal(partial(state.offer, labels))


def _while_uneven(state: Balance) -> float:
    return float(state.largest - state.smallest > 1)


_METHODS: list[Method[Balance]] = [
    Method("free moves", _free_moves, always(FIRST)),
    Method("all at once", partial(_narrowing, _all_at_once), _while_uneven),
    Method("smaller largest", partial(_narrowing, _smaller_largest), _while_uneven),
    Method("larger smallest", partial(_narrowing, _larger_smallest), _while_uneven),
]


@dataclass(frozen=True)
class Balancing:
    """The balancing that follows a run with the goal `q`, under its `budget`."""

    q: int | None
    effort: float
    budget: Budget
    key: int
    on_improvement: Callable[[Any], object] | None

    def classes(self, result: Recovery) -> int:
        """How many classes the balanced `result` is to have."""
        return min(max(result.colors, self.q or 0), len(result.names))

    def run(self, result: Record, graph: Graph, labels: Array, fields: Callable[[Array], dict[str, Any]]) -> Record:
        """Even out the classes of `result`, which are the first `labels` of `graph`. `fields` describes new labels.

        It ends when nothing could be more even, or the effort or the time is spent.
        """
        if not (n := len(result.names)):
            return result
        classes = self.classes(result)
        state = Balance(
            graph, self.budget, self.effort * _patience(graph, classes), labels=labels, n=n, classes=classes
        )

        def so_far(stopped_by: str) -> Record:
            return replace(result, **fields(state.labels), stopped_by=stopped_by, seconds=self.budget.seconds)

        state.listen(self.on_improvement, partial(so_far, "running"))
        with Schedule(state, _METHODS, self.key) as schedule:
            reason = schedule.run(lambda: "even" if state.even else None)
        return so_far(reason if reason == "interrupt" or state.missing else result.stopped_by)
