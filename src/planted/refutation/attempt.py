"""The state that the provers share: the best checked bound so far, and the effort left."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import numpy as np

from planted.checker.fields import Fields
from planted.checker.proofs import read_proof
from planted.checker.verdict import Outcome
from planted.graph import Graph
from planted.graph.cores import densest_first
from planted.runtime.budget import Budget
from planted.runtime.effort import SECOND
from planted.runtime.jit import Array, running_seconds


class Attempt:
    """One run toward a lower bound on the colors of `graph` or, with `upper`, an upper bound on its independent sets.

    A bound is recorded only by `offer`, which has the checker decide the very fields that the certificate will hold.

    Attributes
    ----------
    witness : numpy.ndarray
        The best solution known, which no bound can pass: the labels of a coloring or, with `upper`, an independent set.
    goal : int or None
        The number of colors, or the size of set, to rule out. The run is settled once it is.
    converged : bool
        Set by a method that has done all it can on the whole graph, so that more effort would not help it.
    details : dict
        What a method wants to tell the user besides its bound.
    """

    def __init__(
        self, graph: Graph, budget: Budget, key: int, witness: Array, *, work: float, goal: int | None, upper: bool
    ) -> None:
        self.graph, self.budget, self.key, self.witness = graph, budget, key, witness
        self.goal, self.upper = goal, upper
        self.method = "clique"
        self.bound = graph.n if upper else min(1, graph.n)
        self.proof: dict[str, Any] = (
            {"kind": "partition", "labels": list(range(graph.n))}
            if upper
            else {"kind": "clique", "vertices": list(range(self.bound))}
        )
        self.converged = False
        self.details: dict[str, float] = {}
        self._allowed = math.inf if budget.timed else work
        self._spent, self._started = 0.0, running_seconds()

    @cached_property
    def complement(self) -> Graph:
        """The complement of the graph. A caller that has it may set it."""
        return self.graph.complement()

    @cached_property
    def order(self) -> Array:
        """The vertices, ordered so that each prefix is a dense subgraph."""
        self.spend(self.graph.n**2 / 20)
        return densest_first(self.graph, self.budget)

    def densest(self, size: int) -> tuple[Array, Graph]:
        """A dense subgraph of `size` vertices, and their positions."""
        if size >= self.graph.n:
            return np.arange(self.graph.n), self.graph
        vertices = np.sort(self.order[:size])
        return vertices, self.graph.subgraph(vertices, self.budget)

    @property
    def attained(self) -> int:
        """The number of colors, or the size, of the witness."""
        return len(self.witness) if self.upper else int(self.witness.max(initial=-1)) + 1

    @property
    def target(self) -> int:
        """The bound at which there is nothing more to do."""
        if self.goal is None:
            return self.attained
        return max(self.attained, self.goal - 1) if self.upper else min(self.attained, self.goal + 1)

    def improves(self, bound: float) -> bool:
        """Whether `bound` would be stronger than the one in hand."""
        return bound < self.bound if self.upper else bound > self.bound

    @property
    def settled(self) -> bool:
        """Whether the target is reached."""
        return not self.improves(self.target)

    @property
    def over(self) -> bool:
        """Whether to stop: the run is settled, or the effort of this stage or the budget is used up."""
        return self.settled or self.left <= 0 or self.budget.exhausted

    @property
    def threads(self) -> int:
        """By how much parallel work counts less. Only a time limit may depend on the workers."""
        return self.budget.workers if self.budget.timed else 1

    @property
    def left(self) -> float:
        """The work left to this stage. Where there is a time limit, it is forecast from the pace so far."""
        pace = min(1.0, (self._spent / SECOND + 2) / (running_seconds() - self._started + 2))
        return min(self._allowed - self._spent, self.budget.seconds_left * SECOND * pace)

    def spend(self, work: float) -> None:
        """Count work that was done."""
        self._spent += work

    @contextmanager
    def stage(self, work: float) -> Iterator[None]:
        """Within this block `work` is left, or less if a time limit is nearer. It may exceed the default effort."""
        allowed, self._allowed = self._allowed, self._spent + work
        try:
            yield
        finally:
            self._allowed = allowed

    def offer(self, method: str, proof: dict[str, Any], *, work_limit: float = math.inf, threads: int = 1) -> Outcome:
        """Have `proof` checked, and keep it if it holds and improves the bound. It runs on `threads` at once."""
        read = read_proof(self.graph, Fields(proof, "a proof"), upper=self.upper)
        if not self.improves(read.bound):
            return Outcome(False)
        outcome = read.check(self.budget, work_limit=work_limit * threads)
        self.spend(outcome.work / threads)
        if outcome.proved:
            self.bound, self.method, self.proof = read.bound, method, proof
        return outcome

    def naming(self, vertices: Array) -> dict[str, list[int]]:
        """The field of a proof that names its subgraph. None is needed for the whole graph in its own order."""
        return {} if np.array_equal(vertices, np.arange(self.graph.n)) else {"vertices": vertices.tolist()}
