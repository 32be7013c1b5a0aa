"""The proofs that are checked by looking at edges: a clique, and a partition into cliques."""

import math

from planted.checker.fields import Fields
from planted.checker.proofs.base import Proof
from planted.checker.solutions import check_partition, check_sets
from planted.checker.verdict import Outcome
from planted.graph.partitions import class_count
from planted.runtime.budget import Budget


class Clique(Proof):
    """Vertices that are all adjacent need a color each."""

    fault = "the vertices of the proof are not all joined as it says"

    def _read(self, fields: Fields) -> None:
        self.bound = self.n

    def check(self, budget: Budget, *, work_limit: float = math.inf, announce: bool = False) -> Outcome:
        return Outcome(check_sets(self.whole, [self.vertices], cliques=True).valid)


class Partition(Proof):
    """An independent set has at most one vertex in each part of a partition into cliques."""

    fault = "the labels of the proof are not a partition of the kind that it needs"

    def _read(self, fields: Fields) -> None:
        self.labels = fields.integers("labels", 0, self.n, self.n)
        self.bound = class_count(self.labels)

    def check(self, budget: Budget, *, work_limit: float = math.inf, announce: bool = False) -> Outcome:
        return Outcome(check_partition(self.whole, self.labels, cliques=True).valid)
