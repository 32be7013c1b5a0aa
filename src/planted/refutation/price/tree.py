"""The tree of cases: two vertices share a class (they are merged) or they do not (they are joined).

Each case gets the best vertex weights for its list of sets. They close it, or else shorten the list.
"""

import numpy as np

from planted.checker.proofs.price import LEAF, fits
from planted.checker.set_lists import CoverSearch, labels_from
from planted.refutation.price.branching import Chooser
from planted.refutation.price.cases import Case
from planted.runtime.effort import LONGEST_STEP, Steps
from planted.runtime.jit import Array

MAX_NUMBERS = 8_000_000
"""The most weights that a tree may hold. They take about 60 MB as JSON."""

_COVER_SHARE = 0.3  # The work of trying exact cover on a case, relative to that of its weights.
_NODES_BEFORE_FORECAST = 300
_FORECAST_ERROR = 30  # By this factor, the share that is closed may overstate the size of the tree.


class Tree:
    """The search below the case `root`, depth first.

    Attributes
    ----------
    pairs, weights : list
        The nodes so far, in preorder, as a ``price`` proof holds them.
    """

    def __init__(self, root: Case) -> None:
        self._n = len(root.groups)
        self._open = [(root, 0, 0)]  # Each with the sets and the branchings on the path to it.
        self._closed = 0.0  # The share of the tree, if the two cases of a branching count the same.
        self.pairs: list[int] = []
        self.weights: list[Array] = []

    @property
    def refuted(self) -> bool:
        """Whether every case is closed."""
        return not self._open

    @property
    def _hopeless(self) -> bool:
        """Whether the tree has passed its limit, or is on course to."""
        share = min(1, _FORECAST_ERROR * self._closed) if len(self.weights) > _NODES_BEFORE_FORECAST else 1
        return len(self.weights) * self._n > share * MAX_NUMBERS

    def run(self) -> Steps[Array | None]:
        """Return the labels of a coloring; or None, when the root is `refuted` or the tree has grown too large."""
        chooser = Chooser(self._n)
        while self._open and not self._hopeless:
            case, held, depth = self._open[-1]
            if not fits(len(case.sets), held := held + len(case.sets), depth):
                return None
            work = yield from case.solve()
            (case, limit), weights, pair = case.narrow(), case.weights, None
            if len(case.sets):
                if (labels := case.coloring()) is not None:
                    return labels
                search = CoverSearch(case.sets, weights, limit, case.colors * limit)
                yield search.advance(min(LONGEST_STEP, _COVER_SHARE * work))
                if search.cover is not None:
                    return labels_from(search.cover, self._n)
                if not search.refuted and (pair := (yield from chooser.choose(case))) is None:
                    return None
            self._open.pop()
            self.pairs += pair or (LEAF, LEAF)
            self.weights.append(weights.astype(np.int32))
            if pair:
                self._open += [(below, held, depth + 1) for below in reversed(case.split(*pair))]
            else:
                self._closed += 0.5**depth
        return None
