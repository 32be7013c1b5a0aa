"""The proof by vertex weights."""

import math

from planted.checker.fields import Fields
from planted.checker.heavy_sets import MAX_WEIGHT, HeavySearch
from planted.checker.proofs.base import DAY, SLOW, Proof, duration, warn_of_cost
from planted.checker.verdict import Outcome
from planted.runtime.budget import Budget
from planted.runtime.effort import SECOND


class Weights(Proof):
    """No independent set weighs more than `limit`, by exhaustive search."""

    fault = "the search found a set that weighs more than the limit of the proof"

    def _read(self, fields: Fields) -> None:
        self.weights = fields.integers("weights", 1, MAX_WEIGHT, self.n)
        self.limit = fields.integer("limit", 1, 2**50)
        self.bound = self._from_heaviest(int(self.weights.sum()), int(self.weights.min(initial=MAX_WEIGHT)), self.limit)

    def check(self, budget: Budget, *, work_limit: float = math.inf, announce: bool = False) -> Outcome:
        search = HeavySearch(self._subgraph(), self.weights, self.limit)
        expected = (
            search.work_estimate(budget, 2.0 * DAY * SECOND * budget.workers) if announce or self.n > 600 else None
        )
        if announce and expected is not None and SLOW < expected < math.inf:
            warn_of_cost(f"is an exhaustive search of {self.n:,} vertices, and may take {duration(expected, budget)}")
        outcome = search.run(budget, work_limit=work_limit, expected=expected)
        return Outcome(outcome.proved, [self.vertices[members] for members in outcome.counterexamples], outcome.work)
