"""Disjoint cliques of one exact size in a random graph: none, one or many."""

import math
from abc import abstractmethod
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from planted.models.base import Model, Sample, as_probability, is_drawn_sparsely
from planted.models.sampler import Coat, draw_edges
from planted.models.skipping import draw_layers, within_groups
from planted.runtime.budget import Budget
from planted.runtime.streams import generator


class DisjointCliques(Model):
    """Uniformly placed disjoint cliques of one size, and probability p for every other pair."""

    p: float

    def __post_init__(self) -> None:
        super().__post_init__()
        as_probability(self.p, "p")

    @property
    @abstractmethod
    def layout(self) -> tuple[int, int]:
        """The number of cliques and their size."""

    @property
    def cliques(self) -> bool:
        return self.layout[0] > 0

    def expected_edges(self) -> float:
        planted = self.layout[0] * math.comb(self.layout[1], 2)
        return planted + float(self.p) * (math.comb(self.n, 2) - planted)

    def _draw(self, key: int, budget: Budget) -> Sample:
        count, size = self.layout
        labels = np.full(self.n, -1, np.int64)
        members = generator(key, "labels").choice(self.n, count * size, replace=False)
        labels[members] = np.repeat(np.arange(count), size)
        if is_drawn_sparsely(self):
            layers = within_groups(np.zeros_like(labels), float(self.p)), within_groups(labels, 1.0)
            return Sample(draw_layers(self.n, layers, key, budget), labels)
        noise, clique = Coat(0, 0, as_probability(self.p, "p")), Coat((1 << count.bit_length()) - 1, 0, Fraction(1))
        kinds = (labels >= 0).astype(np.int64)
        return Sample(draw_edges(labels + 1, kinds, [[noise], [noise, clique]], key, budget), labels)


@dataclass(frozen=True)
class ErdosRenyi(DisjointCliques):
    """G(n, p): each pair of n vertices is an edge with probability p, independently. Nothing is planted."""

    p: float = 0.5

    @property
    def layout(self) -> tuple[int, int]:
        return 0, 0


@dataclass(frozen=True)
class PlantedClique(DisjointCliques):
    """G(n, p) with a clique on exactly k random vertices: the paper's PC(n, k)."""

    k: int
    p: float = 0.5

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require_integer("k", 1, self.n)

    @property
    def layout(self) -> tuple[int, int]:
        return 1, self.k


@dataclass(frozen=True)
class PartialCliques(DisjointCliques):
    """G(n, p) with q disjoint cliques of exactly k vertices: MC(n, q, δ) with δ = 1 − qk/n, Definition 2.4."""

    q: int
    k: int
    p: float = 0.5

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require_integer("q", 1)
        self._require_integer("k", 1)
        if self.q * self.k > self.n:
            raise ValueError(f"q={self.q} cliques of k={self.k} need {self.q * self.k} vertices, and n is {self.n}")

    @property
    def layout(self) -> tuple[int, int]:
        return self.q, self.k
