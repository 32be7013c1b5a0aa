"""Which provers run, in what order, and with what share of the effort."""

import numpy as np

from planted.refutation.attempt import Attempt
from planted.refutation.branch import by_branching
from planted.refutation.cliques import by_clique, by_partition
from planted.refutation.spectral import by_spectrum
from planted.runtime.effort import SECOND, default_effort


def default_work(n: int, method: str) -> float:
    return 60 * SECOND


def short_work(n: int) -> float:
    return min(4 * SECOND, default_effort(max(n, 80)))


def bound_colors(attempt: Attempt, method: str, m: int | None) -> None:
    if method != "spectral":
        by_clique(attempt, min(SECOND / 10, 200 * attempt.graph.n**2))
    if method in ("auto", "branch") and attempt.graph.n <= 80:
        by_branching(attempt, np.array(attempt.proof["vertices"], np.int64))
    if method in ("auto", "spectral") and not attempt.over:
        by_spectrum(attempt)


def bound_solution(attempt: Attempt, effort: float) -> None:
    bound_colors(attempt, "clique" if effort < 0.05 else "auto", None)


def bound_sets(attempt: Attempt, method: str, m: int | None) -> None:
    by_partition(attempt)
    by_spectrum(attempt)


def bound_found_set(attempt: Attempt) -> None:
    by_partition(attempt)
