"""The state of a partition into q classes: the fewest conflicts found, and a proved bound on the least possible."""

import math

import numpy as np

from planted.checker.fields import Fields
from planted.checker.least_conflicts import ConflictProof, counting_bound
from planted.checker.partitions import count_conflicts
from planted.checker.proofs import Proof
from planted.engine.colorings import ColoringState
from planted.engine.state import State
from planted.graph import Graph
from planted.graph.complements import Complement
from planted.graph.partitions import canonical_labels, grouped
from planted.recovery.block_chance import Blocks, judge_blocks
from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.runtime.tasks import Proposal
from planted.search.coloring.partitioning import Partitioning

# Smaller improvements are kept, but are no reason to go on. This is a share of the conflicts above the bound or, if
# that is less, of those saved beside random classes.
_GAIN = 0.001
_NEAR = 5  # A search that ends within so many such gains of the best has done about as well.


def _split_into(labels: Array, q: int) -> Array:
    """The same labels with the largest classes halved until there are `q`, which adds no conflict."""
    while (count := int((labels := canonical_labels(labels)).max(initial=-1)) + 1) < q:
        bounds, members = grouped(labels)
        sizes = np.diff(bounds)
        halved = np.isin(np.arange(count), np.argsort(-sizes, kind="stable")[: q - count])
        odd = (np.arange(len(labels)) - np.repeat(bounds[:-1], sizes)) % 2 == 1
        labels[members[odd & np.repeat(halved, sizes)]] += count
    return labels


class PartitionState(State):
    """How few conflicts `q` classes of `given` can have, where q is at most n. It must first be `offer`ed labels.

    Attributes
    ----------
    graph : Graph
        The graph whose edges are the possible conflicts: for cliques, a complement that is made only if it is read.
    problem : Partitioning
        The problem as the searches see it.
    labels, conflicts, found_by
        The best partition; its conflicts, as the checker counts them; and how it was found.
    gained_at : float
        The work done at the last improvement that was worth the name.
    blocks : Blocks
        Whether the partition looked planted then.
    repeats : int
        How many searches from random labels have since done about as well.
    inferences : int
        How often belief propagation has run to its end.
    coloring : ColoringState or None
        The question whether no conflict is needed at all. There is none for cliques in a sparse graph.
    """

    def __init__(
        self, given: Graph, q: int, budget: Budget, effort: float, *, cliques: bool, coloring: ColoringState | None
    ) -> None:
        super().__init__(Complement(given) if cliques else given, budget, effort)
        self.given, self.q, self.cliques = given, q, cliques
        self.problem = Partitioning.of(given, q, cliques=cliques)
        self.conflicts = self._last_gain = math.comb(given.n, 2) + 1
        self.gained_at, self.blocks, self.repeats, self.inferences = 0.0, Blocks(), 0, 0
        self.bound, self.method, self.proof = counting_bound(given.n, self.graph.edge_count, max(1, q)), "counting", {}
        self.coloring, self._convinced_at = coloring, 0.0

    @property
    def standing(self) -> dict[str, int]:
        return {"conflicts": self.conflicts, "lower_bound": self.bound}

    @property
    def headline(self) -> str:
        return f"{self.conflicts:,} conflicts; at least {self.bound:,} needed"

    @property
    def target(self) -> int:
        return self.conflicts

    def improves(self, bound: float) -> bool:
        return bound > self.bound

    def bound_from_size(self, n: int, size: int) -> int:
        return n - self.q * size

    def _read(self, fields: Fields) -> Proof:
        return ConflictProof(self.graph, fields, self.q)

    @property
    def _least_gain(self) -> float:
        saved = self.graph.edge_count / max(1, self.q) - self.conflicts
        return _GAIN * min(self.conflicts - self.bound, max(0, saved))

    def offer(self, labels: Array, found_by: str) -> int:
        """Keep a partition into at most q classes if it has fewer conflicts. Say if it gained much."""
        labels = _split_into(labels, self.q)
        if labels.max(initial=-1) >= self.q:
            raise RuntimeError(f"{found_by} used more than {self.q} classes")
        if (conflicts := count_conflicts(self.given, labels, cliques=self.cliques)) >= self.conflicts:
            return 0
        self.labels, self.conflicts, self.found_by = labels, conflicts, found_by
        if self._last_gain - conflicts < self._least_gain:
            return 0
        self._last_gain, self.gained_at, self.repeats = conflicts, self.work, 0
        self.blocks = judge_blocks(self.given, labels, conflicts, self.budget, joined=self.cliques)
        return 1

    def found(self, labels: Array, found_by: str, *, afresh: bool = False) -> Proposal:
        """The proposal of a search's labels, which it found `afresh` if it did not start from the best ones."""
        conflicts = count_conflicts(self.given, labels, cliques=self.cliques)

        def apply() -> int:
            self.repeats += afresh and conflicts <= self.conflicts + _NEAR * self._least_gain
            return self.offer(labels, found_by) if conflicts < self.conflicts else 0

        return Proposal(apply, self.problem.pass_work * (4 if conflicts < self.conflicts else 1))

    def end_inference(self) -> int:
        """Note that belief propagation has run to its end."""
        self.inferences += 1
        return 0

    def publish(self) -> None:
        """First take over what the round has done for the coloring problem."""
        if coloring := self.coloring:
            coloring.work, coloring.improved_at = self.work, self.improved_at
            if self.conflicts and coloring.colors <= self.q:
                self.offer(coloring.labels, coloring.found_by)
            if coloring.bound > self.q:
                self._record(1, coloring.method, coloring.proof)
            if coloring.peeling.convinced_at > self._convinced_at and not self.bound:
                self._convinced_at, self.gained_at = coloring.peeling.convinced_at, self.work
                self.extend(self.effort)
        super().publish()
