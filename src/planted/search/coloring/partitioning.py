"""Searches for the partition into q classes with the fewest conflicts: greedy moves, and annealing."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from planted.graph import Graph
from planted.graph.neighbors import pieces
from planted.runtime.effort import LONGEST_STEP, Steps
from planted.runtime.jit import Array, kernel
from planted.runtime.memory import require_memory
from planted.runtime.streams import derive, random_below
from planted.search.coloring.annealing import FEW_COLORS, Annealing
from planted.search.coloring.tabu import empty_tallies, tally

_LISTED_DENSITY = 0.05  # Below it, a move is quicker on neighbor lists than on the bit matrix.
_SPARE_CLASSES = 8  # Tried beyond one for each neighbor, of which the smallest is then among the smallest of all.
_CALL_WORK = 5000

# Temperatures, in conflicts. Annealing starts a little above the point where a random graph freezes, or where single
# conflicts come and go freely if that is higher. By the end, a move for the worse is all but never taken.
_ABOVE_FREEZING, _LEAST_HOTTEST = 1.3, 0.6
_COOLING, _LEAST_COLDEST = 8, 0.13
_STAGES = 4
_OFFERS = 10  # Of each class to each vertex, in a quick run.


@dataclass(frozen=True)
class Partitioning:
    """The search for `q` classes of `graph` with few edges inside or, if they are to be `joined`, few non-edges."""

    graph: Graph
    q: int
    joined: bool

    @classmethod
    def of(cls, graph: Graph, q: int, *, cliques: bool) -> "Partitioning":
        """The quicker of the two ways to put it: on the graph, or on its complement if that has fewer edges."""
        return cls(graph.complement(), q, not cliques) if graph.density > 1 / 2 else cls(graph, q, cliques)

    @property
    def listed(self) -> bool:
        """Whether the searches read neighbor lists."""
        return self.graph.sparse or self.graph.density < _LISTED_DENSITY

    @property
    def first_sweeps(self) -> int:
        """The length of a quick annealing run. A sweep offers each vertex only one class."""
        choices = FEW_COLORS if self.joined and self.listed else self.graph.n // self.q
        return _OFFERS * min(self.q, choices)

    @property
    def pass_work(self) -> float:
        """About the work of reading the graph once."""
        graph = self.graph
        return _CALL_WORK + 20 * graph.n + (3 * graph.edge_count if self.listed else graph.n**2 / 32)


@kernel
def _move_by_lists(
    starts: Array, ends: Array, start: int, stop: int, labels: Array, sizes: Array, counts: Array, joined: bool,
    sideways: bool, key: int,
) -> int:  # fmt: skip
    """Move each of start..stop to the best class among its neighbors' and a run of others. Return the gains."""
    q, gains, crowding, step = sizes.size, 0, np.int64(joined), -1 if joined else 1
    for v in range(start, stop):
        nearby, old = ends[starts[v] : starts[v + 1]], labels[v]
        for u in nearby:
            counts[labels[u]] += step  # The last entry takes the vertices that have no class.
        before = least = crowding * (sizes[old] - 1) + counts[old] if old >= 0 else labels.size
        best, c = old, random_below(key, v, q)
        run = min(q, nearby.size + _SPARE_CLASSES)
        for i in range(run + nearby.size * (run < q)):
            c = (c + 1 if c + 1 < q else 0) if i < run else labels[nearby[i - run]]
            if c >= 0 and c != old and crowding * sizes[c] + counts[c] < least + (sideways and best == old):
                best, least = c, crowding * sizes[c] + counts[c]
        for u in nearby:
            counts[labels[u]] = 0
        sizes[old] -= old >= 0
        labels[v], sizes[best], gains = best, sizes[best] + 1, gains + (least < before)
    return gains


