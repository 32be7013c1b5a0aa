"""For each model, the method that sums its squared moments, and how high a degree that method can reach.

Reach is set by a rough count of work, never by a clock, so it is the same on every machine: a few minutes of one core.
"""

import math
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any, cast

from flint import fmpq

from planted.lowdegree import cliques, series
from planted.lowdegree.contraction import MAX_STATES, Contraction, LabelContraction
from planted.lowdegree.exact import to_flint
from planted.lowdegree.moments import contraction_of, label_means
from planted.models import BlockModel, LabelModel, Model
from planted.models.cliques import DisjointCliques
from planted.runtime.budget import Budget
from planted.shapes import catalog

MAX_DEGREE = 100_000
MAX_SECONDS = 180

_DEEPEST_RECURSION = 300


@dataclass(frozen=True)
class Plan:
    """`sums` gives the sum of λ² for each number of edges up to a degree, but for a factor of `strength` an edge.

    Past `top` edges every sum is zero.
    """

    sums: Callable[[int, Budget], list[Any]]
    seconds: Callable[[int], float]
    top: int
    strength: Fraction

    def run(self, degree: int, budget: Budget) -> list[Any]:
        """The sum of λ² for each number of edges up to `degree`."""
        return strengthened(self.sums(min(degree, self.top), budget), self.strength)

    def reaches(self, degree: int) -> bool:
        """Whether `degree` is within reach."""
        edges = min(degree, self.top)
        return degree <= MAX_DEGREE and self.seconds(edges) + _strength_seconds(self.strength, edges) <= MAX_SECONDS

    def largest_degree(self) -> int:
        """The highest degree within reach."""
        return bisect_right(range(1, MAX_DEGREE + 1), False, key=lambda degree: not self.reaches(degree))


def strengthened(sums: list[Any], strength: Fraction) -> list[Any]:
    """Sums by number of edges, with a factor of `strength` for each edge."""
    return [value * to_flint(strength) ** edges for edges, value in enumerate(sums)]


def _strength_seconds(strength: Fraction, degree: int) -> float:
    """Each degree's total is a fraction whose length grows with the powers of `strength`."""
    bits = degree * math.log2(max(strength.numerator * strength.denominator, 1))
    return 1e-10 * degree * bits**1.5


def _one_clique_seconds(n: int, k: int, degree: int) -> float:
    most = min(k, 2 * degree)
    return 3e-11 * most * degree * (most * n.bit_length() + 2 * degree * most.bit_length())


def _covering_seconds(n: int, q: int, degree: int) -> float:
    digits = min(10 * degree, 3 * n * n) + 2 * min(n, degree) * q.bit_length()
    return 3.5e-11 * min(n, degree) * min(n, 2 * degree) * degree * digits


def _disjoint_seconds(q: int, k: int, degree: int) -> float:
    """The work is in proportion to the multisets of component sizes. It is memory that limits it first."""
    if (rank := min(degree, q * (k - 1))) > _DEEPEST_RECURSION:
        return math.inf
    multisets = [1] + [0] * rank
    for part in range(1, min(k - 1, rank) + 1):
        for total in range(part, rank + 1):
            multisets[total] += multisets[total - part]
    return 2e-6 * sum(multisets) * degree


def shape_seconds(sums: Contraction, n: int, degree: int) -> float:
    """A table over m vertices first arises in K_m, and in about half as many shapes for each edge that K_m has."""
    blocks = isinstance(sums, LabelContraction)
    if degree > (catalog.MAX_BLOCK_DEGREE if blocks else catalog.MAX_CONNECTED_DEGREE) and n > catalog.MAX_ORDER:
        return math.inf
    shapes = 20_000 * 3.7 ** (degree - 14) if blocks else 41_000 * 3.5 ** (degree - 12)
    graphs = 2 ** (math.comb(n, 2) + 1) / math.factorial(n) if n <= catalog.MAX_ORDER else math.inf
    sizes = [size for size in range(2, min(n, catalog.MAX_ORDER) + 1) if math.comb(size, 2) <= degree]
    if any(sums.states(size) > MAX_STATES for size in sizes):
        return math.inf
    entries = sum(sums.states(size) * min(graphs, 1 + shapes * 2.0 ** (4 - math.comb(size, 2))) for size in sizes)
    return 1e-4 * min(shapes, graphs) + (8e-7 if blocks else 1.5e-7) * entries


def plan_for(model: Model, p: Fraction) -> Plan:
    """The method for a model that has exact moments, against G(n, p)."""
    n, variance, pairs = model.n, p * (1 - p), math.comb(model.n, 2)
    if isinstance(model, LabelModel) and (centered := label_means(model, p)).only_within_classes:
        classes, inside = int(centered.sizes[0](model.q)), centered.scale * centered.means[1](model.q)
        seconds = partial(_covering_seconds, n, classes)
        return Plan(partial(cliques.covering_cliques, n, classes), seconds, pairs, inside**2 / variance)
    if isinstance(model, LabelModel | BlockModel):
        (sums, scale), q = contraction_of(model, p), model.q if isinstance(model, LabelModel) else None
        seconds = partial(shape_seconds, sums, n)
        return Plan(partial(series.squared_moments, sums, n, q), seconds, pairs, scale**2 / variance)
    (count, k), strength = cast(DisjointCliques, model).layout, (1 - p) / p
    if not (top := count * math.comb(k, 2)):
        return Plan(lambda *_: [fmpq(1)], lambda _: 0, 0, strength)
    if count == 1:
        return Plan(partial(cliques.one_clique, n, k), partial(_one_clique_seconds, n, k), top, strength)
    return Plan(partial(cliques.disjoint_cliques, n, count, k), partial(_disjoint_seconds, count, k), top, strength)
