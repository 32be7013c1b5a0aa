"""Upper bounds on the independent sets by exhaustive search: methods ``weights`` and ``branch`` for ``bound -k``."""

import numpy as np

from planted.graph import bits
from planted.refutation.attempt import Attempt
from planted.refutation.fractional.weighted_graph import Weighing
from planted.runtime.jit import Array
from planted.runtime.streams import derive
from planted.search.sets.walks import large_clique


def find_set(attempt: Attempt, work: float) -> None:
    """Make a large independent set the witness."""
    attempt.spend(work)
    key = derive(attempt.key, "set")
    attempt.witness = large_clique(attempt.complement, attempt.budget, key, work=work, goal=attempt.bound)


def _extended(attempt: Attempt, members: Array) -> Array:
    """A maximal independent set that holds `members`: each vertex added leaves as many candidates as possible."""
    rows, chosen = attempt.complement.rows, members.tolist()
    free = np.bitwise_and.reduce(rows[members])
    while (candidates := bits.members(free)).size:
        chosen.append(int(candidates[bits.count_within(rows[candidates], free).argmax()]))
        free &= rows[chosen[-1]]
    return np.array(chosen)


def _prove(weighing: Weighing, limit: int, cost: float, method: str) -> bool:
    """Offer the proof of `limit`. Return whether a larger set turned up instead, and became the witness."""
    if larger := weighing.prove(limit, cost, method):
        weighing.attempt.witness = _extended(weighing.attempt, max(larger, key=len))
    return bool(larger)


def by_exhaustion(attempt: Attempt, method: str, *, or_weaker: bool = True) -> None:
    """Prove the target if the effort covers it; else, with `or_weaker`, the least size that it does cover."""
    weighing = Weighing.of(attempt, np.arange(attempt.graph.n))
    limit = max(1, attempt.target)
    while attempt.improves(limit) and not attempt.over:
        if (cost := weighing.cost(limit)) <= attempt.left * (1 if limit == attempt.target else 0.7):
            if not _prove(weighing, limit, cost, method):
                return
            limit = max(limit, attempt.target)
        elif or_weaker:
            limit += 1 + limit // 16
        else:
            return
