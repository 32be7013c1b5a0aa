"""What the entry points return. The checker has accepted every coloring, set and bound in these records."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from planted.graph.partitions import classes_of, named_sets
from planted.runtime.jit import Array


@dataclass(frozen=True, eq=False, repr=False)
class Recovery:
    """A proper coloring, or a partition into cliques, that the checker has accepted.

    Attributes
    ----------
    labels : numpy.ndarray
        The class of each vertex, in the graph's order. Classes are numbered from 0 in order of their first vertex.
        With lists of colors, these are the colors themselves.
    colors : int
        The number of classes: an upper bound on the least possible.
    names : sequence
        The graph's vertex names.
    cliques : bool
        Whether the classes are cliques.
    found_by : str
        How the classes were found.
    planted : bool
        Whether classes that chance cannot explain cover the graph. False does not mean that nothing is planted.
    movable : tuple
        The vertices that could each move to another class. If there are any, the graph does not determine its classes.
    overlap : float or None
        The share of vertices that agree with `truth` under the best matching of classes, if it was given.
    stopped_by : str
        ``"goal"``, ``"planted"``, ``"optimal"``, ``"refuted"``, ``"effort"``, ``"time_limit"``, ``"interrupt"``,
        ``"finished"`` for a method that has no more to try, ``"infeasible"`` if no coloring keeps the lists, or
        ``"running"`` in a result for `on_improvement`.
    seconds : float
        The time taken, compiling aside.
    history : list of dict
        ``seconds``, ``colors`` and ``lower_bound`` each time that one of the two changed.
    palette : tuple or None
        The colors that the lists name, if there are lists.
    """

    labels: Array
    colors: int
    names: Sequence[Hashable]
    cliques: bool
    found_by: str
    planted: bool
    movable: tuple[Hashable, ...]
    overlap: float | None
    stopped_by: str
    seconds: float
    history: list[dict[str, float]]
    palette: tuple[Hashable, ...] | None = field(default=None, kw_only=True)

    @property
    def class_numbers(self) -> Array:
        """The class of each vertex, from 0 in order of first vertex. Without lists, these are the `labels`."""
        if self.palette is None:
            return self.labels
        numbers: dict[Hashable, int] = {}
        return np.array([numbers.setdefault(color, len(numbers)) for color in self.labels.tolist()], np.int64)

    @property
    def sizes(self) -> list[int]:
        """The number of vertices in each of the `classes`."""
        return np.bincount(self.class_numbers).tolist()

    @property
    def coloring(self) -> dict[Hashable, Any]:
        """Each vertex's color, as `networkx.greedy_color` gives it."""
        return dict(zip(self.names, self.labels.tolist(), strict=True))

    @property
    def classes(self) -> list[set[Hashable]]:
        """The vertices of each class, as networkx gives communities."""
        return named_sets(classes_of(self.class_numbers), self.names)

    def _summary(self) -> str:
        return f"{self.colors} {'cliques' if self.cliques else 'colors'} on {len(self.labels):,} vertices"

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._summary()}, stopped_by={self.stopped_by!r})"


@dataclass(frozen=True, eq=False, repr=False)
class Solution(Recovery):
    """A `Recovery` with a proved lower bound: ``lower_bound <= least possible <= colors``.

    Attributes
    ----------
    lower_bound : int
    bound_method : str
        The method that proved it.
    certificate : dict
        Its proof, which the checker has accepted. `planted.refutation.write_certificate` saves it.
    """

    lower_bound: int
    bound_method: str
    certificate: dict[str, Any]

    @property
    def optimal(self) -> bool:
        """Whether the bounds meet, so that `colors` is proved to be the least possible."""
        return self.lower_bound == self.colors

    @property
    def feasible(self) -> bool | None:
        """True, as there is a coloring. See `NoSolution`."""
        return True

    def _summary(self) -> str:
        return f"{super()._summary()}, {'optimal' if self.optimal else f'at least {self.lower_bound} needed'}"


@dataclass(frozen=True, eq=False, repr=False)
class NoSolution(Solution):
    """The result when no coloring was found that keeps the lists. `labels` and `colors` are None.

    If it is proved that there is none, the `certificate` says so, and `lower_bound` is one more than the vertices.

    Attributes
    ----------
    obstacle : tuple
        Some vertices whose lists alone cannot be kept, by that proof. Fewer may do.
    """

    labels: Any
    colors: Any
    obstacle: tuple[Hashable, ...]

    @property
    def feasible(self) -> bool | None:
        """False if it is proved that no coloring keeps the lists, and None if that is open."""
        return False if self.lower_bound > len(self.names) else None

    @property
    def class_numbers(self) -> Array:
        return np.empty(0, np.int64)

    @property
    def coloring(self) -> dict[Hashable, Any]:
        return {}

    def _summary(self) -> str:
        return "no coloring keeps the lists" if self.feasible is False else "none found that keeps the lists"


