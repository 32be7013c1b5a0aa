"""The question that every colorer and every exact method answers: do so many colors suffice?"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from planted.graph import Graph
from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.runtime.tasks import Turns


@dataclass(frozen=True)
class Question:
    """Whether `graph` can be colored with `colors` colors.

    Attributes
    ----------
    start : numpy.ndarray
        A proper coloring of most vertices with labels below `colors`, and −1 for the others.
    clique : numpy.ndarray
        The positions of a large clique, of at most `colors` vertices. It may be empty.
    key : int
        The key of the random streams.
    """

    graph: Graph
    colors: int
    start: Array
    clique: Array
    budget: Budget
    key: int


Answer: TypeAlias = Array | dict[str, Any] | None
"""The labels of a coloring; the fields of a proof that there is none; or None from a method that gives up."""

Decider: TypeAlias = Callable[[Question], Turns[Answer]]
