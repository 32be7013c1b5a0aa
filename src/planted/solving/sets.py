"""`find_cliques`: planted cliques that need not cover the graph, as in PC(n, k) and MC(n, q, δ)."""

from collections.abc import Callable
from functools import partial

import numpy as np

from planted.checker.solutions import check_sets
from planted.engine.schedule import Schedule
from planted.engine.sets import SetState
from planted.graph import Graph, GraphLike, as_graph
from planted.graph.partitions import labels_of
from planted.recovery.chance import count_beyond_chance
from planted.recovery.neighbors import neighbor_classes
from planted.recovery.peeling import Peeling
from planted.runtime.arguments import as_count, check_effort
from planted.runtime.budget import Budget, Progress
from planted.runtime.jit import Array
from planted.runtime.streams import Seed, as_key
from planted.search.sets.pools import greedy_set
from planted.solving import efforts
from planted.solving.problem import admitting_interrupt, check_method, set_certificate
from planted.solving.results import FoundSets
from planted.solving.set_methods import PROVERS, SEARCHES


def _by_neighbors(graph: Graph, k: int | None, budget: Budget, key: int) -> list[Array]:
    return neighbor_classes(graph, budget, covering=False) or [
        greedy_set(graph.rows, np.arange(graph.n), graph.degrees())
    ]


def _by_amp(graph: Graph, k: int | None, budget: Budget, key: int) -> list[Array]:
    from planted.recovery.baselines import amp_set

    return [amp_set(graph, k, budget, key)]


def _by_spectrum(graph: Graph, k: int | None, budget: Budget, key: int) -> list[Array]:
    from planted.recovery.baselines import spectral_set

    return [spectral_set(graph, k, budget, key)]


_RUN_ONCE = {"neighbors": _by_neighbors, "amp": _by_amp, "spectral": _by_spectrum}

METHODS = ("auto", *_RUN_ONCE)
"""The values of ``method``. All but the first run once, alone, so that an experiment measures that method."""


