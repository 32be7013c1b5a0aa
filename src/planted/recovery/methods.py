"""The recovery methods, by name."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from planted.graph.partitions import labels_of
from planted.recovery.incumbent import Incumbent
from planted.recovery.neighbors import neighbor_classes
from planted.recovery.strategy import take_turns
from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.search.coloring.dsatur import dsatur


def _one_shot(best: Incumbent, classes: Sequence[Array], finder: str, budget: Budget) -> None:
    """No search follows and the answer stands, even if worse, so that an experiment measures this method alone."""
    labels = labels_of(classes, best.graph.n)
    if (rest := np.flatnonzero(labels < 0)).size:
        labels[rest] = dsatur(best.graph.subgraph(rest, budget)) + len(classes)
    best.finalize(labels, f"{len(classes)} classes by {finder}" + f", {rest.size} vertices by DSATUR" * bool(rest.size))


def _neighbors(best: Incumbent, budget: Budget, key: int, *, effort: float) -> None:
    if not best.final:
        _one_shot(best, neighbor_classes(best.graph, budget, covering=True), "common neighbors", budget)


def _spectral(best: Incumbent, budget: Budget, key: int, *, effort: float) -> None:
    from planted.recovery.spectral import spectral_classes  # It loads SciPy.

    if not best.final:
        _one_shot(best, spectral_classes(best.graph, best.goal, budget, key), "spectral clustering", budget)


METHODS: dict[str, Callable[..., None]] = {
    "auto": partial(take_turns, peel=True, local=True),
    "beam": partial(take_turns, peel=True, local=False),
    "tabu": partial(take_turns, peel=False, local=True),
    "spectral": _spectral,
    "neighbors": _neighbors,
}
"""Each improves an `Incumbent` in place."""
