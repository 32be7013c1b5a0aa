"""A user's choice of some vertices, and the names of those chosen."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from planted.runtime.jit import Array


def as_positions(vertices: ArrayLike, n: int) -> Array:
    """A new array of the distinct positions that `vertices` lists, or that it marks with one boolean a vertex."""
    chosen = np.asarray(vertices)
    if chosen.dtype == bool:
        if chosen.shape != (n,):
            raise ValueError(f"a mask of vertices must have one entry for each of the {n}, got shape {chosen.shape}")
        return np.flatnonzero(chosen)
    if chosen.ndim != 1 or (chosen.size and chosen.dtype.kind not in "iu"):
        raise TypeError(
            "vertices must be a sequence of integer positions, or a boolean mask, "
            f"got {type(vertices).__name__} with shape {chosen.shape} of {chosen.dtype}"
        )
    ordered = chosen if (chosen[1:] > chosen[:-1]).all() else np.sort(chosen)
    if chosen.size and not 0 <= ordered[0] <= ordered[-1] < n:
        raise ValueError(f"vertices must be from 0 to {n - 1}, got {ordered[0]} to {ordered[-1]}")
    if (repeated := ordered[1:] == ordered[:-1]).any():
        raise ValueError(f"vertices must be distinct, got {ordered[repeated.argmax()]} more than once")
    return chosen.astype(np.int64)


class ChosenNames(Sequence[Hashable]):
    """The `names` at some `positions`, looked up only when they are asked for. It compares equal to their list."""

    def __init__(self, names: Sequence[Hashable], positions: Array) -> None:
        self._names, self._positions = names, positions

    def __len__(self) -> int:
        return len(self._positions)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return list(ChosenNames(self._names, self._positions[index]))
        return self._names[int(self._positions[index])]

    def __iter__(self) -> Iterator[Hashable]:
        return map(self._names.__getitem__, self._positions.tolist())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | ChosenNames) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))
