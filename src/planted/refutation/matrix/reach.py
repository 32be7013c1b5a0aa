"""How large a matrix a method can afford."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from planted.engine.state import State
from planted.runtime.memory import available_memory
from planted.runtime.tasks import Task

_DEFAULT_BYTES = 1.5e9  # Without a time limit the size must not depend on the free memory, so it is held to this.
_SHARE = 0.8  # Of the work left, for the largest matrix.
_TIGHT, _SMALL = 0.2, 300  # A matrix of more than this share and size may not be done when a time limit ends.


@dataclass(frozen=True)
class Reach:
    """A method's `work` for each number of vertices, and its peak memory for each entry of the matrix."""

    work: Callable[[int], float]
    bytes_per_entry: int

    def covers(self, state: State, task: Task) -> bool:
        """Whether the work left covers the whole graph, which an upper bound needs."""
        return self.work(state.graph.n) <= _SHARE * task.left or state.graph.n <= 16

    def sizes(self, state: State, task: Task, most: int) -> list[int]:
        """Sizes of subgraph to work on in turn, for a lower bound. The last is the largest affordable up to `most`.

        Under a time limit a far cheaper one comes first, so that there is a bound even if the forecast was wrong.
        """
        timed = state.budget.timed
        size = min(most, math.isqrt(int(available_memory() if timed else _DEFAULT_BYTES) // self.bytes_per_entry))
        while size > 16 and self.work(size) > _SHARE * task.left:
            size = size * 63 // 64
        tight = timed and size > _SMALL and self.work(size) > _TIGHT * task.left
        return [size // 3, size] if tight else [size]
