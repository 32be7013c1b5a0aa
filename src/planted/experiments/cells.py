"""A cell: one point of a grid, with all that is needed to run any of its trials."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from planted.graph import as_graph
from planted.models import Model, Sample
from planted.runtime.streams import derive

_SEED_BITS = 48  # A spreadsheet keeps 15 digits.


@dataclass(frozen=True)
class Cell:
    """One point of a grid.

    Attributes
    ----------
    task : str
    model : Model, or anything with a ``sample(rng=)`` method
    options : dict
        The task's options with their defaults filled in, and the keys that the user's own method takes.
    solver : callable or None
        The user's own method.
    parameters : dict
        The cell in plain values, always in one order. This is its identity in a store.
    key : int
        The stream of its graphs. It depends on the seed and the model alone, so tasks and methods meet the same ones.
    memory : float
        An estimate of the bytes that a trial takes.
    unseen : tuple of str
        What the user's own code depends on that its fingerprint does not cover.
    """

    task: str
    model: Any
    options: Mapping[str, Any]
    solver: Callable[..., Any] | None
    parameters: dict[str, Any]
    key: int
    memory: float
    unseen: tuple[str, ...]

    @property
    def cliques(self) -> bool:
        """Whether the model's classes are cliques."""
        return bool(getattr(self.model, "cliques", False))

    def size(self, name: str) -> Any:
        """The cell's n, q, k or p; None if it has none."""
        return self.parameters.get(name, getattr(self.model, name, None))

    def graph_seed(self, trial: int) -> int:
        """The ``rng=`` of a trial's graph. Its method gets the next integer."""
        return derive(self.key, trial) >> (63 - _SEED_BITS)

    def sample(self, trial: int) -> Sample:
        """A trial's graph, with what is planted in it."""
        if isinstance(self.model, Model):
            return self.model.sample(rng=self.graph_seed(trial), workers=1)
        drawn = self.model.sample(rng=self.graph_seed(trial))
        return Sample(as_graph(drawn.graph), np.asarray(drawn.labels))


def describe(parameters: Mapping[str, Any]) -> str:
    """Parameters as a message or a legend shows them.

    >>> describe({"n": 500, "method": "auto", "told": True})
    'n=500, method=auto, told=true'
    """
    return ", ".join(
        f"{key}={str(value).lower() if isinstance(value, bool) else value}" for key, value in parameters.items()
    )
