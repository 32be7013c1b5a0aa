"""Signed subgraph counts: the paper's low-degree statistics."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache
from itertools import chain, combinations

from planted.counts.census import Degrees, copies_in, copies_work
from planted.graph import Graph, GraphLike, as_graph
from planted.runtime.budget import Budget, Progress
from planted.shapes import SHAPE_NAMES, Shape, ShapeLike, as_shape

_LEAST_CHANCE = 1e-15


def countable_shape(shape: ShapeLike) -> Shape:
    """`shape` as a `Shape`; ValueError unless it is one of those that can be counted."""
    try:
        if (found := as_shape(shape)).name in SHAPE_NAMES:
            return found
    except ValueError:
        if not isinstance(shape, str):
            raise
    raise ValueError(f"shape must be one of {', '.join(SHAPE_NAMES)}, got {shape!r}")


def check_center(p: float) -> None:
    """ValueError unless edges can be standardized at the probability `p`."""
    if not _LEAST_CHANCE <= p < 1:
        least = f"at least {_LEAST_CHANCE}" if 0 < p < 1 else "strictly between 0 and 1"
        raise ValueError(f"p must be {least}, got {p}")


def _degrees(edges: Iterable[Sequence[int]]) -> Degrees:
    return tuple(sorted(Counter(chain.from_iterable(edges)).values()))


@cache
def _expansion(shape: Shape) -> list[tuple[Degrees, int]]:
    """Each kind of subgraph of `shape`, and how many copies of `shape` on its own vertices hold a given one."""
    subsets = [subset for size in range(shape.degree + 1) for subset in combinations(shape.edges, size)]
    symmetries = {_degrees(subset): as_shape(subset).automorphisms for subset in subsets}
    return [
        (kind, count * symmetries[kind] * math.factorial(shape.vertices - len(kind)) // shape.automorphisms)
        for kind, count in Counter(map(_degrees, subsets)).items()
    ]


def count_within_budget(graph: Graph, shape: Shape, p: float | Fraction, budget: Budget) -> int | float:
    """`signed_count` on checked arguments; `Unfinished` if the budget runs out.

    Multiplying out the factors (edge − p) leaves ordinary counts of the shape's subgraphs. They nearly cancel, so they
    are added in exact arithmetic.
    """
    if graph.n < shape.vertices:
        return 0 if p == 0.5 else 0.0
    center = p if isinstance(p, Fraction) else Fraction(float(p))
    total = sum(
        ways
        * math.comb(graph.n - len(kind), shape.vertices - len(kind))
        * copies_in(graph, kind, budget)
        * (-center) ** (shape.degree - sum(kind) // 2)
        for kind, ways in _expansion(shape)
    )
    if p == 0.5:
        return int(total * 2**shape.degree)
    return float(total) / float(center * (1 - center)) ** (shape.degree / 2)


def count_work(graph: Graph, shape: Shape) -> float:
    """Roughly, the vector operations that counting `shape` takes. For K4 it is closer once triangles are counted."""
    return copies_work(graph, _degrees(shape.edges))


def signed_count(
    graph: GraphLike, shape: ShapeLike, *, p: float = 0.5, workers: int | None = None, progress: Progress | None = None
) -> int | float:
    """The sum, over all copies of a shape among the vertex pairs, of the product of Y over the copy's pairs.

    Y is (edge − p)/√(p(1 − p)): at p = 1/2, the paper's +1 for an edge and −1 for a non-edge (Section 2.2.2). In
    G(n, p) the count has mean 0, and its variance is the number of copies.

    The edge and the stars take n²/512 vector operations. The other shapes on up to four vertices but K4 share one pass
    of n³/1024, whose results are kept with the graph; the 5-cycle takes log n such passes; K4 takes n/1024 for each
    triangle. A sparse graph costs less. Memory beyond the graph is O(n) a thread, or O(edges) in a sparse graph.

    Parameters
    ----------
    graph : Graph or anything that converts to one
    shape : str, Shape or list of edges
        ``edge``, ``2-path``, ``triangle``, ``3-star``, ``3-path``, ``4-cycle``, ``paw``, ``diamond``, ``K4`` or
        ``5-cycle``.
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
    return count_within_budget(as_graph(graph), countable_shape(shape), p, Budget(workers=workers, progress=progress))
