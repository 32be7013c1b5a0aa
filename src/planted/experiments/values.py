"""The values that a key of a sweep may have, each brought to one spelling so that equal cells are found equal."""

import math
import numbers
from collections.abc import Mapping
from typing import Any

import numpy as np

from planted.experiments.rules import evaluate
from planted.runtime.arguments import as_integer

SIZES = ("n", "q", "k")
"""The keys that a rule may refer to, in the order in which they are worked out."""

_COUNTS = (*SIZES, "versus", "goal", "D")
_RANGES = {"effort": math.inf, "time_limit": math.inf, "level": 1}
_SWITCHES = ("told", "bound")


def is_rule(key: str, value: Any) -> bool:
    """Whether `value` is text that stands for a number."""
    return isinstance(value, str) and (key in _COUNTS or key == "p")


def plain(key: str, value: Any) -> Any:
    """`value` as text, a switch, an int, or a float that is not whole."""
    if isinstance(value, str | bool | np.bool_):
        return str(value) if isinstance(value, str) else bool(value)
    if not isinstance(value, numbers.Real) or not (isinstance(value, int) or math.isfinite(value)):
        raise ValueError(f"{key} must be a finite number, text, true or false, got {value!r}")
    return math.floor(value) if value % 1 == 0 else float(value)


def resolve(key: str, value: Any, sizes: Mapping[str, int]) -> Any:
    """The checked value of `key`. A rule for a count is rounded to the nearest integer."""
    if is_rule(key, value):
        number = evaluate(key, value, sizes)
        value = number if key == "p" else math.floor(number + 0.5)
    value = plain(key, value)
    if key in _COUNTS:
        return as_integer(value, key, 1)
    if key in _SWITCHES and not isinstance(value, bool):
        raise ValueError(f"{key} must be true or false, got {value!r}")
    if key in _RANGES and (isinstance(value, str | bool) or not 0 < value < _RANGES[key]):
        raise ValueError(f"{key} must be a number above 0{' and below 1' * (key == 'level')}, got {value!r}")
    return value
