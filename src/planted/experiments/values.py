"""The values that a key of a sweep may have, each brought to one spelling so that equal cells are found equal."""

import math
import numbers
from collections.abc import Mapping
from typing import Any

import numpy as np

from planted.experiments.rules import evaluate, names_in, reads_as_rule
from planted.runtime.arguments import as_integer

SIZES = ("n", "q", "k")
"""The sizes of a model, in the order in which they are worked out."""

_COUNTS = (*SIZES, "versus", "goal", "D")
_RANGES = {"effort": math.inf, "time_limit": math.inf, "level": 1}
_SWITCHES = ("told", "bound")
_NUMBERS = (*_COUNTS, "p", "null_p", *_RANGES)


def plain(key: str, value: Any) -> Any:
    """`value` as text, a switch, an int, or a float that is not whole."""
    if isinstance(value, str | bool | np.bool_):
        return str(value) if isinstance(value, str) else bool(value)
    if not isinstance(value, numbers.Real) or not (isinstance(value, int) or math.isfinite(value)):
        raise ValueError(f"{key} must be a finite number, text, true or false, got {value!r}")
    return math.floor(value) if value % 1 == 0 else float(value)


def _resolve(key: str, value: Any, variables: Mapping[str, Any], declared: type | None) -> Any:
    """The checked value of `key`. A rule for a count is rounded to the nearest integer."""
    if isinstance(value, str) and (key in _NUMBERS or (declared is not str and reads_as_rule(value, variables))):
        number = evaluate(key, value, variables)
        value = math.floor(number + 0.5) if key in _COUNTS or declared is int else number
    value = plain(key, value)
    if key in _COUNTS:
        return as_integer(value, key, 1)
    if key in _SWITCHES and not isinstance(value, bool):
        raise ValueError(f"{key} must be true or false, got {value!r}")
    if key in _RANGES and (isinstance(value, str | bool) or not 0 < value < _RANGES[key]):
        raise ValueError(f"{key} must be a number above 0{' and below 1' * (key == 'level')}, got {value!r}")
    return value


def resolve_all(point: Mapping[str, Any], fixed: Mapping[str, Any], declared: Mapping[str, type]) -> dict[str, Any]:
    """`fixed`, and the checked values of `point`. A rule is worked out after the keys that it names.

    `declared` has the types that the user's own code gives its keys.
    """
    values, waiting = dict(fixed), dict(point)

    def is_ready(key: str) -> bool:
        return not isinstance(waiting[key], str) or not names_in(waiting[key]) & (waiting.keys() - {key})

    while waiting:
        key = next(filter(is_ready, waiting), next(iter(waiting)))  # Rules in a circle fail at the first.
        variables = {name: value for name, value in values.items() if type(value) in (int, float)}
        values[key] = _resolve(key, waiting.pop(key), variables, declared.get(key))
    return values
