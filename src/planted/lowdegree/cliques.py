"""The sum of λ² by number of edges, for planted cliques. No shape is listed, so high degrees are in reach.

In these models a moment depends only on the sizes of the shape's components. In every polynomial, x marks edges.
"""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from flint import fmpq, fmpz, fmpz_poly

from planted.lowdegree.exact import objects
from planted.lowdegree.moments import placements
from planted.runtime.budget import Budget

_BATCH = 16


def one_clique(n: int, k: int, degree: int, budget: Budget) -> list[Any]:
    """For PC(n, k). Two placements that share s vertices have C(C(s, 2), d) subgraphs of d edges in common."""
    most = min(k, 2 * degree)
    scale = term = fmpz(math.perm(n, most))
    shared = [term]  # Binomial moments of s, times `scale`. Those past `most` multiply zero.
    for v in range(most):
        shared.append(term := term * (k - v) ** 2 // ((v + 1) * (n - v)))
    terms = objects(fmpz_poly(shared)(fmpz_poly([-1, 1])).coeffs())
    pairs = objects(s * (s - 1) // 2 for s in range(len(terms)))
    sums = []
    for edges in range(degree + 1):
        budget.report("degrees", edges, degree)
        sums.append(fmpq(terms.sum(), scale))
        alive = np.flatnonzero(pairs > edges)
        terms, pairs, scale = terms[alive] * (pairs[alive] - edges), pairs[alive], scale * (edges + 1)
    return sums


def _connected_graphs(most: int, degree: int, budget: Budget) -> list[Any]:
    """Entry v counts the connected graphs on v labeled vertices, by their edges past the v − 1 of a tree.

    Removing one marked edge leaves either a connected graph or two.
    """
    counts = [fmpz_poly(0), fmpz_poly(1)]
    for v in range(2, most + 1):
        budget.report("connected graphs", v, most)
        length, pairs = degree - v + 2, math.comb(v, 2)
        bridged: Any = sum(
            counts[i].mul_low(counts[v - i], length) * (math.comb(v, i) * i * (v - i) // (1 + (2 * i == v)))
            for i in range(1, v // 2 + 1)
        )
        row = [0]
        for edges in range(v - 1, min(degree, pairs) + 1):
            row.append((row[-1] * (pairs - edges + 1) + bridged[edges - v + 1]) // edges)
        counts.append(fmpz_poly(row[1:]))
    return counts


def _lowest(vertices: int) -> int:
    """The fewest edges that leave none of `vertices` isolated."""
    return (vertices + 1) // 2


def _join_batch(connected: list[Any], covers: list[Any], sizes: range, rests: range, degree: int) -> dict[int, Any]:
    """The terms that add a component of one of `sizes` to a cover of one of `rests`, by their total vertices.

    Each side is laid out as one long polynomial, so that one multiplication does the work of hundreds.
    """
    start = sizes[0] - 1 + _lowest(rests[0])
    length = degree + 1 - start

    def laid_out(terms: Iterable[tuple[Any, int, int]]) -> Any:
        rows = ((term.left_shift(shift).truncate(length) * scale).coeffs() for term, shift, scale in terms)
        return fmpz_poly([c for row in rows for c in row + [0] * (2 * length - len(row))])

    left = laid_out((connected[v], v - sizes[0], math.perm(sizes[-1] - 1, sizes[-1] - v)) for v in sizes)
    right = laid_out((covers[v], _lowest(v) - _lowest(rests[0]), math.perm(rests[-1], rests[-1] - v)) for v in rests)
    joined, scale = (left * right).coeffs(), math.factorial(sizes[-1] - 1) * math.factorial(rests[-1])
    terms = {}
    for row, v in enumerate(range(sizes[0] + rests[0], sizes[-1] + rests[-1] + 1)):
        ratio = fmpq(math.factorial(v - 1), scale)
        term = fmpz_poly(joined[2 * length * row :][:length]) * ratio.p // ratio.q
        terms[v] = term.left_shift(start).right_shift(_lowest(v))
    return terms


def covering_cliques(n: int, q: int, degree: int, budget: Budget) -> list[Any]:
    """For MC(n, q), where a subgraph of v vertices and c components has λ² = q^(2c − 2v).

    Entry v of `covers` weighs the graphs on v labeled vertices, none isolated, by q^2c, and starts at x^_lowest(v).
    Such a graph is the component of its first vertex, joined to a smaller cover.
    """
    most, largest, square = min(n, 2 * degree), min(n, degree + 1), fmpz(q) ** 2
    connected = _connected_graphs(largest, degree, budget)
    covers = [fmpz_poly(1)] + [fmpz_poly(0)] * (most + 2 * _BATCH)
    total = fmpz_poly(1)
    for v in range(1, most + 1):
        budget.report("subgraphs", v, most)
        for size in range(2, min(v, largest, _BATCH) + 1):
            if (start := size - 1 + _lowest(v - size)) <= degree:
                term = connected[size].mul_low(covers[v - size], degree + 1 - start) * math.comb(v - 1, size - 1)
                covers[v] += term.left_shift(start - _lowest(v))
        covers[v] *= square
        total = total * square + (covers[v] * math.comb(n, v)).left_shift(_lowest(v))
        if (v + 1) % _BATCH == 0:
            rests = range(v + 1 - _BATCH, v + 1)
            for size in range(_BATCH + 1, min(most - rests[0], degree + 1 - _lowest(rests[0])) + 1, _BATCH):
                sizes = range(size, min(size + _BATCH, largest + 1))
                for later, term in _join_batch(connected, covers, sizes, rests, degree).items():
                    covers[later] += term
    return [fmpq(total[edges], square**most) for edges in range(degree + 1)]


def disjoint_cliques(n: int, q: int, k: int, degree: int, budget: Budget) -> list[Any]:
    """For q cliques of exactly k vertices: a sum over the multisets of component sizes."""
    most, largest = min(q * k, 2 * degree), min(k, degree + 1)
    connected, ways = _connected_graphs(largest, degree, budget), placements(q, k)
    scales = [math.perm(n - v, most - v) for v in range(most + 1)]

    def extend(sizes: tuple[int, ...], vertices: int, room: int, splits: int) -> Any:
        """Sum over the multisets that add smaller sizes. `splits` is most! over the symmetries of `sizes`."""
        if not (seatings := ways(sizes)):
            return fmpz_poly(0)
        total = fmpz_poly(seatings**2 * scales[vertices] * splits)
        for size in range(2, min(sizes[0] if sizes else largest, room + 1, most - vertices) + 1):
            if not sizes:
                budget.report("component sizes", size, largest)
            symmetries = math.factorial(size) * (sizes.count(size) + 1)
            rest = extend((size, *sizes), vertices + size, room - size + 1, splits // symmetries)
            total += connected[size].mul_low(rest, room - size + 2).left_shift(size - 1)
        return total

    total = extend((), 0, degree, math.factorial(most))
    return [fmpq(total[edges], math.perm(n, most) * math.factorial(most)) for edges in range(degree + 1)]
