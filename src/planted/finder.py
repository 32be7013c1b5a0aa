"""Planted cliques that need not cover the graph: PC(n, k) and MC(n, q, δ)."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from planted.checker.solutions import check_sets
from planted.graph import Graph, GraphLike, as_graph
from planted.graph.partitions import classes_of, labels_of, named_sets
from planted.recovery.neighbors import neighbor_classes
from planted.recovery.sets import SetSearch, count_beyond_chance
from planted.refutation import UpperBound, prove_maximum
from planted.runtime.arguments import as_count, check_effort
from planted.runtime.budget import Budget, Progress
from planted.runtime.jit import Array
from planted.runtime.streams import Seed, as_key
from planted.search.sets.propagation import greedy_set

METHODS = ("auto", "neighbors")
_GLANCE = 0.05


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
        Whether every set is too large for a random graph of this density: each would turn up in under one in a
        thousand. If not, they are only the largest that were found, which does not show that nothing is planted.
    reached : bool
        Whether the `k` and `count` asked for were met.
    maximum : bool
        Whether the largest set is proved to be a maximum.
    upper_bound : int or None
        A proved bound on the size of any such set, if one was sought.
    certificate : dict or None
        Its proof.
    stopped_by : str
        As in `planted.recovery.Recovery`.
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


def _search(
    graph: Graph, independent: bool, k: int | None, count: int | None, budget: Budget, key: int, effort: float
) -> tuple[list[Array], UpperBound | None]:
    """A glance, and a proof if one is cheap, come before the whole effort: small graphs need no more."""
    other = graph.complement()
    sparse, dense = (graph, other) if independent else (other, graph)
    search = SetSearch(sparse, k, count, budget.share(0.9), key)
    if (count or 1) > 1:
        return search.run(effort, timed=budget.timed), None

    def prove(members: Array, budget: Budget) -> UpperBound:
        return prove_maximum(
            dense, members, budget, key, complement=sparse, complement_of=graph if independent else None, effort=effort
        )

    bound = None
    if count is None or k:  # With a count and no k, the search would settle for what the glance has seen.
        sets = search.run(_GLANCE * effort, timed=False)
        if len(sets) == 1 and not count_beyond_chance(graph.n, sparse.density, sets):
            bound = prove(sets[0], budget.as_ceiling())
            if len(bound.positions) == bound.upper_bound or (k and not len(bound.positions) < k <= bound.upper_bound):
                return [bound.positions], bound
    sets = search.run(effort, timed=budget.timed)
    if len(sets) > 1:
        return sets, None
    if bound is None or len(sets[0]) > len(bound.positions):
        bound = prove(sets[0], budget.as_ceiling())
    return [bound.positions], bound


def find_cliques(
    graph: GraphLike,
    k: int | None = None,
    *,
    count: int | None = None,
    independent: bool = False,
    method: str = "auto",
    effort: float = 1,
    time_limit: float | None = None,
    workers: int | None = None,
    rng: Seed = 0,
    progress: Progress | None = None,
) -> FoundSets:
    """Find one planted clique, or several disjoint ones that may leave vertices out (Definition 2.4).

    With no `count` it returns the sets that chance cannot explain, or else the largest that it found. A single set is
    proved maximum where that is cheap. Default efforts are those of `planted.recover`; memory peaks at about four
    times the graph's n²/8 bytes.

    Parameters
    ----------
    graph : Graph, or a networkx graph, matrix or edge table
    k : int, optional
        The least size wanted. If no such set is found, the result holds the largest and `reached` is False.
    count : int, optional
        The number of sets wanted. Without `k`, the largest that are found make up the number.
    independent : bool
        Find independent sets.
    method : {"auto", "neighbors"}
        `neighbors` is Theorem 2.5: a threshold on degrees, then on common neighbors.
    effort, time_limit, workers, rng, progress
        As in `planted.recover`.

    Examples
    --------
    >>> from planted import PartialCliques
    >>> find_cliques(PartialCliques(300, 3, 25).sample(rng=0).graph)
    FoundSets(sizes [25, 25, 25], beyond_chance=True, stopped_by='planted')
    """
    graph = as_graph(graph)
    k, count = as_count(k, "k"), as_count(count, "count")
    check_effort(effort)
    if method not in METHODS:
        raise ValueError(f"method must be one of {', '.join(METHODS)}, got {method!r}")
    with Budget(time_limit=time_limit, workers=workers, progress=progress).interruptible() as budget:
        sets: list[Array] = []
        bound = None
        if method == "neighbors":
            sparse = graph if independent else graph.complement()
            sets = neighbor_classes(sparse, budget, covering=False)
            if graph.n and not sets:
                sets = [greedy_set(sparse.rows, np.arange(graph.n), sparse.degrees())]
        elif graph.n:
            sets, bound = _search(graph, independent, k, count, budget, as_key(rng), effort)
        unsettled = "finished" if method == "neighbors" or not graph.n else "time_limit" if budget.timed else "effort"
        return _report(graph, sets, bound, independent, k, count, budget.stopped_by or unsettled)


def _report(
    graph: Graph,
    sets: list[Array],
    bound: UpperBound | None,
    independent: bool,
    k: int | None,
    count: int | None,
    ending: str,
) -> FoundSets:
    sets = sorted(sets, key=len, reverse=True)
    sets = [members for members in sets if len(members) >= (k or 0)] or sets[:1]
    standing_out = count_beyond_chance(graph.n, graph.density if independent else 1 - graph.density, sets)
    sets = sets[: count or max(1, standing_out)]
    if not (verdict := check_sets(graph, sets, cliques=not independent)):
        raise RuntimeError(f"the checker refused the sets that were found: {verdict.reason}")
    reached = sum(len(members) >= (k or 0) for members in sets) >= (count or (1 if k else 0))
    maximum = bound is not None and bound.upper_bound == len(sets[0])
    beyond_chance = standing_out >= max(1, len(sets))
    reasons = [
        (bound is not None and bound.upper_bound < (k or 0), "refuted"),
        (reached and bool(k) and (bool(count) or not beyond_chance), "goal"),
        (ending == "interrupt", ending),
        (reached and beyond_chance, "planted"),
        (maximum, "optimal"),
    ]
    return FoundSets(
        labels=labels_of(sets, graph.n),
        names=graph.names,
        independent=independent,
        beyond_chance=beyond_chance,
        reached=reached,
        maximum=maximum,
        upper_bound=bound.upper_bound if bound else None,
        certificate=bound.certificate if bound else None,
        stopped_by=next((reason for holds, reason in reasons if holds), ending),
    )
