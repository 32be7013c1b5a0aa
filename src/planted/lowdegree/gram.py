"""The best polynomial of a given degree, where monomials are correlated: against a planted null, and for recovery.

The laws ignore the numbering of the vertices, so the best polynomial combines the counts of shapes, rooted at the
vertices that the question is about. With G the mean products of these counts and c the means to be matched, it has the
coefficients G⁺c and the mean square cᵀG⁺c.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat, fmpz_mat, nmod_mat

from planted.lowdegree.chances import mean_products, within_reach
from planted.lowdegree.exact import over_one_denominator, to_fraction
from planted.lowdegree.nulls import deviation
from planted.lowdegree.plans import MAX_SECONDS
from planted.lowdegree.surds import Exact
from planted.models import Model
from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.shapes.covers import MAX_MARKED_DEGREE, sum_over_covers
from planted.shapes.rooted import Family, RootedShape, family_of

ANY_DEGREE_VERTICES = 6
"""With so few vertices all graphs can be listed, so that any degree is within reach."""

_PRIME = 2**61 - 1


@dataclass(frozen=True, eq=False)
class Combination:
    """The sum, over a family's shapes, of ``numerators / denominator`` times the shape's copies in a graph."""

    family: Family
    n: int
    numerators: Array
    denominator: int

    def signed_coefficients(self, p: Fraction) -> dict[RootedShape, Exact]:
        """The same polynomial in signed counts at `p`: each edge is p + √(p(1 − p)) Y."""
        family, copies = self.family, self.family.copies(self.n)
        totals = family.spread_to_subsets(self.numerators * copies, p)
        denominator = self.denominator * p.denominator**family.degree
        return {
            shape: to_fraction(fmpq(total, count * denominator)) * deviation(p) ** shape.degree
            for shape, total, count in zip(family.shapes, totals, copies, strict=True)
        }


def _solving_seconds(model: Model, roots: int, degree: int) -> float:
    """A rough count of work. The exact solution's length grows with the shapes, and with the digits of the model."""
    bits_per_edge = model.n.bit_length() + mean_products(model, family_of(0, 2, model.n))[1].bit_length() / 2
    return 1.4e-13 * len(family_of(roots, degree, model.n)) ** 3.5 * (degree * bits_per_edge) ** 2


def reaches(model: Model, roots: int, degree: int) -> bool:
    """Whether `project` would take at most a few minutes."""
    if degree > MAX_MARKED_DEGREE[roots] and model.n > ANY_DEGREE_VERTICES:
        return False
    edges = min(2 * degree, math.comb(model.n, 2)) if degree <= MAX_MARKED_DEGREE[roots] else math.comb(model.n, 2)
    return within_reach(model, edges, 0) and _solving_seconds(model, roots, degree) <= MAX_SECONDS


def _mean_counts(model: Model, family: Family) -> tuple[Array, int]:
    """The mean number of copies of each shape, wherever the roots are, as integers and one denominator."""
    chances, denominator = mean_products(model, family_of(0, family.degree, model.n))
    return chances[family.bare] * family.copies(model.n), denominator


def _gram_by_unions(model: Model, family: Family, budget: Budget) -> tuple[Array, int]:
    """Two copies are both in the graph exactly when their union is."""
    unions = family_of(family.roots, 2 * family.degree, model.n)
    counts, denominator = _mean_counts(model, unions)
    return sum_over_covers(family, unions, counts, budget), denominator


def _gram_by_graphs(model: Model, family: Family) -> tuple[Array, int]:
    """Sum over all graphs on a few vertices. Their law follows from the mean counts by inclusion and exclusion."""
    graphs = family_of(family.roots, math.comb(model.n, 2), model.n)
    means, denominator = _mean_counts(model, graphs)
    law = graphs.spread_to_subsets(means, Fraction(-1))
    shapes = np.eye(len(graphs), dtype=np.int64)[:, graphs.index_of(family.forms)]
    counts = graphs.sum_over_subsets(shapes).T.astype(object)
    gram = fmpz_mat((counts * law).tolist()) * fmpz_mat(counts.T.tolist())
    return np.array([list(map(int, row)) for row in gram.tolist()], object), denominator


def _pivots(reduced: Any, rank: int) -> list[int]:
    return [next(i for i, entry in enumerate(row) if entry) for row in reduced.tolist()[:rank]]


def _solve(gram: Array, means: Array) -> list[Any] | None:
    """A solution of G f = c, in integers G and c; None if there is none.

    G is singular where some polynomial is zero on all of the model's graphs. Columns that span the rest are found
    modulo a prime, which is quick, and the solution is checked in full.
    """
    whole, wanted = fmpz_mat(gram.tolist()), fmpz_mat(len(means), 1, means.tolist())
    for reduce in (nmod_mat(whole, _PRIME).rref, fmpq_mat(whole).rref):
        kept = _pivots(*reduce())
        rows = np.column_stack([gram[np.ix_(kept, kept)], means[kept]])
        rows //= np.gcd.reduce(rows, axis=1, keepdims=True)
        found = fmpq_mat(fmpz_mat(rows[:, :-1].tolist())).solve(fmpq_mat(rows[:, -1:].tolist()), "dixon")
        known = dict(zip(kept, found.entries(), strict=True))
        solution = [known.get(index, fmpq(0)) for index in range(len(means))]
        if len(kept) == len(means) or fmpq_mat(whole) * fmpq_mat(len(means), 1, solution) == fmpq_mat(wanted):
            return solution
    return None


def project(
    family: Family, model: Model, chances: tuple[Array, int], budget: Budget
) -> tuple[list[Fraction], Combination]:
    """cᵀG⁺c for each degree at which it is finite, and the polynomial of the last of them.

    G is taken under `model`. `chances` gives c for one copy of each shape, as `mean_products` does.
    """
    marked = family.degree <= MAX_MARKED_DEGREE[family.roots]
    gram, gram_scale = _gram_by_unions(model, family, budget) if marked else _gram_by_graphs(model, family)
    means, mean_scale, values = chances[0] * family.copies(model.n), chances[1], []
    for degree in range(family.degree + 1):
        budget.report("degrees", degree, family.degree)
        size = int(np.count_nonzero(family.degrees <= degree))
        if (solution := _solve(gram[:size, :size], means[:size])) is None:
            break
        numerators, denominator = over_one_denominator(solution + [0] * (len(family) - size))
        best = Combination(family, model.n, numerators * gram_scale, denominator * mean_scale)
        values.append(to_fraction(fmpq(best.numerators.dot(means), best.denominator * mean_scale)))
    return values, best
