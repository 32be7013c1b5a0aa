"""Exact numbers with one square root. Standardizing an edge at probability p brings in √(p(1 − p))."""

import math
import numbers
import operator
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

_LARGEST_SQUARE_TRIED = 1000
"""Taking squares out of a radicand only makes it easier to read, so large ones are left in."""


def _comparison(relation: Callable[[Any, Any], bool]) -> Callable[[Any, Any], Any]:
    def method(self: "Surd", other: Any) -> Any:
        if not isinstance(other, Surd | numbers.Real):
            return NotImplemented
        difference = self - other
        if isinstance(difference, Surd):  # Its sign is that of the larger of its two terms.
            rational, factor = difference.rational, difference.factor
            difference = rational * abs(rational) + factor * abs(factor) * difference.radicand
        return relation(difference, 0)

    return method


@dataclass(frozen=True, repr=False)
class Surd:
    """The irrational number ``rational + factor * sqrt(radicand)``. A result that is rational is a `Fraction`.

    It does exact arithmetic with fractions, and with surds of the same radicand; `float` rounds it. In a symbolic
    moment, `factor` is a function of q, and calling the surd evaluates it.

    Examples
    --------
    >>> root = square_root(Fraction(3, 16))
    >>> root, root**2, root < 0.5, float(4 * root)
    (1/4*sqrt(3), Fraction(3, 16), True, 1.7320508075688772)
    """

    rational: Any
    factor: Any
    radicand: int

    def _with(self, rational: Any, factor: Any) -> Any:
        return rational if factor == 0 else Surd(rational, factor, self.radicand)

    def _parts(self, other: Any) -> tuple[Any, Any]:
        if not isinstance(other, Surd):
            return other, 0
        if other.radicand != self.radicand:
            raise ValueError(f"{self} and {other} have different roots; convert them with float()")
        return other.rational, other.factor

    def __add__(self, other: Any) -> Any:
        if isinstance(other, float):
            return float(self) + other
        rational, factor = self._parts(other)
        return self._with(self.rational + rational, self.factor + factor)

    def __mul__(self, other: Any) -> Any:
        if isinstance(other, float):
            return float(self) * other
        rational, factor = self._parts(other)
        return self._with(
            self.rational * rational + self.factor * factor * self.radicand,
            self.rational * factor + self.factor * rational,
        )

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Any:
        return self * -1

    def __abs__(self) -> Any:
        return -self if self < 0 else self

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __truediv__(self, other: Any) -> Any:
        return self * (Fraction(1) / other)

    def __rtruediv__(self, other: Any) -> Any:
        norm = self.rational**2 - self.factor**2 * self.radicand
        return self._with(self.rational / norm, -self.factor / norm) * other

    def __pow__(self, power: int) -> Any:
        return math.prod([self if power > 0 else 1 / self] * abs(power), start=Fraction(1))

    __lt__, __le__, __gt__, __ge__ = map(_comparison, (operator.lt, operator.le, operator.gt, operator.ge))

    def __call__(self, q: int) -> Any:
        return self._with(self.rational(q), self.factor(q))

    def approximation(self, digits: int) -> Fraction:
        """A fraction with a relative error below 10^−digits."""
        scale = 10 ** (digits + 1)
        term = self.factor * Fraction(math.isqrt(self.radicand * scale**2), scale)
        if self.rational * self.factor >= 0:
            return self.rational + term
        return (self.rational**2 - self.factor**2 * self.radicand) / (self.rational - term)  # Nothing cancels here.

    def __float__(self) -> float:
        return float(self.approximation(30))

    def __repr__(self) -> str:
        factor = str(self.factor)
        term = f"{f'({factor})' if ' ' in factor else factor}*sqrt({self.radicand})"
        return term if self.rational == 0 else f"{self.rational} + {term}".replace("+ -", "- ")


Exact: TypeAlias = Fraction | Surd


def square_root(value: Fraction) -> Exact:
    """The square root of a fraction that is not negative."""
    radicand, factor = value.numerator * value.denominator, Fraction(1, value.denominator)
    if (root := math.isqrt(radicand)) ** 2 == radicand:
        return root * factor
    for small in range(2, min(root, _LARGEST_SQUARE_TRIED) + 1):
        while radicand % small**2 == 0:
            radicand, factor = radicand // small**2, factor * small
    return Surd(Fraction(0), factor, radicand)
