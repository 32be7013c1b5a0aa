"""Listing the sets that can be classes, or a sample of them where they are too many."""

import math
from dataclasses import dataclass

import numpy as np

from planted.checker.maximal_sets import Listing
from planted.checker.set_lists import weigh
from planted.graph import Graph, bits
from planted.runtime.effort import LONGEST_STEP, SECOND, Steps
from planted.runtime.jit import Array

STEP = LONGEST_STEP // 8
"""The work of one step. The first of them settle small graphs."""

_MOST_CLIQUES = 400  # Each costs every node of a listing.
_PROBE_WORK = SECOND // 2000


@dataclass(frozen=True)
class Root:
    """Vertex `weights`, a `limit` that no class is thought to pass, and `cliques` in which every color must occur."""

    graph: Graph
    colors: int
    weights: Array
    limit: int
    cliques: Array

    @property
    def slack(self) -> int:
        """By how much the classes together fall short of the limit."""
        return self.colors * self.limit - int(self.weights.sum())

    def listing(self) -> Listing:
        """The search that the checker will repeat."""
        return Listing(self.graph, self.weights, min(self.limit - self.slack, self.limit + 1), self.cliques)


def full_cliques(graph: Graph, colors: int) -> Steps[list[Array]]:
    """Those maximal cliques of at least `colors` vertices that a short search finds, largest first."""
    listing = Listing(graph.complement(), np.ones(graph.n, np.int64), colors, np.empty((0, colors), np.int64))
    found, work = listing.advance(STEP)
    yield work
    return sorted(map(bits.members, found[:_MOST_CLIQUES]), key=len, reverse=True)


def list_sets(root: Root, most: int, work: float) -> Steps[Array | None]:
    """All the sets, or None if they are more than `most` or take more than `work`. It stops at any over the limit."""
    listing, batches = root.listing(), []
    while not listing.ended:
        sets, spent = listing.advance(STEP)
        yield spent + 30 * len(sets)
        if weigh(sets, root.weights).max(initial=0) > root.limit:
            return sets
        batches.append(sets)
        most, work = most - len(sets), work - spent
        if most < 0 or (work < 0 and not listing.ended):
            return None
    return np.concatenate(batches)


class Sampler:
    """Lists the sets that hold a few random vertices, again and again. It takes as few as keep each search short."""

    def __init__(self, root: Root, rng: np.random.Generator) -> None:
        self._root, self._rng, self._listing = root, rng, root.listing()
        self._free = ~(root.graph.to_numpy() | np.eye(root.graph.n, dtype=bool))
        self._fixed, self._estimates, self._batches = 1, list[float](), list[Array]()

    @property
    def sets(self) -> Array:
        """The sets so far, with repeats."""
        return np.concatenate(self._batches)

    @property
    def count_estimate(self) -> float:
        """The number of sets that a whole listing would give (after Knuth, 1975)."""
        return sum(self._estimates) / max(1, len(self._estimates))

    def _probe(self) -> float:
        members, paths, free = list[int](), 1.0, np.ones(len(self._free), bool)
        while len(members) < self._fixed and len(choices := np.flatnonzero(free)):
            members.append(choices[int(self._rng.random() * len(choices))])
            paths, free = paths * len(choices) / len(members), free & self._free[members[-1]]
        self._listing.restart(np.array(members))
        sets, work = self._listing.advance(4 * _PROBE_WORK)
        self._batches.append(sets)
        if self._listing.ended:
            sizes = np.bincount(np.bitwise_count(sets).sum(axis=1, dtype=np.int64)).tolist()
            ways = [count / math.comb(size, len(members)) for size, count in enumerate(sizes) if count]
            self._estimates.append(paths * sum(ways))
        else:
            self._fixed += 1
        return work + 80_000 + 8_000 * len(members)

    def run(self, work: float) -> Steps[None]:
        """Sample for about `work`."""
        while work > 0:
            spent = self._probe()
            work -= spent
            yield spent
