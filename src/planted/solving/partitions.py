"""`partition`: q classes with the fewest conflicts."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from planted.checker.partitions import conflicting_pairs
from planted.engine.colorings import ColoringState
from planted.engine.partitions import PartitionState
from planted.engine.schedule import Schedule
from planted.formats.claims import labels_for
from planted.graph import Graph, GraphLike, as_graph
from planted.graph.notes import counted, warn
from planted.graph.partitions import canonical_labels, class_count, classes_of, named_sets, overlap
from planted.runtime.arguments import as_integer, check_effort
from planted.runtime.budget import Budget, Progress
from planted.runtime.effort import SECOND
from planted.runtime.jit import Array
from planted.runtime.streams import Seed, as_key
from planted.runtime.tasks import finish
from planted.search.coloring.partitioning import settle
from planted.solving import efforts
from planted.solving.partition_methods import few_conflicts, methods
from planted.solving.problem import greedy_coloring

_LEAST_EFFORT = 2 * SECOND  # Enough for exhaustive search on about 30 vertices.
_PATIENCE = 1 / 6  # Of the effort: how long a search may gain nothing, or as long as its gains took if that is more.
_REPEATS = 4  # So many fresh runs, each twice as long as the last, that gain nothing cut that short.
# Of the work that planted classes took: how long to try for better ones, and how long if every vertex is firm.
_CONFIRMING, _CONFIRMING_FIRM = 1 / 2, 1 / 16


@dataclass(frozen=True, eq=False, repr=False)
class Partition:
    """A partition whose conflicts the checker has counted: ``lower_bound <= least possible <= conflicts``.

    Attributes
    ----------
    labels : numpy.ndarray
        The class of each vertex, in the graph's order. Classes are numbered from 0 in order of their first vertex.
    conflicts : int
        The number of edges inside the classes or, with `cliques`, of non-edges.
    lower_bound : int
        Proved: no partition into q classes has fewer.
    bound_method : str
        The method that proved it.
    graph : Graph
    cliques : bool
        Whether the classes are meant to be cliques.
    found_by : str
        How the classes were found.
    planted : bool
        Whether they look like the blocks of a block model. False does not mean that nothing is planted.
    overlap : float or None
        The share of vertices that agree with `truth` under the best matching of classes, if it was given.
    stopped_by : str
        ``"optimal"``, ``"planted"``, ``"stalled"``, ``"effort"``, ``"time_limit"``, ``"interrupt"``, or ``"running"``
        in a result for `on_improvement`.
    seconds : float
        The time taken, compiling aside.
    history : list of dict
        ``seconds``, ``conflicts`` and ``lower_bound`` each time that one of the two changed.
    """

    labels: Array
    conflicts: int
    lower_bound: int
    bound_method: str
    graph: Graph
    cliques: bool
    found_by: str
    planted: bool
    overlap: float | None
    stopped_by: str
    seconds: float
    history: list[dict[str, float]]

    @property
    def optimal(self) -> bool:
        """Whether `conflicts` is proved to be the least possible."""
        return self.conflicts == self.lower_bound

    @property
    def names(self) -> Sequence[Hashable]:
        """The graph's vertex names."""
        return self.graph.names

    @property
    def coloring(self) -> dict[Hashable, int]:
        """Each vertex's class."""
        return dict(zip(self.names, self.labels.tolist(), strict=True))

    @property
    def classes(self) -> list[set[Hashable]]:
        """The vertices of each class, as networkx gives communities."""
        return named_sets(classes_of(self.labels), self.names)

    def conflicting_pairs(self, limit: int | None = None) -> list[tuple[Hashable, Hashable]]:
        """The conflicts, as pairs of vertex names in the graph's order; with a `limit`, only the first so many."""
        limit = None if limit is None else as_integer(limit, "limit", 0)
        pairs, names = conflicting_pairs(self.graph, self.labels, cliques=self.cliques, limit=limit), self.names
        return [(names[u], names[v]) for u, v in pairs.tolist()]

    def __repr__(self) -> str:
        size = f"{counted(class_count(self.labels), 'class', 'classes')} on {len(self.labels):,} vertices"
        proved = ", optimal" if self.optimal else ""
        return f"Partition({size}, {counted(self.conflicts, 'conflict')}{proved}, stopped_by={self.stopped_by!r})"


def _result(state: PartitionState, truth: Array | None, stopped_by: str) -> Partition:
    return Partition(
        labels=state.labels.copy(),
        conflicts=state.conflicts,
        lower_bound=state.bound,
        bound_method=state.method,
        graph=state.given,
        cliques=state.cliques,
        found_by=state.found_by,
        planted=state.blocks.planted,
        overlap=None if truth is None else overlap(state.labels, truth),
        stopped_by=stopped_by,
        seconds=state.budget.seconds,
        history=list(state.history),
    )


