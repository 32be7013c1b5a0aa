"""Signed subgraph counts: the paper's low-degree statistics."""

import math
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations

from planted.counts.census import Census
from planted.counts.sparse import OPERATIONS_PER_STEP
from planted.graph import Graph, GraphLike, as_graph
from planted.runtime.budget import Budget, Progress
from planted.shapes import SHAPE_NAMES, Shape, ShapeLike, as_shape
from planted.shapes.partitions import set_partitions

COUNTABLE = (*SHAPE_NAMES, "K2,3", "6-cycle")
"""The names of the shapes that can be counted."""

_LEAST_CHANCE = 1e-15
# A sparse graph is refused a count that takes more steps than both of these: some minutes, and far from linear time.
_MOST_STEPS, _MOST_STEPS_PER_EDGE = 1e11, 1e4


def countable_shape(shape: ShapeLike) -> Shape:
    """`shape` as a `Shape`; ValueError unless it is one of those that can be counted."""
    try:
        if (found := as_shape(shape)).name in COUNTABLE:
            return found
    except ValueError:
        if not isinstance(shape, str):
            raise
    raise ValueError(f"shape must be one of {', '.join(COUNTABLE)}, got {shape!r}")


def check_center(p: float) -> None:
    """ValueError unless edges can be standardized at the probability `p`."""
    if not _LEAST_CHANCE <= p < 1:
        least = f"at least {_LEAST_CHANCE}" if 0 < p < 1 else "strictly between 0 and 1"
        raise ValueError(f"p must be {least}, got {p}")


@cache
def _subgraphs(shape: Shape) -> Counter[Shape]:
    """The shape's subsets of edges, up to isomorphism."""
    return Counter(as_shape(subset) for size in range(shape.degree + 1) for subset in combinations(shape.edges, size))


@cache
def _mergers(shape: Shape) -> Counter[Shape]:
    """The one-to-one maps of a shape, as a signed sum of all maps of what merging its vertices makes (Möbius)."""
    terms: Counter[Shape] = Counter()
    for labels in set_partitions(shape.vertices):
        if all(labels[u] != labels[v] for u, v in shape.edges):
            merged = as_shape(sorted({tuple(sorted((labels[u], labels[v]))) for u, v in shape.edges}))
            terms[merged] += math.prod((-1) ** (k - 1) * math.factorial(k - 1) for k in Counter(labels).values())
    return terms


def _embeddings(census: Census, shape: Shape) -> int:
    """The one-to-one maps of a shape into the graph that send edges to edges."""
    return sum(ways * math.prod(map(census.maps, merged.components)) for merged, ways in _mergers(shape).items())


def plain_count(graph: Graph, shape: Shape, budget: Budget) -> int:
    """The number of copies of a countable shape among the graph's edges, induced or not."""
    return _embeddings(Census(graph, budget), shape) // shape.automorphisms if graph.n >= shape.vertices else 0


def centered_count(graph: Graph, shape: Shape, p: Fraction, budget: Budget) -> Fraction:
    """The exact sum, over all copies of a countable shape among the vertex pairs, of the product of (edge − p).

    Multiplying out the factors leaves ordinary counts of the shape's subgraphs, which nearly cancel.
    """
    if graph.n < shape.vertices:
        return Fraction(0)
    census, total = Census(graph, budget), 0
    for part, ways in _subgraphs(shape).items():
        placements = ways * math.perm(graph.n - part.vertices, shape.vertices - part.vertices)
        weight = (-p.numerator) ** (shape.degree - part.degree) * p.denominator**part.degree
        total += placements * weight * _embeddings(census, part)
    return Fraction(total, shape.automorphisms * p.denominator**shape.degree)


def count_within_budget(graph: Graph, shape: Shape, p: float | Fraction, budget: Budget) -> int | float:
    """`signed_count` on checked arguments; `Unfinished` if the budget runs out."""
    center = p if isinstance(p, Fraction) else Fraction(float(p))
    total = centered_count(graph, shape, center, budget)
    if p == 0.5:
        return int(total * 2**shape.degree)
    return float(total) / float(center * (1 - center)) ** (shape.degree / 2)


def count_work(graph: Graph, shape: Shape, budget: Budget) -> float:
    """Roughly, the vector operations that counting `shape` takes. For K4 it is closer once triangles are counted."""
    return Census(graph, budget).work(shape.name)


def check_cost(graph: Graph, shape: Shape, budget: Budget) -> None:
    """ValueError if the graph is sparse and counting `shape` would take far more than linear time."""
    steps = count_work(graph, shape, budget) / OPERATIONS_PER_STEP if graph.sparse else 0
    if steps > max(_MOST_STEPS, _MOST_STEPS_PER_EDGE * graph.edge_count):
        raise ValueError(
            f"counting the {shape.name} would take about {steps:.0e} steps for {graph.edge_count:,} edges, because "
            f"of all the paths through vertices of high degree (up to {graph.degrees().max():,})"
        )


def signed_count(
    graph: GraphLike, shape: ShapeLike, *, p: float = 0.5, workers: int | None = None, progress: Progress | None = None
) -> int | float:
    """The sum, over all copies of a shape among the vertex pairs, of the product of Y over the copy's pairs.

    Y is (edge − p)/√(p(1 − p)): at p = 1/2, the paper's +1 for an edge and −1 for a non-edge (Section 2.2.2). In
    G(n, p) the count has mean 0, and its variance is the number of copies.

    In a dense graph the edge and the stars take n²/512 vector operations. K2,3 and the other shapes on up to four
    vertices but K4 share one pass of n³/1024, whose results are kept with the graph; the 5-cycle and the 6-cycle take
    log n such passes; K4 takes n/1024 for each triangle. Memory beyond the graph is O(n) a thread.

    In a sparse graph the shared pass takes, for each edge, as many steps as the lesser degree of its ends. K2,3 and the
    6-cycle pay for the paths through hubs, and a count that would take over 10¹¹ steps, and 10,000 an edge, is refused
    with a ValueError. A second copy of the edges is kept with the graph.

    Parameters
    ----------
    graph : Graph or anything that converts to one
    shape : str, Shape or list of edges
        ``edge``, ``2-path``, ``triangle``, ``3-star``, ``3-path``, ``4-cycle``, ``paw``, ``diamond``, ``K4``,
        ``5-cycle``, ``K2,3`` or ``6-cycle``.
    p : float
        The edge probability at which to center, strictly between 0 and 1.
    workers, progress : optional
        Threads, and a callback.

    Returns
    -------
    int or float
        At p = 1/2 an exact int, of any size. Otherwise a float, rounded only in the last step. A graph with fewer
        vertices than the shape has no copies, and the count is 0.

    Examples
    --------
    >>> path = Graph.from_edges(3, [(0, 1), (1, 2)])
    >>> signed_count(path, "edge"), signed_count(path, "triangle")
    (1, -1)
    """
    check_center(p)
    graph, shape, budget = as_graph(graph), countable_shape(shape), Budget(workers=workers, progress=progress)
    check_cost(graph, shape, budget)
    return count_within_budget(graph, shape, p, budget)
