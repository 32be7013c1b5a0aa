"""Checks of the arguments that several public functions share."""

import math
import numbers


def check_count(name: str, value: int | None) -> None:
    """Refuse anything but None or a positive integer."""
    if value is not None and (isinstance(value, bool) or not isinstance(value, numbers.Integral)):
        raise TypeError(f"{name} must be an integer, got {value!r}")
    if value is not None and value < 1:
        raise ValueError(f"{name} must be at least 1, got {value}")


def check_effort(effort: float) -> None:
    """Refuse anything but a positive, finite multiple of a default effort."""
    if not 0 < effort < math.inf:
        raise ValueError(f"effort must be a positive number, got {effort}")
