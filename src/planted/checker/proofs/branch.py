"""The proof by trying every coloring."""

import math

from planted.checker.colorings import search_colorings
from planted.checker.fields import Fields
from planted.checker.proofs.base import PausableSearch
from planted.checker.verdict import Outcome
from planted.runtime.budget import Budget
from planted.runtime.effort import Steps


class Branch(PausableSearch):
    """There is no coloring with `colors` colors, by exhaustive search."""

    fault = "the search found a solution with the number of classes that the proof rules out"

    def _read(self, fields: Fields) -> None:
        self.colors = fields.integer("colors", 0, self.n)
        self.first = fields.integer("first", 0, self.n)
        self.bound = self.colors + 1

    def steps(self, budget: Budget, *, work_limit: float = math.inf) -> Steps[Outcome]:
        return search_colorings(self._subgraph(), self.colors, self.first, budget)
