"""Setting aside the vertices that cannot make a coloring harder, and splitting the rest into components."""

import numpy as np

from planted.graph import Graph, bits
from planted.runtime.budget import Budget
from planted.runtime.jit import Array, kernel
from planted.runtime.vectors import halted, lowest_bit

_ONE = np.uint64(1)
_NARROWING_ROWS = 24


@kernel
def _dominated(rows: Array, alive: Array, v: int, rivals: Array) -> bool:
    """Whether another living vertex is adjacent to every living neighbor of v, so that v can copy its color."""
    words, narrowed = alive.size, 0
    for w in range(words):
        rivals[w] = alive[w] & ~rows[v, w]
    rivals[v >> 6] ^= _ONE << np.uint64(v & 63)
    for w in range(words):
        word = rows[v, w] & alive[w]
        while word and narrowed < _NARROWING_ROWS:
            u = 64 * w + lowest_bit(word)
            word &= word - _ONE
            narrowed += 1
            for i in range(words):
                rivals[i] &= rows[u, i]
    for w in range(words):
        word = rivals[w]
        while word:
            u, i = 64 * w + lowest_bit(word), 0
            word &= word - _ONE
            while i < words and not rows[v, i] & alive[i] & ~rows[u, i]:
                i += 1
            if i == words:
                return True
    return False


@kernel
def _strip(rows: Array, alive: Array, degrees: Array, colors: int, removed: Array, halt: Array) -> int:
    """Clear from `alive` the vertices of degree under `colors` and the dominated ones, listing them in `removed`."""
    rivals = np.empty(alive.size, np.uint64)
    count = cleared = 0
    for sweep in range(4):  # Later sweeps find little, and a long path would need one for each vertex.
        for v in range(len(rows)):
            if degrees[v] < 0 or halted(halt):
                continue
            if degrees[v] < colors or (sweep and _dominated(rows, alive, v, rivals)):
                removed[count], degrees[v] = v, -1
                count += 1
            while cleared < count:
                gone = removed[cleared]
                cleared += 1
                alive[gone >> 6] ^= _ONE << np.uint64(gone & 63)
                for w in range(alive.size):
                    word = rows[gone, w] & alive[w]
                    while word:
                        u = 64 * w + lowest_bit(word)
                        word &= word - _ONE
                        degrees[u] -= 1
                        if 0 <= degrees[u] < colors:
                            removed[count], degrees[u] = u, -1
                            count += 1
        if sweep and count == 0:
            break
    return count


def hard_parts(graph: Graph, colors: int, budget: Budget) -> tuple[list[Array], Array]:
    """The components that decide whether `colors` colors suffice, and the other vertices in the order to color them."""
    alive, removed = bits.pack(np.ones(graph.n, bool)), np.empty(graph.n, np.int64)
    [count] = budget.map(
        lambda degrees: _strip(graph.rows, alive, degrees, colors, removed, budget.halt),
        [graph.degrees()],
        quick=graph.n < 2000,
    )
    parts = []
    while alive.any():
        before = alive.copy()
        frontier = bits.members(alive)[:1]
        alive ^= bits.as_row(frontier, graph.n)
        while frontier.size and alive.any():
            reached = bits.union(graph.rows, frontier) & alive
            alive ^= reached
            frontier = bits.members(reached)
        parts.append(bits.members(before ^ alive))
    return parts, removed[:count][::-1]


def color_in_order(graph: Graph, labels: Array, vertices: Array) -> None:
    """Give each of `vertices` in turn the least label that none of its labeled neighbors has."""
    for v in vertices.tolist():
        nearby = labels[graph.neighbors(v)]
        labels[v] = np.bincount(nearby[nearby >= 0], minlength=nearby.size + 1).argmin()
