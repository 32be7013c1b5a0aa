"""The records that an advantage is reported in."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from functools import cached_property
from typing import cast

from planted.lowdegree.exact import to_decimal, to_text
from planted.lowdegree.moments import moments_of
from planted.lowdegree.nulls import forced_sign, null_name
from planted.lowdegree.polynomial import CONSTANT, Polynomial
from planted.lowdegree.surds import Exact
from planted.lowdegree.weights import BoundWeights
from planted.models import LabelModel, Model, MultipleCliques
from planted.shapes import Shape, all_shapes

_RANKED_DEGREE = 8
_SMALL = Fraction(1, 100)
_LARGE = 100


@dataclass(frozen=True)
class Contribution:
    """What the copies of one shape add to Adv²: `value` is ``copies * weight**2``. The weight is λ, or w in a bound."""

    shape: Shape
    copies: int
    weight: Exact
    value: Fraction

    def __repr__(self) -> str:
        return f"Contribution({self.shape}: {to_text(self.value, 6)})"


def ranked(shapes: Iterable[Shape], n: int, weigh: Callable[[Shape], Exact]) -> tuple[Contribution, ...]:
    """The contributions of `shapes` that are not zero, largest first."""
    weights = ((shape, shape.copies(n), weigh(shape)) for shape in shapes)
    found = (Contribution(shape, copies, weight, copies * weight**2) for shape, copies, weight in weights if weight)
    return tuple(sorted(found, key=lambda item: item.value, reverse=True))


@dataclass(frozen=True, repr=False)
class _ByDegree(ABC):
    model: Model
    degree: int
    versus: int | None
    by_degree: tuple[Fraction | float, ...]
    null_p: Fraction

    @property
    def null(self) -> str:
        """The name of the null model, such as ``G(n, 1/2)``."""
        return null_name(self.null_p) if self.versus is None else f"the same model with q={self.versus}"

    @property
    def excess(self) -> Fraction | float:
        """The value less 1, exactly. It is often too small to show in the value's own digits."""
        return self.by_degree[-1] - 1

    @property
    def separation(self) -> Decimal:
        """√excess. No polynomial of this degree moves its mean by more standard deviations of the null (Lemma 4.1)."""
        if isinstance(self.excess, float):
            return Decimal(self.excess)
        return to_decimal(self.excess, 40).sqrt(Context(20, Emin=MIN_EMIN, Emax=MAX_EMAX))

    @property
    def ranked_degree(self) -> int:
        """The most edges of a shape in `contributions`."""
        return min(self.degree, _RANKED_DEGREE)

    @property
    @abstractmethod
    def contributions(self) -> tuple[Contribution, ...]:
        """The shapes with up to `ranked_degree` edges, by what they add, largest first."""

    @property
    def meaning(self) -> str:
        """What the number does and does not show, in plain words."""
        if self.excess == math.inf:
            return (
                "The advantage is infinite: some polynomial of this degree is zero on every graph that the null can "
                "produce, and has a nonzero mean under the model. That alone does not prove that a good test exists."
            )
        if self.excess <= _SMALL:
            return (
                f"Small: no polynomial of degree {self.degree} separates the two, even weakly. "
                "That is evidence of hardness, not a proof of it."
            )
        if self.excess <= _LARGE:
            return (
                "Moderate: at this size it neither rules out a test nor proves that one exists. If it stays bounded "
                f"as n grows, no polynomial of degree {self.degree} separates the two strongly, which is evidence of "
                "hardness."
            )
        return (
            "Large: this gives no evidence of hardness. It does not prove that a test exists, since rare graphs can "
            "make an advantage large, and a test also needs a small variance under the model."
        )

    def __float__(self) -> float:
        return float(to_text(self.by_degree[-1]))

    def __repr__(self) -> str:
        small = f" = 1 + {to_text(self.excess, 6)}" if 0 < self.excess <= _SMALL else ""
        value = to_text(self.by_degree[-1], 10)
        return f"{type(self).__name__}({self.model} against {self.null}, degree {self.degree}: {value}{small})"


@dataclass(frozen=True, repr=False)
class Advantage(_ByDegree):
    """The exact Adv²≤D of equation 1.

    Attributes
    ----------
    model : Model
    degree : int
        D, or the number of vertex pairs if that is less.
    versus : int or None
        The number of classes in the null model; None for G(n, p).
    by_degree : tuple of Fraction
        Adv² at degree 0, 1, ..., `degree`. An infinite entry is ``math.inf``.
    null_p : Fraction
        The null's p. Edges are standardized at it, as Y = (edge − p)/√(p(1 − p)).
    """

    _best: Mapping[Shape, Exact] | None = field(default=None, compare=False)

    @property
    def advantage_squared(self) -> Fraction | float:
        """Adv²≤D."""
        return self.by_degree[-1]

    @property
    def least_refuter_mean_square(self) -> Fraction | float | None:
        """1/excess: the least E[f²] of any f of this degree with null mean 0 and f ≥ 1 on all the model's graphs.

        This is Proposition 2.14 in numbers. It is infinite if there is no such f, and None if the advantage is.
        """
        return None if self.excess == math.inf else 1 / self.excess if self.excess else math.inf

    @cached_property
    def contributions(self) -> tuple[Contribution, ...]:
        """The shapes with up to `ranked_degree` edges, by what they add, largest first.

        Against a planted null there are none: signed counts are then correlated, and Adv² is no sum over shapes.
        """
        if self.versus is not None:
            return ()
        shapes = all_shapes(self.ranked_degree, vertices=self.model.n)
        return ranked(shapes, self.model.n, moments_of(self.model, self.null_p))

    @cached_property
    def polynomial(self) -> Polynomial:
        """An f that attains the advantage, scaled so that E_P[f] = E_Q[f²] = Adv². It can be listed to degree 12."""
        if self.excess == math.inf:
            raise ValueError("the advantage is infinite, so no polynomial attains it")
        shapes = [CONSTANT, *all_shapes(self.degree, vertices=self.model.n)]
        values = map(self._best.__getitem__ if self._best else moments_of(self.model, self.null_p), shapes)
        terms = {shape: value for shape, value in zip(shapes, values, strict=True) if value}
        return Polynomial(self.model.n, terms, self.null_p)


@dataclass(frozen=True, repr=False)
class AdvantageBound(_ByDegree):
    """Proposition 4.2's upper bound on Adv²≤D, exactly. Its attributes are those of `Advantage`."""

    @property
    def bound(self) -> Fraction:
        """The sum of w² in equation 4."""
        return cast(Fraction, self.by_degree[-1])

    @cached_property
    def weights(self) -> BoundWeights:
        """w, ŵ and M at p = 1/2. At another p, each edge multiplies w and ŵ by the |Y| of a pair within a class."""
        return BoundWeights(cast(LabelModel, self.model).q, cast(int, self.versus))

    @cached_property
    def contributions(self) -> tuple[Contribution, ...]:
        """The shapes with up to `ranked_degree` edges, by what they add to the bound, largest first."""
        n, size = self.model.n, abs(forced_sign(self.null_p, cliques=isinstance(self.model, MultipleCliques)))
        shapes = all_shapes(self.ranked_degree, vertices=n)
        return ranked(shapes, n, lambda shape: size**shape.degree * self.weights.w(shape))
