"""The proof that a sparse graph has no large clique."""

import math

from planted.checker.fields import Fields
from planted.checker.proofs.base import PausableSearch
from planted.checker.sparse_cliques import CliqueSearch
from planted.checker.verdict import Outcome
from planted.runtime.budget import Budget
from planted.runtime.effort import Steps


class Degeneracy(PausableSearch):
    """No independent set has more than `limit` vertices, by exhaustive search of the complement for a clique."""

    fault = "the search found a set that is larger than the limit of the proof"

    def _read(self, fields: Fields) -> None:
        self.bound = fields.integer("limit", 0, self.n)

    def steps(self, budget: Budget, *, work_limit: float = math.inf) -> Steps[Outcome]:
        search, total = CliqueSearch(self.whole.complement(), self.bound), 0.0
        while search.best is None and not search.finished and total <= work_limit and not budget.exhausted:
            work = search.step(budget)
            total += work
            yield work
        if search.best is not None:
            return Outcome(False, [search.best], total)
        return Outcome(search.finished, [], total)
