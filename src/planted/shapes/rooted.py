"""Shapes with one or two marked vertices, the roots. The roots are interchangeable, and need not touch an edge.

In the neighbor sets of `canonical.py`, a root is a vertex that is its own neighbor.
"""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import combinations

import numpy as np

from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.shapes.canonical import as_keys, canonize
from planted.shapes.catalog import all_shapes
from planted.shapes.shape import Edges, Shape, disjoint_union, edges_of


@dataclass(frozen=True)
class RootedShape:
    """A shape whose first `roots` vertices stand for the vertices that a question is about."""

    edges: Edges
    roots: int
    vertices: int = field(compare=False)
    automorphisms: int = field(compare=False)

    @property
    def degree(self) -> int:
        """The number of edges."""
        return len(self.edges)

    @property
    def name(self) -> str:
        """The edges, with the roots called u and v and the other vertices a, b, c, ..."""
        letters = "uv"[: self.roots] + "abcdefghijklmnopqrstwxyz"
        return "{" + " ".join(f"{letters[u]}-{letters[v]}" for u, v in self.edges) + "}" if self.edges else "empty"

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"RootedShape({self.name})"


@lru_cache(maxsize=8)
def _unrooted(degree: int, width: int) -> tuple[list[Shape], Array]:
    shapes = [disjoint_union([]), *all_shapes(degree, vertices=width)]
    graphs = np.zeros((len(shapes), max(width, 1)), np.uint32)
    ends = [(index, u, v) for index, shape in enumerate(shapes) for u, v in shape.edges]
    index, u, v = np.array(ends, np.uint32).reshape(-1, 3).T
    np.add.at(graphs, (index, u), np.uint32(1) << v)
    np.add.at(graphs, (index, v), np.uint32(1) << u)
    return shapes, graphs


