"""Choosing the pair of vertices to branch on: try a few pairs for a few pivots each, and remember how they did."""

from dataclasses import dataclass

import numpy as np

from planted.graph import bits
from planted.refutation.price.cases import Case
from planted.refutation.price.simplex import ENOUGH, Simplex
from planted.runtime.effort import Steps
from planted.runtime.jit import Array, kernel

# More pairs or pivots make smaller trees that take as long.
_TRIED_PAIRS = 4
_PROVEN_PAIRS = 3  # Of those, how many may be chosen for their record. The rest are new.
_TRIAL_PIVOTS = 22
_TRIAL_SETS_PER_VERTEX = 8
_LEARNING_RATE = 0.3
_LEAST_GAIN = 1e-5


@kernel
def _add_together(holds: Array, uses: Array, out: Array) -> None:
    """Add to ``out[u, v]``, for u ≤ v, the use of the sets that hold both."""
    members = np.empty(len(out), np.int64)
    for j in range(len(holds)):
        size = 0
        for v in range(len(out)):
            if holds[j, v]:
                members[size] = v
                size += 1
                for i in range(size):
                    out[members[i], v] += uses[j]


def _undecided_pairs(case: Case) -> tuple[Array, Array, Array]:
    """Pairs u, v, one for each two groups, and how much use merging and joining would each take from the cover."""
    n, used = len(case.groups), case.basis.uses > 1e-6
    together = np.zeros((n, n))
    holds = bits.unpack(case.basis.sets[used], n) & (case.groups == np.arange(n))
    _add_together(holds, case.basis.uses[used], together)
    u, v = np.divmod(np.flatnonzero(together > 0), n)
    apart = (together[u, u] + together[v, v]) / 2 - together[u, v]
    open_ = apart > 1e-7
    return u[open_], v[open_], np.array([apart, together[u, v]])[:, open_]


@dataclass(frozen=True)
class Trial:
    """How much one `side` of a `pair` gained for each unit of use taken. It is `cut_short` if that closed the case."""

    side: int
    pair: tuple[int, int]
    rate: float
    cut_short: bool


class Chooser:
    """Remembers for each pair how much the bound gained in either case, for each unit of use taken (pseudocosts)."""

    def __init__(self, n: int) -> None:
        self._rates = np.zeros((2, n, n))

    def _shortlist(self, case: Case, u: Array, v: Array, taken: Array) -> list[int]:
        """The pairs with the best record, and then new ones that are heavy and far from decided."""
        expected = (self._rates[:, u, v] * taken).prod(axis=0)
        heft = np.bincount(case.groups, np.maximum(case.basis.weights, 1e-4))
        promise = taken.prod(axis=0) * heft[u] * heft[v] * (expected == 0)
        proven = [i for i in np.argsort(-expected, kind="stable")[:_PROVEN_PAIRS] if expected[i] > 0]
        return proven + [i for i in np.argsort(-promise, kind="stable")[: _TRIED_PAIRS - len(proven)] if promise[i] > 0]

    def learn(self, trials: list[Trial]) -> None:
        """Add `trials` to the records."""
        for trial in trials:
            rates = self._rates[trial.side]
            old = rates[trial.pair] or trial.rate
            new = max(trial.rate, old) if trial.cut_short else trial.rate
            rates[trial.pair] = old + _LEARNING_RATE * (new - old)

    def choose(self, case: Case) -> Steps[tuple[tuple[int, int] | None, list[Trial]]]:
        """The pair whose two cases gain most on the heaviest sets, or None if none is undecided; and the trials."""
        u, v, taken = _undecided_pairs(case)
        case = case.heaviest(_TRIAL_SETS_PER_VERTEX * len(case.groups))
        best, best_score, bound, trials = None, 0.0, case.basis.weights.sum(), []
        yield 200_000
        for i in self._shortlist(case, u, v, taken):
            pair, score = (int(u[i]), int(v[i])), 1.0
            for side, below in enumerate(case.split(*pair)):
                simplex = Simplex(below.sets, below.basis)
                yield simplex.advance(case.goal, _TRIAL_PIVOTS)
                gain = max(_LEAST_GAIN, below.basis.weights.sum() - bound)
                trials.append(Trial(side, pair, gain / taken[side, i], simplex.status == ENOUGH))
                score *= gain
            if all(trial.cut_short for trial in trials[-2:]):
                return pair, trials
            if score > best_score:
                best, best_score = pair, score
        return best, trials
