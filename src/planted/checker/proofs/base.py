"""What every kind of proof has in common.

Each speaks of a graph's colorings or of its independent sets. Reading a proof works out the bound that it would give,
in integers; `check` then decides whether it gives it. A lower bound on an induced subgraph holds for the whole graph.
"""

import math
import warnings
from abc import ABC, abstractmethod

import numpy as np

from planted.checker.fields import Fields
from planted.checker.verdict import Outcome
from planted.graph import Graph
from planted.runtime.budget import Budget
from planted.runtime.effort import SECOND, Steps

DAY = 86_400
SLOW = 5 * SECOND
"""A check that takes more work than this warns first."""

_MOMENT = 2 * SECOND  # A search that has taken this much work may take any amount more.


class Proof(ABC):
    """A proof about `graph`, read from `fields`.

    Attributes
    ----------
    bound : int
        What `check` would establish: with `upper`, that no independent set is larger; else that no coloring has fewer
        colors.
    fault : str
        What is wrong if the check fails.
    """

    bound: int
    fault: str

    def __init__(self, graph: Graph, fields: Fields, upper: bool) -> None:
        self.upper, self.whole = upper, graph
        if "vertices" not in fields:
            self.vertices = np.arange(graph.n)
        elif upper:
            raise ValueError('an upper bound must cover the whole graph, so its proof cannot have "vertices"')
        else:
            self.vertices = fields.integers("vertices", 0, graph.n - 1)
            if not np.diff(np.sort(self.vertices)).all():
                raise ValueError('"vertices" lists a vertex twice')
        self.n = len(self.vertices)
        self._read(fields)

    def _subgraph(self) -> Graph:
        same = self.n == self.whole.n and (self.vertices == np.arange(self.n)).all()
        return self.whole if same else self.whole.subgraph(self.vertices)

    def _from_heaviest(self, total: int, lightest: int, limit: int) -> int:
        """The bound when no independent set weighs more than `limit`: each color takes at most that of `total`."""
        return limit // lightest if self.upper else -(-total // limit)

    @abstractmethod
    def _read(self, fields: Fields) -> None: ...

    @abstractmethod
    def check(self, budget: Budget, *, work_limit: float = math.inf, announce: bool = False) -> Outcome:
        """Decide the proof. A search gives up past `work_limit`. With `announce`, a slow check warns first."""

    def steps(self, budget: Budget, *, work_limit: float = math.inf) -> Steps[Outcome]:
        """`check`, as steps that can be paused. The work of the last step is only in the outcome."""
        yield from ()
        return self.check(budget, work_limit=work_limit)


class PausableSearch(Proof):
    """A proof by an exhaustive search that is written as `steps`, and whose length cannot be foreseen."""

    def check(self, budget: Budget, *, work_limit: float = math.inf, announce: bool = False) -> Outcome:
        steps, work = self.steps(budget), 0.0
        while work < work_limit:
            budget.report("exhaustive search", work)
            try:
                work += next(steps)
            except StopIteration as end:
                return end.value
            if announce and work > _MOMENT:
                warn_of_cost(f"is an exhaustive search of {self.n:,} vertices, and its length cannot be foreseen")
                announce = False
        return Outcome(False, [], work)

    @abstractmethod
    def steps(self, budget: Budget, *, work_limit: float = math.inf) -> Steps[Outcome]:
        """The search. It must end, unproved, when the budget runs out."""


def duration(work: float, budget: Budget) -> str:
    seconds = work / SECOND / budget.workers
    if seconds > DAY:
        return "more than a day"
    for unit, length in (("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"about {seconds / length:.0f} {unit}"
    return f"about {max(2, seconds):.0f} seconds"


def warn_of_cost(cost: str) -> None:
    warnings.warn(f"the check of this certificate {cost}", stacklevel=4)