@kernel
def _move_by_rows(
    rows: Array, start: int, stop: int, labels: Array, sizes: Array, counts: Array, members: Array, joined: bool
) -> int:
    """Move each of start..stop to its best class. Return the moves."""
    moves = 0
    for v in range(start, stop):
        old = labels[v]
        base = best = max(old, 0)
        least = 0
        for c in range(sizes.size):
            change = int(np.int64(np.int16(counts[c, v] - counts[base, v])))  # Right even if the counts wrap.
            change = sizes[c] - sizes[base] + (old >= 0) - change if joined else change
            if change < least:
                best, least = c, change
        if best != old:
            if old >= 0:
                tally(rows, v, old, np.int64(-1), counts, members)
                sizes[old] -= 1
            tally(rows, v, best, np.int64(1), counts, members)
            labels[v], sizes[best], moves = best, sizes[best] + 1, moves + 1
    return moves


@kernel
def _tally_all(rows: Array, labels: Array, counts: Array, members: Array) -> None:
    for v in range(labels.size):
        if labels[v] >= 0:
            tally(rows, v, labels[v], np.int64(1), counts, members)


def _settle_by_lists(problem: Partitioning, labels: Array, sizes: Array, key: int, sideways: bool) -> Steps[int]:
    lists, counts, gains = problem.graph.neighbor_lists(), np.zeros(problem.q + 1, np.int64), 0
    for start, stop in pieces(lists.starts):
        gains += _move_by_lists(*lists, start, stop, labels, sizes, counts, problem.joined, sideways, key)
        yield _CALL_WORK + 30 * (stop - start) + 3 * float(lists.starts[stop] - lists.starts[start])
    return gains


def settle(
    problem: Partitioning, labels: Array, key: int, *, passes: int = 100, sideways: bool = False
) -> Steps[Array]:
    """Move vertices to their best class until none gains. Those with the label −1 are placed in the first pass.

    With `sideways`, a vertex on neighbor lists also moves to a class that is as good.
    """
    graph, q, labels = problem.graph, problem.q, labels.astype(np.int64)
    sizes = np.bincount(labels[labels >= 0], minlength=q)
    if problem.listed:
        for done in range(passes):
            if not (yield from _settle_by_lists(problem, labels, sizes, derive(key, done), sideways)):
                break
        return labels
    require_memory(2 * graph.n * q, f"a search with {q:,} classes")
    tallies, step = empty_tallies(graph, q), max(1, LONGEST_STEP // (q + graph.n // 16))
    _tally_all(graph.rows, labels, *tallies)
    yield problem.pass_work
    for _ in range(passes):
        moves = 0
        for start, stop in pairwise([*range(0, graph.n, step), graph.n]):
            moved = _move_by_rows(graph.rows, start, stop, labels, sizes, *tallies, problem.joined)
            moves += moved
            yield _CALL_WORK + (stop - start) * (5 + q) + moved * graph.n / 16
        if not moves:
            break
    return labels


def anneal(problem: Partitioning, labels: Array, key: int, *, sweeps: int, heat: float = 1) -> Steps[Array]:
    """Cool `labels` in so many `sweeps`, and settle them. A `heat` of 1 melts them, and 0 is as cold as the end."""
    graph, q = problem.graph, problem.q
    variance = graph.n / q * graph.density * (1 - graph.density)  # Of a vertex's neighbors in one class.
    hottest = max(_LEAST_HOTTEST, _ABOVE_FREEZING * math.sqrt(variance / (4 * math.log(q))))
    coldest = max(_LEAST_COLDEST, hottest / _COOLING)
    chances = np.exp(-1 / np.linspace(coldest + heat * (hottest - coldest), coldest, _STAGES + 1)).tolist()
    walk = Annealing(graph, labels.astype(np.int64), q, listed=problem.listed, joined=problem.joined)
    for stage, (first, last) in enumerate(pairwise(chances)):
        yield from walk.cool(first, last, math.ceil(sweeps / _STAGES), derive(key, stage))
    return (yield from settle(problem, walk.labels, key))
