"""The exact mean, over random labels, of a product with one factor for each edge of a shape.

Vertices are summed out one at a time, fewest neighbors first. A factor is a table of integers, or of integer
polynomials in q, over the joint states of a few vertices. Most steps recur from shape to shape, and are done once.
"""

import math
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from planted.lowdegree.exact import objects
from planted.lowdegree.symbolic import RationalFunction, common_denominator
from planted.runtime.jit import Array
from planted.shapes.partitions import restriction, set_partitions
from planted.shapes.shape import Edges

MAX_STATES = 4_000_000
"""The most entries of one table."""

_STEPS_KEPT = 1 << 16
_BELL = (1, 1, 2, 5, 15, 52, 203, 877, 4140, 21147, 115975)


@dataclass(frozen=True, eq=False)
class _Factor:
    values: Array
    symmetric: bool


class Contraction(ABC):
    """The mean for a shape is ``total(edges) / (edge_scale**degree * vertex_scale**vertices)``."""

    def __init__(self, edge: Array, same_class: Array, edge_scale: Any, vertex_scale: Any) -> None:
        self.edge_scale, self.vertex_scale = edge_scale, vertex_scale
        self._edge, self._same_class = _Factor(edge, True), _Factor(same_class, True)
        self._step = lru_cache(_STEPS_KEPT)(self._new_step)

    @abstractmethod
    def states(self, size: int) -> float:
        """The number of joint states of `size` vertices."""

    @abstractmethod
    def _spread(self, values: Array, places: tuple[int, ...], size: int) -> Array:
        """A table over the vertices `places`, as one that broadcasts over all `size` vertices."""

    @abstractmethod
    def _sum_last(self, values: Array, size: int) -> Array:
        """Sum out the last of `size` vertices."""

    def _new_step(self, inputs: tuple[tuple[_Factor, tuple[int, ...]], ...], size: int) -> _Factor:
        if self.states(size) > MAX_STATES:
            raise ValueError(f"this shape is too dense for this model: it ties together the labels of {size} vertices")
        first, *others = (self._spread(factor.values, places, size) for factor, places in inputs)
        values = self._sum_last(math.prod(others, start=first), size)
        return _Factor(values, size == 3 and np.array_equal(values, self._spread(values, (1, 0), 2)))

    def total(self, edges: Edges, classmates: Edges = ()) -> Any:
        """The sum over all labelings of a graph's vertices that put each pair of `classmates` in one class."""
        factors: list[tuple[_Factor, tuple[int, ...]]] = [(self._edge, edge) for edge in edges]
        factors += [(self._same_class, pair) for pair in classmates]
        around: dict[int, set[int]] = defaultdict(set)
        for u, v in edges + classmates:
            around[u].add(v)
            around[v].add(u)
        while around:
            vertex = min(zip(map(len, around.values()), around, strict=True))[1]
            scope = sorted(neighbors := around.pop(vertex))
            for other in scope:
                around[other] |= neighbors
                around[other] -= {vertex, other}
            place = [*scope, vertex].index
            inputs = [
                (factor, tuple(sorted(map(place, ends)) if factor.symmetric else map(place, ends)))
                for factor, ends in factors
                if vertex in ends
            ]
            inputs.sort(key=lambda item: (item[1], id(item[0])))
            factors = [item for item in factors if vertex not in item[1]]
            factors.append((self._step(tuple(inputs), len(scope) + 1), tuple(scope)))
        return math.prod(factor.values.flat[0] for factor, _ in factors)

    def forget(self) -> None:
        """Free the steps kept so far."""
        self._step.cache_clear()


class LabelContraction(Contraction):
    """For a table of agreements. A state is one partition of the vertices for each coordinate, whatever q is."""

    def __init__(self, sizes: Sequence[RationalFunction], means: Sequence[RationalFunction]) -> None:
        def by_state(values: Sequence[Any]) -> Array:
            # The first partition of two vertices is the one in which they agree, and the first coordinate is bit 0.
            return objects(reversed(values)).reshape((2,) * len(sizes)).T

        self._sizes = sizes
        numerators, scale = common_denominator(list(means))
        same_class = by_state([agreement & 1 for agreement in range(len(means))])
        super().__init__(by_state(numerators), same_class, scale, math.prod(size.numerator for size in sizes))
        self._weights = lru_cache(None)(self._new_weights)

    def states(self, size: int) -> float:
        return _BELL[size] ** len(self._sizes) if size < len(_BELL) else math.inf

    def _spread(self, values: Array, places: tuple[int, ...], size: int) -> Array:
        index = restriction(size, places)
        for axis in range(values.ndim):
            values = values.take(index, axis)
        return values

    def _new_weights(self, axis: int, size: int) -> tuple[Array, Array]:
        """The ways to label the last vertex in each partition, and where the partition of the others changes."""
        count, scale = self._sizes[axis].numerator, self._sizes[axis].denominator
        partitions = set_partitions(size)
        ways = objects(scale if labels[-1] in labels[:-1] else count - labels[-1] * scale for labels in partitions)
        starts = np.flatnonzero([labels[-1] == 0 for labels in partitions])
        return ways.reshape((-1,) + (1,) * (len(self._sizes) - 1 - axis)), starts

    def _sum_last(self, values: Array, size: int) -> Array:
        for axis in range(values.ndim):
            ways, starts = self._weights(axis, size)
            values = np.add.reduceat(values * ways, starts, axis)
        return values


class BlockContraction(Contraction):
    """For a block matrix, less `p`. A state is one label for each vertex."""

    def __init__(self, matrix: Sequence[Sequence[Fraction]], weights: Sequence[Fraction], p: Fraction) -> None:
        used = [label for label, weight in enumerate(weights) if weight]
        means = [matrix[a][b] - p for a in used for b in used]
        edge_scale = math.lcm(*{mean.denominator for mean in means})
        vertex_scale = math.lcm(*(weight.denominator for weight in weights))
        self._ways = objects(int(weights[label] * vertex_scale) for label in used)
        edge = objects(int(mean * edge_scale) for mean in means).reshape(len(used), len(used))
        super().__init__(edge, np.eye(len(used), dtype=object), edge_scale, vertex_scale)

    def states(self, size: int) -> float:
        return len(self._ways) ** size

    def _spread(self, values: Array, places: tuple[int, ...], size: int) -> Array:
        shape = [len(self._ways) if place in places else 1 for place in range(size)]
        return values.transpose(sorted(range(len(places)), key=places.__getitem__)).reshape(shape)

    def _sum_last(self, values: Array, size: int) -> Array:
        return np.asarray(values.dot(self._ways), object)
