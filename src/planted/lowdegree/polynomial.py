"""Polynomials in the ±1 edge variables that do not depend on how the vertices are numbered."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from itertools import combinations, permutations

import numpy as np

from planted.counts import signed_count
from planted.graph import Graph, GraphLike, as_graph
from planted.lowdegree.exact import to_text
from planted.runtime.budget import Budget
from planted.shapes import SHAPE_NAMES, Shape, as_shape, disjoint_union, words

CONSTANT = disjoint_union([])
"""The shape without edges, whose signed count is 1."""


@dataclass(frozen=True)
class Polynomial:
    """The sum, over shapes, of a coefficient times the shape's signed count. Call it on a graph for its exact value.

    On up to 9 vertices every shape can be counted. On more, the ten of `SHAPE_NAMES` can, and most unions of them,
    which includes every shape with up to three edges: `countable` keeps the terms that can.

    Attributes
    ----------
    n : int
        The number of vertices of the graphs that it is for.
    coefficients : mapping from Shape to Fraction
        Those that are not zero. The constant term is under the shape without edges.

    Examples
    --------
    >>> edges = Polynomial(4, {as_shape("edge"): Fraction(1, 6)})
    >>> edges(Graph.from_edges(4, [(0, 1)])), edges.mean_square
    (Fraction(-2, 3), Fraction(1, 6))
    """

    n: int
    coefficients: Mapping[Shape, Fraction]

    @property
    def degree(self) -> int:
        """The most edges of a shape."""
        return max((shape.degree for shape in self.coefficients), default=0)

    @property
    def mean(self) -> Fraction:
        """E[f] in G(n, 1/2)."""
        return self.coefficients.get(CONSTANT, Fraction(0))

    @property
    def mean_square(self) -> Fraction:
        """E[f²] in G(n, 1/2)."""
        return sum((c * c * shape.copies(self.n) for shape, c in self.coefficients.items()), Fraction(0))

    def countable(self) -> "Polynomial":
        """The terms that can be evaluated on a graph of this size."""
        tiny = self.n <= words.MAX_VERTICES
        return Polynomial(self.n, {shape: c for shape, c in self.coefficients.items() if tiny or _is_countable(shape)})

    def __call__(self, graph: GraphLike, *, workers: int | None = None) -> Fraction:
        graph = as_graph(graph)
        if graph.n != self.n:
            raise ValueError(f"this polynomial is for graphs of {self.n} vertices, got {graph.n}")
        shapes = list(self.coefficients)
        if self.n <= words.MAX_VERTICES:
            word = np.array([words.word_of(graph.edges().tolist())])
            counts = list(map(int, words.signed_counts(word, shapes, self.n, Budget(workers=1))[:, 0]))
        elif lost := next((shape for shape in shapes if not _is_countable(shape)), None):
            raise ValueError(f"{lost} cannot be counted on {self.n} vertices; countable() keeps the terms that can")
        else:
            counts = _large_counts(graph, shapes, workers)
        return sum((self.coefficients[shape] * count for shape, count in zip(shapes, counts, strict=True)), Fraction(0))

    def __repr__(self) -> str:
        terms = [f"{to_text(c, 4)} [{shape}]" for shape, c in list(self.coefficients.items())[:4]]
        more = f" + {len(self.coefficients) - 4:,} more terms" if len(self.coefficients) > 4 else ""
        return f"Polynomial(n={self.n}: {' + '.join(terms).replace('+ -', '- ') or 0}{more})"


@lru_cache(maxsize=1024)
def _overlaps(shape: Shape) -> tuple[Shape, Shape, Counter[tuple[Shape, int]]]:
    """A shape's last component, the rest, and what the two make when they share vertices.

    An edge in both cancels, since Y² = 1, so each result comes with the number of vertices that it uses up.
    """
    *others, last = shape.components
    rest = disjoint_union(others)
    found: Counter[tuple[Shape, int]] = Counter()
    for shared in range(1, min(last.vertices, rest.vertices) + 1):
        for own in combinations(range(last.vertices), shared):
            for targets in permutations(range(rest.vertices), shared):
                at = {v: rest.vertices + v for v in range(last.vertices)} | dict(zip(own, targets, strict=True))
                moved = {(min(at[u], at[v]), max(at[u], at[v])) for u, v in last.edges}
                found[as_shape(sorted(moved ^ set(rest.edges))), shape.vertices - shared] += 1
    return last, rest, found


@lru_cache(maxsize=1 << 14)
def _is_countable(shape: Shape) -> bool:
    if len(shape.components) < 2:
        return shape == CONSTANT or shape.name in SHAPE_NAMES
    *others, last = shape.components
    if not (_is_countable(last) and _is_countable(disjoint_union(others))):
        return False
    return all(_is_countable(merged) for merged, _ in _overlaps(shape)[2])


def _large_counts(graph: Graph, shapes: list[Shape], workers: int | None) -> list[int]:
    @cache
    def embeddings(shape: Shape) -> int:
        """The signed count of the one-to-one maps of the shape's vertices into the graph's."""
        if shape == CONSTANT:
            return 1
        if len(shape.components) == 1:
            return int(signed_count(graph, shape, workers=workers)) * shape.automorphisms
        last, rest, overlaps = _overlaps(shape)
        return embeddings(last) * embeddings(rest) - sum(
            ways * embeddings(merged) * math.perm(graph.n - merged.vertices, used - merged.vertices)
            for (merged, used), ways in overlaps.items()
        )

    return [embeddings(shape) // shape.automorphisms for shape in shapes]
