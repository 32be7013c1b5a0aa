"""The state of a partition into q classes: the fewest conflicts found, and a proved bound on the least possible."""

import math
from functools import partial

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
from planted.search.coloring.dsatur import dsatur
from planted.search.coloring.partitioning import Partitioning

_GAIN = 0.001  # Of the conflicts above the bound. Smaller improvements are kept, but are no reason to go on.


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
    inferences : int
        How often belief propagation has run to its end.
    coloring : ColoringState or None
        The question whether no conflict is needed at all. There is none for cliques in a sparse graph.
    """

    def __init__(self, given: Graph, q: int, budget: Budget, effort: float, *, cliques: bool) -> None:
        super().__init__(Complement(given) if cliques else given, budget, effort)
        self.given, self.q, self.cliques = given, q, cliques
        self.problem = Partitioning.of(given, q, cliques=cliques)
        self.conflicts = self._last_gain = math.comb(given.n, 2) + 1
        self.gained_at, self.blocks, self.inferences = 0.0, Blocks(), 0
        self.bound, self.method, self.proof = counting_bound(given.n, self.graph.edge_count, max(1, q)), "counting", {}
        self.coloring: ColoringState | None = None
        self._convinced_at = 0.0
        if not (cliques and given.sparse):
            view = given.complement() if cliques else given
            self.coloring = ColoringState(view, budget, effort, goal=q, labels=dsatur(view), found_by="DSATUR")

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

    def offer(self, labels: Array, found_by: str) -> int:
        """Keep a partition into at most q classes if it has fewer conflicts. Say if it gained much."""
        labels = _split_into(labels, self.q)
        if labels.max(initial=-1) >= self.q:
            raise RuntimeError(f"{found_by} used more than {self.q} classes")
        if (conflicts := count_conflicts(self.given, labels, cliques=self.cliques)) >= self.conflicts:
            return 0
        self.labels, self.conflicts, self.found_by = labels, conflicts, found_by
        if self._last_gain - conflicts < _GAIN * (conflicts - self.bound):
            return 0
        self._last_gain, self.gained_at = conflicts, self.work
        self.blocks = judge_blocks(self.given, labels, conflicts, self.budget, joined=self.cliques)
        return 1

    def found(self, labels: Array, found_by: str) -> Proposal | float:
        """What a task yields for its labels: a proposal if they are better, and else only the work of counting."""
        if count_conflicts(self.given, labels, cliques=self.cliques) >= self.conflicts:
            return self.problem.pass_work
        return Proposal(partial(self.offer, labels, found_by), 4 * self.problem.pass_work)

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
