"""Reading parsed JSON that nobody vouches for. Every fault is a ValueError that names the field."""

from collections.abc import Collection
from typing import Any

import numpy as np

from planted.runtime.jit import Array


class Fields:
    """A JSON object whose values come out only with their type and range checked."""

    def __init__(self, values: Any, name: str) -> None:
        if type(values) is not dict:
            raise ValueError(f"{name} must be a JSON object")
        self._values = values

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def _get(self, name: str) -> Any:
        if name not in self._values:
            raise ValueError(f'"{name}" is missing')
        return self._values[name]

    def part(self, name: str) -> "Fields":
        """A nested object."""
        return Fields(self._get(name), f'"{name}"')

    def text(self, name: str, choices: Collection[str] | None = None) -> str:
        """A string, one of `choices` if they are given."""
        value = self._get(name)
        if type(value) is not str or (choices is not None and value not in choices):
            raise ValueError(f'"{name}" must be {" or ".join(map(repr, choices)) if choices else "a string"}')
        return value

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
        if type(values) is not list or not set(map(type, values)) <= {int}:
            raise ValueError(f'"{name}" must be a list of integers')
        if count is not None and len(values) != count:
            raise ValueError(f'"{name}" must have {count} entries, and has {len(values)}')
        if values and not least <= min(values) <= max(values) <= most:
            raise ValueError(f'the entries of "{name}" must be from {least} to {most}')
        return np.array(values, np.int64)
