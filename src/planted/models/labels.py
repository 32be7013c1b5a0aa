"""Models in which each vertex draws a label, and a pair's chance of an edge depends on where their labels agree."""

import math
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from planted.models.base import Model, Sample, as_fraction, as_probability, is_drawn_sparsely
from planted.models.sampler import Coat, draw_edges
from planted.models.skipping import Layer, draw_layers, within_groups
from planted.runtime.arguments import as_integer
from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.runtime.streams import generator

_LABEL_BITS = 63


def _differ(labels: Array, masks: Sequence[int], u: Array, v: Array) -> Array:
    """Whether the labels of each pair differ under every mask."""
    differences = labels[u] ^ labels[v]
    return np.logical_and.reduce([differences & mask != 0 for mask in masks])


def _layers(labels: Array, masks: Sequence[int], recipe: Sequence[Coat]) -> Iterator[Layer]:
    """A layer for each set of coordinates: the pairs that agree on those, less those that agree on another too."""
    labels = labels.astype(np.min_scalar_type(sum(masks)))  # Narrow labels stay in the cache, and sort by radix.
    for index, coat in enumerate(recipe):
        others = [mask for i, mask in enumerate(masks) if not index >> i & 1]
        if coat.chance and all(others):  # No two labels differ on a coordinate that has one value.
            belongs = partial(_differ, labels, others) if others else None
            yield within_groups(labels & coat.care, float(coat.chance), belongs)


@dataclass(frozen=True)
class LabelModel(Model):
    """The base of your own model, in which hidden labels set the chance of each edge. Subclass it and write `table`.

    A label has one or more parts, its `coordinates`, which each vertex draws uniformly and independently. The `table`
    gives the chance of an edge by the coordinates that two vertices share. Given the labels, the edges are independent.
    The first coordinate is the planted class. The sampler and the exact moments both read these two methods, which
    get `q` as an int or as a symbol: keep to ``+ - * / **`` and the moments are symbolic in q too.

    Examples
    --------
    >>> class Quiet(LabelModel):
    ...     def coordinates(self, q):
    ...         return {"a": q, "b": q}
    ...     def table(self, q):
    ...         return {"ab": 0, "a": 0, "b": 1, "": 1 / 2}
    >>> Quiet(n=100, q=5).sample(rng=0).graph.n
    100
    """

    q: int

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require_integer("q", 1)
        self.law()

    def coordinates(self, q: Any) -> Mapping[str, Any]:
        """Each coordinate's one-letter name and its number of values."""
        return {"a": q}

    @abstractmethod
    def table(self, q: Any) -> Mapping[str, Any]:
        """The chance of an edge, for every set of coordinates that can be exactly those on which two labels agree."""

    def statement(self, q: Any) -> tuple[list[Any], list[Any]]:
        """The sizes of the coordinates, and the table as a list: bit i of an index says that coordinate i agrees."""
        coordinates, table = self.coordinates(q), self.table(q)
        names = list(coordinates)
        if not names or not all(isinstance(name, str) and len(name) == 1 for name in names):
            raise ValueError(f"coordinates must have one-letter names, and there must be at least one, got {names}")
        keys = ["".join(name for i, name in enumerate(names) if index >> i & 1) for index in range(1 << len(names))]
        if sorted(sorted(str(key)) for key in table) != sorted(map(sorted, keys)):
            raise ValueError(f"table must have one entry for each of {keys}, got {list(table)}")
        chances = {frozenset(key): chance for key, chance in table.items()}
        return list(coordinates.values()), [chances[frozenset(key)] for key in keys]

    def law(self) -> tuple[tuple[int, ...], tuple[Fraction, ...]]:
        """The `statement` at this model's q, checked, in exact numbers."""
        try:
            sizes, chances = self.statement(self.q)
        except ZeroDivisionError:
            raise ValueError(f"the table of {type(self).__name__} divides by zero at q={self.q}") from None
        return (
            tuple(as_integer(size, f"the size of a coordinate at q={self.q}", 1) for size in sizes),
            tuple(as_probability(chance, f"a probability in the table at q={self.q}") for chance in chances),
        )

    @property
    def cliques(self) -> bool:
        return all(chance == 1 for chance in self.law()[1][1::2])

    def expected_edges(self) -> float:
        sizes, chances = self.law()
        density = sum(
            chance * math.prod(1 if index >> i & 1 else size - 1 for i, size in enumerate(sizes))
            for index, chance in enumerate(chances)
        )
        return float(math.comb(self.n, 2) * density / math.prod(sizes))

    def _draw(self, key: int, budget: Budget) -> Sample:
        self._require_integer("q", 1, max(1, self.n))  # The moments do allow more classes than vertices.
        sizes, chances = self.law()
        widths = [(size - 1).bit_length() for size in sizes]
        if sum(widths) > _LABEL_BITS:
            raise ValueError(f"to be sampled, a label must fit {_LABEL_BITS} bits, got coordinates of sizes {sizes}")
        shifts = [sum(widths[:i]) for i in range(len(sizes))]
        values = [generator(key, "labels", i).integers(size, size=self.n) for i, size in enumerate(sizes)]
        masks = [((1 << width) - 1) << shift for width, shift in zip(widths, shifts, strict=True)]
        # A set of coordinates comes after its subsets, so the last coat on a pair is that of its exact agreement.
        recipe = [
            Coat(sum(mask for i, mask in enumerate(masks) if index >> i & 1), 0, chance)
            for index, chance in enumerate(chances)
        ]
        packed = np.sum([value << shift for value, shift in zip(values, shifts, strict=True)], axis=0)
        if is_drawn_sparsely(self):
            return Sample(draw_layers(self.n, _layers(packed, masks, recipe), key, budget), values[0])
        return Sample(draw_edges(packed, np.zeros(self.n, np.int64), [recipe], key, budget), values[0])