class Family:
    """Every shape with `roots` roots and at most `degree` edges that fits in `width` vertices, by number of edges.

    Attributes
    ----------
    forms, automorphisms, degrees, vertices : numpy.ndarray
        One entry for each shape.
    bare : numpy.ndarray
        The index of each shape, less its roots, in the family without roots.
    """

    def __init__(self, roots: int, degree: int, width: int) -> None:
        self.roots, self.degree = roots, degree
        unrooted, graphs = _unrooted(degree, min(width, 2 * degree))
        graphs = np.pad(graphs, ((0, 0), (0, max(width, 1) - graphs.shape[1])))
        self._own = np.uint32(1) << np.arange(graphs.shape[1], dtype=np.uint32)
        sizes, marked, origins = np.count_nonzero(graphs, axis=1), [], []
        for places in combinations(range(width), roots):  # Roots outside a shape take the first free vertices.
            fits = np.flatnonzero(sum(place >= sizes for place in places) + sizes > max(places, default=-1))
            marked.append(graphs[fits] | self._own * np.isin(range(len(self._own)), places))
            origins.append(fits)
        forms, symmetries = canonize(np.concatenate(marked), Budget())
        self._keys, first = np.unique(as_keys(forms), return_index=True)
        order = np.argsort(np.concatenate(origins)[first], kind="stable")
        self._index_of_key, kept = np.argsort(order), first[order]
        self.forms, self.automorphisms, self.bare = forms[kept], symmetries[kept], np.concatenate(origins)[kept]
        self.vertices = np.count_nonzero(self.forms, axis=1)
        self.degrees = np.array([shape.degree for shape in unrooted])[self.bare]

    def __len__(self) -> int:
        return len(self.forms)

    def index_of(self, forms: Array) -> Array:
        """Where these canonical forms are in the family."""
        padded = np.pad(forms, ((0, 0), (0, self.forms.shape[1] - forms.shape[1])))
        return self._index_of_key[np.searchsorted(self._keys, as_keys(padded))]

    def _loops(self) -> Array:
        return self.forms & self._own

    @cached_property
    def edges(self) -> Array:
        """Rows of a shape's index and the two ends of one of its edges, in order of the shapes."""
        found = []
        for u, v in combinations(range(self.forms.shape[1]), 2):
            index = np.flatnonzero(self.forms[:, u] >> v & 1).astype(np.int32)
            found.append(np.stack([index, np.full_like(index, u), np.full_like(index, v)], axis=1))
        rows = np.concatenate([np.zeros((0, 3), np.int32), *found])
        return rows[np.argsort(rows[:, 0], kind="stable")]

    @cached_property
    def is_root(self) -> Array:
        """A row of flags for each shape's vertices."""
        return self._loops() != 0

    @cached_property
    def shapes(self) -> list[RootedShape]:
        """The shapes, renumbered with their roots first."""
        numbers = np.argsort(np.argsort(~self.is_root, axis=1, kind="stable"), axis=1)
        ends = np.sort(numbers[self.edges[:, :1], self.edges[:, 1:]], axis=1).tolist()
        columns = self.degrees.cumsum(), self.degrees, self.vertices, self.automorphisms
        details = np.column_stack(columns).tolist()
        return [
            RootedShape(tuple(sorted(map(tuple, ends[stop - degree : stop]))), self.roots, vertices, symmetries)
            for stop, degree, vertices, symmetries in details
        ]

    def copies(self, n: int) -> Array:
        """Each shape's copies in the complete graph on `n` vertices, with the roots at given ones."""
        others = range(self.forms.shape[1] + 1 - self.roots)
        maps = np.array([math.perm(n - self.roots, count) * math.factorial(self.roots) for count in others], object)
        return maps[self.vertices - self.roots] // self.automorphisms.astype(object)

    def _components(self) -> Array:
        """Each vertex's component, as a set of vertices, once the roots are joined."""
        roots = self._loops().sum(axis=1, dtype=np.uint32)[:, None]
        reach = self.forms | self._own * (self.forms != 0) | self.is_root * roots
        for vertex in range(len(self._own)):
            reach |= (reach >> vertex & 1) * reach[:, vertex, None]
        return reach

    def group_sizes(self) -> Array:
        """The sizes of each shape's components once its roots are joined, in a sorted row padded with zeros."""
        components = self._components()
        return np.sort(np.bitwise_count(components) * (components & (self._own - 1) == 0), axis=1)

    def split_at_roots(self) -> list[tuple[RootedShape, Edges]]:
        """Each shape as its components that have a root, and the edges of the others."""
        rooted = self._components() & self._loops().sum(axis=1, dtype=np.uint32)[:, None] != 0
        parts = self.index_of(canonize(self.forms * rooted)[0])
        return [
            (self.shapes[i], edges_of(rest)) for i, rest in zip(parts, (self.forms * ~rooted).tolist(), strict=True)
        ]

    @cached_property
    def _without_edge(self) -> Array:
        """For each row of `edges`, the index of the shape that is left without that edge."""
        index, u, v = self.edges.T
        graphs, rows = self.forms[index], np.arange(len(index))
        graphs[rows, u] ^= (1 << v).astype(np.uint32)
        graphs[rows, v] ^= (1 << u).astype(np.uint32)
        return self.index_of(canonize(graphs, Budget())[0])

    def _over_subsets(self, values: Array, factor: Fraction, into: Array, out_of: Array) -> Array:
        """Removing j edges one at a time reaches each subset j! times."""
        total = values
        for removed in range(1, self.degree + 1):
            earlier, values = values, np.zeros_like(values)
            np.add.at(values, into, earlier[out_of])
            values //= removed
            total = total * factor.denominator + values * factor.numerator**removed
        return total

    def sum_over_subsets(self, values: Array, factor: Fraction = Fraction(1)) -> Array:
        """For each shape, the sum over its subsets of edges of their value times `factor` for each edge left out.

        The values are integers, and the sums are scaled by ``factor.denominator**degree`` to stay so.
        """
        return self._over_subsets(values, factor, self.edges[:, 0], self._without_edge)

    def spread_to_subsets(self, values: Array, factor: Fraction) -> Array:
        """The transpose of `sum_over_subsets`: each shape hands its value to its subsets of edges."""
        return self._over_subsets(values, factor, self._without_edge, self.edges[:, 0])


_family = lru_cache(maxsize=16)(Family)


def family_of(roots: int, degree: int, n: int) -> Family:
    """The shapes with `roots` roots and up to `degree` edges that have a copy on `n` vertices. They are kept.

    >>> [shape.name for shape in family_of(1, 1, 100).shapes]
    ['empty', '{a-b}', '{u-a}']
    """
    degree = min(degree, math.comb(n, 2))
    return _family(roots, degree, min(n, 2 * degree + roots))
