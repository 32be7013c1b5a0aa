"""The exhaustive search for a coloring with a given number of colors. Its cost is not polynomial.

Each level takes one uncolored vertex and tries every color in use that no neighbor has, and one new color: unused
colors are interchangeable. Which vertex it takes affects only the speed. The choice is Brélaz's: the most colors among
the neighbors, and then the most uncolored neighbors.

A long search runs in several lanes. All of them walk the top of the tree, in the same order, and so meet the same
subtrees below it. Lane i enters every one whose number is i modulo the number of lanes.
"""

import math
from functools import partial

import numpy as np

from planted.checker.verdict import Outcome
from planted.graph import Graph
from planted.runtime.budget import Budget
from planted.runtime.effort import LONGEST_STEP, SHORTEST_STEP, Steps
from planted.runtime.jit import Array, kernel
from planted.runtime.memory import require_memory
from planted.runtime.vectors import LANES, lane_min, load, minimum, select, splat, store

# The vertex of least rank goes next. A rank is the vertex plus multiples of these.
_DEGREE, _SATURATION, _FIRST, _TAKEN = 1 << 20, 1 << 40, 1 << 59, 1 << 61
_VERTEX, _COLOR, _IN_USE, _BREADTH = range(4)  # What `levels` holds for each depth.
_DEPTH, _LANE, _LANES, _SUBTREES = range(4)  # What `cursor` holds.
_TOP_BREADTH = 4096  # The top of the tree ends where the numbers of choices along a path multiply to this.
_MOST_LANES = 16
_LANE_VERTICES = 2000  # Each lane has its own bit matrices, so a larger graph gets one lane.
_FIRST_TRY = 4 * SHORTEST_STEP  # A search that one lane ends within this work is not worth splitting.


@kernel
def _shift(ranks: Array, sets: Array, row: int, amount: int) -> None:
    """Add `amount` to the rank of each vertex in ``sets[row]``."""
    for at in range(0, ranks.size, LANES):
        rank = load(ranks, at)
        store(ranks, at, select(sets[row, at >> 6] >> np.uint64(at & 63), rank + splat(amount), rank))


@kernel
def _advance(rows: Array, ranks: Array, blocked: Array, newly: Array, levels: Array, cursor: Array, steps: int) -> int:
    """Go on for `steps`, and return how many are left. The depth becomes n with a coloring, and −1 when none is left.

    ``blocked[c]`` holds the neighbors of color c, and ``newly[depth]`` those that this level added to it.
    """
    n, words = len(rows), (len(rows) + 63) >> 6
    depth = cursor[_DEPTH]
    while 0 <= depth < n and steps > 0:
        steps -= 1
        v, color, in_use = levels[depth, _VERTEX], levels[depth, _COLOR], levels[depth, _IN_USE]
        if color < 0:
            least = load(ranks, 0)
            for at in range(LANES, ranks.size, LANES):
                least = minimum(least, load(ranks, at))
            v = levels[depth, _VERTEX] = lane_min(least) & (_DEGREE - 1)
            ranks[v] += _TAKEN
            _shift(ranks, rows, v, _DEGREE)
        else:
            _shift(ranks, newly, depth, _SATURATION)
            for w in range(words):
                blocked[color, w] ^= newly[depth, w]
        color += 1
        available = min(len(blocked), in_use + 1)
        while color < available and blocked[color, v >> 6] >> np.uint64(v & 63) & np.uint64(1):
            color += 1
        if color >= available:
            ranks[v] -= _TAKEN
            _shift(ranks, rows, v, -_DEGREE)
            depth -= 1
            continue
        for w in range(words):
            newly[depth, w] = rows[v, w] & ~blocked[color, w]
            blocked[color, w] |= rows[v, w]
        _shift(ranks, newly, depth, -_SATURATION)
        levels[depth, _COLOR], breadth = color, levels[depth, _BREADTH]
        if breadth < _TOP_BREADTH:
            choices = 1
            for other in range(available):
                choices += other != color and not blocked[other, v >> 6] >> np.uint64(v & 63) & np.uint64(1)
            breadth *= choices
            if breadth >= _TOP_BREADTH:
                cursor[_SUBTREES] += 1
                if cursor[_SUBTREES] % cursor[_LANES] != cursor[_LANE]:
                    continue
        depth += 1
        levels[depth, _COLOR], levels[depth, _IN_USE], levels[depth, _BREADTH] = -1, max(in_use, color + 1), breadth
    cursor[_DEPTH] = depth
    return steps


class _Lane:
    """One lane's place in the tree."""

    def __init__(self, graph: Graph, colors: int, first: int, lane: int, lanes: int) -> None:
        self._rows, (n, words) = graph.rows, graph.rows.shape
        self._ranks = np.full(-(-n // LANES) * LANES, 2 * _TAKEN)
        self._ranks[:n] = np.arange(n) - _DEGREE * graph.degrees()
        self._ranks[:first] -= _FIRST
        self._sets = np.zeros((colors, words), np.uint64), np.zeros((n, words), np.uint64)
        self._levels = np.zeros((n + 1, 4), np.int64)
        self._levels[0, _COLOR], self._levels[0, _BREADTH] = -1, 1
        self._cursor = np.array([0, lane, lanes, 0], np.int64)

    @property
    def exhausted(self) -> bool:
        return bool(self._cursor[_DEPTH] < 0)

    @property
    def coloring(self) -> Array | None:
        n = len(self._rows)
        return self._levels[np.argsort(self._levels[:n, _VERTEX]), _COLOR] if self._cursor[_DEPTH] == n else None

    def advance(self, work: float) -> float:
        """Search for about `work`, and return the work done."""
        step_work = 30 + len(self._rows) // 4
        steps = math.ceil(work / step_work)
        return step_work * (steps - _advance(self._rows, self._ranks, *self._sets, self._levels, self._cursor, steps))


def search_colorings(graph: Graph, colors: int, first: int, budget: Budget) -> Steps[Outcome]:
    """Prove that `graph` has no coloring with `colors` colors, or find one. Vertices below `first` go first."""
    require_memory(8 * (graph.n + colors) * graph.rows.shape[1], f"an exhaustive search of {graph.n:,} vertices")
    lanes, work = [_Lane(graph, colors, first, 0, 1)], 0.0
    while not budget.exhausted:
        length = min(max(_FIRST_TRY, work / 4), 2 * LONGEST_STEP) / len(lanes)
        done = sum(budget.map(partial(_Lane.advance, work=length), lanes, quick=work == 0))
        work += done
        if found := [labels for lane in lanes if (labels := lane.coloring) is not None]:
            return Outcome(False, found[:1], work)
        if not (lanes := [lane for lane in lanes if not lane.exhausted]):
            return Outcome(True, [], work)
        if work == done and graph.n <= _LANE_VERTICES:
            lanes = [_Lane(graph, colors, first, lane, _MOST_LANES) for lane in range(_MOST_LANES)]
        yield done
    return Outcome(False, [], work)
