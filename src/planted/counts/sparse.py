"""The sums of `walks` and `four_cliques`, from neighbor lists.

Vertices are renumbered by rising degree, and each subgraph is counted from its highest vertex through lower ones. A
path then never passes through a hub on its way between two small vertices, and a pass over the paths of two edges takes
one step for each edge and each neighbor of its lesser end (Chiba and Nishizeki, 1985).
"""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from planted.counts.pieces import Scratch, add_up, exact_dot
from planted.counts.walks import ShortWalks
from planted.graph import Graph
from planted.runtime.budget import Budget
from planted.runtime.jit import Array, kernel
from planted.runtime.memory import require_memory

OPERATIONS_PER_STEP = 10
"""A step along an edge, to a scattered place in memory, takes about as long as this many vector operations."""

_STEPS_PER_PIECE = 1 << 21
_STEPS_PER_LIST = 8  # Starting on a list misses the cache.
_BYTES_PER_EDGE, _BYTES_PER_VERTEX = 16, 100
_LIMB = 61


@kernel
def _add(totals: Array, which: int, term: int) -> None:
    """Add a term below 2⁶² to a total that is kept in two limbs."""
    low = totals[which, 0] + term
    totals[which, 0] = low & (1 << _LIMB) - 1
    totals[which, 1] += low >> _LIMB


@kernel
def _survey(starts: Array, ends: Array, splits: Array, arrivals: Array) -> float:
    """Find where each list's higher neighbors start, and how many paths u, a, b with a and b below u end at each b.

    Returns the steps that `_bicliques` takes.
    """
    steps = 0.0
    for a in range(len(splits)):
        split, stop = starts[a], starts[a + 1]
        while split < stop and ends[split] < a:
            split += 1
        splits[a] = split
        for at in range(starts[a], stop):
            b = ends[at]
            arrivals[b] += stop - max(split, at + 1)
            if starts[b + 1] - starts[b] > 2 and ends[starts[b + 1] - 1] != a:
                steps += at - starts[a]
    return steps


@kernel
def _short(starts: Array, ends: Array, first: int, last: int, totals: Array, paths: Array, closing: Array) -> None:
    """Total the 4-cycles, and the degrees on them. `closing` gets the triangles on each edge, at its higher end.

    Row b of `paths` has a mark for u's neighbors, the paths from u to b so far, and the degrees of their middles.
    """
    for u in range(first, last):
        own = ends[starts[u] : starts[u + 1]]
        for a in own:
            paths[a, 0] = 1
        for at in range(starts[u], starts[u + 1]):
            a = ends[at]
            if a > u:
                break
            triangles, degree = 0, starts[a + 1] - starts[a]
            for b in ends[starts[a] : starts[a + 1]]:
                triangles += paths[b, 0]
                if b < u:
                    earlier = paths[b, 1]
                    if earlier:
                        _add(totals, 0, earlier)
                        _add(totals, 1, earlier * (len(own) + degree + starts[b + 1] - starts[b]) + paths[b, 2])
                    paths[b, 1] = earlier + 1
                    paths[b, 2] += degree
            closing[at] = triangles
        for a in own:
            paths[a, 0] = 0
            if a < u:
                for b in ends[starts[a] : starts[a + 1]]:
                    paths[b, 1] = paths[b, 2] = 0


@kernel
def _spread(starts: Array, ends: Array, closing: Array, totals: Array, triangles: Array) -> None:
    """Add each edge's triangles to both its ends, and total their squares."""
    for u in range(len(triangles)):
        for at in range(starts[u], starts[u + 1]):
            count = np.int64(closing[at])
            if count:
                triangles[u] += count
                triangles[ends[at]] += count
                _add(totals, 0, count * count)


@kernel
def _step(starts: Array, ends: Array, u: int, sources: Array, weights: Array, walks: Array, reached: Array) -> int:
    """Extend the walks that end at `sources` by an edge, below u. Lists the vertices `reached`; returns how many."""
    size = 0
    for a in sources:
        weight = max(1, weights[a])
        for b in ends[starts[a] : starts[a + 1]]:
            if b >= u:
                break
            reached[size] = b
            size += walks[b] == 0
            walks[b] += weight
    return size


