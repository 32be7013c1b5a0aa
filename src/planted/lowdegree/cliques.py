"""The sum of λ² by number of edges, for planted cliques. No shape is listed, so high degrees are in reach.

In these models a moment depends only on the sizes of the shape's components. In every polynomial, x marks edges.
"""

import math
from typing import Any

import numpy as np
from flint import fmpq, fmpz, fmpz_poly

from planted.lowdegree.exact import objects
from planted.lowdegree.moments import placements
from planted.runtime.budget import Budget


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
    """Entry v counts the connected graphs on v labeled vertices, by their edges past the v − 1 of a tree."""
    counts = [fmpz_poly(0), fmpz_poly(1)]
    attached = [fmpz_poly(0)]  # The same, with a nonempty set of edges to one outside vertex.
    for v in range(2, most + 1):
        budget.report("connected graphs", v, most)
        length = degree - v + 2
        attached.append(counts[-1].mul_low(fmpz_poly([math.comb(v - 1, i) for i in range(1, v)]), length))
        counts.append(sum(math.comb(v - 2, i - 1) * attached[i].mul_low(counts[v - i], length) for i in range(1, v)))
    return counts


def covering_cliques(n: int, q: int, degree: int, budget: Budget) -> list[Any]:
    """For MC(n, q), where a subgraph of v vertices and c components has λ² = q^(2c − 2v)."""
    most, square = min(n, 2 * degree), fmpz(q) ** 2
    connected = _connected_graphs(min(n, degree + 1), degree, budget)
    # Entry v weighs the graphs on v labeled vertices, none isolated, by q^2c. It starts at x^⌈v/2⌉.
    covers = [fmpz_poly(1), fmpz_poly(0)]
    total = fmpz_poly(1) * square ** min(most, 1)
    for v in range(2, most + 1):
        budget.report("subgraphs", v, most)
        lowest, cover = (v + 1) // 2, fmpz_poly(0)
        for size in range(2, min(v, degree + 1) + 1):
            start = size - 1 + (v - size + 1) // 2
            if start <= degree:
                part = connected[size].mul_low(covers[v - size], degree + 1 - start)
                cover += (part * math.comb(v - 1, size - 1)).left_shift(start - lowest)
        covers.append(cover * square)
        total = total * square + (covers[v] * math.comb(n, v)).left_shift(lowest)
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
