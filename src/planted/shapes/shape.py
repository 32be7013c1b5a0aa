"""A shape: a small graph without isolated vertices, up to isomorphism."""

import math
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import combinations
from typing import TypeAlias

import numpy as np

from planted.shapes.canonical import MAX_VERTICES, canonize

Edges: TypeAlias = tuple[tuple[int, int], ...]

SHAPE_NAMES = ("edge", "2-path", "triangle", "3-star", "3-path", "4-cycle", "paw", "diamond", "K4", "5-cycle")
"""The ten small shapes that results report by name. Paths, stars and cycles are named by their number of edges."""

_SPECIAL: dict[str, Edges] = {
    "edge": ((0, 1),),
    "triangle": ((0, 1), (0, 2), (1, 2)),
    "paw": ((0, 1), (0, 2), (1, 2), (2, 3)),
    "diamond": ((0, 1), (0, 2), (1, 2), (1, 3), (2, 3)),
}


@dataclass(frozen=True)
class Shape:
    """A graph without isolated vertices. Make one with `as_shape`; isomorphic shapes are equal.

    Attributes
    ----------
    edges : tuple of (int, int)
        In a canonical numbering of the vertices from 0.
    vertices : int
    automorphisms : int

    Examples
    --------
    >>> square = as_shape([("a", "b"), ("b", "c"), ("c", "d"), ("d", "a")])
    >>> square, square.automorphisms, square.copies(10)
    (Shape(4-cycle), 8, 630)
    """

    edges: Edges
    vertices: int = field(compare=False)
    automorphisms: int = field(compare=False)

    @property
    def degree(self) -> int:
        """The number of edges, which is the degree of the shape's monomial."""
        return len(self.edges)

    def copies(self, n: int) -> int:
        """The number of copies in the complete graph on `n` vertices."""
        return math.perm(n, self.vertices) // self.automorphisms

    @cached_property
    def components(self) -> tuple["Shape", ...]:
        """The connected components."""
        parts = _split(self.edges)
        return (self,) if len(parts) == 1 else tuple(map(_connected, parts))

    @cached_property
    def blocks(self) -> tuple["Shape", ...]:
        """The bridges and the maximal 2-connected pieces."""
        for cut in range(self.vertices if len(self.components) == 1 else 0):
            if len(parts := _split(self.edges, cut)) > 1:
                return tuple(block for part in parts for block in _connected(part).blocks)
        return (self,) if len(self.components) == 1 else tuple(b for part in self.components for b in part.blocks)

    @cached_property
    def name(self) -> str:
        """Like ``4-cycle`` or ``2 × edge + paw``. A component with no name shows its edges."""
        if len(self.components) != 1:
            parts = Counter(self.components).items()
            return " + ".join(f"{count} × {part}" if count > 1 else part.name for part, count in parts) or "empty"
        guesses = [*_SPECIAL, f"{self.degree}-path", f"{self.degree}-star", f"{self.degree}-cycle", f"K{self.vertices}"]
        sides = [
            f"K{a},{self.vertices - a}"
            for a in range(2, self.vertices // 2 + 1)
            if a * (self.vertices - a) == self.degree
        ]
        for guess in (guesses if self.degree <= MAX_VERTICES else guesses[-1:]) + sides:
            edges = _named_edges(guess)
            if edges and max(map(max, edges)) + 1 == self.vertices and _connected(edges) == self:
                return guess
        return "{" + " ".join(f"{u}-{v}" for u, v in sorted(self.edges)) + "}"

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"Shape({self.name})"


ShapeLike: TypeAlias = Shape | str | Iterable[Sequence[Hashable]]


def from_form(form: Sequence[int], automorphisms: int) -> Shape:
    """The shape of a connected graph's canonical form."""
    size = sum(map(bool, form))
    return Shape(edges_of(form[:size]), size, automorphisms)


def edges_of(graph: Sequence[int]) -> Edges:
    """The edges of a small graph given by its neighbor sets."""
    return tuple((u, v) for v, around in enumerate(graph) for u in range(v) if around >> u & 1)


def disjoint_union(shapes: Iterable[Shape]) -> Shape:
    """The shapes side by side."""
    parts = sorted((part for shape in shapes for part in shape.components), key=lambda part: (part.degree, part.edges))
    edges: list[tuple[int, int]] = []
    size = 0
    for part in parts:
        edges += [(u + size, v + size) for u, v in part.edges]
        size += part.vertices
    symmetries = math.prod(part.automorphisms**count * math.factorial(count) for part, count in Counter(parts).items())
    union = Shape(tuple(edges), size, symmetries)
    vars(union)["components"] = tuple(parts)  # Spares `components` the work of finding them again.
    return union


def as_shape(shape: ShapeLike) -> Shape:
    """A `Shape` from a name (those in `SHAPE_NAMES`, or like ``7-cycle``, ``K5`` and ``K2,3``) or a list of edges.

    A component may have up to 20 vertices.

    Examples
    --------
    >>> as_shape("paw").blocks, as_shape([(1, 2), (3, 4)])
    ((Shape(edge), Shape(triangle)), Shape(2 × edge))
    """
    if isinstance(shape, Shape):
        return shape
    if isinstance(shape, str):
        if not (named := _named_edges(shape)):
            raise ValueError(f"shape must be one of {', '.join(SHAPE_NAMES)}, or a list of edges, got {shape!r}")
        return _connected(named)
    pairs = [tuple(pair) for pair in shape]
    if any(len(pair) != 2 or pair[0] == pair[1] for pair in pairs) or len(set(map(frozenset, pairs))) < len(pairs):
        raise ValueError(f"a shape's edges must be distinct pairs of distinct vertices, got {pairs}")
    number = {vertex: i for i, vertex in enumerate(dict.fromkeys(vertex for pair in pairs for vertex in pair))}
    return disjoint_union(map(_connected, _split(tuple((number[u], number[v]) for u, v in pairs))))


def _named_edges(name: str) -> Edges:
    """The edges that a name stands for; none if it is unknown."""
    if match := re.fullmatch(r"K(\d\d?)", name):
        return tuple(combinations(range(int(match[1])), 2))
    if match := re.fullmatch(r"K(\d\d?),(\d\d?)", name):
        return tuple((u, int(match[1]) + v) for u in range(int(match[1])) for v in range(int(match[2])))
    if not (match := re.fullmatch(r"(\d\d?)-(path|star|cycle)", name)):
        return _SPECIAL.get(name, ())
    size = int(match[1])
    if match[2] == "cycle":
        return tuple((i, (i + 1) % size) for i in range(size)) if size > 2 else ()
    return tuple((i if match[2] == "path" else 0, i + 1) for i in range(size))


def _split(edges: Edges, cut: int = -1) -> list[Edges]:
    """The edges, grouped by the paths between them that do not pass through the vertex `cut`."""
    groups: list[tuple[set[int], Edges]] = []
    for edge in edges:
        ends = set(edge) - {cut}
        touched = [group for group in groups if group[0] & ends]
        groups = [group for group in groups if not group[0] & ends]
        groups.append((ends.union(*(group[0] for group in touched)), sum((group[1] for group in touched), (edge,))))
    return [group[1] for group in groups]


@lru_cache(maxsize=1 << 14)
def _connected(edges: Edges) -> Shape:
    number = {vertex: i for i, vertex in enumerate({vertex for edge in edges for vertex in edge})}
    if len(number) > MAX_VERTICES:
        raise ValueError(f"a component of a shape may have at most {MAX_VERTICES} vertices, got {len(number)}")
    graph = [0] * len(number)
    for u, v in edges:
        graph[number[u]] |= 1 << number[v]
        graph[number[v]] |= 1 << number[u]
    forms, symmetries = canonize(np.array([graph], np.uint32))
    return from_form(forms[0].tolist(), int(symmetries[0]))
