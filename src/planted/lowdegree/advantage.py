"""The low-degree advantage, and the paper's bound on it."""

import math
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import accumulate, count
from typing import Any, cast

from planted.lowdegree import gram
from planted.lowdegree.chances import mean_products
from planted.lowdegree.exact import to_fraction
from planted.lowdegree.moments import require_moments
from planted.lowdegree.nulls import forced_sign, null_p_of, own_p
from planted.lowdegree.plans import plan_for, strengthened
from planted.lowdegree.results import Advantage, AdvantageBound
from planted.lowdegree.weights import largest_bound_degree, squared_weights
from planted.models import LabelModel, Model, MultipleCliques, PlantedColoring
from planted.runtime.arguments import as_integer
from planted.runtime.budget import Budget, Progress
from planted.shapes import as_shape
from planted.shapes.rooted import family_of


def checked_degree(model: Model, degree: int) -> int:
    """`degree`, cut to the number of vertex pairs, for a model that has exact moments."""
    require_moments(model)
    return min(as_integer(degree, "the degree D", 0), math.comb(model.n, 2))


def out_of_reach(degree: int, job: str, largest: int) -> ValueError:
    """The refusal of a degree that would take too long."""
    return ValueError(f"degree {degree} is out of reach for {job}; the largest that works is {largest}")


def require_reach(degree: int, job: str, reaches: Callable[[int], bool]) -> None:
    """Refuse a degree that is out of reach, and name the largest that is not."""
    if not reaches(degree):
        raise out_of_reach(degree, job, next(lower for lower in count() if not reaches(lower + 1)))


def require_two_plantings(model: Model, null_p: float | Fraction | None = None) -> int:
    """The q of a model that can be set against itself with another number of classes."""
    if null_p is not None:
        raise ValueError("the null is either another planting or G(n, p): give versus or the null's p, not both")
    if type(model) not in (MultipleCliques, PlantedColoring):  # A subclass may have changed the table.
        raise ValueError(f"versus is for the models cliques and coloring only, got {type(model).__name__}")
    return cast(LabelModel, model).q


def _null_classes(model: Model, versus: int | Model) -> int:
    if not isinstance(versus, Model):
        return as_integer(versus, "versus", 1)
    require_moments(versus)
    if type(versus) is not type(model) or versus.n != model.n or own_p(versus) != own_p(model):
        raise ValueError(f"versus must differ from {model} only in q, got {versus}")
    return require_two_plantings(versus)


def _running_totals(sums: list[Any], degree: int) -> tuple[Fraction, ...]:
    totals = tuple(map(to_fraction, accumulate(sums)))
    return totals + totals[-1:] * (degree + 1 - len(totals))


def advantage_squared(
    model: Model,
    degree: int,
    *,
    versus: int | Model | None = None,
    null_p: float | Fraction | None = None,
    progress: Progress | None = None,
) -> Advantage:
    """How well a polynomial of degree D can tell a model from G(n, p), or from another planting, exactly.

    The advantage (equation 1, Remark 4.3) is the largest mean under the model of a polynomial whose mean square is 1
    under the other distribution, the null. A value near 1 is evidence that no efficient test tells the two apart.

    The cost hardly depends on n. It is polynomial in D for one clique or for cliques that cover the graph, and grows
    about fourfold with each degree where shapes must be listed. For a `LabelModel` that work then serves every n and
    q. A degree that would take more than a few minutes is refused at once, with the largest that works.

    Parameters
    ----------
    model : Model
        Any model whose edges are independent given its labels.
    degree : int
        D, the highest degree of a polynomial.
    versus : int or Model, optional
        For `MultipleCliques` and `PlantedColoring`: the null, which is the same model with q + ℓ classes (Section
        2.1.3), or that number. The degree is then at most 6, unless n is at most 6.
    null_p : number, optional
        The p of the null G(n, p). By default it is the model's `p`, a block model's mean density, or else 1/2.
    progress : callable, optional

    Examples
    --------
    >>> from planted.models import MultipleCliques, QuietColoring
    >>> advantage_squared(QuietColoring(10**6, 10**5), 6)
    Advantage(QuietColoring(n=1000000, q=100000) against G(n, 1/2), degree 6: 1.000000672 = 1 + 6.71872e-7)
    >>> advantage_squared(MultipleCliques(3, 2), 2, versus=3).advantage_squared
    Fraction(81, 74)
    """
    top, budget = checked_degree(model, degree), Budget(progress=progress)
    p = null_p_of(model, null_p)
    if versus is not None:
        require_two_plantings(model, null_p)
        return _against_planting(model, top, _null_classes(model, versus), p, budget)
    if not (plan := plan_for(model, p)).reaches(top):
        raise out_of_reach(degree, str(model), plan.largest_degree())
    return Advantage(model, top, None, _running_totals(plan.run(top, budget), top), p)


def _against_planting(model: Model, degree: int, versus: int, p: Fraction, budget: Budget) -> Advantage:
    null = replace(cast(LabelModel, model), q=versus)
    job = "the true advantage between two plantings (the bound reaches further)"
    require_reach(degree, job, partial(gram.reaches, null, 0))
    budget.report("shapes")
    family = family_of(0, degree, model.n)
    finite, best = gram.project(family, null, mean_products(model, family), budget)
    values: tuple[Fraction | float, ...] = (*finite, *[math.inf] * (degree + 1 - len(finite)))
    terms = best.signed_coefficients(p) if len(finite) > degree else {}
    return Advantage(model, degree, versus, values, p, {as_shape(shape.edges): c for shape, c in terms.items()})


def advantage_bound(
    model: Model, degree: int, *, versus: int | Model, progress: Progress | None = None
) -> AdvantageBound:
    """Proposition 4.2's upper bound on Adv²≤D of MC(n, q) against MC(n, versus), as an exact fraction.

    The cost hardly depends on n, and grows about sevenfold with each degree, up to 14. The proposition divides by zero
    once the complete graph on versus + 1 vertices fits in the graph and the degree; that is a ValueError.

    Examples
    --------
    >>> from planted.models import MultipleCliques
    >>> result = advantage_bound(MultipleCliques(3, 2), 2, versus=3)
    >>> result.bound, result.weights.w("edge")
    (Fraction(307, 256), Fraction(1, 4))
    """
    top, versus = checked_degree(model, degree), _null_classes(model, versus)
    q, largest, singular = require_two_plantings(model), largest_bound_degree(model.n), math.comb(versus + 1, 2)
    if model.n > versus and singular <= min(top, largest + 1):
        raise ValueError(
            f"Proposition 4.2 divides by zero from degree {singular}, because K{versus + 1} cannot be colored with "
            f"{versus} colors; the largest degree that works is {singular - 1}"
        )
    if top > largest:
        raise out_of_reach(degree, "Proposition 4.2", largest)
    p = null_p_of(model, None)
    sums = squared_weights(model.n, q, versus, top, Budget(progress=progress))
    strength = forced_sign(p, cliques=isinstance(model, MultipleCliques)) ** 2
    return AdvantageBound(model, top, versus, _running_totals(strengthened(sums, strength), top), p)