@kernel
def _long(
    starts: Array, ends: Array, first: int, last: int, totals: Array, splits: Array, length: int, walks: Array
) -> None:
    """Total the closed walks of 5 or 6 steps whose highest vertex is u, by the number of times that they visit it.

    With B the graph below u, x marks u's neighbors in it, y = Bx and z = By. A walk leaves u and comes back in 2, 3, 4,
    5 or 6 steps in x·x, x·y, y·y, y·z and z·z ways. No entry of z is above twice the edges, so its square fits.
    """
    y, z, lists = walks[0], walks[1], walks[2].view(np.int32)
    near, far = lists[: len(y)], lists[len(y) :]
    for u in range(first, last):
        x = ends[starts[u] : splits[u]]
        seconds = near[: _step(starts, ends, u, x, z, y, near)]  # z is zero here, so each walk weighs 1.
        returns = 0
        for a in x:
            returns += y[a]
        if length == 5:
            _add(totals, 0, len(x) * returns)
            for b in seconds:
                onward = 0
                for c in ends[splits[b] : starts[b + 1]]:
                    onward += y[c]
                _add(totals, 0, 2 * y[b] * onward)
        else:
            _add(totals, 1, returns * returns)
            for c in far[: _step(starts, ends, u, seconds, y, z, far)]:
                _add(totals, 0, z[c] * z[c])
                z[c] = 0
            for b in seconds:
                square = y[b] * y[b]
                _add(totals, 0, len(x) * (square & 0xFFFFFFFF))
                _add(totals, 2, len(x) * (square >> 32))
        for b in seconds:
            y[b] = 0


