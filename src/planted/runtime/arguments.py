"""Checks of the arguments that several public functions share."""

import math
import numbers
from typing import Any, SupportsInt, cast


def as_integer(value: Any, name: str, low: int) -> int:
    """`value` as an int of at least `low`. A whole float, such as 1e6, will do."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be an integer, got {value!r}")
    if value % 1 != 0 or value < low:
        raise ValueError(f"{name} must be an integer of at least {low}, got {value}")
    return int(cast(SupportsInt, value))


def as_count(value: Any, name: str) -> int | None:
    """An optional positive integer."""
    return None if value is None else as_integer(value, name, 1)


def check_effort(effort: float) -> None:
    """Refuse anything but a positive, finite multiple of a default effort."""
    if not 0 < effort < math.inf:
        raise ValueError(f"effort must be a positive number, got {effort}")
