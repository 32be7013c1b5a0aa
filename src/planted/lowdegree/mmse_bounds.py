"""Schramm and Wein's bound on low-degree recovery (arXiv:2008.02269), in the form that they use for planted clique.

Suppose that no pair is an edge with a chance above τ < 1. The graph is then the intersection of G(n, τ) with a graph
that carries the labels. Averaging f over the second can only lower E[f²], and leaves a polynomial in independent bits,
whose best correlation with the target x is known:

    Corr² ≤ Σ_β (τ/(1 − τ))^|β| w_β²,   where   w_β = Σ_{α ⊆ β} (−1)^|β − α| Pr[x = 1, given that α is in the graph].

If instead no chance is below some τ > 0, the same holds for the complement.
"""

from fractions import Fraction

import numpy as np

from planted.lowdegree.chances import mean_products
from planted.lowdegree.nulls import own_p
from planted.models import BlockModel, LabelModel, Model
from planted.runtime.budget import Budget
from planted.shapes.rooted import family_of

_SPARE_BITS = 160
"""Conditional chances are rounded, and the bound allows for it. So many spare bits keep that far below 20 digits."""


def _chances(model: Model) -> list[Fraction]:
    if isinstance(model, BlockModel):
        used = [label for label, weight in enumerate(model.weights) if weight]
        return [model.matrix[a][b] for a in used for b in used]
    return list(model.law()[1]) if isinstance(model, LabelModel) else [own_p(model), Fraction(1)]


def noisy_sides(model: Model) -> dict[int, Fraction]:
    """The odds τ/(1 − τ), under 0 if the bound applies to the graph and under 1 if it applies to the complement."""
    chances = _chances(model)
    ceilings = {0: max(chances), 1: 1 - min(chances)}
    return {center: ceiling / (1 - ceiling) for center, ceiling in ceilings.items() if ceiling < 1}


def correlation_bounds(
    model: Model, roots: int, degree: int, center: int, odds: Fraction, budget: Budget
) -> list[Fraction]:
    """The bound on Corr² at each degree, for the graph (`center` 0) or its complement (1)."""
    budget.report("shapes", 0, 4)
    family = family_of(roots, degree, model.n)
    budget.report("chances of shapes", 1, 4)
    plain, plain_scale = mean_products(model, family_of(0, degree, model.n), Fraction(center))
    joint, joint_scale = mean_products(model, family, Fraction(center))
    budget.report("weights of shapes", 3, 4)
    plain, copies = plain[family.bare], family.copies(model.n)
    bits = _SPARE_BITS + (max(copies) * (4 * int(odds) + 4) ** degree * joint_scale // max(joint[0], 1)).bit_length()
    impossible = plain == 0
    given = (joint * plain_scale << bits) // (np.where(impossible, 1, plain) * joint_scale)
    weights = family.sum_over_subsets(given, Fraction(-1))
    for edges in np.unique(family.degrees[impossible]):  # Any value will do for these, so take the one that adds 0.
        given -= np.where(impossible & (family.degrees == edges), weights, 0)
        weights = family.sum_over_subsets(given, Fraction(-1))
    prior = Fraction(joint[0], joint_scale)
    bounds = [prior**2]
    for edges in range(1, degree + 1):
        level = family.degrees == edges
        squares = (abs(weights[level]) + 2**edges) ** 2
        bounds.append(bounds[-1] + odds**edges * Fraction(copies[level].dot(squares), 4**bits))
    return bounds
