"""The chance that a model's graph holds a given copy of each shape of a family.

If the shapes have roots, the event includes the *target*: two roots are in one class, or one root is in the clique.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any, cast

import numpy as np
from flint import fmpq, fmpz_poly

from planted.lowdegree.exact import over_one_denominator, to_flint
from planted.lowdegree.moments import contraction_of, placements
from planted.lowdegree.nulls import own_p
from planted.lowdegree.plans import MAX_SECONDS, shape_seconds
from planted.models import BlockModel, LabelModel, Model
from planted.models.cliques import DisjointCliques
from planted.runtime.jit import Array
from planted.shapes.rooted import Family

_ALL_SHAPES_COST = {0: 3, 2: 20}
"""By the number of roots, the time for a whole family over that for the shapes which an advantage needs."""


def _needs_contraction(model: Model) -> bool:
    """Whether a pair's chance of an edge depends on more than whether the two share a class."""
    return isinstance(model, BlockModel) or (isinstance(model, LabelModel) and len(model.law()[0]) > 1)


def within_reach(model: Model, degree: int, roots: int) -> bool:
    """Whether `mean_products` can sum over the model's labels for shapes of `degree` edges in a few minutes."""
    if not _needs_contraction(model):
        return True
    sums = contraction_of(cast(LabelModel | BlockModel, model), Fraction(0))[0]
    return _ALL_SHAPES_COST[roots] * shape_seconds(sums, model.n, degree + (roots == 2)) <= MAX_SECONDS


def _by_contraction(model: LabelModel | BlockModel, family: Family, center: Fraction) -> tuple[Array, int]:
    sums, scale = contraction_of(model, center)
    q, target = getattr(model, "q", 0), ((0, 1),) * (family.roots == 2)

    def at_q(value: Any) -> Any:
        return fmpz_poly(value)(q)

    per_edge, per_vertex = to_flint(scale) / at_q(sums.edge_scale), fmpq(1, at_q(sums.vertex_scale))
    return over_one_denominator(
        at_q(sums.total(shape.edges, target)) * per_edge**shape.degree * per_vertex**shape.vertices
        for shape in family.shapes
    )


def _by_classes(
    family: Family, together: Callable[[list[int]], Any], gain: Fraction, outside: Fraction
) -> tuple[Array, int]:
    """Each factor is `outside`, plus `gain` within a class. Multiplied out, the gains of a subset of the edges come
    with the chance `together` that each of its components lies within a class."""
    rows = np.column_stack([family.degrees.astype(np.uint8), family.group_sizes()])
    distinct, which = np.unique(rows.view(f"V{rows.shape[1]}").ravel(), return_inverse=True)
    terms, denominator = over_one_denominator(
        to_flint(gain) ** edges * together([size for size in sizes if size]) for edges, *sizes in distinct.tolist()
    )
    if outside == 0:
        return terms[which], denominator
    return family.sum_over_subsets(terms[which], outside), denominator * outside.denominator**family.degree


def mean_products(model: Model, family: Family, center: Fraction = Fraction(0)) -> tuple[Array, int]:
    """For one copy of each shape, the mean of the product of edge − `center`, times the target if there are roots.

    The means are given as integers and one denominator.
    """
    if _needs_contraction(model):
        return _by_contraction(cast(LabelModel | BlockModel, model), family, center)
    if isinstance(model, LabelModel):
        (classes,), (outside, inside) = model.law()
        return _by_classes(
            family, lambda sizes: fmpq(1, classes ** (sum(sizes) - len(sizes))), inside - outside, outside - center
        )
    ways, p = placements(*cast(DisjointCliques, model).layout), own_p(model)
    return _by_classes(family, lambda sizes: fmpq(ways(sizes), math.perm(model.n, sum(sizes))), 1 - p, p - center)
