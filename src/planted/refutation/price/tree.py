"""The tree of cases: two vertices share a class (they are merged) or they do not (they are joined).

Each case gets the best vertex weights for its list of sets. They close it, or else shorten the list.
"""

from dataclasses import dataclass

import numpy as np

from planted.checker.heavy_sets import MAX_WEIGHT
from planted.checker.proofs.price import LEAF, fits
from planted.checker.set_lists import CoverSearch, as_sets, joined, labels_from, merged, narrowed, weigh
from planted.graph import bits
from planted.refutation.price.simplex import ENOUGH, PAUSED, Basis, Simplex
from planted.runtime.effort import LONGEST_STEP, Steps
from planted.runtime.jit import Array

MAX_NUMBERS = 8_000_000
"""The most weights that a tree may hold. They take about 50 MB as JSON."""

_UNIT = 2**20  # The weight of a full set. Rounding then costs the bound at most n / 2²⁰.
_MARGIN = 1e-3  # By which a bound must pass the colors, to survive rounding.
_MOST_PIVOTS_PER_VERTEX = 50
_CASE_WORK = 100_000
_TRIED_PAIRS = 8
_TRIAL_PIVOTS = 25
_TRIAL_SETS_PER_VERTEX = 8
_COVER_SHARE = 0.2


@dataclass(frozen=True)
class _Case:
    """A list of sets, and labels that are equal on merged vertices. `held` counts the sets of the cases above."""

    sets: Array
    groups: Array
    basis: Basis
    held: int = 0
    depth: int = 0

    def split(self, sets: Array, u: int, v: int) -> tuple["_Case", "_Case"]:
        """The cases with u and v merged and joined, from the shortened list `sets`."""
        first, second = self.groups == self.groups[u], self.groups == self.groups[v]
        has_u, has_v = (self.basis.sets[:, x >> 6] >> np.uint64(x & 63) & np.uint64(1) for x in (u, v))
        below = self.held + len(self.sets), self.depth + 1
        groups = np.where(second, self.groups[u], self.groups)
        return (
            _Case(merged(sets, as_sets(first | second)), groups, self.basis.without(has_u != has_v), *below),
            _Case(
                joined(sets, as_sets(first), as_sets(second)),
                self.groups,
                self.basis.without(has_u & has_v > 0),
                *below,
            ),
        )


class Tree:
    """The search for `colors` of the `sets` that cover all n vertices.

    Attributes
    ----------
    pairs, weights : list
        The nodes so far, in preorder, as a ``price`` proof holds them.
    closed : float
        The share of the tree that is closed, if both cases of each branching count the same.
    """

    def __init__(self, sets: Array, n: int, colors: int) -> None:
        self._n, self._colors = n, colors
        self._open = [_Case(sets, np.arange(n), Basis.first(n, sets.shape[1]))]
        self.pairs: list[int] = []
        self.weights: list[Array] = []
        self.closed = 0.0

    @property
    def refuted(self) -> bool:
        """Whether every case is closed."""
        return not self._open

    def _solve(self, case: _Case) -> Steps[float]:
        simplex, total = Simplex(case.sets, case.basis), 0.0
        pivots = 1 + int(LONGEST_STEP / 4 / simplex.pivot_work)
        for _ in range(0, _MOST_PIVOTS_PER_VERTEX * self._n, pivots):
            total += (work := simplex.advance(self._colors + _MARGIN, pivots))
            yield work
            if simplex.status != PAUSED:
                break
        return total

    def _candidates(self, case: _Case) -> list[tuple[int, int]]:
        """The pairs on which the fractional cover is most undecided, with heavy ones first."""
        used = case.basis.uses > 1e-6
        _, leaders, sizes = np.unique(case.groups, return_index=True, return_inverse=True)
        heft = np.bincount(sizes, np.maximum(case.basis.weights, 0)) + 1e-4
        holds = bits.unpack(case.basis.sets[used], self._n)[:, leaders].astype(np.float32)
        together = (holds.T * np.round(case.basis.uses[used] * 4096).astype(np.float32)) @ holds / 4096
        u, v = np.nonzero(np.triu(together, 1))
        share = together[u, v]
        apart = (together[u, u] + together[v, v]) / 2 - share
        scores = share * apart * heft[u] * heft[v]
        best = np.argsort(-scores, kind="stable")[:_TRIED_PAIRS]
        return [(int(leaders[u[i]]), int(leaders[v[i]])) for i in best if scores[i] > 0]

    def _best_pair(self, case: _Case, sets: Array, weights: Array) -> Steps[tuple[int, int] | None]:
        """Of a few pairs, the one whose two cases gain most in a few pivots on the heaviest sets."""
        pairs, bound = self._candidates(case), case.basis.weights.sum()
        if len(pairs) < 2:
            return pairs[0] if pairs else None
        if len(sets) > (most := _TRIAL_SETS_PER_VERTEX * self._n):
            loads = weigh(sets, weights)
            sets = sets.compress(loads >= np.partition(loads, -most)[-most], axis=0)
        best, best_score = pairs[0], 0.0
        for pair in pairs:
            score, closes = 1.0, 0
            for trial in case.split(sets, *pair)[::-1]:
                simplex = Simplex(trial.sets, trial.basis)
                yield simplex.advance(self._colors + _MARGIN, _TRIAL_PIVOTS)
                score *= max(1e-5, trial.basis.weights.sum() - bound)
                closes += simplex.status == ENOUGH
            if score > best_score:
                best, best_score = pair, score
            if closes == 2:
                break
        return best

    def _rounded_cover(self, case: _Case) -> Array | None:
        """The sets of which the fractional cover takes most, if they are enough."""
        uses = case.basis.uses * case.basis.sets.any(axis=1)
        cover = case.basis.sets[np.argsort(-uses, kind="stable")[: self._colors]]
        return cover if bits.unpack(np.bitwise_or.reduce(cover), self._n).all() else None

    def run(self) -> Steps[Array | None]:
        """Return the labels of a coloring; or None, when the sets are `refuted` or the tree has grown too large."""
        while self._open:
            case = self._open[-1]
            if (
                not fits(len(case.sets), case.held + len(case.sets), case.depth)
                or len(self.weights) * self._n > MAX_NUMBERS
            ):
                return None
            work = yield from self._solve(case)
            weights = np.clip(np.nan_to_num(case.basis.weights) * _UNIT, 0, MAX_WEIGHT).astype(np.int64)
            sets, limit = narrowed(case.sets, weights, self._colors)
            yield _CASE_WORK + 25 * len(case.sets)
            pair = None
            if len(sets):
                if (cover := self._rounded_cover(case)) is not None:
                    return labels_from(cover, self._n)
                search = CoverSearch(sets, weights, limit, self._colors * limit)
                yield search.advance(min(LONGEST_STEP, _COVER_SHARE * work))
                if search.cover is not None:
                    return labels_from(search.cover, self._n)
                if not search.refuted and (pair := (yield from self._best_pair(case, sets, weights))) is None:
                    return None
            self._open.pop()
            self.pairs += pair or (LEAF, LEAF)
            self.weights.append(weights.astype(np.int32))
            if pair:
                self._open += case.split(sets, *pair)[::-1]
            else:
                self.closed += 0.5**case.depth
        return None