class _Request:
    """`count` disjoint sets of at least `k` vertices each. Either may be None."""

    def __init__(self, state: SetState, k: int | None, count: int | None) -> None:
        self.state, self.k, self.count = state, k, count

    def _is_met(self) -> bool:
        """Whether the sets that have been taken are all that is wanted, or all that there can be."""
        state, peeling = self.state, self.state.peeling
        if len(peeling.classes) == self.count or peeling.left < (self.k or 1):
            return True
        if self.count or not peeling.classes:
            return False
        # Without a count, only sets that stand out are wanted beside the first.
        standing_out = count_beyond_chance(state.graph, peeling.classes[-1:], cliques=state.cliques) or not self.k
        return peeling.finished or not standing_out

    def _news(self, taken: int) -> str | None:
        """Why the search for the set after the first `taken` is over, if it is."""
        state = self.state
        if len(state.peeling.classes) > taken:
            return "taken"
        if state.bound < (self.k or 0):
            return "refuted"
        return "optimal" if not taken and state.proved and (self.count or 1) == 1 else None

    def search(self, key: int, effort: float) -> str:
        """Look for one set after another, and then give the provers a last short while. Return what ended it."""
        state, classes, reason = self.state, self.state.peeling.classes, "finished"
        with Schedule(state, [*(PROVERS if (self.count or 1) == 1 else []), *SEARCHES], key) as schedule:
            while not self._is_met():
                state.allow(efforts.next_set(state, self.k, self.count, effort))
                reason = schedule.run(partial(self._news, len(classes)), SEARCHES)
                if reason != "taken":
                    if self.k or (self.count or 1) == 1 or state.budget.exhausted:
                        break
                    state.take_largest()
            schedule.retire(SEARCHES)
            if classes or reason != "effort":
                state.allow(effort * efforts.closing(state.graph, "finished"))
                schedule.run(lambda: "optimal" if state.proved else None)
        return state.budget.stopped_by or ("finished" if reason in ("taken", "converged") else reason)

    def report(self, ending: str, *, proving: bool = True) -> FoundSets:
        state, graph, k, count = self.state, self.state.graph, self.k, self.count
        sets = sorted(state.peeling.classes, key=len, reverse=True)
        if graph.n and (not sets or (len(sets) == 1 and len(state.best) > len(sets[0]))):
            sets = [state.best]
        sets = [members for members in sets if len(members) >= (k or 0)] or sets[:1]
        standing_out = count_beyond_chance(graph, sets, cliques=state.cliques)
        sets = sets[: count or max(1, standing_out)]
        if not (verdict := check_sets(graph, sets, cliques=state.cliques)):
            raise RuntimeError(f"the checker refused the sets that were found: {verdict.reason}")
        reached = sum(len(members) >= (k or 0) for members in sets) >= (count or (1 if k else 0))
        bounded = proving and len(sets) == 1 and (count or 1) == 1
        maximum = bounded and state.bound == len(sets[0])
        beyond_chance = standing_out >= max(1, len(sets))
        reasons = [
            (ending == "running", ending),
            (state.bound < (k or 0), "refuted"),
            (reached and bool(k) and (bool(count) or not beyond_chance), "goal"),
            (ending == "interrupt", ending),
            (reached and beyond_chance, "planted"),
            (maximum, "optimal"),
        ]
        return FoundSets(
            labels=labels_of(sets, graph.n),
            names=graph.names,
            independent=not state.cliques,
            beyond_chance=beyond_chance,
            reached=reached,
            maximum=maximum,
            upper_bound=state.bound if bounded else None,
            certificate=set_certificate(state) if bounded else None,
            stopped_by=next((reason for holds, reason in reasons if holds), ending),
            seconds=state.budget.seconds,
            history=list(state.history),
        )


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
    on_improvement: Callable[[FoundSets], object] | None = None,
) -> FoundSets:
    """Find the largest clique, or several disjoint planted ones (Definition 2.4).

    With no `count` it returns the sets that chance cannot explain, or else the largest that it found. A single set is
    proved maximum where that is cheap. Default efforts are those of `planted.recover`; memory peaks at about four
    times the graph's own.

    Parameters
    ----------
    graph : Graph, or a networkx graph, matrix or edge table
    k : int, optional
        The least size wanted. If no such set is found, the result holds the largest and `reached` is False.
    count : int, optional
        The number of sets wanted. Without `k`, the largest that are found make up the number.
    independent : bool
        Find independent sets.
    method : {"auto", "neighbors", "amp", "spectral"}
        `neighbors` is Theorem 2.5: a threshold on degrees, then on common neighbors. `amp` is the message passing of
        Deshpande and Montanari, and `spectral` the leading eigenvector. These three run once, with no search after.
    effort, time_limit, workers, rng, progress, on_improvement
        As in `planted.recover`.

    Examples
    --------
    >>> from planted import PartialCliques
    >>> find_cliques(PartialCliques(300, 3, 25).sample(rng=0).graph)
    FoundSets(sizes [25, 25, 25], beyond_chance=True, stopped_by='planted')
    """
    check_method(method, METHODS)
    check_effort(effort)
    graph, k, count, key = as_graph(graph), as_count(k, "k"), as_count(count, "count"), as_key(rng)
    with Budget(time_limit=time_limit, workers=workers, progress=progress).interruptible() as budget:
        peeling = Peeling(graph, budget, cliques=not independent, strict=True, size=k)
        request = _Request(state := SetState(peeling, effort * efforts.searching(graph)), k, count)
        state.listen(on_improvement, lambda: request.report("running", proving=method == "auto"))
        if method == "auto":
            result = request.report(request.search(key, effort))
        else:
            if graph.n:
                state.harvest([(0, members) for members in _RUN_ONCE[method](peeling.view, k, budget, key)], method, 0)
                state.publish()
            result = request.report(budget.stopped_by or "finished", proving=False)
    return admitting_interrupt(result, budget)
