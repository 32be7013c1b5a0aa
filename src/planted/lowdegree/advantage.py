"""The low-degree advantage, and the paper's bound on it."""

import math
from fractions import Fraction
from itertools import accumulate
from typing import Any, cast

from planted.lowdegree import gram
from planted.lowdegree.exact import to_fraction
from planted.lowdegree.moments import require_moments
from planted.lowdegree.plans import plan_for
from planted.lowdegree.results import Advantage, AdvantageBound
from planted.lowdegree.weights import largest_bound_degree, squared_weights
from planted.models import LabelModel, Model, MultipleCliques, PlantedColoring
from planted.runtime.arguments import as_integer
from planted.runtime.budget import Budget, Progress


def _checked_degree(model: Model, degree: int) -> int:
    require_moments(model)
    return min(as_integer(degree, "the degree D", 0), math.comb(model.n, 2))


def out_of_reach(degree: int, job: str, largest: int) -> ValueError:
    """The refusal of a degree that would take too long."""
    return ValueError(f"degree {degree} is out of reach for {job}; the largest that works is {largest}")


def require_two_plantings(model: Model) -> int:
    """The q of a model that can be set against itself with another number of classes."""
    if type(model) not in (MultipleCliques, PlantedColoring):  # A subclass may have changed the table.
        raise ValueError(f"versus is for the models cliques and coloring only, got {type(model).__name__}")
    return cast(LabelModel, model).q


def _null_classes(model: Model, versus: int | Model) -> int:
    if not isinstance(versus, Model):
        return as_integer(versus, "versus", 1)
    require_moments(versus)
    if type(versus) is not type(model) or versus.n != model.n:
        raise ValueError(f"versus must differ from {model} only in q, got {versus}")
    return require_two_plantings(versus)


def _running_totals(sums: list[Any], degree: int) -> tuple[Fraction, ...]:
    totals = tuple(map(to_fraction, accumulate(sums)))
    return totals + totals[-1:] * (degree + 1 - len(totals))


def advantage_squared(
    model: Model, degree: int, *, versus: int | Model | None = None, progress: Progress | None = None
) -> Advantage:
    """The exact Adv²≤D of a model against G(n, 1/2) (equation 1, Remark 4.3), or against another planting.

    The cost hardly depends on n. It is polynomial in D for one clique or for cliques that cover the graph, and grows
    about fourfold with each degree where shapes must be listed. For a `LabelModel` that work then serves every n and
    q. A degree that would take more than a few minutes is refused at once, with the largest that works.

    Parameters
    ----------
    model : Model
        Any model whose edges are independent given its labels.
    degree : int
        D.
    versus : int or Model, optional
        For `MultipleCliques` and `PlantedColoring`: the null, which is the same model with q + ℓ classes (Section
        2.1.3), or that number. The degree is then at most 6, unless n is at most 6.
    progress : callable, optional

    Examples
    --------
    >>> from planted.models import MultipleCliques, QuietColoring
    >>> advantage_squared(QuietColoring(10**6, 10**5), 6)
    Advantage(QuietColoring(n=1000000, q=100000), degree 6: 1.000000672 = 1 + 6.71872e-7)
    >>> advantage_squared(MultipleCliques(3, 2), 2, versus=3).advantage_squared
    Fraction(81, 74)
    """
    top, budget = _checked_degree(model, degree), Budget(progress=progress)
    if versus is not None:
        return _against_planting(model, top, _null_classes(model, versus), budget)
    if not (plan := plan_for(model)).reaches(top):
        raise out_of_reach(degree, str(model), plan.largest_degree())
    return Advantage(model, top, None, _running_totals(plan.run(min(top, plan.top), budget), top))


def _against_planting(model: Model, degree: int, versus: int, budget: Budget) -> Advantage:
    q = require_two_plantings(model)
    if degree > (largest := gram.largest_degree(model.n)):
        raise out_of_reach(degree, "the true advantage between two plantings (the bound reaches further)", largest)
    finite, best = gram.best_tests(model.n, q, versus, degree, budget)
    sign = 1 if model.cliques else -1
    coefficients = {shape: sign**shape.degree * to_fraction(c) for shape, c in best.items()}
    values: tuple[Fraction | float, ...] = (*map(to_fraction, finite), *[math.inf] * (degree + 1 - len(finite)))
    return Advantage(model, degree, versus, values, coefficients)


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
    top, versus = _checked_degree(model, degree), _null_classes(model, versus)
    q, largest, singular = require_two_plantings(model), largest_bound_degree(model.n), math.comb(versus + 1, 2)
    if model.n > versus and singular <= min(top, largest + 1):
        raise ValueError(
            f"Proposition 4.2 divides by zero from degree {singular}, because K{versus + 1} cannot be colored with "
            f"{versus} colors; the largest degree that works is {singular - 1}"
        )
    if top > largest:
        raise out_of_reach(degree, "Proposition 4.2", largest)
    sums = squared_weights(model.n, q, versus, top, Budget(progress=progress))
    return AdvantageBound(model, top, versus, _running_totals(sums, top))
