"""The messages of belief propagation for a block model, and a sweep that updates them all.

A vertex's belief in a class is the product, over its neighbors, of 1 + (ratio − 1) times the neighbor's message for
that class. Its message to a neighbor is the same product without that neighbor. `ratio` is the chance of an edge inside
a class over the chance across classes: 0 for a coloring. Each factor is divided by its mean over the graph, which
stands for the absent edges and keeps any class from taking over.

A sweep takes the vertices in a few blocks, each of which hears the newest messages of the others. Messages within a
block wait in spare rows until the next step, so its pieces can run in any order and give the same result.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from planted.graph import Graph
from planted.runtime.budget import Budget
from planted.runtime.effort import SHORTEST_STEP, Steps
from planted.runtime.float_vectors import filled, load_row, normalized, store_row, vector_of
from planted.runtime.jit import Array, kernel
from planted.runtime.memory import aligned_zeros, require_memory
from planted.runtime.prefetch import prefetch

MOST_CLASSES = 64
"""A message is one vector. More classes show only above a mean degree of 4,096, where dense methods are better."""

_FEWEST_BLOCKS = 8  # A sweep then does 89% of what one vertex at a time would.
_LONGEST_BLOCK = 1 << 21  # Messages: some milliseconds of work.
PIECES = 16
_AHEAD = 32  # Messages between asking for a cache line and writing to it.

# A run of factors must not take a belief below float32's range: 1e-12 · (1e-4)^6 is just within it.
_LEAST_RATIO, _LEAST_BELIEF, _RUN = 1e-4, 1e-12, 6


class _Piece(NamedTuple):
    """Vertices start..stop. Their messages within the block wait from row `spare` on, and belong in rows `homes`."""

    start: int
    stop: int
    spare: int
    homes: Array


@kernel
def _route(
    starts: Array, ends: Array, start: int, stop: int, low: int, high: int, spare: int, cursors: Array, targets: Array,
    homes: Array,
) -> int:  # fmt: skip
    """Find the row that each message of start..stop goes to. Return how many stay within the block low..high."""
    count = 0
    for e in range(starts[start], starts[stop]):
        u = np.uint32(ends[e])
        inside = (low <= u) & (u < high)
        homes[count], targets[e] = cursors[u], spare + count if inside else cursors[u]
        cursors[u] += 1  # Lists are sorted, so the senders come in the order of u's own list.
        count += int(inside)
    return count


@kernel
def _update(
    starts: Array, targets: Array, rows: Array, beliefs: Array, start: int, stop: int, spare: int, homes: Array,
    even: tuple[float, ...], ratio: float, memory: float, scales: Array, totals: Array,
) -> None:  # fmt: skip
    """Deliver the messages that wait for `homes`, and update start..stop.

    A row holds a factor less its value at the `even` message. `totals` gets the sums of the rows written and of the
    squares of the beliefs' departures from even.
    """
    uniform = vector_of(even)
    width, slope = len(even), filled(ratio - 1, uniform)
    base, scale = filled(1, uniform) + slope * uniform, load_row(scales, 0, uniform)
    floor = uniform * filled(_LEAST_BELIEF, uniform)
    sent = squares = filled(0, uniform)
    for i in range(homes.size):
        prefetch(rows, homes[min(i + _AHEAD, homes.size - 1)] * width)
        store_row(rows, homes[i], load_row(rows, spare + i, uniform))
    for v in range(start, stop):
        first, last = starts[v], starts[v + 1]
        belief, left = uniform + filled(memory, uniform) * (load_row(beliefs, v, uniform) - uniform), _RUN
        for e in range(first, last):
            belief *= (base + load_row(rows, e, uniform)) * scale
            left -= 1
            if not left:
                belief, left = normalized(belief) + floor, _RUN
        belief = normalized(belief)
        store_row(beliefs, v, belief)
        squares += (belief - uniform) * (belief - uniform)
        for e in range(first, last):
            prefetch(rows, targets[np.uint64(e + _AHEAD)] * width)
            factor = slope * (normalized(belief / (base + load_row(rows, e, uniform))) - uniform)
            store_row(rows, targets[np.uint64(e)], factor)
            sent += factor
    store_row(totals, 0, sent)
    store_row(totals, 1, squares)


def even_cuts(starts: Array, count: int) -> list[int]:
    """The borders of `count` ranges of vertices with about equally many neighbors."""
    return [*np.searchsorted(starts, np.arange(count) * starts[-1] // count).tolist(), len(starts) - 1]


class Messages:
    """The state of belief propagation with `q` classes, on a graph with at least one edge. Begin with `prepare`.

    Attributes
    ----------
    beliefs : numpy.ndarray
        Each vertex's chance of being in each class, of shape (n, q).
    """

    def __init__(self, graph: Graph, q: int, ratio: float, budget: Budget) -> None:
        self._starts, self._ends = graph.neighbor_lists()
        self._q, self._budget = q, budget
        self._width = max(4, 1 << (q - 1).bit_length())
        self._ratio = min(max(ratio, _LEAST_RATIO), 1 / _LEAST_RATIO)
        self._even = tuple(np.float32((lane < q) / q) for lane in range(self._width))
        self._message_work = 3 + self._width / 4
        self._purpose = f"belief propagation with {q} classes"
        require_memory(4 * (self._width + 1) * (len(self._ends) + graph.n), self._purpose)
        self._beliefs = aligned_zeros((graph.n, self._width), np.float32)
        self.beliefs = self._beliefs[:, :q]
        self._targets = np.zeros(len(self._ends) + _AHEAD, np.uint32)
        self._blocks: list[list[_Piece]] = []

    def prepare(self) -> Steps[None]:
        """Work out where each message goes, and make them all even."""
        starts, spare = self._starts, len(self._ends)
        cuts = even_cuts(starts, PIECES * max(_FEWEST_BLOCKS, spare // _LONGEST_BLOCK))
        cursors = starts[:-1].astype(np.uint32)
        for first in range(0, len(cuts) - 1, PIECES):
            borders, block = cuts[first : first + PIECES + 1], []
            low, high = borders[0], borders[-1]
            for start, stop in pairwise(borders):
                homes = np.empty(starts[stop] - starts[start], np.uint32)
                count = _route(starts, self._ends, start, stop, low, high, spare, cursors, self._targets, homes)
                block.append(_Piece(start, stop, spare, homes[:count].copy()))
                spare += count
            self._blocks.append(block)
            yield self._message_work * float(starts[high] - starts[low])
        require_memory(4 * self._width * spare, self._purpose)
        self._rows = aligned_zeros((spare, self._width), np.float32)
        self._totals = np.zeros((len(self._blocks), PIECES, 2, self._width), np.float32)

    def _step(self, index: int, memory: float) -> float:
        block, previous = self._blocks[index], self._blocks[index - 1]
        sent = self._totals[:, :, 0].sum(axis=(0, 1), dtype=np.float64) / len(self._ends)
        scales = (1 / (1 + (self._ratio - 1) / self._q + sent)).astype(np.float32)

        def update(part: int) -> None:
            piece, waiting = block[part], previous[part]
            _update(
                self._starts, self._targets, self._rows, self._beliefs, piece.start, piece.stop, waiting.spare,
                waiting.homes, self._even, self._ratio, memory, scales, self._totals[index, part],
            )  # fmt: skip

        work = self._message_work * float(self._starts[block[-1].stop] - self._starts[block[0].start])
        self._budget.map(update, range(PIECES), quick=work < SHORTEST_STEP)
        return work

    def sweep(self, memory: float = 0.0) -> Steps[float]:
        """Update every vertex, and return the beliefs' confidence: 0 if they are even, and 1 if they are certain.

        With `memory`, each vertex leans that far toward its last belief.
        """
        for index in range(len(self._blocks)):
            yield self._step(index, memory)
        return float(self._totals[:, :, 1].sum(dtype=np.float64)) / len(self.beliefs) / (1 - 1 / self._q)
