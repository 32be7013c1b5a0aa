"""Exact numbers on their way between flint, which computes with them, `Fraction`, and print."""

import numbers
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq

from planted.runtime.jit import Array


@numbers.Rational.register
@dataclass(frozen=True)
class _LowestTerms:
    """`Fraction` trusts a Rational to be reduced, and so skips a gcd that is slow at thousands of digits."""

    numerator: int
    denominator: int


def to_fraction(value: Any) -> Fraction:
    """A flint rational as a `Fraction`."""
    reduced: Any = _LowestTerms(int(value.p), int(value.q))
    return Fraction(reduced)


def to_flint(value: Fraction | int) -> Any:
    """A `Fraction` as a flint rational."""
    return fmpq(value.numerator, value.denominator)


def objects(values: Iterable[Any]) -> Array:
    """A vector of Python objects. `numpy.array` would take polynomials apart as sequences."""
    return np.fromiter(values, object)


def to_decimal(value: Fraction, digits: int = 20) -> Decimal:
    """`value` correctly rounded to `digits` significant digits, however large or small it is.

    Examples
    --------
    >>> to_decimal(Fraction(10**400, 3), 4)
    Decimal('3.333E+399')
    """
    # Only the leading digits are converted, and a last odd digit stands for whatever remains.
    top, bottom = abs(value.numerator), value.denominator
    shift = digits + 3 - int((top.bit_length() - bottom.bit_length()) * 0.30102999566)
    leading, rest = divmod(top * 10 ** max(shift, 0), bottom * 10 ** max(-shift, 0))
    context = Context(digits, Emin=MIN_EMIN, Emax=MAX_EMAX)
    rounded = context.create_decimal(f"{'-' * (value < 0)}{10 * leading + (rest > 0)}e{-shift - 1}").normalize(context)
    return Decimal(int(rounded)) if rounded.adjusted() < digits and rounded == int(rounded) else rounded


def to_text(value: Fraction | Decimal | float, digits: int = 20) -> str:
    """`value` as a decimal string, or ``inf``."""
    return "inf" if value == float("inf") else str(to_decimal(Fraction(value), digits)).lower()


def to_fraction_text(value: Fraction | float) -> str:
    """`value` as ``numerator/denominator``, or ``inf``. Python itself refuses to print more than 4,300 digits."""
    return str(value if isinstance(value, float) else to_flint(value))
