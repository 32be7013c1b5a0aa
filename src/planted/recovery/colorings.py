"""`recover`, and the record that it returns."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from planted.checker.solutions import check_partition
from planted.formats.claims import listing_of, match
from planted.graph import Graph, GraphLike, as_graph
from planted.graph.partitions import canonical_labels, classes_of, movable, named_sets, overlap
from planted.recovery.chance import looks_planted
from planted.recovery.incumbent import Incumbent
from planted.recovery.methods import METHODS
from planted.runtime.arguments import as_count, check_effort
from planted.runtime.budget import Budget, Progress
from planted.runtime.effort import default_effort
from planted.runtime.jit import Array, running_seconds
from planted.runtime.streams import Seed, as_key


@dataclass(frozen=True, eq=False, repr=False)
class Recovery:
    """A proper coloring, or a partition into cliques, that the checker has accepted.

    Attributes
    ----------
    labels : numpy.ndarray
        The class of each vertex, in the graph's order. Classes are numbered from 0 in order of their first vertex.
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
        or ``"finished"`` for a method that runs once.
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

    @property
    def coloring(self) -> dict[Hashable, int]:
        """Each vertex's color, as `networkx.greedy_color` gives it."""
        return dict(zip(self.names, self.labels.tolist(), strict=True))

    @property
    def classes(self) -> list[set[Hashable]]:
        """The vertices of each class, as networkx gives communities."""
        return named_sets(classes_of(self.labels), self.names)

    def _summary(self) -> str:
        return f"{self.colors} {'cliques' if self.cliques else 'colors'} on {len(self.labels):,} vertices"

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._summary()}, stopped_by={self.stopped_by!r})"


def _as_labels(graph: Graph, truth: Any) -> Array:
    if isinstance(truth, np.ndarray) and truth.shape == (graph.n,) and truth.dtype.kind in "iu":
        return truth
    try:
        return match(graph, listing_of(truth)).labels
    except ValueError as error:
        raise ValueError(f"truth does not fit the graph: {error}") from None


class Job:
    """One request for a coloring: checks its arguments, runs a method on the coloring view, and reports."""

    def __init__(self, graph: GraphLike, q: int | None, method: str, cliques: bool, truth: Any) -> None:
        q = as_count(q, "q")
        if method not in METHODS:
            raise ValueError(f"method must be one of {', '.join(METHODS)}, got {method!r}")
        self.graph: Graph = as_graph(graph)
        self._method, self._cliques = METHODS[method], cliques
        self._truth = None if truth is None else _as_labels(self.graph, truth)
        started = running_seconds()
        self.best = Incumbent(self.graph.complement() if cliques else self.graph, q)
        self._out_of_time = False
        # A search that is cut short still copies and colors what is left, and the result must be checked.
        self._closing_seconds = 2 * (running_seconds() - started)

    def search(self, budget: Budget, key: int, effort: float) -> None:
        """Run the method for a multiple of the default effort, or for the budget's time."""
        early = budget.share(max(0, 1 - self._closing_seconds / max(budget.seconds_left, 1e-9)))
        self._method(self.best, early, key, effort=effort * default_effort(self.graph.n))
        self._out_of_time |= early.exhausted

    def cut_short_by(self, budget: Budget) -> str:
        """What ended a search that did not settle."""
        return budget.stopped_by or ("time_limit" if self._out_of_time else "finished" if self.best.final else "effort")

    def report(self, stopped_by: str) -> dict[str, Any]:
        """The fields of a `Recovery`, once the checker has accepted the best coloring."""
        best, labels = self.best, canonical_labels(self.best.labels)
        if not (verdict := check_partition(self.graph, labels, cliques=self._cliques)):
            raise RuntimeError(f"the checker refused a coloring from {best.found_by}: {verdict.reason}")
        loose = np.flatnonzero(movable(best.graph, labels))
        return {
            "labels": labels,
            "colors": best.colors,
            "names": self.graph.names,
            "cliques": self._cliques,
            "found_by": best.found_by,
            "planted": best.planted or looks_planted(best.graph, labels),
            "movable": tuple(self.graph.names[v] for v in loose.tolist()),
            "overlap": None if self._truth is None else overlap(labels, self._truth),
            "stopped_by": stopped_by,
        }


def recover(
    graph: GraphLike,
    q: int | None = None,
    *,
    method: str = "auto",
    cliques: bool = False,
    truth: Any = None,
    effort: float = 1,
    time_limit: float | None = None,
    workers: int | None = None,
    rng: Seed = 0,
    progress: Progress | None = None,
) -> Recovery:
    """Recover a planted coloring, or else find the best proper coloring that the effort allows.

    With nothing planted, the default effort is about a second at 100 vertices, half a minute at 1,000, and two
    minutes at 100,000. Memory peaks at about 2.5 times the graph's n²/8 bytes, and one more copy with `cliques`.

    Parameters
    ----------
    graph : Graph, or a networkx graph, matrix or edge table
    q : int, optional
        Stop as soon as this many colors suffice. Without it, stop when the classes are beyond chance.
    method : {"auto", "beam", "tabu", "spectral", "neighbors"}
        `neighbors` is Theorem 2.5. Every method returns a proper coloring: DSATUR colors what it leaves.
    cliques : bool
        Partition into cliques, as in Definition 2.3, not into independent sets.
    truth : labels, a vertex-to-color dict or a list of sets, optional
        The planted classes. They only set the result's `overlap`.
    effort : float
        A multiple of the default effort. Unlike a time limit, it gives the same result on every machine.
    time_limit : float, optional
        Seconds to search, in place of the effort.
    workers : int, optional
        Threads; all cores by default. Without a time limit, the result does not depend on it.
    rng : int or numpy.random.Generator
    progress : callable, optional
        Called with a stage, the amount done, and the total or None.

    Examples
    --------
    >>> from planted import PlantedColoring
    >>> sample = PlantedColoring(500, 12).sample(rng=1)
    >>> found = recover(sample.graph, truth=sample.labels)
    >>> found, found.overlap
    (Recovery(12 colors on 500 vertices, stopped_by='planted'), 1.0)
    """
    graph = as_graph(graph)
    check_effort(effort)
    with Budget(time_limit=time_limit, workers=workers, progress=progress).interruptible() as budget:
        job = Job(graph, q, method, cliques, truth)
        job.search(budget, as_key(rng), effort)
        return Recovery(**job.report(job.best.settled_by or job.cut_short_by(budget)))
