"""The exhaustive search for a coloring with a given number of colors. Its cost is not polynomial.

Each level takes one uncolored vertex and tries every color in use that no neighbor has, and one new color: unused
colors are interchangeable. Which vertex it takes affects only the speed. The choice is Brélaz's: the most colors among
the neighbors, and then the most uncolored neighbors.
"""

import math
from collections.abc import Callable

import numpy as np

from planted.checker.verdict import Outcome
from planted.graph import Graph
from planted.runtime.budget import Budget
from planted.runtime.effort import LONGEST_STEP, SECOND
from planted.runtime.jit import Array, kernel
from planted.runtime.memory import require_memory
from planted.runtime.vectors import LANES, lane_min, load, minimum, select, splat, store

# The vertex of least rank goes next. A rank is the vertex plus multiples of these.
_DEGREE, _SATURATION, _FIRST, _TAKEN = 1 << 20, 1 << 40, 1 << 59, 1 << 61
_VERTEX, _COLOR, _IN_USE = range(3)


@kernel
def _shift(ranks: Array, sets: Array, row: int, amount: int) -> None:
    """Add `amount` to the rank of each vertex in ``sets[row]``."""
    for at in range(0, ranks.size, LANES):
        rank = load(ranks, at)
        store(ranks, at, select(sets[row, at >> 6] >> np.uint64(at & 63), rank + splat(amount), rank))


@kernel
def _advance(rows: Array, ranks: Array, blocked: Array, newly: Array, levels: Array, depth: int, steps: int) -> tuple:
    """Go on from `depth` for `steps`. Return the depth (n with a coloring, −1 when none is left) and the steps left.

    ``blocked[c]`` holds the neighbors of color c, and ``newly[depth]`` those that this level added to it.
    """
    n, words = len(rows), (len(rows) + 63) >> 6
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
        levels[depth, _COLOR] = color
        depth += 1
        levels[depth, _COLOR], levels[depth, _IN_USE] = -1, max(in_use, color + 1)
    return depth, steps


def search_colorings(
    graph: Graph, colors: int, first: int, budget: Budget, work_limit: float, when_slow: Callable[[], None]
) -> Outcome:
    """Prove that `graph` has no coloring with `colors` colors, or find one. Vertices below `first` are colored first.

    `when_slow` is called once if the search has not ended after a moment.
    """
    n, words = graph.rows.shape
    require_memory(8 * (n + colors) * words, f"an exhaustive search of {n:,} vertices")
    ranks = np.full(-(-n // LANES) * LANES, 2 * _TAKEN)
    ranks[:n] = np.arange(n) - _DEGREE * graph.degrees()
    ranks[:first] -= _FIRST
    blocked, newly = np.zeros((colors, words), np.uint64), np.zeros((n, words), np.uint64)
    levels = np.zeros((n + 1, 3), np.int64)
    levels[0, _COLOR] = -1
    step_work = 20 + n // 8
    depth, work = 0, 0
    while 0 <= depth < n and work < work_limit and not budget.exhausted:
        budget.report("exhaustive search", work)
        steps = math.ceil(min(LONGEST_STEP, work_limit - work) / step_work)
        depth, left = _advance(graph.rows, ranks, blocked, newly, levels, depth, steps)
        before, work = work, work + (steps - left) * step_work
        if before < SECOND / 4 <= work:
            when_slow()
    if depth < n:
        return Outcome(depth < 0, [], work)
    return Outcome(False, [levels[np.argsort(levels[:n, _VERTEX]), _COLOR]], work)
