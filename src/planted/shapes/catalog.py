"""Every shape of a kind, up to a number of edges. Each level is grown from the one below, and kept."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations

import numpy as np

from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.shapes.canonical import distinct, toggled
from planted.shapes.shape import Shape, disjoint_union, from_form

MAX_BLOCK_DEGREE = 16
MAX_CONNECTED_DEGREE = 14
MAX_DEGREE = 12
MAX_ORDER = 9
"""The most vertices for which all graphs are listed. With so few vertices, any number of edges will do."""


@lru_cache(maxsize=128)
def _forms(degree: int, width: int, blocks: bool) -> tuple[Array, Array]:
    """The connected shapes, or the blocks, with exactly `degree` edges and at most `width` vertices.

    A connected shape is a smaller one with a new edge. A block is a smaller one with a new chord or a subdivided edge.
    """
    if degree == 1 or (blocks and degree <= 3):
        size = 2 if degree == 1 else 3
        if degree == 2 or size > width:
            return distinct(np.zeros((0, width), np.uint32))
        return distinct(toggled(np.zeros((1, width), np.uint32), *combinations(range(size), 2)))
    smaller = _forms(degree - 1, min(width, degree), blocks)[0]
    smaller = np.pad(smaller, ((0, 0), (0, width - smaller.shape[1])))
    sizes = np.count_nonzero(smaller, axis=1)
    grown = []
    for u, v in combinations(range(width), 2):
        joined = (smaller[:, v] >> u & 1).astype(bool)
        grown.append(toggled(smaller[~joined & (sizes > v if blocks else sizes >= v)], (u, v)))
        if blocks:  # Only a graph with room to spare has its last vertex free.
            grown.append(toggled(smaller[joined & (sizes < width)], (u, v), (u, width - 1), (v, width - 1)))
    return distinct(np.concatenate(grown), Budget())


@lru_cache(maxsize=128)
def _level(degree: int, width: int, blocks: bool) -> tuple[Shape, ...]:
    forms, symmetries = _forms(degree, width, blocks)
    return tuple(sorted(map(from_form, forms.tolist(), symmetries.tolist()), key=lambda shape: shape.vertices))


def _top_degree(degree: int, vertices: int | None, limit: int) -> int:
    if degree > limit and (vertices is None or vertices > MAX_ORDER):
        raise ValueError(f"these shapes can be listed up to {limit} edges, got {degree}")
    return degree if vertices is None else min(degree, vertices * (vertices - 1) // 2)


def _levels(degree: int, vertices: int | None, blocks: bool, limit: int) -> list[Shape]:
    levels = range(1, _top_degree(degree, vertices, limit) + 1)
    return [shape for size in levels for shape in _level(size, min(size + 1, vertices or size + 1), blocks)]


def block_shapes(degree: int, *, vertices: int | None = None) -> list[Shape]:
    """The single edge and the 2-connected shapes with at most `degree` edges and `vertices` vertices, smallest first.

    Their number, and the cost, grow fourfold with each edge: 19,823 to degree 14.

    Examples
    --------
    >>> block_shapes(5, vertices=4)
    [Shape(edge), Shape(triangle), Shape(4-cycle), Shape(diamond)]
    """
    return _levels(degree, vertices, True, MAX_BLOCK_DEGREE)


def connected_shapes(degree: int, *, vertices: int | None = None) -> list[Shape]:
    """The connected shapes with at most `degree` edges and `vertices` vertices, smallest first: 40,964 to degree 12.

    Examples
    --------
    >>> len(connected_shapes(6))
    52
    """
    return _levels(degree, vertices, False, MAX_CONNECTED_DEGREE)


def all_shapes(degree: int, *, vertices: int | None = None) -> list[Shape]:
    """All shapes with 1 to `degree` edges and at most `vertices` vertices, smallest first.

    Examples
    --------
    >>> all_shapes(2)
    [Shape(edge), Shape(2-path), Shape(2 × edge)]
    """
    parts = connected_shapes(_top_degree(degree, vertices, MAX_DEGREE), vertices=vertices)

    def extend(chosen: tuple[Shape, ...], first: int, edges_left: int, room: int) -> Iterator[Shape]:
        for index in range(first, len(parts) if room > 1 else 0):
            part = parts[index]
            if part.degree > edges_left:
                break
            if part.vertices <= room:
                yield disjoint_union((*chosen, part)) if chosen else part
                yield from extend((*chosen, part), index, edges_left - part.degree, room - part.vertices)

    found = extend((), 0, degree, 2 * degree if vertices is None else vertices)
    return sorted(found, key=lambda shape: (shape.degree, shape.vertices))


@lru_cache(maxsize=MAX_ORDER + 1)
def all_graphs(n: int) -> Array:
    """One graph from each isomorphism class on `n` vertices, as neighbor sets: 274,668 for n = 9. Do not change it."""
    if not 1 <= n <= MAX_ORDER:
        raise ValueError(f"all graphs can be listed for n from 1 to {MAX_ORDER}, got {n}")
    if n == 1:
        return np.zeros((1, 1), np.uint32)
    smaller = np.pad(all_graphs(n - 1), ((0, 0), (0, 1)))
    grown = []
    for around in range(1 << (n - 1)):
        # Every graph has a vertex of least degree, so it may as well be the new one.
        graphs = toggled(smaller, *((u, n - 1) for u in range(n - 1) if around >> u & 1))
        grown.append(graphs[np.bitwise_count(graphs).min(axis=1) == around.bit_count()])
    return distinct(np.concatenate(grown), Budget())[0]
