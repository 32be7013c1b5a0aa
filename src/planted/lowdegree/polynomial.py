"""Polynomials in the standardized edges Y that do not depend on how the vertices are numbered."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from itertools import combinations, permutations, product

from planted.counts.signed import COUNTABLE, centered_count
from planted.graph import Graph, GraphLike, as_graph
from planted.lowdegree.exact import to_text
from planted.lowdegree.nulls import HALF, deviation, p_text
from planted.lowdegree.surds import Exact
from planted.runtime.budget import Budget
from planted.shapes import Shape, as_shape, disjoint_union, words

CONSTANT = disjoint_union([])
"""The shape without edges, whose signed count is 1."""


@dataclass(frozen=True)
class Polynomial:
    """The sum, over shapes, of a coefficient times the shape's signed count. Call it on a graph for its exact value.

    On up to 9 vertices every shape can be counted. On more, those that `signed_count` takes can, and most unions of
    them, which includes every shape with up to three edges: `countable` keeps the terms that can.

    Attributes
    ----------
    n : int
        The number of vertices of the graphs that it is for.
    coefficients : mapping from Shape to Fraction or Surd
        Those that are not zero. The constant term is under the shape without edges.
    p : Fraction
        A signed count sums products of Y = (edge − p)/√(p(1 − p)).

    Examples
    --------
    >>> edges = Polynomial(4, {as_shape("edge"): Fraction(1, 6)})
    >>> edges(Graph.from_edges(4, [(0, 1)])), edges.mean_square
    (Fraction(-2, 3), Fraction(1, 6))
    """

    n: int
    coefficients: Mapping[Shape, Exact]
    p: Fraction = HALF

    @property
    def degree(self) -> int:
        """The most edges of a shape."""
        return max((shape.degree for shape in self.coefficients), default=0)

    @property
    def mean(self) -> Exact:
        """E[f] in G(n, p)."""
        return self.coefficients.get(CONSTANT, Fraction(0))

    @property
    def mean_square(self) -> Fraction:
        """E[f²] in G(n, p)."""
        return sum((c * c * shape.copies(self.n) for shape, c in self.coefficients.items()), Fraction(0))

    def countable(self) -> "Polynomial":
        """The terms that can be evaluated on a graph of this size."""
        tiny = self.n <= words.MAX_VERTICES
        terms = {shape: c for shape, c in self.coefficients.items() if tiny or _is_countable(shape, self.p)}
        return Polynomial(self.n, terms, self.p)

    def __call__(self, graph: GraphLike, *, workers: int | None = None) -> Exact:
        graph = as_graph(graph)
        if graph.n != self.n:
            raise ValueError(f"this polynomial is for graphs of {self.n} vertices, got {graph.n}")
        shapes = list(self.coefficients)
        if self.n <= words.MAX_VERTICES:
            counts = words.centered_counts(words.word_of(graph.edges().tolist()), shapes, self.n, self.p)
        elif lost := next((shape for shape in shapes if not _is_countable(shape, self.p)), None):
            raise ValueError(f"{lost} cannot be counted on {self.n} vertices; countable() keeps the terms that can")
        else:
            counts = _large_counts(graph, shapes, self.p, Budget(workers=workers))
        signed = (count / deviation(self.p) ** shape.degree for shape, count in zip(shapes, counts, strict=True))
        return sum((c * count for c, count in zip(self.coefficients.values(), signed, strict=True)), Fraction(0))

    def __repr__(self) -> str:
        terms = [f"{to_text(c, 4)} [{shape}]" for shape, c in list(self.coefficients.items())[:4]]
        more = f" + {len(self.coefficients) - 4:,} more terms" if len(self.coefficients) > 4 else ""
        p = "" if self.p == HALF else f", p={p_text(self.p)}"
        return f"Polynomial(n={self.n}{p}: {' + '.join(terms).replace('+ -', '- ') or 0}{more})"


@lru_cache(maxsize=1024)
def _overlaps(shape: Shape, p: Fraction) -> tuple[Shape, Shape, dict[tuple[Shape, int], Fraction]]:
    """A shape's last component, the rest, and the weights of what the two make when they share vertices.

    An edge in both is squared, and (edge − p)² = p(1 − p) + (1 − 2p)(edge − p). So it may vanish, and each result comes
    with the number of vertices that it uses up.
    """
    *others, last = shape.components
    rest = disjoint_union(others)
    found: dict[tuple[Shape, int], Fraction] = defaultdict(Fraction)
    for shared in range(1, min(last.vertices, rest.vertices) + 1):
        for own, targets in product(
            combinations(range(last.vertices), shared), permutations(range(rest.vertices), shared)
        ):
            at = {v: rest.vertices + v for v in range(last.vertices)} | dict(zip(own, targets, strict=True))
            moved = {(min(at[u], at[v]), max(at[u], at[v])) for u, v in last.edges}
            once, twice = moved ^ set(rest.edges), moved & set(rest.edges)
            for size in range(1 if p == HALF else len(twice) + 1):
                weight = (p * (1 - p)) ** (len(twice) - size) * (1 - 2 * p) ** size
                for kept in combinations(twice, size):
                    found[as_shape(sorted(once.union(kept))), shape.vertices - shared] += weight
    return last, rest, found


@lru_cache(maxsize=1 << 14)
def _is_countable(shape: Shape, p: Fraction) -> bool:
    if len(shape.components) < 2:
        return shape == CONSTANT or shape.name in COUNTABLE
    *others, last = shape.components
    if not (_is_countable(last, p) and _is_countable(disjoint_union(others), p)):
        return False
    return all(_is_countable(merged, p) for merged, _ in _overlaps(shape, p)[2])


def _large_counts(graph: Graph, shapes: list[Shape], p: Fraction, budget: Budget) -> list[Fraction]:
    @cache
    def embeddings(shape: Shape) -> Fraction:
        """The sum of the product of edge − p, over the one-to-one maps of the shape's vertices into the graph's."""
        if shape == CONSTANT:
            return Fraction(1)
        if len(shape.components) == 1:
            return centered_count(graph, shape, p, budget) * shape.automorphisms
        last, rest, overlaps = _overlaps(shape, p)
        return embeddings(last) * embeddings(rest) - sum(
            weight * embeddings(merged) * math.perm(max(graph.n - merged.vertices, 0), used - merged.vertices)
            for (merged, used), weight in overlaps.items()
        )

    return [embeddings(shape) / shape.automorphisms for shape in shapes]
