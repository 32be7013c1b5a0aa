"""The tree of cases: two vertices share a class (they are merged) or they do not (they are joined).

Each case gets the best vertex weights for its list of sets. They close it, or else shorten the list.
"""

from dataclasses import dataclass, field

import numpy as np

from planted.checker.proofs.price import LEAF, fits
from planted.checker.set_lists import CoverSearch, labels_from
from planted.refutation.price.branching import Chooser, Trial
from planted.refutation.price.cases import Case
from planted.refutation.price.race import WIDTH, Runner, take_turns
from planted.runtime.budget import Budget
from planted.runtime.effort import LONGEST_STEP, Steps
from planted.runtime.jit import Array

MAX_NUMBERS = 8_000_000
"""The most weights that a tree may hold. They take about 60 MB as JSON."""

_COVER_SHARE = 0.3  # The work of trying exact cover on a case, relative to that of its weights.
_NODES_BEFORE_FORECAST = 300
_FORECAST_ERROR = 30  # By this factor, the share that is closed may overstate the size of the tree.


@dataclass(frozen=True)
class _Open:
    """A case to visit. Its `path` has 0 for each merge above it and 1 for each join; those nodes have `held` sets."""

    case: Case
    path: bytes = b""
    held: int = 0


@dataclass(frozen=True)
class _Node:
    """A case that has been visited: it has a `coloring`, or a `pair` and the two cases `below`, or it is closed."""

    path: bytes
    weights: Array
    coloring: Array | None = None
    pair: tuple[int, int] = LEAF, LEAF
    below: list[_Open] = field(default_factory=list)
    trials: list[Trial] = field(default_factory=list)


def _visit(at: _Open, chooser: Chooser) -> Steps[_Node | None]:
    """The node of a case, or None if it passes a limit of the checker or has no pair to branch on."""
    held = at.held + len(at.case.sets)
    if not fits(len(at.case.sets), held, len(at.path)):
        return None
    work = yield from at.case.solve()
    (case, limit), weights = at.case.narrow(), at.case.weights
    if not len(case.sets):
        return _Node(at.path, weights)
    if (labels := case.coloring()) is not None:
        return _Node(at.path, weights, labels)
    search = CoverSearch(case.sets, weights, limit, case.colors * limit)
    yield search.advance(min(LONGEST_STEP, _COVER_SHARE * work))
    if search.cover is not None:
        return _Node(at.path, weights, labels_from(search.cover, len(weights)))
    if search.refuted:
        return _Node(at.path, weights)
    pair, trials = yield from chooser.choose(case)
    if pair is None:
        return None
    below = [_Open(each, at.path + bytes([side]), held) for side, each in enumerate(case.split(*pair))]
    return _Node(at.path, weights, None, pair, below, trials)


class Tree:
    """The search below the case `root`: depth first, a few cases at a time. It is `refuted` when all are closed."""

    def __init__(self, root: Case) -> None:
        self._n, self._open, self.refuted = len(root.groups), [_Open(root)], False
        self._closed = 0.0  # The share of the tree, if the two cases of a branching count the same.
        self._nodes: dict[bytes, tuple[tuple[int, int], Array]] = {}

    def in_preorder(self) -> tuple[list[int], list[Array]]:
        """The pairs and the weights of the nodes, as a ``price`` proof holds them."""
        nodes = [self._nodes[path] for path in sorted(self._nodes)]
        return [v for pair, _ in nodes for v in pair], [weights for _, weights in nodes]

    @property
    def _hopeless(self) -> bool:
        """Whether the tree has passed its limit, or is on course to."""
        share = min(1, _FORECAST_ERROR * self._closed) if len(self._nodes) > _NODES_BEFORE_FORECAST else 1
        return len(self._nodes) * self._n > share * MAX_NUMBERS

    def _add(self, node: _Node) -> None:
        self._nodes[node.path] = node.pair, node.weights.astype(np.int32)
        self._open = sorted(self._open + node.below, key=lambda each: each.path)
        if not node.below:
            self._closed += 0.5 ** len(node.path)

    def run(self, budget: Budget) -> Steps[Array | None]:
        """Return the labels of a coloring; or None, when the root is `refuted` or the tree has grown too large."""
        chooser, visits = Chooser(self._n), list[Runner[_Node]]()
        while self._open or visits:
            while self._open and len(visits) < WIDTH:
                visits.append(Runner(_visit(self._open.pop(0), chooser)))
            yield take_turns(visits, budget)
            for node in (visit.result for visit in visits if visit.ended):
                if node is None or node.coloring is not None or self._hopeless:
                    return None if node is None else node.coloring
                self._add(node)
                chooser.learn(node.trials)  # Only now, because the other visits read its records.
            visits = [visit for visit in visits if not visit.ended]
        self.refuted = True
        return None
