"""What every task provides, and how it calls a method."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from typing import Any, ClassVar

from planted.experiments.callables import call_solver
from planted.experiments.cells import Cell
from planted.graph import Graph

OFFERS = ("q", "k", "p", "count", "cliques", "independent", "rng", "workers", "effort", "time_limit")
"""The keywords that a user's own method may ask for without a grid key."""


class Task(ABC):
    """A task's checks of a cell, and one trial.

    Attributes
    ----------
    options : dict
        Its keys, with their defaults.
    columns : tuple of str
        Its results, whose names no key of a user's own model or method may have.
    samples : bool
        Whether a trial draws a graph.
    keeps_time : bool
        Whether the library's methods for it stop at a time limit by themselves.
    """

    options: ClassVar[Mapping[str, Any]]
    columns: ClassVar[tuple[str, ...]]
    samples: ClassVar[bool] = True
    keeps_time: ClassVar[bool] = True

    @abstractmethod
    def check(self, cell: Cell) -> None:
        """Raise ValueError if no trial of `cell` can work."""

    @abstractmethod
    def run(self, cell: Cell, sample: Any, rng: int) -> dict[str, Any]:
        """One trial's results, ``success`` among them."""

    def implied(self, model: Any) -> dict[str, Any]:
        """Options that a user's own model settles, and that belong to a cell's identity."""
        return {}

    def has_goal(self, cell: Cell) -> bool:
        """Whether a trial of `cell` can be said to succeed or not."""
        return True

    def memory(self, n: int) -> float:
        """Five copies of the bit rows, and a few dense matrices of the size that anything works on."""
        return 5 * n * n / 8 + 32 * min(n, 3000) ** 2


def check_method(cell: Cell, methods: Collection[str]) -> None:
    """Refuse a method that is neither the user's own nor one of `methods`."""
    if cell.solver is None and cell.options["method"] not in methods:
        raise ValueError(f"method must be one of {', '.join(methods)}, got {cell.options['method']!r}")


def limits(cell: Cell, rng: int) -> dict[str, Any]:
    """The keywords that hold a method to the trial's seed, thread, effort and time."""
    return {
        "rng": rng,
        "workers": 1,
        **{key: cell.options[key] for key in ("effort", "time_limit") if key in cell.options},
    }


def own_answer(cell: Cell, graph: Graph, rng: int, **facts: Any) -> Any:
    """What the user's own method returns, when offered the cell's options and `facts`."""
    assert cell.solver is not None
    offers = {**dict.fromkeys(OFFERS), **cell.options, **facts, **limits(cell, rng)}
    return call_solver(cell.solver, graph, offers)
