"""The main job: the best coloring and the best proved lower bound, under one budget."""

from dataclasses import dataclass
from typing import Any

from planted.graph import GraphLike, as_graph
from planted.recovery.colorings import Job, Recovery
from planted.refutation import LowerBound, best_bound
from planted.runtime.arguments import as_count, check_effort
from planted.runtime.budget import Budget, Progress
from planted.runtime.streams import Seed, as_key, derive

_EXACT_VERTICES = 40  # Up to here an exact search is usually quicker than a heuristic one.
_CLIQUE_ONLY = 0.01
_GLANCE = 0.1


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

    def _summary(self) -> str:
        return f"{super()._summary()}, {'optimal' if self.optimal else f'at least {self.lower_bound} needed'}"


class _Bounds:
    """The best bound so far on a job's graph."""

    def __init__(self, job: Job, budget: Budget, key: int) -> None:
        self._job, self._key = job, key
        self.best = self._prove(budget.as_ceiling(), _CLIQUE_ONLY, None)

    def _prove(self, budget: Budget, effort: float, goal: int | None) -> LowerBound:
        held, graph = self._job.best, self._job.graph
        bound = best_bound(
            held.graph,
            budget,
            self._key,
            labels=held.labels,
            goal=goal,
            effort=effort,
            complement_of=None if held.graph is graph else graph,
        )
        if bound.labels is not None:
            held.offer(bound.labels, "exact search")
        held.floor = max(held.floor, bound.lower_bound)
        return bound

    def improve(self, budget: Budget, effort: float, goal: int | None = None) -> None:
        """Try for a better bound, unless this one is already tight or rules out `goal`."""
        if self.best.lower_bound < min(self._job.best.colors, (goal or self._job.graph.n) + 1) and not budget.exhausted:
            self.best = max(self.best, self._prove(budget, effort, goal), key=lambda bound: bound.lower_bound)


def _aim(job: Job, bounds: _Bounds, q: int, budget: Budget, key: int, effort: float) -> str | None:
    """Reach q colors or rule them out. Each side gets a glance before either gets its whole effort."""
    for share, time_share in ((_GLANCE / 2, 0.05), (1, 0.8)):
        if bounds.best.lower_bound <= q:
            job.search(budget.share(time_share), derive(key, str(share)), effort * share)
        if job.best.colors <= q:
            bounds.improve(budget.as_ceiling(), effort * _GLANCE)
            return "goal"
        bounds.improve(budget.share(1 if share == 1 else 0.1), effort, q)
        if job.best.colors <= q or bounds.best.lower_bound > q:
            return "goal" if job.best.colors <= q else "refuted"
    return None


def _minimize(job: Job, bounds: _Bounds, budget: Budget, key: int, effort: float) -> str | None:
    """Search, then bound. Time that the bound leaves over goes back to the search."""
    if budget.timed:  # A long limit must not be spent on searching a graph that a short proof would settle.
        job.search(budget.share(0.5).as_ceiling(), derive(key, "glance"), _GLANCE)
        bounds.improve(budget.share(0.1).as_ceiling(), 1)
    job.search(budget.share(0.75), key, effort)
    bounds.improve(budget, effort)
    if budget.timed:
        job.search(budget, derive(key, "again"), effort)
    if bounds.best.lower_bound == job.best.colors:
        return "optimal"
    return "planted" if job.best.planted and not budget.exhausted else None


def solve(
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
) -> Solution:
    """The best coloring that the effort allows, and the best proved lower bound on the number of colors.

    The parameters are those of `planted.recover`. With `q`, it stops as soon as it has q colors or has proved that
    impossible. The bound gets a few seconds after the search, and more only where it is about to prove the coloring
    optimal. On a planted (q + 1)-coloring, that is Proposition A.1 for one instance.

    Examples
    --------
    >>> from planted import PlantedColoring
    >>> solve(PlantedColoring(200, 6).sample(rng=1).graph)
    Solution(6 colors on 200 vertices, optimal, stopped_by='optimal')
    """
    graph, key = as_graph(graph), as_key(rng)
    q = as_count(q, "q")
    check_effort(effort)
    with Budget(time_limit=time_limit, workers=workers, progress=progress).interruptible() as budget:
        job = Job(graph, q, method, cliques, truth)
        bounds = _Bounds(job, budget, derive(key, "bound"))
        if method == "auto" and graph.n <= _EXACT_VERTICES:
            bounds.improve(budget.as_ceiling(), effort, q)
        reason = _minimize(job, bounds, budget, key, effort) if q is None else _aim(job, bounds, q, budget, key, effort)
        bound = bounds.best
        return Solution(
            **job.report(reason or job.cut_short_by(budget)),
            lower_bound=bound.lower_bound,
            bound_method=bound.method,
            certificate=bound.certificate,
        )
