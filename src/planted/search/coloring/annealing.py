"""Simulated annealing for the fewest conflicts with a fixed number of colors.

A step costs the same however many vertices are in conflict, which tabu search cannot offer on a large sparse graph.
"""

import math
from itertools import count

import numpy as np

from planted.graph import Graph
from planted.runtime.effort import LONGEST_STEP, Steps
from planted.runtime.jit import Array, kernel
from planted.runtime.memory import require_memory
from planted.runtime.streams import derive, generator, random_word
from planted.runtime.tasks import Need, Turns
from planted.search.coloring.question import Answer, Question
from planted.search.coloring.tabu import empty_tallies, tally

# For a proper coloring, the chance of accepting one more conflict falls geometrically, from 1/2 to about 1/500.
_HOTTEST, _COLDEST = 0.5, 0.002
_RAREST = 2**-15  # Moves that are less likely than this at the start count as the mildest of them.
_FIRST_SWEEPS = 100
_MOST_ENTRIES = 1 << 27  # Of the table of counts, which then takes 0.5 GB.
_COLOR_BITS = 20  # Of a random word, these choose the new color and the others decide on it.
_LOW_BITS = np.uint64((1 << _COLOR_BITS) - 1)
_CALL_WORK = 3000
_CACHED_BYTES, _MOST_SLOWDOWN = 1 << 20, 8  # A larger table is slower by the square root of the ratio, up to this.

FEW_COLORS = 8
"""With more, a vertex that is to be joined to its class is mostly offered the class of a neighbor."""


@kernel
def _count(lists: tuple | None, bits: tuple | None, labels: Array, counts: Array) -> int:
    """Count each vertex's neighbors of each color. Return the edges inside the colors. One storage is None."""
    inside = 0
    for v in range(labels.size):
        if lists is not None:
            inside += counts[v, labels[v]]
            for i in range(lists[0][v], lists[0][v + 1]):
                counts[lists[1][i], labels[v]] += 1
        if bits is not None:
            inside += counts[labels[v], v] & 0xFFFF
            tally(bits[0], v, labels[v], np.int64(1), counts, bits[1])
    return inside


@kernel
def _cool(
    lists: tuple | None, bits: tuple | None, sizes: Array | None, labels: Array, counts: Array, colors: int,
    conflicts: int, sweep: int, sweeps: int, hottest: float, coldest: float, odds: Array, key: int,
) -> tuple[int, int, int]:  # fmt: skip
    """Go on from pass `sweep` of `sweeps`, for one step's work. Return the conflicts, the next pass and the work.

    With the classes' `sizes`, the conflicts are the non-edges inside them.
    """
    n, steepest, work = labels.size, odds.size - 1, 0
    while conflicts > 0 and sweep < sweeps and work < LONGEST_STEP // 4:
        chance, odds[0] = hottest * (coldest / hottest) ** (sweep / sweeps), 1 << 64 - _COLOR_BITS
        for rise in range(1, odds.size):
            odds[rise] = odds[rise - 1] * chance
        for v in range(n):
            word, old = random_word(key, sweep * n + v), labels[v]
            new = np.int64(word & _LOW_BITS) * colors >> _COLOR_BITS
            if lists is not None:
                if sizes is not None:
                    first, degree = lists[0][v], lists[0][v + 1] - lists[0][v]
                    if colors > FEW_COLORS and sweep % FEW_COLORS and degree:
                        new = labels[lists[1][first + (np.int64(word & _LOW_BITS) * degree >> _COLOR_BITS)]]
                change = counts[v, new] - counts[v, old]
            if bits is not None:
                change = np.int64(np.int16(counts[new, v] - counts[old, v]))  # Right even if the counts have wrapped.
            if sizes is not None:
                change = sizes[new] - sizes[old] + 1 - change
            accepted = np.int64(word >> np.uint64(_COLOR_BITS)) < odds[min(max(change, 0), steepest)]
            if accepted and new != old and conflicts:
                labels[v], conflicts = new, conflicts + change
                if lists is not None:
                    starts, ends = lists
                    work += 10 + starts[v + 1] - starts[v]
                    for i in range(starts[v], starts[v + 1]):
                        counts[np.uint64(ends[i]), np.uint64(old)] -= 1
                        counts[np.uint64(ends[i]), np.uint64(new)] += 1
                if bits is not None:
                    work += 25 + n // 16
                    tally(bits[0], v, old, np.int64(-1), counts, bits[1])
                    tally(bits[0], v, new, np.int64(1), counts, bits[1])
                if sizes is not None:
                    sizes[old], sizes[new] = sizes[old] - 1, sizes[new] + 1
        sweep, work = sweep + 1, work + 3 * n + 100
    return conflicts, sweep, work


def has_room(graph: Graph, colors: int) -> bool:
    """Whether the table of counts is small enough."""
    return graph.n * colors <= _MOST_ENTRIES


class Annealing:
    """A walk among the labels below `colors`, which changes `labels` in place.

    It works on neighbor lists if `listed`, and otherwise on the bit matrix. If classes are to be `joined`, the
    conflicts are the non-edges inside them.

    Attributes
    ----------
    conflicts : int
        Those of the labels as they stand.
    """

    def __init__(self, graph: Graph, labels: Array, colors: int, *, listed: bool = True, joined: bool = False) -> None:
        require_memory(4 * graph.n * colors, f"annealing with {colors:,} colors")
        self._storage: tuple[tuple | None, tuple | None]
        if listed:
            self._storage, self._counts = (tuple(graph.neighbor_lists()), None), np.zeros((graph.n, colors), np.int32)
        else:
            self._counts, members = empty_tallies(graph, colors)
            self._storage = None, (graph.rows, members)
        self.labels, self._colors, self._sizes = labels, colors, None
        self.conflicts = _count(*self._storage, labels, self._counts)
        self._owed = 2.0 * graph.edge_count if listed else graph.n**2 / 32
        self._slowdown = min(max(1, math.sqrt(self._counts.nbytes / _CACHED_BYTES)), _MOST_SLOWDOWN) if listed else 1
        if joined:
            self._sizes = np.bincount(labels, minlength=colors)
            self.conflicts = int(self._sizes @ (self._sizes - 1)) // 2 - self.conflicts

    def cool(self, hottest: float, coldest: float, sweeps: int, key: int) -> Steps[None]:
        """Offer each vertex so many moves, or stop at no conflict.

        The chance of accepting one more conflict falls geometrically from `hottest` to `coldest`.
        """
        sweep, odds = 0, np.empty(round(math.log(_RAREST, hottest)) + 2, np.int64)
        while self.conflicts > 0 and sweep < sweeps:
            yield self._slowdown * self._owed + _CALL_WORK
            self.conflicts, sweep, self._owed = _cool(
                *self._storage, self._sizes, self.labels, self._counts, self._colors,
                self.conflicts, sweep, sweeps, hottest, coldest, odds, key,
            )  # fmt: skip


def by_annealing(question: Question) -> Turns[Answer]:
    """Cool a random coloring, again and again and ever more slowly."""
    graph, colors = question.graph, question.colors
    if not has_room(graph, colors):
        return None
    yield Need(_FIRST_SWEEPS * graph.edge_count / 4)
    for attempt in count():
        key = derive(question.key, attempt)
        walk = Annealing(graph, generator(key, "start").integers(colors, size=graph.n), colors)
        yield from walk.cool(_HOTTEST, _COLDEST, _FIRST_SWEEPS << attempt, key)
        if walk.conflicts == 0:
            break
    return walk.labels
