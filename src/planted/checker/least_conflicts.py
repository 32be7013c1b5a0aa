"""Proofs that q classes cannot have fewer than so many edges inside them.

A proof names disjoint sets of vertices and the least number of conflicts within each, and those numbers add up. Each is
checked by counting or, failing that, by exhaustive search.

Counting: the classes of s vertices hold the fewest pairs when their sizes are equal (Turán), and every such pair is a
conflict unless it is one of the set's non-edges.

The search is a Russian doll: it finds the least conflicts among the last vertex, the last two, and so on. A node's
conflicts are those among the placed vertices, those between them and the others, and those among the others. The first
are known, the second are at least what each vertex would meet in its best class, and the third are at least the
optimum of an earlier doll.
"""

import math
from itertools import pairwise

import numpy as np

from planted.checker.fields import Fields
from planted.checker.proofs.base import PausableSearch
from planted.checker.verdict import Outcome
from planted.graph import Graph
from planted.graph.neighbors import starts_of
from planted.runtime.budget import Budget
from planted.runtime.effort import SHORTEST_STEP, Steps
from planted.runtime.jit import Array, kernel

_CALL_WORK, _PART_WORK = 3000, 100_000


def counting_bound(n: int, edges: int, q: int) -> int:
    """The conflicts that `q` classes must have in any graph of this size.

    >>> counting_bound(5, 10, 2)
    4
    """
    size, larger = divmod(n, q)
    return max(0, q * math.comb(size, 2) + larger * size - (math.comb(n, 2) - edges))


@kernel
def _search(
    edges: Array, dolls: Array, first: int, v: int, labels: Array, used: Array, costs: Array, counts: Array
) -> tuple[int, int]:
    """Go on lowering ``dolls[first]`` from vertex `v`. Return the next, below `first` at the end, and the work.

    ``counts[c, u]`` is the number of u's placed neighbors in class c. The vertices before v have `used[v]` classes and
    `costs[v]` conflicts. A vertex may open only the next class, since the empty ones are alike.
    """
    (q, n), work = counts.shape, 0
    while v >= first and work < SHORTEST_STEP:
        if labels[v] >= 0:
            for u in range(v + 1, n):
                counts[labels[v], u] -= edges[v, u]
        labels[v] += 1
        if labels[v] > min(used[v], q - 1):
            labels[v] = -1
            v -= 1
            continue
        for u in range(v + 1, n):
            counts[labels[v], u] += edges[v, u]
        used[v + 1], costs[v + 1] = max(used[v], labels[v] + 1), costs[v] + counts[labels[v], v]
        least = costs[v + 1] + dolls[v + 1]
        for u in range(v + 1, n):
            fewest = counts[0, u]
            for c in range(1, q):
                fewest = min(fewest, counts[c, u])
            least += fewest
        work += 25 + (n - v) * (q + 2) // 2
        if least < dolls[first] and v == n - 1:
            dolls[first] = least
        elif least < dolls[first]:
            v += 1
    return v, work


def least_conflicts(graph: Graph, q: int) -> Steps[int]:
    """The least number of edges inside `q` classes, exactly. The time is exponential in the vertices."""
    n, order = graph.n, np.argsort(-graph.degrees(), kind="stable")
    edges = np.ascontiguousarray(graph.to_numpy()[np.ix_(order, order)], np.int64)
    dolls, labels, counts = np.zeros(n + 1, np.int64), np.full(n, -1, np.int64), np.zeros((q, n), np.int64)
    for first in reversed(range(n - q)):
        # Some class holds at most this share of the new vertex's neighbors, so this much can be reached.
        dolls[first] = dolls[first + 1] + edges[first, first:].sum() // q
        v, used, costs = first, np.zeros(n + 1, np.int64), np.zeros(n + 1, np.int64)
        while v >= first and dolls[first] > dolls[first + 1]:
            v, work = _search(edges, dolls, first, v, labels, used, costs, counts)
            yield work + _CALL_WORK
        labels[:], counts[:] = -1, 0
    return int(dolls[0])


class ConflictProof(PausableSearch):
    """The ``vertices`` fall into runs of these ``sizes``, and each run needs its ``least`` number of conflicts."""

    fault = "some of its vertices have a partition with fewer conflicts"

    def __init__(self, graph: Graph, fields: Fields, q: int) -> None:
        self._q = q
        super().__init__(graph, fields, upper=False)

    def _read(self, fields: Fields) -> None:
        self._sizes = fields.integers("sizes", 0, self.n)
        self._least = fields.integers("least", 0, self.n**2, len(self._sizes))
        if self._sizes.sum() != self.n:
            raise ValueError('"sizes" must add up to the number of vertices')
        self.bound = int(self._least.sum())

    def steps(self, budget: Budget, *, work_limit: float = math.inf) -> Steps[Outcome]:
        spans, work = pairwise(starts_of(self._sizes).tolist()), 0.0
        for (start, stop), least in zip(spans, self._least.tolist(), strict=True):
            part = self.whole if stop - start == self.whole.n else self.whole.subgraph(self.vertices[start:stop])
            if counting_bound(part.n, part.edge_count, self._q) < least:
                search = least_conflicts(part, self._q)
                try:
                    while not budget.exhausted:
                        work += (step := next(search))
                        yield step
                    return Outcome(False, [], work)
                except StopIteration as end:
                    if end.value < least:
                        return Outcome(False, [], work)
            work += _PART_WORK
            yield _PART_WORK
        return Outcome(True, [], work)
