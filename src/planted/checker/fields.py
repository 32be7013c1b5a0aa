"""Reading parsed JSON that nobody vouches for. Every fault is a ValueError that names the field."""

from collections.abc import Collection
from typing import Any

import numpy as np

from planted.runtime.budget import Budget
from planted.runtime.jit import Array

_ENTRIES_AT_ONCE = 1 << 18  # About a hundredth of a second.


class CutShort(Exception):
    """The budget ran out while a document was being read."""


class Fields:
    """A JSON object whose values come out only with their type and range checked.

    With a `budget`, reading a long list stops when that runs out.
    """

    def __init__(self, values: Any, name: str, budget: Budget | None = None) -> None:
        if type(values) is not dict:
            raise ValueError(f"{name} must be a JSON object")
        self._values, self.budget = values, budget

    def heed_budget(self) -> None:
        """Raise `CutShort` if the budget has run out. Whoever does long work while reading calls this as they go."""
        if self.budget is not None and self.budget.exhausted:
            raise CutShort

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def _get(self, name: str) -> Any:
        if name not in self._values:
            raise ValueError(f'"{name}" is missing')
        return self._values[name]

    def part(self, name: str) -> "Fields":
        """A nested object."""
        return Fields(self._get(name), f'"{name}"', self.budget)

    def text(self, name: str, choices: Collection[str] | None = None) -> str:
        """A string, one of `choices` if they are given."""
        value = self._get(name)
        if type(value) is not str or (choices is not None and value not in choices):
            raise ValueError(f'"{name}" must be {" or ".join(map(repr, choices)) if choices else "a string"}')
        return value

    def texts(self, name: str, count: int) -> list[str]:
        """A list of `count` strings."""
        values = self._get(name)
        if type(values) is not list or len(values) != count or not set(map(type, values)) <= {str}:
            raise ValueError(f'"{name}" must be a list of {count} strings')
        return values

    def integer(self, name: str, least: int, most: int) -> int:
        """An integer from `least` to `most`. Booleans and floats are not integers."""
        value = self._get(name)
        if type(value) is not int or not least <= value <= most:
            raise ValueError(f'"{name}" must be an integer from {least} to {most}')
        return value

    def integers(self, name: str, least: int, most: int, count: int | None = None) -> Array:
        """A list of such integers. If their `count` is known, one integer may stand for them all."""
        values = self._get(name)
        if count is not None and type(values) is int:
            return np.broadcast_to(np.int64(self.integer(name, least, most)), count)
        if type(values) is not list:
            raise ValueError(f'"{name}" must be a list of integers')
        if count is not None and len(values) != count:
            raise ValueError(f'"{name}" must have {count} entries, and has {len(values)}')
        out = np.empty(len(values), np.int64)
        for start in range(0, len(values), _ENTRIES_AT_ONCE):
            if start:
                self.heed_budget()
            some = values[start : start + _ENTRIES_AT_ONCE]
            if set(map(type, some)) != {int}:
                raise ValueError(f'"{name}" must be a list of integers')
            if not least <= min(some) <= max(some) <= most:
                raise ValueError(f'the entries of "{name}" must be from {least} to {most}')
            out[start : start + len(some)] = some
        return out
