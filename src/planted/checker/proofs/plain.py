"""The proofs that are checked by looking at edges: a clique, and a partition into cliques."""

import math

from planted.checker.fields import Fields
from planted.checker.proofs.base import Proof
from planted.checker.solutions import check_partition, check_sets
from planted.checker.verdict import Outcome
from planted.graph import Graph
from planted.graph.complements import Complement
from planted.graph.partitions import class_count
from planted.runtime.budget import Budget


def _as_stored(graph: Graph) -> tuple[Graph, bool]:
    """A graph that is at hand, and whether the cliques of `graph` are its cliques or else its independent sets."""
    return (graph.original, False) if isinstance(graph, Complement) else (graph, True)


class Clique(Proof):
    """Vertices that are all adjacent need a color each."""

    fault = "the vertices of the proof are not all joined as it says"

    def _read(self, fields: Fields) -> None:
        self.bound = self.n

    def check(self, budget: Budget, *, work_limit: float = math.inf, announce: bool = False) -> Outcome:
        graph, cliques = _as_stored(self.whole)
        return Outcome(check_sets(graph, [self.vertices], cliques=cliques).valid)


class Partition(Proof):
    """An independent set has at most one vertex in each part of a partition into cliques."""

    fault = "the labels of the proof are not a partition of the kind that it needs"

    def _read(self, fields: Fields) -> None:
        self.labels = fields.integers("labels", 0, self.n, self.n)
        self.bound = class_count(self.labels)

    def check(self, budget: Budget, *, work_limit: float = math.inf, announce: bool = False) -> Outcome:
        graph, cliques = _as_stored(self.whole)
        return Outcome(check_partition(graph, self.labels, cliques=cliques).valid)
