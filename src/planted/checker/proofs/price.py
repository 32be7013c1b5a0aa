"""The proof by branch and price: a list of the sets that can be classes, and a tree of cases that empties it."""

import math
from dataclasses import replace

import numpy as np

from planted.checker.fields import Fields
from planted.checker.heavy_sets import MAX_WEIGHT
from planted.checker.maximal_sets import MAX_VERTICES, Listing
from planted.checker.proofs.base import PausableSearch
from planted.checker.set_lists import CoverSearch, as_sets, joined, labels_from, merged, narrowed, weigh
from planted.checker.verdict import Outcome
from planted.graph import Graph
from planted.runtime.budget import Budget
from planted.runtime.effort import LONGEST_STEP, Steps
from planted.runtime.jit import Array

MAX_SETS = 2**20
"""The most sets that one list may have."""
MAX_HELD = 4 * MAX_SETS
"""The most sets that the lists on one path from the root may have together. It keeps memory below a gigabyte."""
MAX_DEPTH = 2000
"""The most branchings on such a path."""
MAX_CLIQUES = 2000
LEAF = -1

_NODE_WORK, _SET_WORK, _PAIR_WORK = 40_000, 25, 4


class Price(PausableSearch):
    """There is no coloring with `colors` colors. docs/proofs-price.md has the argument."""

    fault = "a case of the proof is not ruled out by its weights"

    def _read(self, fields: Fields) -> None:
        if not 1 <= self.n <= MAX_VERTICES:
            raise ValueError(f'a "price" proof must have from 1 to {MAX_VERTICES} vertices, and has {self.n:,}')
        self.colors = fields.integer("colors", 1, self.n)
        self.weights = np.array(fields.integers("weights", 0, MAX_WEIGHT, self.n))
        self.limit = fields.integer("limit", 1, 2**50)
        cliques = fields.integers("cliques", 0, self.n - 1)
        if len(cliques) % self.colors or len(cliques) > MAX_CLIQUES * self.colors:
            raise ValueError(f'"cliques" must list at most {MAX_CLIQUES} cliques of {self.colors} vertices each')
        self.cliques = cliques.reshape(-1, self.colors)
        self.pairs = _read_tree(fields.integers("tree", LEAF, self.n - 1))
        self.tree_weights = fields.integers("tree_weights", 0, MAX_WEIGHT, len(self.pairs) * self.n).reshape(-1, self.n)
        self.bound = self.colors + 1

    def _listed(self, graph: Graph) -> Steps[Array | None]:
        """The sets that can hold a class, or None if one passes the limit."""
        floor = min(int(self.weights.sum()) - (self.colors - 1) * self.limit, self.limit + 1)
        listing, batches, count = Listing(graph, self.weights, floor, self.cliques), [], 0
        while not listing.ended:
            sets, work = listing.advance(LONGEST_STEP)
            if weigh(sets, self.weights).max(initial=0) > self.limit:
                return None
            batches.append(sets)
            _require_room(count := count + len(sets), count, 0)
            yield work
        return np.concatenate(batches)

    def _cases(self) -> Steps[Outcome]:
        graph = self._subgraph()
        adjacency = graph.to_numpy()
        for clique in self.cliques:
            if adjacency[np.ix_(clique, clique)].sum() < self.colors * (self.colors - 1):
                raise ValueError('an entry of "cliques" is not a clique')
            yield _PAIR_WORK * self.colors**2
        if (sets := (yield from self._listed(graph))) is None:
            return Outcome(False)
        # A case is a list; labels that are equal on merged vertices; and the sets and branchings on the path to it.
        cases = [(sets, np.arange(self.n), 0, 0)]
        for (u, v), row in zip(self.pairs, self.tree_weights, strict=True):
            (sets, groups, held, depth), weights = cases.pop(), np.array(row)
            _require_room(len(sets), held := held + len(sets), depth)
            yield _NODE_WORK + _SET_WORK * len(sets)
            sets, limit = narrowed(sets, weights, self.colors)
            if u != LEAF:
                first, second = groups == groups[u], groups == groups[v]
                cases.append((joined(sets, as_sets(first), as_sets(second)), groups, held, depth + 1))
                groups = np.where(second, groups[u], groups)
                cases.append((merged(sets, as_sets(first | second)), groups, held, depth + 1))
            elif len(sets):
                search = CoverSearch(sets, weights, limit, self.colors * limit)
                while not search.refuted:
                    yield search.advance(LONGEST_STEP)
                    if search.cover is not None:
                        return Outcome(False, [labels_from(search.cover, self.n)])
        return Outcome(True)

    def steps(self, budget: Budget, *, work_limit: float = math.inf) -> Steps[Outcome]:
        cases, total = self._cases(), 0.0
        while total <= work_limit and not budget.exhausted:
            try:
                work = next(cases)
            except StopIteration as end:
                return replace(end.value, work=total)
            total += work
            yield work
        return Outcome(False, [], total)


def _read_tree(entries: Array) -> Array:
    """The pair of each node. In preorder, the open cases of a whole binary tree run out at its last node."""
    if not len(entries) or len(entries) % 2:
        raise ValueError('"tree" must have two entries for each node, and at least one node')
    pairs = entries.reshape(-1, 2)
    leaves = (pairs == LEAF).all(axis=1)
    if (leaves != ((pairs == LEAF).any(axis=1) | (pairs[:, 0] == pairs[:, 1]))).any():
        raise ValueError(f'a node of "tree" must be two different vertices, or {LEAF} twice')
    open_cases = 1 + np.cumsum(np.where(leaves, -1, 1))
    if open_cases[-1] != 0 or not open_cases[:-1].all():
        raise ValueError('"tree" must give each branching two cases, and end with the last of them')
    return pairs


def fits(count: int, held: int, depth: int) -> bool:
    """Whether a node at `depth` may have `count` sets, and `held` together with the nodes above it."""
    return count <= MAX_SETS and held <= MAX_HELD and depth <= MAX_DEPTH


def _require_room(count: int, held: int, depth: int) -> None:
    if not fits(count, held, depth):
        raise ValueError(
            f"the proof passes a limit of the checker: {MAX_SETS:,} sets in a list, "
            f"and {MAX_HELD:,} sets or {MAX_DEPTH:,} branchings on a path of its tree"
        )
