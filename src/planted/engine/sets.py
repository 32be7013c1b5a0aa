"""The state of a search for cliques or independent sets: the sets found, and a proved bound on the size of any."""

from functools import cached_property, partial
from typing import Any

import numpy as np

from planted.checker.fields import Fields
from planted.checker.proofs import Proof, read_proof
from planted.checker.solutions import check_sets
from planted.engine.state import State
from planted.graph import Graph
from planted.graph.complements import Complement
from planted.recovery.peeling import Judged, Peeling
from planted.runtime.jit import Array
from planted.runtime.tasks import Proposal
from planted.search.sets.degeneracy import core_clique


class SetState(State):
    """How large the sets of `peeling` can be.

    Attributes
    ----------
    peeling : Peeling
        The disjoint sets taken so far, and the largest set among the other vertices.
    best : numpy.ndarray
        The largest set known, which the checker has accepted.
    goal : int or None
        A size that it is enough to rule out.
    searched : bool
        Whether an exact search has ended, so that `best` is expected to be a maximum.
    taken_at : list of float
        The work done when each set was taken.
    """

    def __init__(self, peeling: Peeling, effort: float, *, goal: int | None = None) -> None:
        super().__init__(peeling.graph, peeling.budget, effort)
        self.peeling, self.cliques, self.goal = peeling, peeling.cliques, goal
        self.best = peeling.largest = np.arange(min(1, self.graph.n))
        self.bound, self.proof = self.graph.n, {}
        self.searched = False
        self.taken_at: list[float] = []

    @property
    def standing(self) -> dict[str, int]:
        return {"lower_bound": len(self.best), "upper_bound": self.bound}

    @property
    def headline(self) -> str:
        return f"found {len(self.best)} vertices; at most {self.bound} possible"

    @property
    def target(self) -> int:
        return max(len(self.best), (self.goal or 0) - 1)

    def improves(self, bound: float) -> bool:
        return bound < self.bound

    def bound_from_size(self, n: int, size: int) -> int:
        return size

    def _read(self, fields: Fields) -> Proof:
        return read_proof(Complement(self.graph) if self.cliques else self.graph, fields, upper=True)

    @property
    def any_proof(self) -> dict[str, Any]:
        """The proof of `bound`. That of the trivial bound is as long as the graph, so it is made only if needed."""
        return self.proof or {"kind": "partition", "labels": list(range(self.graph.n))}

    @cached_property
    def joined(self) -> Graph:
        """The graph in which the sets are cliques."""
        return self.graph if self.cliques else self.graph.complement()

    def harvest(self, judged: list[Judged], finder: str, work: float) -> int:
        """Take the sets that have a margin, and keep the largest. Return the number of improvements."""
        largest = max((members for _, members in judged), key=len, default=self.best)
        if len(largest) > len(self.best):
            if not (verdict := check_sets(self.graph, [largest], cliques=self.cliques)):
                raise RuntimeError(f"the checker refused a set from {finder}: {verdict.reason}")
            self.best = np.sort(largest)
        taken = self.peeling.harvest(judged, finder, work)
        self.taken_at += [self.work] * taken
        return taken

    def found(self, members: Array, finder: str) -> Proposal:
        """The proposal of a maximal set. One that stands out may be most of a larger one, so that is sought first."""
        peeling, work = self.peeling, 0
        if not self.graph.sparse and peeling.free[members].all() and peeling.judge(members)[0] >= 0:
            members, work = peeling.grown(members)
        return Proposal(partial(self.harvest, [peeling.judge(members)], finder, 0), work)

    def end_search(self) -> int:
        """Note that an exact search has ended."""
        self.searched = True
        return 0

    def take_largest(self) -> None:
        """Make a class of the largest set among the free vertices, whether or not it stands out."""
        peeling = self.peeling
        if self.cliques and len(peeling.largest) <= 1:  # Its share of a time limit may be too short for any search.
            self.harvest([(-1, core_clique(self.graph, peeling.free))], "greedy choice", 0)
        peeling.take(peeling.largest if peeling.largest.size else np.flatnonzero(peeling.free)[:1], "largest")
        self.taken_at.append(self.work)
