"""The entry points of refutation."""

import numpy as np
from numpy.typing import ArrayLike

from planted.checker.certificates import make_certificate
from planted.checker.solutions import check_partition, check_sets
from planted.graph import Graph, GraphLike, as_graph
from planted.graph.partitions import canonical_labels
from planted.refutation import plans
from planted.refutation.attempt import Attempt
from planted.refutation.cliques import quick_coloring
from planted.refutation.results import LowerBound, UpperBound
from planted.runtime.arguments import as_count, check_effort
from planted.runtime.budget import Budget, Progress
from planted.runtime.jit import Array
from planted.runtime.streams import Seed, as_key

METHODS = ("auto", "clique", "trace", "spectral", "theta", "weights", "branch")


def _check_arguments(method: str, m: int | None, effort: float) -> None:
    if method not in METHODS:
        raise ValueError(f"method must be one of {', '.join(METHODS)}, got {method!r}")
    check_effort(effort)
    if m is not None and method != "trace":
        raise ValueError(f"m belongs to the method trace, and the method is {method}")


def _ending(attempt: Attempt) -> tuple[bool | None, str]:
    """Whether the goal is refuted, and what stopped the attempt."""
    goal = attempt.goal
    refuted = None if goal is None else attempt.bound < goal if attempt.upper else attempt.bound > goal
    if attempt.settled:
        return refuted, "goal" if attempt.improves(attempt.attained) else "optimal"
    # A step that the time left would not cover is not begun, so a time limit can end the work before it is reached.
    unfinished = "time_limit" if attempt.budget.timed else "effort"
    return refuted, attempt.budget.stopped_by or ("converged" if attempt.converged else unfinished)


def _lower(attempt: Attempt, graph: Graph, cliques: bool, given: Array | None) -> LowerBound:
    quantity = "clique_cover_number" if cliques else "chromatic_number"
    certificate = make_certificate(graph, quantity, attempt.bound, attempt.method, attempt.proof)
    better = given is None or attempt.attained <= given.max(initial=-1)
    labels = attempt.witness if better and check_partition(attempt.graph, attempt.witness) else None
    return LowerBound(attempt.bound, attempt.method, *_ending(attempt), certificate, attempt.details, labels)


def _upper(attempt: Attempt, graph: Graph, independent: bool) -> UpperBound:
    if not (verdict := check_sets(graph, [attempt.witness], cliques=not independent)):
        raise ValueError(verdict.reason)
    quantity = "independence_number" if independent else "clique_number"
    certificate = make_certificate(graph, quantity, attempt.bound, attempt.method, attempt.proof)
    return UpperBound(
        attempt.bound, attempt.method, *_ending(attempt), certificate, attempt.details, np.sort(attempt.witness)
    )


def lower_bound(
    graph: GraphLike,
    q: int | None = None,
    *,
    method: str = "auto",
    cliques: bool = False,
    labels: ArrayLike | None = None,
    m: int | None = None,
    effort: float = 1,
    time_limit: float | None = None,
    workers: int | None = None,
    rng: Seed = 0,
    progress: Progress | None = None,
) -> LowerBound:
    """Prove that every coloring needs many colors (Section 2.2), with a certificate that the checker has accepted.

    The default effort is about a second of one core at n = 100, and a minute from n = 1,000 on. Where the whole graph
    would cost more, a dense subgraph is bounded instead.

    Parameters
    ----------
    graph : Graph or anything that converts to one
    q : int, optional
        Stop as soon as q colors are ruled out.
    method : {"auto", "clique", "trace", "spectral", "theta", "weights", "branch"}
    cliques : bool
        Bound the number of cliques in a partition into cliques instead.
    labels : array of int, optional
        A known solution. It guides ``theta`` and ``weights``, and the work stops when the bound meets it.
    m : int, optional
        For ``trace``: half the degree of the polynomial of Theorem 2.16.
    effort : float
        A multiple of the default effort.
    time_limit : float, optional
        Seconds to work, in place of the default effort.
    workers, rng, progress
        Threads, the seed, and a progress callback.

    Examples
    --------
    >>> pentagon = Graph.from_edges(5, [(i, (i + 1) % 5) for i in range(5)])
    >>> lower_bound(pentagon, 2, method="theta")
    LowerBound(lower_bound=3, method='theta', refuted=True, stopped_by='optimal')
    """
    q, m = as_count(q, "q"), as_count(m, "m")
    _check_arguments(method, m, effort)
    graph, key = as_graph(graph), as_key(rng)
    with Budget(time_limit=time_limit, workers=workers, progress=progress).interruptible() as budget:
        given = None if labels is None else np.asarray(labels)
        if given is not None:
            if given.size and given.dtype.kind not in "iu":
                raise TypeError(f"labels must be integers, got {given.dtype}")
            if not (verdict := check_partition(graph, given, cliques=cliques)):
                raise ValueError(f"labels must be a solution, but {verdict.reason}")
            given = canonical_labels(given)
        view = graph.complement() if cliques else graph
        witness = quick_coloring(view, budget) if given is None else given
        work = effort * plans.default_work(graph.n, method)
        attempt = Attempt(view, budget, key, witness, work=work, goal=q, upper=False)
        plans.bound_colors(attempt, method, m)
    return _lower(attempt, graph, cliques, given)