@kernel
def _bicliques(starts: Array, ends: Array, first: int, last: int, totals: Array, paths: Array) -> None:
    """Total the triples of neighbors that u shares with each lower b.

    The list of u's highest neighbor, which may be a hub, is not walked: a triple has two other members.
    """
    for u in range(first, last):
        if starts[u + 1] - starts[u] < 3:
            continue
        middles, hub = ends[starts[u] : starts[u + 1] - 1], ends[starts[u + 1] - 1]
        for a in middles:
            for b in ends[starts[a] : starts[a + 1]]:
                if b >= u:
                    break
                earlier = np.int64(paths[b])
                if earlier > 1:
                    _add(totals, 0, earlier * (earlier - 1) // 2)
                paths[b] += 1
        for a in middles:
            for b in ends[starts[a] : starts[a + 1]]:
                if b >= u:
                    break
                count = np.int64(paths[b])
                if count > 1:
                    others = ends[starts[b] : starts[b + 1]]
                    if others[min(np.searchsorted(others, hub), len(others) - 1)] == hub:
                        _add(totals, 0, count * (count - 1) // 2)
                paths[b] = 0


@kernel
def _four_cliques(
    starts: Array, ends: Array, first: int, last: int, totals: Array, splits: Array, marks: Array
) -> None:
    """Total the cliques u < v < w < x. A mark counts which of u and v a vertex is a higher neighbor of."""
    for u in range(first, last):
        above_u = ends[splits[u] : starts[u + 1]]
        for v in above_u:
            marks[v] += 1
        for v in above_u:
            above_v, found = ends[splits[v] : starts[v + 1]], 0
            for w in above_v:
                marks[w] += 1
            for w in above_v:
                if marks[w] == 2:
                    for x in ends[splits[w] : starts[w + 1]]:
                        found += marks[x] == 2
            for w in above_v:
                marks[w] -= 1
            _add(totals, 0, found)
        for v in above_u:
            marks[v] = 0


def _joined(totals: Array) -> list[int]:
    return [low + (high << _LIMB) for low, high in totals.tolist()]


class Ranked:
    """A graph's lists, renumbered by rising degree, with the passes over them and the steps that each takes."""

    def __init__(self, graph: Graph, budget: Budget) -> None:
        size = _BYTES_PER_EDGE * graph.edge_count + (_BYTES_PER_VERTEX + 24 * budget.workers) * graph.n
        require_memory(size, f"counting shapes among {graph.edge_count:,} edges")
        self.n, self.order = graph.n, np.argsort(graph.degrees(), kind="stable")
        self.starts, self.ends = graph.subgraph(self.order, budget).neighbor_lists()
        self.splits, arrivals = np.empty(self.n, np.int64), np.zeros(self.n, np.int64)
        self.biclique_steps = _survey(self.starts, self.ends, self.splits, arrivals) + len(self.ends)
        degrees, higher = np.diff(self.starts), (self.starts[1:] - self.splits).astype(float)
        self._mean_higher = float(np.sum(higher * higher) / max(1, higher.sum()))
        visits = np.minimum(arrivals, np.arange(self.n)[::-1]).astype(float)
        short = float(np.sum(higher * (degrees + _STEPS_PER_LIST)))
        self.walk_steps = {
            4: short,
            5: short + float(np.sum(visits * (higher + _STEPS_PER_LIST))),
            6: short + float(np.sum(visits * (degrees + _STEPS_PER_LIST))),
        }

    def four_clique_steps(self, triangles: int) -> float:
        return self.walk_steps[4] + triangles * self._mean_higher

    def _totals(
        self,
        count: Callable[..., None],
        more: Callable[[], tuple[object, ...]],
        steps: float,
        stage: str,
        budget: Budget,
    ) -> list[int]:
        """Run a kernel over all vertices, with `more` arguments that each thread asks for itself."""

        def piece(span: tuple[int, int]) -> list[int]:
            totals = np.zeros((3, 2), np.int64)
            count(self.starts, self.ends, *span, totals, *more())
            return _joined(totals)

        shares = np.linspace(0, len(self.ends), 2 + min(self.n, int(steps / _STEPS_PER_PIECE)))
        cuts = sorted({0, *np.searchsorted(self.starts, shares).tolist(), self.n})
        return add_up(piece, list(pairwise(cuts))[::-1], stage, budget, quick=steps < _STEPS_PER_PIECE)

    def short_walks(self, onward: Array, budget: Budget) -> ShortWalks:
        """As `walks.short_walks`, given the sum of the degrees of each vertex's neighbors."""
        # The degrees of distinct vertices add up to at most twice the edges, which fits an int32.
        paths, closing = Scratch((self.n, 3), np.int32), np.zeros(len(self.ends), np.int32)
        stage, steps = "triangles and 4-cycles", self.walk_steps[4]
        cycles, on_cycles, _ = self._totals(_short, lambda: (paths.own(), closing), steps, stage, budget)
        chords, triangles = np.zeros((1, 2), np.int64), np.zeros(self.n, np.int64)
        _spread(self.starts, self.ends, closing, chords, triangles)
        triangles[self.order] = triangles.copy()
        degrees = np.diff(self.starts)
        retracing = degrees * (degrees - 1) + onward[self.order]  # Closed walks of four steps that are no cycle.
        tails = 2 * on_cycles + exact_dot(retracing, degrees)
        return ShortWalks(triangles, 8 * cycles + exact_dot(retracing), 2 * _joined(chords)[0], tails, None)

    def closed_walks(self, length: int, budget: Budget) -> int:
        """The trace of A⁵ or A⁶."""
        walks, steps = Scratch((3, self.n + 1), np.int64), self.walk_steps[length]
        stage = f"{length}-cycles"
        plain, twice, high = self._totals(_long, lambda: (self.splits, length, walks.own()), steps, stage, budget)
        if length == 5:
            return 5 * plain
        lower = self.splits - self.starts[:-1]
        return 6 * (plain + (high << 32)) + 3 * twice + 2 * exact_dot(lower, lower, lower)

    def bicliques(self, budget: Budget) -> int:
        """The number of copies of K2,3."""
        paths = Scratch((self.n,), np.int32)
        return self._totals(_bicliques, lambda: (paths.own(),), self.biclique_steps, "K2,3s", budget)[0]

    def four_cliques(self, triangles: int, budget: Budget) -> int:
        """The number of K4s in a graph with this many triangles."""
        marks, steps = Scratch((self.n,), np.uint8), self.four_clique_steps(triangles)
        return self._totals(_four_cliques, lambda: (self.splits, marks.own()), steps, "K4s", budget)[0]
