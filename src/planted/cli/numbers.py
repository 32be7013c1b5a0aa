"""Numbers as people type them. Each function is the type of an option, and its error says what was wanted."""

from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

_MAX_DIGITS = 100


def count(text: str) -> int:
    """A whole number, typed as 1000000, 1_000_000 or 1e6."""
    with suppress(ArithmeticError, ValueError):
        value = Decimal(text)
        if value.adjusted() < _MAX_DIGITS and value == int(value):
            return int(value)
    raise ValueError(f"{text!r} is not a whole number such as 1000 or 1e3, of at most {_MAX_DIGITS} digits")


def _at_least(least: int, text: str) -> int:
    if (value := count(text)) < least:
        raise ValueError(f"it must be at least {least}, got {text}")
    return value


def positive(text: str) -> int:
    """A whole number from 1."""
    return _at_least(1, text)


def natural(text: str) -> int:
    """A whole number from 0."""
    return _at_least(0, text)


def seconds(text: str) -> float:
    """A time, typed as a number with no unit."""
    with suppress(ValueError):
        if (value := float(text)) >= 0:
            return value
    raise ValueError(f"{text!r} is not a number of seconds, such as 0.5 or 600")


def probability(text: str) -> float:
    """A number, typed as 0.25 or 1/4."""
    try:
        return float(Fraction(text)) if "/" in text else float(text)
    except (ArithmeticError, ValueError):
        raise ValueError(f"{text!r} is not a number such as 0.25 or 1/4") from None