def clique_bound(
    graph: GraphLike,
    k: int | None = None,
    *,
    method: str = "auto",
    independent: bool = False,
    m: int | None = None,
    effort: float = 1,
    time_limit: float | None = None,
    workers: int | None = None,
    rng: Seed = 0,
    progress: Progress | None = None,
) -> UpperBound:
    """Prove that no clique is large (Remark 2.15), with a certificate that the checker has accepted.

    The effort is that of `lower_bound`. No subgraph can stand in for the graph, so a method that would cost more than
    the effort leaves the trivial bound n.

    Parameters
    ----------
    graph : Graph or anything that converts to one
    k : int, optional
        Stop as soon as a clique of k vertices is ruled out.
    method : {"auto", "clique", "trace", "spectral", "theta", "weights", "branch"}
        Here ``clique`` counts the colors of a coloring, and the last two are one exhaustive search.
    independent : bool
        Bound the independent sets instead.
    m, effort, time_limit, workers, rng, progress
        As in `lower_bound`.

    Examples
    --------
    >>> pentagon = Graph.from_edges(5, [(i, (i + 1) % 5) for i in range(5)])
    >>> clique_bound(pentagon, 3).refuted
    True
    """
    k, m = as_count(k, "k"), as_count(m, "m")
    _check_arguments(method, m, effort)
    graph, key = as_graph(graph), as_key(rng)
    with Budget(time_limit=time_limit, workers=workers, progress=progress).interruptible() as budget:
        view = graph if independent else graph.complement()
        work = effort * plans.default_work(graph.n, method)
        attempt = Attempt(view, budget, key, np.arange(0), work=work, goal=k, upper=True)
        if not independent:
            attempt.complement = graph
        plans.bound_sets(attempt, method, m)
    return _upper(attempt, graph, independent)


def best_bound(
    graph: Graph,
    budget: Budget,
    key: int,
    *,
    labels: Array | None = None,
    goal: int | None = None,
    effort: float = 1.0,
    complement_of: Graph | None = None,
) -> LowerBound:
    """The lower bound of `planted.solve`: a short effort, prolonged only where `labels` can be proved optimal.

    `labels` is a proper coloring of `graph`, and `goal` a number of colors that it is enough to rule out. An `effort`
    under 0.05 looks for a clique only. If `graph` is the complement of the user's graph, pass that as `complement_of`,
    and the certificate will be about its partitions into cliques.
    """
    given = None if labels is None else canonical_labels(labels)
    witness = quick_coloring(graph, budget) if given is None else given
    attempt = Attempt(graph, budget, key, witness, work=effort * plans.short_work(graph.n), goal=goal, upper=False)
    plans.bound_solution(attempt, effort)
    return _lower(attempt, graph if complement_of is None else complement_of, complement_of is not None, given)


def prove_maximum(
    graph: Graph,
    clique: Array,
    budget: Budget,
    key: int = 0,
    *,
    complement: Graph | None = None,
    complement_of: Graph | None = None,
    effort: float = 1,
) -> UpperBound:
    """Try to prove that `clique` (positions) is a largest one, for `planted.find_cliques`.

    The result's ``positions`` are `clique` or a larger one, and they are a maximum if ``stopped_by`` is ``"optimal"``.
    A search that `effort` times a short default, or the time left, would not cover is not begun. With
    `complement_of`, as in `best_bound`, the certificate is about the independent sets of that graph. Passing
    `complement` only saves computing it.
    """
    view = complement or complement_of or graph.complement()
    attempt = Attempt(view, budget, key, clique, work=effort * plans.short_work(graph.n), goal=None, upper=True)
    attempt.complement = graph
    plans.bound_found_set(attempt)
    return _upper(attempt, graph if complement_of is None else complement_of, complement_of is not None)
