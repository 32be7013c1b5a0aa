"""What the state of every problem has: the work done, the best proved bound, and the history of the run."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from threading import RLock
from typing import Any

import numpy as np

from planted.checker.fields import Fields
from planted.checker.proofs import Proof
from planted.checker.verdict import Outcome
from planted.graph import Graph
from planted.runtime.budget import Budget
from planted.runtime.effort import SECOND
from planted.runtime.jit import Array
from planted.runtime.tasks import Proposal, Turns

_PACE_PRIOR = 2  # Seconds for which a core is assumed to do a `SECOND` of work a second, beside what is measured.


class Run(ABC):
    """The state that tasks share. They only read it: it changes between rounds, by their proposals.

    Attributes
    ----------
    effort : float
        The work allowed where there is no time limit.
    work, improved_at : float
        The work done in all, and up to the last improvement.
    history : list of dict
        The two bounds each time that one changed, with the seconds since the start.
    """

    def __init__(self, graph: Graph, budget: Budget, effort: float) -> None:
        self.graph, self.budget, self.effort = graph, budget, effort
        self.work = self.improved_at = 0.0
        self._allowed = math.inf if budget.timed else effort
        self.history: list[dict[str, float]] = []
        self._tell: Callable[[], object] = lambda: None
        self._published: dict[str, int] = {}
        self._lock = RLock()  # For what tasks ask of the state and it works out only then.

    @property
    def drought(self) -> float:
        """The work done since the last improvement."""
        return self.work - self.improved_at

    @property
    def work_in_time(self) -> float:
        """The work that the time left would cover, at the pace so far."""
        budget = self.budget
        return (
            budget.seconds_left * (self.work + _PACE_PRIOR * SECOND * budget.workers) / (budget.seconds + _PACE_PRIOR)
        )

    @property
    def left(self) -> float:
        """The work left to the run."""
        return min(self._allowed - self.work, self.work_in_time)

    @property
    def limited_by(self) -> str:
        """What limits the work."""
        return "time_limit" if self.budget.timed else "effort"

    @property
    def spent_by(self) -> str | None:
        """`limited_by`, once no work is left."""
        return self.limited_by if self.left <= 0 else None

    def allow(self, work: float) -> None:
        """Let the run do `work` more, and no more."""
        self._allowed = self.work + work

    def extend(self, work: float) -> int:
        """Let the run do at least `work` more, because a task has good reason to expect a result."""
        self._allowed = max(self._allowed, self.work + work)
        return 0

    @property
    @abstractmethod
    def standing(self) -> dict[str, int]:
        """The two bounds, by name."""

    @property
    @abstractmethod
    def headline(self) -> str:
        """The two bounds, in words."""

    def listen(self, listener: Callable[[Any], object] | None, result: Callable[[], object]) -> None:
        """Call `listener` with the `result` so far, now and whenever a bound changes. True from it ends the run."""
        if listener:
            self._tell = lambda: listener(result())
        self.publish()

    def publish(self) -> None:
        """Show the progress, and tell the history and the listener if a bound has changed."""
        if changed := self.standing != self._published:
            self._published, self.budget.headline = self.standing, self.headline
            self.history.append({"seconds": self.budget.seconds} | self.standing)
        self.budget.report(self.budget.headline, self.work)
        if changed and isinstance(stop := self._tell(), bool | np.bool_) and stop:
            self.budget.interrupt()


class State(Run):
    """A run that also proves a bound.

    A bound is recorded only by `prove`, which has the checker decide the very fields that the certificate will hold.

    Attributes
    ----------
    bound, method, proof
        The best proved bound, the method that proved it, and the fields of its proof.
    details : dict
        What a method wants to tell the user besides its bound.
    """

    bound: int
    proof: dict[str, Any]

    def __init__(self, graph: Graph, budget: Budget, effort: float) -> None:
        super().__init__(graph, budget, effort)
        self.method = "clique"
        self.details: dict[str, float] = {}

    @property
    @abstractmethod
    def target(self) -> int:
        """The bound at which provers have nothing more to do."""

    @abstractmethod
    def improves(self, bound: float) -> bool:
        """Whether `bound` would be stronger than the one in hand."""

    @abstractmethod
    def bound_from_size(self, n: int, size: int) -> int:
        """The bound that follows if no independent set among `n` vertices has more than `size`."""

    @abstractmethod
    def _read(self, fields: Fields) -> Proof: ...

    @property
    def proved(self) -> bool:
        """Whether the target is reached."""
        return not self.improves(self.target)

    def prove(self, method: str, proof: dict[str, Any], *, work_limit: float = math.inf) -> Turns[Outcome]:
        """Have `proof` checked, and propose its bound if it holds. One that would improve nothing is not checked."""
        read = self._read(Fields(proof, "a proof"))
        if not self.improves(read.bound):
            return Outcome(False)
        steps, charged = read.steps(self.budget, work_limit=work_limit), 0.0
        try:
            while True:
                charged += (work := next(steps))
                yield work
        except StopIteration as end:
            outcome: Outcome = end.value
        rest = outcome.work - charged
        yield Proposal(partial(self._record, read.bound, method, proof), rest) if outcome.proved else rest
        return outcome

    def _record(self, bound: int, method: str, proof: dict[str, Any]) -> int:
        if not self.improves(bound):
            return 0
        self.bound, self.method, self.proof = bound, method, proof
        return 1

    def describe(self, details: dict[str, float]) -> int:
        """Keep what a method wants to tell the user besides its bound."""
        self.details = details
        return 0

    def naming(self, vertices: Array) -> dict[str, list[int]]:
        """The field of a proof that names its subgraph. None is needed for the whole graph in its own order."""
        whole = len(vertices) == self.graph.n and np.array_equal(vertices, np.arange(self.graph.n))
        return {} if whole else {"vertices": vertices.tolist()}
