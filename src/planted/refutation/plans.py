"""Which provers run, in what order, and with what share of the effort."""

from collections.abc import Callable

import numpy as np

from planted.refutation.attempt import Attempt
from planted.refutation.branch import by_branching
from planted.refutation.cliques import by_clique, by_partition, find_clique
from planted.refutation.fractional.counting import by_class_samples, by_weights
from planted.refutation.largest import by_exhaustion, find_set
from planted.refutation.matrix.spectral import by_spectrum, hoffman_estimate
from planted.refutation.matrix.theta.bound import by_theta, theta_sizes
from planted.refutation.matrix.trace import by_trace
from planted.runtime.effort import SECOND, default_effort
from planted.runtime.jit import Array

_SMALL = 80  # Up to here branching usually settles a graph before any other method has started.
_DENSE = 0.25  # Independent sets are small above this density, and the weights far outdo the matrices.
_PURSUIT = 25 * SECOND  # What `solve` may spend on a proof that its coloring is optimal.
_CLIQUE_ONLY = 0.05
_THETA_OVER_HOFFMAN = 2.2  # On random graphs theta is about twice Hoffman's bound.


def default_work(n: int, method: str) -> float:
    """The effort of `lower_bound` and `clique_bound`. Matrix methods get more, to reach n = 3,000 or 10,000 whole."""
    return min(60 * SECOND, default_effort(max(n, 90))) * (2.5 if method in ("trace", "spectral", "theta") else 1)


def short_work(n: int) -> float:
    """The effort of a bound that only accompanies a solution."""
    return min(3 * SECOND, default_effort(max(n, 90)))


def _clique_work(attempt: Attempt, share: float) -> float:
    return min(share * attempt.left, 3000 * share * attempt.graph.n**2 * min(1, attempt.graph.n / 50))


def _theta_could_give(attempt: Attempt) -> float:
    if attempt.over:
        return 0
    _, graph = attempt.densest(theta_sizes(attempt)[-1])
    if graph.n <= _SMALL or graph.edge_count == 0:
        return graph.n
    _, form, least = hoffman_estimate(attempt, graph)
    return _THETA_OVER_HOFFMAN * (1 + form / least)


def _pursue_optimum(attempt: Attempt, work: float) -> None:
    """Try the two proofs that suit a planted coloring, if there is reason to expect that they will work."""
    if attempt.over:
        return
    with attempt.stage(work):
        if attempt.graph.density < 1.5 * _DENSE:
            with attempt.stage(work / 30):
                by_class_samples(attempt)
            with attempt.stage(work / 4):
                if 0.9 * _theta_could_give(attempt) >= attempt.target:
                    by_theta(attempt)
        by_class_samples(attempt)


def _combine(attempt: Attempt, pursuit: float) -> None:
    """Method ``auto``, after a clique has been found. `pursuit` is the work allowed for proving the witness optimal."""
    clique: Array = np.array(attempt.proof["vertices"], np.int64)

    def run(share: float, prover: Callable[[Attempt], None]) -> None:
        if not attempt.over:
            with attempt.stage(share * attempt.left):
                prover(attempt)

    def branch(attempt: Attempt) -> None:
        by_branching(attempt, clique)

    def theta(attempt: Attempt) -> None:
        if attempt.improves(_theta_could_give(attempt)):
            by_theta(attempt)

    if attempt.graph.n <= _SMALL or len(clique) <= 3:
        run(min(0.2, SECOND / 4 / max(1, attempt.left)), branch)
    _pursue_optimum(attempt, max(pursuit, attempt.left / 2))
    attempt.converged = False
    if attempt.over:
        return
    if attempt.densest(1000)[1].density >= _DENSE:
        steps = [(0.95, by_weights), (0.5, by_spectrum), (0.8, theta)]
    else:
        steps = [(0.3, by_spectrum), (0.6, theta), (0.4, by_weights)]
    for share, prover in steps:
        attempt.converged = False
        run(share, prover)
        attempt.converged &= prover is by_weights  # No matrix passes the fractional chromatic number.
        if attempt.converged:
            break
    if attempt.graph.n <= 2 * _SMALL or attempt.bound <= len(clique) + 2:
        attempt.converged = False
        run(1, branch)


def bound_colors(attempt: Attempt, method: str, m: int | None) -> None:
    """The plan of `lower_bound`."""
    attempt.method = "clique" if method == "auto" else method
    if attempt.settled:
        return
    if method == "auto":
        by_clique(attempt, _clique_work(attempt, 0.02))
        _combine(attempt, 0)
    elif method == "clique":
        by_clique(attempt, attempt.left * attempt.threads if attempt.budget.timed else _clique_work(attempt, 0.2))
    elif method == "branch":
        by_branching(attempt, find_clique(attempt, _clique_work(attempt, 0.02)))
    elif method == "weights":
        with attempt.stage(attempt.left / 2):
            by_class_samples(attempt)
        by_weights(attempt)
    else:
        _by_matrix(attempt, method, m)


def bound_solution(attempt: Attempt, effort: float) -> None:
    """The plan of `best_bound`."""
    if not attempt.settled:
        by_clique(attempt, _clique_work(attempt, 0.02 / min(1, effort)))
    if effort >= _CLIQUE_ONLY and not attempt.over:
        _combine(attempt, effort * _PURSUIT)


def _by_matrix(attempt: Attempt, method: str, m: int | None) -> None:
    if method == "trace":
        by_trace(attempt, m)
    else:
        (by_theta if method == "theta" else by_spectrum)(attempt)


def bound_sets(attempt: Attempt, method: str, m: int | None) -> None:
    """The plan of `clique_bound`."""
    attempt.method = "clique" if method == "auto" else method
    if method in ("auto", "clique"):
        by_partition(attempt)
    find_set(attempt, _clique_work(attempt, 0.02))
    attempt.converged = method == "clique"
    if attempt.over or method == "clique":
        return
    if method in ("weights", "branch"):
        by_exhaustion(attempt, method)
    elif method != "auto":
        _by_matrix(attempt, method, m)
    else:
        if attempt.graph.n > _SMALL:
            with attempt.stage(attempt.left / 2):
                by_spectrum(attempt)
        by_exhaustion(attempt, "weights", or_weaker=attempt.graph.density >= 1.5 * _DENSE)
        if not attempt.over:
            by_theta(attempt)
        attempt.converged = False


def bound_found_set(attempt: Attempt) -> None:
    """The plan of `prove_maximum`."""
    if attempt.graph.n**2 <= attempt.left:
        by_partition(attempt)
    by_exhaustion(attempt, "weights", or_weaker=False)
