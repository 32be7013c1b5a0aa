"""Rational functions of q."""

import math
import numbers
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from flint import fmpz_poly

from planted.models.base import as_fraction


def _operator(combine: Callable[..., tuple[Any, Any]], *, reflected: bool = False) -> Callable[[Any, Any], Any]:
    """The method for which ``combine(a, b, c, d)`` is the numerator and denominator of a/b with c/d."""

    def method(self: "RationalFunction", other: Any) -> Any:
        if not isinstance(other, RationalFunction | numbers.Real):
            return NotImplemented
        left, right = (as_function(other), self) if reflected else (self, as_function(other))
        return RationalFunction(*combine(left.numerator, left.denominator, right.numerator, right.denominator))

    return method


class RationalFunction:
    """A ratio of integer polynomials in q, in lowest terms. Call it for its value; sympy can parse its text.

    Examples
    --------
    >>> f = (1 - 2 * SYMBOL) / SYMBOL**3
    >>> f, f(2), f.degree, f.leading
    ((-2*q + 1)/q**3, Fraction(-3, 8), -2, Fraction(-2, 1))
    """

    def __init__(self, numerator: Any, denominator: Any = 1) -> None:
        top, bottom = fmpz_poly(numerator), fmpz_poly(denominator)
        if bottom == 0:
            raise ZeroDivisionError("division by zero")
        common = top.gcd(bottom) * (1 if bottom[bottom.degree()] > 0 else -1)
        self.numerator, self.denominator = top // common, bottom // common

    @property
    def degree(self) -> int:
        """The power of q at which a function other than zero grows."""
        return self.numerator.degree() - self.denominator.degree()

    @property
    def leading(self) -> Fraction:
        """The coefficient of that power."""
        top, bottom = self._coefficients()
        return Fraction(top[-1] if top else 0, bottom[-1])

    def __call__(self, q: int) -> Fraction:
        return Fraction(int(self.numerator(q)), int(self.denominator(q)))

    __add__ = __radd__ = _operator(lambda a, b, c, d: (a * d + c * b, b * d))
    __mul__ = __rmul__ = _operator(lambda a, b, c, d: (a * c, b * d))
    __sub__ = _operator(lambda a, b, c, d: (a * d - c * b, b * d))
    __rsub__ = _operator(lambda a, b, c, d: (a * d - c * b, b * d), reflected=True)
    __truediv__ = _operator(lambda a, b, c, d: (a * d, b * c))
    __rtruediv__ = _operator(lambda a, b, c, d: (a * d, b * c), reflected=True)

    def __neg__(self) -> "RationalFunction":
        return self * -1

    def __pow__(self, power: int) -> "RationalFunction":
        if not isinstance(power, int):
            return NotImplemented
        top, bottom = self.numerator ** abs(power), self.denominator ** abs(power)
        return RationalFunction(top, bottom) if power >= 0 else RationalFunction(bottom, top)

    def _coefficients(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        return tuple(map(int, self.numerator.coeffs())), tuple(map(int, self.denominator.coeffs()))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, RationalFunction | numbers.Real):
            return NotImplemented
        return self._coefficients() == as_function(other)._coefficients()

    def __hash__(self) -> int:
        constant = max(self.numerator.degree(), self.denominator.degree()) == 0
        return hash(self.leading if constant else self._coefficients())

    def __reduce__(self) -> tuple[Any, ...]:
        return RationalFunction, tuple(map(list, self._coefficients()))

    def __repr__(self) -> str:
        if self.denominator == 1:
            return _text(self.numerator)
        top = _text(self.numerator)
        sign, factors = self.denominator.factor()
        parts = [str(sign)] * (sign != 1) + [_power(_grouped(_text(base)), count) for base, count in factors]
        return f"{_grouped(top)}/{parts[0] if len(parts) == 1 else '(' + '*'.join(parts) + ')'}"


def _power(base: str, count: int) -> str:
    return base if count == 1 else f"{base}**{count}"


def _grouped(text: str) -> str:
    return f"({text})" if " " in text else text


def _text(polynomial: Any) -> str:
    terms = [
        f"{c}*{_power('q', power)}".removeprefix("1*").replace("-1*", "-") if power else str(c)
        for power, c in enumerate(polynomial.coeffs())
        if c
    ]
    return " + ".join(reversed(terms)).replace("+ -", "- ") or "0"


def as_function(value: Any) -> RationalFunction:
    """A number as a constant function; a function as itself."""
    if isinstance(value, RationalFunction):
        return value
    return RationalFunction(*as_fraction(value, "a number in a model").as_integer_ratio())


def common_denominator(functions: list[RationalFunction]) -> tuple[list[Any], Any]:
    """The numerators of `functions` over one denominator, and that denominator."""
    common = fmpz_poly(1)
    for function in functions:
        common *= function.denominator // common.gcd(function.denominator)
    return [function.numerator * (common // function.denominator) for function in functions], common


def product(functions: Any) -> RationalFunction:
    """The product of any number of functions."""
    return math.prod(functions, start=RationalFunction(1))


SYMBOL = RationalFunction([0, 1])
"""The function q."""