@dataclass(frozen=True)
class BackgroundModel(LabelModel):
    """A label model with a background edge probability `p`."""

    p: float = 0.5

    def __post_init__(self) -> None:
        as_probability(self.p, "p")
        super().__post_init__()


class MultipleCliques(BackgroundModel):
    """G(n, p) with q planted cliques, one of which each vertex joins at random: MC(n, q), Definition 2.3."""

    def table(self, q: Any) -> Mapping[str, Any]:
        return {"a": 1, "": self.p}


class PlantedColoring(BackgroundModel):
    """Each of n vertices gets one of q colors at random, and vertices of different colors are joined with chance p.

    It is the complement of Definition 2.3.
    """

    def table(self, q: Any) -> Mapping[str, Any]:
        return {"a": 0, "": self.p}


class CorrectedColoring(BackgroundModel):
    """A `PlantedColoring` with more edges between its colors, so that its density is p (Section 2.2.2)."""

    def __post_init__(self) -> None:
        self._require_integer("q", 2)
        if as_probability(self.p, "p") * self.q > self.q - 1:
            raise ValueError(f"p must be at most 1 - 1/q, the density of a complete {self.q}-coloring, got {self.p}")
        super().__post_init__()

    def table(self, q: Any) -> Mapping[str, Any]:
        return {"a": 0, "": as_fraction(self.p, "p") * q / (q - 1)}


class QuietColoring(LabelModel):
    """A planted q-coloring with about as many edges and triangles as G(n, 1/2): Definition 2.18.

    Each vertex draws a color a and a group b, from q values each. Vertices of one color are never joined. Others are
    joined if they are in one group, and otherwise with probability 1/2.
    """

    def coordinates(self, q: Any) -> Mapping[str, Any]:
        return {"a": q, "b": q}

    def table(self, q: Any) -> Mapping[str, Any]:
        return {"ab": 0, "a": 0, "b": 1, "": 1 / 2}
