"""The stochastic block model."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from typing import Any

import numpy as np

from planted.models.base import Model, Sample, as_fraction, as_probability, is_drawn_sparsely
from planted.models.sampler import Coat, draw_edges
from planted.models.skipping import Layer, draw_layers
from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.runtime.streams import generator


@dataclass(frozen=True, init=False)
class BlockModel(Model):
    """Each vertex draws a label by `weights`, and labels a and b are joined with probability ``matrix[a][b]``.

    Parameters
    ----------
    n : int
    matrix : square array of numbers
        Symmetric, with entries in [0, 1]. A float is read as the simple fraction or decimal that it stands for.
    weights : sequence of numbers, optional
        Not negative, and scaled to sum to 1; equal by default.

    Examples
    --------
    >>> BlockModel(100, [[0.75, 0.25], [0.25, 0.5]], weights=[1, 3])
    BlockModel(n=100, matrix=[[3/4, 1/4], [1/4, 1/2]], weights=[1/4, 3/4])
    """

    matrix: tuple[tuple[Fraction, ...], ...]
    weights: tuple[Fraction, ...]

    def __init__(self, n: int, matrix: Any, weights: Sequence[Any] | None = None) -> None:
        cells = np.asarray(matrix, object)
        if cells.ndim != 2 or not 0 < len(cells) == cells.shape[1]:
            raise ValueError(f"matrix must be square, with at least one label, got shape {cells.shape}")
        read = {value: as_probability(value, "every entry of matrix") for value in set(cells.flat)}
        exact = tuple(tuple(read[value] for value in row) for row in cells)
        for a, b in combinations(range(len(exact)), 2):
            if exact[a][b] != exact[b][a]:
                found = f"{cells[a, b]} at [{a}][{b}] and {cells[b, a]} at [{b}][{a}]"
                raise ValueError(f"matrix must be symmetric, got {found}")
        shares = [as_fraction(weight, "every weight") for weight in ([1] * len(exact) if weights is None else weights)]
        if len(shares) != len(exact) or min(shares) < 0 or not (total := sum(shares)):
            raise ValueError(f"weights must be {len(exact)} numbers, not negative and not all zero, got {weights}")
        object.__setattr__(self, "n", n)
        object.__setattr__(self, "matrix", exact)
        object.__setattr__(self, "weights", tuple(share / total for share in shares))
        self.__post_init__()

    @property
    def cliques(self) -> bool:
        return all(row[a] == 1 for a, row in enumerate(self.matrix))

    def expected_edges(self) -> float:
        weights = np.array(self.weights, float)
        return math.comb(self.n, 2) * math.fsum((np.array(self.matrix, float) * np.outer(weights, weights)).flat)

    def _layer(self, labels: Array) -> Layer:
        """A box for each two labels."""
        bounds = np.cumsum([0, *np.bincount(labels, minlength=len(self.matrix))])
        a, b = np.tril_indices(len(self.matrix))
        boxes = np.column_stack((bounds[a], bounds[a + 1], bounds[b], bounds[b + 1]))
        return Layer(np.argsort(labels, kind="stable"), boxes, np.array(self.matrix, float)[a, b])

    def _draw(self, key: int, budget: Budget) -> Sample:
        size = len(self.matrix)
        labels = generator(key, "labels").choice(size, self.n, p=np.array(self.weights, float))
        if is_drawn_sparsely(self):
            return Sample(draw_layers(self.n, [self._layer(labels)], key, budget), labels)
        care = (1 << (size - 1).bit_length()) - 1
        recipes = []
        for a, row in enumerate(self.matrix):
            usual = Counter(row).most_common(1)[0][0]
            exceptions = [Coat(care, a ^ b, chance) for b, chance in enumerate(row) if chance != usual]
            recipes.append([Coat(0, 0, usual), *exceptions])
        return Sample(draw_edges(labels, labels, recipes, key, budget), labels)

    def __repr__(self) -> str:
        def listed(values: Any) -> str:
            return f"[{', '.join(map(str, values))}]"

        if len(self.matrix) > 6:
            return f"BlockModel(n={self.n}, {len(self.matrix)} labels)"
        return f"BlockModel(n={self.n}, matrix={listed(map(listed, self.matrix))}, weights={listed(self.weights)})"
