"""Sums of a weight over all subgraphs of the complete graph, by number of edges, from the weights of small pieces.

A *table* has an entry for each number of edges e: the polynomial in z that sums weight · z^v / |Aut| over the pieces
with e edges and v vertices. Entry 0 is zero.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Any
from weakref import WeakKeyDictionary

from flint import fmpq, fmpq_poly

from planted.lowdegree.contraction import Contraction, LabelContraction
from planted.runtime.budget import Budget
from planted.shapes import block_shapes, connected_shapes

_Z = fmpq_poly([0, 1])

_squares: WeakKeyDictionary[Contraction, dict[tuple[int, int], dict[int, Any]]] = WeakKeyDictionary()


def _exponential(table: Sequence[Any]) -> list[Any]:
    scaled = [edges * entry for edges, entry in enumerate(table)]
    result = [fmpq_poly(1)]
    for degree in range(1, len(table)):
        result.append(sum(scaled[edges] * result[degree - edges] for edges in range(1, degree + 1)) / degree)
    return result


@lru_cache(maxsize=256)
def _falling(n: int, length: int) -> tuple[int, ...]:
    return tuple(math.perm(n, v) for v in range(length))


def place(polynomial: Any, n: int) -> Any:
    """Replace z^v by the number of ways to place v vertices among n."""
    coefficients = polynomial.numer().coeffs()
    ways = _falling(n, len(coefficients))
    return fmpq(sum(c * way for c, way in zip(coefficients, ways, strict=True)), polynomial.denom())


def sum_over_components(table: Sequence[Any], n: int) -> list[Any]:
    """For a weight that is a product over components, given the table of connected shapes."""
    return [place(entry, n) for entry in _exponential(table)]


def sum_over_blocks(table: Sequence[Any], n: int) -> list[Any]:
    """For a weight that is a product over blocks, given their table b.

    Lagrange inversion of the block-tree equation R = z exp(b′(R)) turns the sum into (1 − z b″) exp(b + (n − z) b′).
    """
    series = _exponential([entry + (n - _Z) * entry.derivative() for entry in table])
    bends = [_Z * entry.derivative().derivative() for entry in table]
    return [
        place(series[degree] - sum(bends[edges] * series[degree - edges] for edges in range(degree + 1)), n)
        for degree in range(len(table))
    ]


def _squared_totals(sums: Contraction, degree: int, n: int, budget: Budget) -> list[dict[int, Any]]:
    """By edges and vertices v, the sum of total² over the pieces on v labeled vertices. It is kept for later calls."""
    known = _squares.setdefault(sums, {})
    keys = [(edges, min(n, edges + 1)) for edges in range(1, degree + 1)]
    if not known.keys() >= set(keys):
        catalog = block_shapes if isinstance(sums, LabelContraction) else connected_shapes
        pieces = [piece for piece in catalog(degree, vertices=n) if keys[piece.degree - 1] not in known]
        fresh: dict[tuple[int, int], dict[int, Any]] = {key: defaultdict(int) for key in keys if key not in known}
        for done, piece in enumerate(pieces):
            budget.report("moments of shapes", done, len(pieces))
            fresh[keys[piece.degree - 1]][piece.vertices] += sums.total(piece.edges) ** 2 * piece.copies(piece.vertices)
        known.update(fresh)
        sums.forget()
    return [known[key] for key in keys]


def squared_moments(sums: Contraction, n: int, q: int | None, degree: int, budget: Budget) -> list[Any]:
    """The sum of λ² over the subgraphs with 0, 1, ..., `degree` edges. `q` is None for a block model."""

    def at_q(value: Any) -> Any:
        return value if q is None else value(q)

    edge_scale, vertex_scale = at_q(sums.edge_scale) ** 2, at_q(sums.vertex_scale) ** 2
    table = [fmpq_poly(0)]
    for edges, totals in enumerate(_squared_totals(sums, degree, n, budget), 1):
        entry = fmpq_poly(0)
        for v, total in totals.items():
            entry[v] = fmpq(at_q(total), vertex_scale**v * math.factorial(v))
        table.append(entry / edge_scale**edges)
    return sum_over_components(table, n) if q is None else sum_over_blocks(table, n)
