"""Culberson's flat graphs."""

import math
from dataclasses import dataclass, field

import numpy as np

from planted.graph import Graph, bits
from planted.models.base import Model, Sample, as_probability
from planted.runtime.budget import Budget
from planted.runtime.jit import Array, kernel
from planted.runtime.memory import require_memory
from planted.runtime.streams import derive, generator, random_below, random_word
from planted.runtime.vectors import halted

_MAX_CLASS = 1 << 16
_PAIRS_PER_PIECE = 1 << 18


@kernel
def _join(
    rows: Array, starts: Array, own: int, p: float, slack: int, key: int, pairs: Array, degrees: Array, halt: Array
) -> None:
    """Join class `own` to every earlier one. Class c is vertices starts[c]..starts[c + 1]; the larger come first."""
    first, size = starts[own], starts[own + 1] - starts[own]
    stream, position = random_word(key, own), 0
    # Shares are differences of a rounded running total, so rounding errors never add up.
    seen = first * first
    for other in range(own):
        seen -= (starts[other + 1] - starts[other]) ** 2
    seen //= 2
    for other in range(own):
        base, width = starts[other], starts[other + 1] - starts[other]
        left = size * width
        share = math.floor(p * (seen + left) + 0.5) - math.floor(p * seen + 0.5)
        seen += left
        for i in range(size):
            degrees[0, i] = (share + size - 1) // size + slack
            for j in range(width):
                pairs[i * width + j] = i << 16 | j
        for j in range(width):
            degrees[1, j] = (share + width - 1) // width + slack
        while share and left and not halted(halt):
            pick = random_below(stream, position, left)
            position, left = position + 1, left - 1
            i, j = pairs[pick] >> 16, pairs[pick] & 0xFFFF
            pairs[pick] = pairs[left]
            if degrees[0, i] and degrees[1, j]:
                degrees[0, i] -= 1
                degrees[1, j] -= 1
                share -= 1
                rows[first + i, (base + j) >> 6] |= np.uint64(1) << np.uint64((base + j) & 63)


@dataclass(frozen=True)
class FlatColoring(Model):
    """Culberson's flat generator: equal classes, and nearly equal numbers of neighbors in each other class.

    Each two classes A and B get a share e of p|A||B| edges, fixed to within one. Their vertex pairs are tried in
    random order, and one is skipped if an end already has ⌈e / its class's size⌉ + flatness + 1 neighbors on the other
    side. The edges are dependent, so the model has no exact moments.

    Examples
    --------
    >>> FlatColoring(1000, 76).sample(rng=0).graph
    Graph(1,000 vertices, 246,708 edges)
    """

    q: int
    p: float = 0.5
    flatness: int = field(default=0, kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require_integer("q", 1, max(1, self.n))
        self._require_integer("flatness", 0)
        as_probability(self.p, "p")

    def _draw(self, key: int, budget: Budget) -> Sample:
        sizes = self.n // self.q + (np.arange(self.q) < self.n % self.q)
        starts = np.concatenate(([0], np.cumsum(sizes)))
        widest = int(sizes[0]) if self.q > 1 else 0
        if widest > _MAX_CLASS:
            raise ValueError(f"a flat class may have at most {_MAX_CLASS:,} vertices, got {widest:,}")
        scratch = 4 * widest**2 * min(budget.workers, self.q - 1)
        require_memory(scratch + self.n**2 / 4, f"a flat graph of {self.n:,} vertices and {self.q} colors")
        rows, stream, slack = bits.zero_rows(self.n), derive(key, "edges"), min(self.flatness, self.n) + 1

        def join(start: int, stop: int) -> None:
            pairs, degrees = np.empty(widest**2, np.uint32), np.empty((2, widest), np.int64)
            for own in range(self.q - stop, self.q - start):  # The longest jobs go first.
                _join(rows, starts, own, float(self.p), slack, stream, pairs, degrees, budget.halt)

        budget.split(join, self.q - 1, grain=max(1, _PAIRS_PER_PIECE // max(1, widest * self.n)))
        bits.mirror_lower(rows, budget)
        order = generator(key, "labels").permutation(self.n)
        return Sample(Graph(rows).subgraph(order, budget), np.repeat(np.arange(self.q), sizes)[order])
