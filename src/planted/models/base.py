"""What all models share: the interface, the record of a sample, and the checks of their parameters."""

import math
import numbers
from abc import ABC, abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from planted.graph import Graph, bits
from planted.graph.limits import check_limits, check_size, is_sparse
from planted.graph.notes import counted
from planted.graph.partitions import class_count
from planted.runtime.arguments import as_integer
from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.runtime.streams import Seed, as_key

_SIMPLE_DENOMINATOR = 10**7


@dataclass(frozen=True, eq=False)
class Sample:
    """A graph with what was planted in it.

    Attributes
    ----------
    graph : Graph
        The vertices are in no particular order, so the graph alone does not tell the classes.
    labels : numpy.ndarray
        Each vertex's class, counted from 0, or −1 for no class. A class may be empty.
    """

    graph: Graph
    labels: Array

    def __repr__(self) -> str:
        return f"Sample({self.graph}, {counted(class_count(self.labels), 'planted class', 'planted classes')})"


@dataclass(frozen=True)
class Model(ABC):
    """A distribution on graphs with `n` vertices. Models are frozen values, and `n` may be far too large to sample."""

    n: int

    def __post_init__(self) -> None:
        self._require_integer("n", 0)

    @property
    def cliques(self) -> bool:
        """Whether the planted classes are cliques."""
        return False

    def expected_edges(self) -> float | None:
        """The mean number of edges; None for a model whose edges are dependent."""
        return None

    def sample(self, rng: Seed = None, workers: int | None = None) -> Sample:
        """Draw a graph and its planted classes. With independent edges, time and memory are linear in their number.

        Parameters
        ----------
        rng : int, numpy.random.Generator or None
            A seed gives the same sample on any machine and any number of workers. None draws fresh entropy.
        workers : int, optional
            Threads to use; all cores by default.

        Examples
        --------
        >>> from planted.models import PlantedColoring
        >>> PlantedColoring(6, 2, p=0).sample(rng=0)
        Sample(Graph(6 vertices, 0 edges), 2 planted classes)
        """
        check_drawable(self)
        check_size(self.n, self.expected_edges() or 0)
        return self._draw(as_key(rng), Budget(workers=workers))

    @abstractmethod
    def _draw(self, key: int, budget: Budget) -> Sample:
        """The sample that the stream `key` determines."""

    def _require_integer(self, name: str, low: int, high: int | None = None) -> None:
        """Check an integer field, and make it a Python int: NumPy's would overflow in exact arithmetic."""
        value = as_integer(getattr(self, name), name, low)
        if high is not None and value > high:
            raise ValueError(f"{name} must be between {low} and n={high}, got {value}")
        object.__setattr__(self, name, value)


def is_drawn_sparsely(model: Model) -> bool:
    """Whether the model's edges are drawn one by one, as for a graph of neighbor lists, and not 512 pairs at a time."""
    return (edges := model.expected_edges()) is not None and is_sparse(model.n, edges)


def check_drawable(model: Model) -> None:
    """Raise ValueError if no machine could hold a sample."""
    check_limits(model.n)
    if (edges := model.expected_edges()) is not None:
        check_limits(model.n, edges)
    elif model.n > bits.MAX_VERTICES:
        raise ValueError(f"n must be at most {bits.MAX_VERTICES:,} to draw dependent edges, got {model.n:,}")


def as_fraction(value: Any, name: str) -> Fraction:
    """`value` as an exact number. A float is read as the simple fraction, or else the decimal, that it stands for.

    >>> as_fraction(0.1, "p"), as_fraction(1 / 3, "p")
    (Fraction(1, 10), Fraction(1, 3))
    """
    if isinstance(value, numbers.Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if not isinstance(value, numbers.Real | np.bool_):
        raise TypeError(f"{name} must be a number, got {value!r}")
    if not math.isfinite(number := float(value)):
        raise ValueError(f"{name} must be a finite number, got {value}")
    simple = Fraction(number).limit_denominator(_SIMPLE_DENOMINATOR)
    return simple if abs(simple - Fraction(number)) <= 2 * math.ulp(number) else Fraction(repr(number))


def as_probability(value: Any, name: str) -> Fraction:
    """`value` as an exact number between 0 and 1."""
    if not 0 <= (exact := as_fraction(value, name)) <= 1:
        raise ValueError(f"{name} must be between 0 and 1, got {value}")
    return exact