@dataclass(frozen=True, eq=False, repr=False)
class FoundSets:
    """Disjoint cliques, or independent sets, that the checker has accepted.

    Attributes
    ----------
    labels : numpy.ndarray
        The set of each vertex, from 0 for the largest, and −1 for a vertex left out.
    names : sequence
        The graph's vertex names.
    independent : bool
        Whether the sets are independent sets.
    beyond_chance : bool
        Whether the graph looks like G(n, p) but for the sets, and each would turn up in under one such graph in a
        thousand. If not, they are only the largest that were found, which does not show that nothing is planted.
    reached : bool
        Whether the `k` and `count` asked for were met.
    maximum : bool
        Whether the largest set is proved to be a maximum.
    upper_bound : int or None
        A proved bound on the size of any such set, if one was sought.
    certificate : dict or None
        Its proof.
    stopped_by, seconds
        As in `Recovery`.
    history : list of dict
        ``seconds``, ``lower_bound`` and ``upper_bound`` each time that the largest set or the bound changed.
    """

    labels: Array
    names: Sequence[Hashable]
    independent: bool
    beyond_chance: bool
    reached: bool
    maximum: bool
    upper_bound: int | None
    certificate: dict[str, Any] | None
    stopped_by: str
    seconds: float
    history: list[dict[str, float]]

    @property
    def sets(self) -> list[set[Hashable]]:
        """The vertices of each set, largest first."""
        return named_sets(classes_of(self.labels), self.names)

    @property
    def left_out(self) -> list[Hashable]:
        """The vertices in no set."""
        return [self.names[v] for v in np.flatnonzero(self.labels < 0).tolist()]

    def __repr__(self) -> str:
        sizes = [len(members) for members in classes_of(self.labels)]
        shown = ", ".join(map(str, sizes[:5])) + f", ... {len(sizes)} in all" * (len(sizes) > 5)
        return f"FoundSets(sizes [{shown}], beyond_chance={self.beyond_chance}, stopped_by={self.stopped_by!r})"


@dataclass(frozen=True)
class LowerBound:
    """A proved lower bound on the number of colors, or of cliques in a partition.

    Attributes
    ----------
    lower_bound : int
    method : str
        The method that proved it.
    refuted : bool or None
        Whether the q asked about is ruled out: True is the paper's NO, False its MAYBE. None if none was asked about.
    stopped_by : str
        ``"optimal"`` (a solution meets the bound), ``"goal"`` (q is refuted), ``"converged"`` (the method asked for
        has no more to give), ``"effort"``, ``"time_limit"`` or ``"interrupt"``; ``"running"`` before the end.
        ``"infeasible"`` means that no coloring keeps the lists, and the bound is then one more than the vertices.
    certificate : dict
        What the checker accepted, ready for `planted.refutation.write_certificate` and `planted.verify`.
    details : dict
        From ``trace``: the ``m`` used, and with a q a floating-point ``f_estimate`` of the polynomial.
    seconds, history
        As in `Recovery`.
    labels : numpy.ndarray or None
        A solution with fewer classes than the one given, if the work turned one up.
    """

    lower_bound: int
    method: str
    refuted: bool | None
    stopped_by: str
    certificate: dict[str, Any] = field(repr=False)
    details: dict[str, float] = field(repr=False)
    seconds: float = field(repr=False, compare=False)
    history: list[dict[str, float]] = field(repr=False, compare=False)
    labels: Array | None = field(default=None, repr=False, compare=False)


@dataclass(frozen=True)
class UpperBound:
    """A proved upper bound on the size of a clique, or of an independent set.

    Attributes
    ----------
    upper_bound : int
    method, refuted, stopped_by, certificate, details, seconds
        As in `LowerBound`, for the k asked about.
    history : list of dict
        ``seconds``, ``lower_bound`` and ``upper_bound`` each time that the largest set or the bound changed.
    positions : numpy.ndarray
        The largest such set that was seen, as positions from 0.
    """

    upper_bound: int
    method: str
    refuted: bool | None
    stopped_by: str
    certificate: dict[str, Any] = field(repr=False)
    details: dict[str, float] = field(repr=False)
    seconds: float = field(repr=False, compare=False)
    history: list[dict[str, float]] = field(repr=False, compare=False)
    positions: Array = field(repr=False, compare=False)
