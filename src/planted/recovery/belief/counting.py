"""Working out the number of planted colors, from the growth of linearized messages.

Near even beliefs, messages follow the non-backtracking operator, and so their sums at the vertices follow
x' = A x − (D − 1) x_before. With branching c, noise grows by √c a round. A planted q-coloring adds a part that changes
sign and grows by c/(q − 1), which is more exactly when c > (q − 1)². Communities, meshes and triangles add parts that
keep their sign.
"""

import math

import numpy as np

from planted.graph import Graph
from planted.graph.branching import branching
from planted.recovery.belief.messages import PIECES, even_cuts
from planted.runtime.budget import Budget
from planted.runtime.effort import LONGEST_STEP, SHORTEST_STEP, Steps
from planted.runtime.jit import Array, kernel
from planted.runtime.streams import generator

_LEAST_MARGIN = 1.005  # Of the signal's growth over the noise's. With less, it takes thousands of rounds to tell.
_HEADROOM = 30  # The signal starts at about 1/√n of the noise, and by chance this much lower.
_PURE = 0.97  # The cosine between successive vectors, at which one part has drowned the others.
_STANDS_OUT = 3  # Times the length that noise would have.
_OVERGROWN = 1000  # Likewise. By then a coloring would have drowned the rest.
_KEEPS_SIGN, _CLEAR = 0.5, 1.1  # The cosine, and the mean growth, of a part that is plainly no coloring.
_FEWEST_ROUNDS = 4
_SLACK = 0.2  # The error of an estimate of q.


@kernel
def _advance(
    starts: Array, ends: Array, now: Array, other: Array, start: int, stop: int, mean: float, echo: float, scale: float
) -> tuple[float, float, float]:
    """Turn `other` from the vector before `now` into the one after, times `scale`. Return its sums for start..stop.

    `mean` is taken from every neighbor's value, which removes the part that only follows the degrees.
    """
    squares = products = weighted = 0.0
    for v in range(start, stop):
        total, degree = np.float32(0), starts[v + 1] - starts[v]
        for u in ends[starts[v] : starts[v + 1]]:
            total += now[np.uint32(u)]
        value = scale * (total - degree * mean - max(degree - 1, 0) * echo * other[v])
        other[v] = value
        squares, products, weighted = squares + value * value, products + value * now[v], weighted + value * degree
    return squares, products, weighted


class _Iteration:
    """The vector of the messages' sums, kept at a length of about 1."""

    def __init__(self, graph: Graph, noise_growth: float, budget: Budget, key: int) -> None:
        self._starts, self._ends = graph.neighbor_lists()
        self._budget, self._noise_growth, self._absent = budget, noise_growth, 1 - graph.density
        self._now = generator(key, "count").standard_normal(graph.n, "float32") / np.float32(math.sqrt(graph.n))
        self._other = np.zeros_like(self._now)
        self._mean, self._length, self._scale = 0.0, 1.0, 1.0
        self._work = len(self._ends) + 8.0 * graph.n
        self._cuts = even_cuts(self._starts, PIECES * math.ceil(4 * self._work / LONGEST_STEP))

    def _piece(self, index: int) -> tuple[float, float, float]:
        start, stop = self._cuts[index : index + 2]
        scale = 1 / (self._length * self._noise_growth)
        echo = self._absent * self._scale
        return _advance(self._starts, self._ends, self._now, self._other, start, stop, self._mean, echo, scale)

    def advance(self) -> Steps[tuple[float, float]]:
        """One round. Return its growth over that of noise, and the cosine between the new vector and the last."""
        pieces, sums = range(len(self._cuts) - 1), []
        for first in pieces[::PIECES]:
            sums += self._budget.map(self._piece, pieces[first : first + PIECES], quick=self._work < SHORTEST_STEP)
            yield self._work * PIECES / len(pieces)
        squares, products, weighted = map(math.fsum, zip(*sums, strict=True))
        if not (growth := math.sqrt(squares)):
            return 0.0, 0.0
        cosine = products / (growth * self._length)
        self._scale, self._length = 1 / (self._length * self._noise_growth), growth
        self._now, self._other, self._mean = self._other, self._now, weighted / len(self._ends)
        return growth, cosine


def _near(estimate: float, n: int) -> range:
    """The counts that fit an estimate. It comes from the largest class, which by chance may be well above n/q."""
    highest = 1 + (estimate - 1) * (1 + 2 * math.sqrt(estimate / n))
    return range(max(2, round(estimate)), math.ceil(highest - _SLACK) + 1)


def color_counts(graph: Graph, budget: Budget, key: int) -> Steps[range]:
    """The numbers of colors that may be planted in `graph`, usually one; none if nothing is above the threshold."""
    edges = branching(graph)
    noise_growth = math.sqrt(max(0, edges * (1 - graph.density)))
    if not noise_growth or (most := 1 + math.floor(edges / noise_growth / _LEAST_MARGIN)) < 2:
        return range(0)
    margin, lead = edges / noise_growth / (most - 1), math.log(_HEADROOM * math.sqrt(graph.n))
    iteration, excess, before = _Iteration(graph, noise_growth, budget, key), 0.0, math.inf
    for _ in range(_FEWEST_ROUNDS + math.ceil(lead / math.log(margin))):
        growth, cosine = yield from iteration.advance()
        if not growth:
            break
        # For one part alone, this mean is the same in every round. It exceeds 1 if the part outgrows the noise.
        mean, before = (growth + 1 / before) / 2, growth
        excess += math.log(growth)
        stands_out = excess > math.log(_STANDS_OUT)
        if stands_out and cosine < -_PURE and mean > 1:
            final_growth = noise_growth * (mean + math.sqrt(mean**2 - 1))
            return _near(1 + edges / final_growth, graph.n)
        keeps_sign = stands_out and cosine > _KEEPS_SIGN and mean > _CLEAR
        if keeps_sign or excess > math.log(_OVERGROWN):
            break
    return range(0)