def _state(graph: Graph, q: int, budget: Budget, effort: float, *, cliques: bool) -> PartitionState:
    work, coloring = effort * max(_LEAST_EFFORT, efforts.searching(graph)), None
    if not (cliques and graph.sparse):
        view = graph.complement() if cliques else graph
        labels, found_by = greedy_coloring(view)
        coloring = ColoringState(view, budget, work, goal=q, labels=labels, found_by=found_by)
    return PartitionState(graph, q, budget, work, cliques=cliques, coloring=coloring)


def _begin(state: PartitionState, labels: Array, found_by: str, key: int) -> None:
    """Offer the q largest classes of `labels`, with every other vertex put where it fits best."""
    labels = canonical_labels(labels)
    largest = np.argsort(-np.bincount(labels[labels >= 0]), kind="stable")[: state.q]
    labels = canonical_labels(np.where(np.isin(labels, largest), labels, -1))
    if labels.min(initial=0) < 0:
        labels, found_by = finish(settle(state.problem, labels, key, passes=1)), f"{found_by}, greedy moves"
    state.offer(labels, found_by)


def _search_is_over(state: PartitionState, effort: float) -> str | None:
    """Why more work would not pay, if it would not. A time limit is used up unless every vertex is firmly placed."""
    if state.proved:
        return "optimal"
    drought, timed = state.work - state.gained_at, state.budget.timed
    settled = state.blocks.firm or (state.blocks.planted and state.inferences and not timed)
    confirming = _CONFIRMING_FIRM if state.blocks.firm else _CONFIRMING
    if settled and not few_conflicts(state) and drought >= effort * confirming * state.gained_at:
        return "planted"
    patience = max(_PATIENCE * state.effort, effort * state.gained_at)
    if state.repeats >= _REPEATS and not few_conflicts(state):
        patience = effort * max(_PATIENCE * _LEAST_EFFORT, state.gained_at)
    return "stalled" if drought >= patience and not timed else None


def partition(
    graph: GraphLike,
    q: int,
    *,
    cliques: bool = False,
    start: Any = None,
    truth: Any = None,
    effort: float = 1,
    time_limit: float | None = None,
    workers: int | None = None,
    rng: Seed = 0,
    progress: Progress | None = None,
    on_improvement: Callable[[Partition], object] | None = None,
) -> Partition:
    """Split the vertices into `q` classes with as few conflicts as can be found. A conflict is an edge inside a class.

    This is maximum q-cut. It recovers the classes of a noisy planting or a block model, where no proper coloring
    has them. The search ends when its count is proved least, when the classes are plainly planted, or when it has
    stopped gaining. Beyond the graph, memory is a few numbers for each vertex and class, and in a sparse graph for
    each edge and class.

    Parameters
    ----------
    graph : Graph, or a networkx graph, matrix or edge table
    q : int
        The number of classes. With fewer vertices than that, each is a class.
    cliques : bool
        The conflicts are the non-edges inside a class, so that classes are dense: communities.
    start : a solution in any form that `planted.verify` takes, optional
        Classes to go on from, which may have conflicts. The result is never worse. Of more than q classes the largest
        are kept, and vertices with no class are placed.
    truth, effort, time_limit, workers, rng, progress, on_improvement
        As in `planted.recover`.

    Examples
    --------
    >>> from planted import BlockModel
    >>> sample = BlockModel(200, [[0.9, 0.1], [0.1, 0.9]]).sample(rng=1)
    >>> found = partition(sample.graph, 2, cliques=True, truth=sample.labels)
    >>> found.overlap, found.stopped_by
    (1.0, 'planted')
    >>> partition(Graph.from_edges(3, [(0, 1), (1, 2), (0, 2)]), 2)
    Partition(2 classes on 3 vertices, 1 conflict, optimal, stopped_by='optimal')
    """
    check_effort(effort)
    graph, q, key = as_graph(graph), as_integer(q, "q", 1), as_key(rng)
    start = None if start is None else labels_for(graph, start, "start")
    truth = None if truth is None else labels_for(graph, truth, "truth")
    if graph.lists:
        warn(["the graph's lists of colors are ignored: in a partition, any vertex may join any class"])
    with Budget(time_limit=time_limit, workers=workers, progress=progress).interruptible() as budget:
        state = _state(graph, min(q, graph.n), budget, effort, cliques=bool(cliques))
        if start is not None:
            _begin(state, start, "the given start", key)
        if state.coloring:
            _begin(state, state.coloring.labels, state.coloring.found_by, key)
        else:
            _begin(state, np.arange(graph.n), "single vertices", key)
        state.listen(on_improvement, lambda: _result(state, truth, "running"))
        with Schedule(state, methods(), key) as schedule:
            stopped_by = schedule.run(partial(_search_is_over, state, effort))
        result = _result(state, truth, stopped_by)
    return replace(result, stopped_by="interrupt") if budget.signaled else result
