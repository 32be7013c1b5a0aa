"""Exact numbers on their way between flint, which computes with them, `Fraction`, and print."""

import numbers
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from planted.lowdegree.surds import Exact, Surd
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


def over_one_denominator(values: Iterable[Any]) -> tuple[Array, int]:
    """Flint rationals as Python integers, and their least common denominator."""
    numerators, denominator = fmpq_mat([list(values)]).numer_denom()
    return objects(map(int, numerators.entries())), int(denominator)


def objects(values: Iterable[Any]) -> Array:
    """A vector of Python objects. `numpy.array` would take polynomials apart as sequences."""
    return np.fromiter(values, object)


def to_decimal(value: Exact, digits: int = 20) -> Decimal:
    """`value` correctly rounded to `digits` significant digits, however large or small it is.

    Examples
    --------
    >>> to_decimal(Fraction(10**400, 3), 4)
    Decimal('3.333E+399')
    """
    if isinstance(value, Surd):
        value = value.approximation(2 * digits + 20)
    # Only the leading digits are converted, and a last odd digit stands for whatever remains.
    top, bottom = abs(value.numerator), value.denominator
    shift = digits + 3 - int((top.bit_length() - bottom.bit_length()) * 0.30102999566)
    leading, rest = divmod(top * 10 ** max(shift, 0), bottom * 10 ** max(-shift, 0))
    context = Context(digits, Emin=MIN_EMIN, Emax=MAX_EMAX)
    rounded = context.create_decimal(f"{'-' * (value < 0)}{10 * leading + (rest > 0)}e{-shift - 1}").normalize(context)
    return Decimal(int(rounded)) if rounded.adjusted() < digits and rounded == int(rounded) else rounded


def to_text(value: Exact | Decimal | float, digits: int = 20) -> str:
    """`value` as a decimal string, or ``inf``."""
    if value == float("inf"):
        return "inf"
    return str(to_decimal(value if isinstance(value, Surd) else Fraction(value), digits)).lower()


def to_fraction_text(value: Fraction | float) -> str:
    """`value` as ``numerator/denominator``, or ``inf``. Python itself refuses to print more than 4,300 digits."""
    return str(value if isinstance(value, float) else to_flint(value))
