"""Method ``branch``: rule out one number of colors after another by the checker's exhaustive search."""

import numpy as np

from planted.graph.hard_parts import color_in_order, hard_parts
from planted.graph.partitions import canonical_labels
from planted.refutation.attempt import Attempt
from planted.runtime.jit import Array

_SEARCHED_WHOLE = 16


def _refute(attempt: Attempt, colors: int, clique: Array) -> bool:
    """Rule out `colors` colors, or make a coloring with that many the witness. False if the effort ran out first."""
    graph = attempt.graph
    if graph.n <= _SEARCHED_WHOLE:
        parts, removed = [np.arange(graph.n)], np.arange(0)
    else:
        parts, removed = hard_parts(graph, colors, attempt.budget)
        attempt.spend(graph.n * (graph.n / 20 + 5000))
    labels = np.full(graph.n, -1)
    outside = np.ones(graph.n, bool)
    outside[clique] = False
    for part in sorted(parts, key=len):
        part = part[np.argsort(outside[part], kind="stable")]
        if len(part) <= colors:
            labels[part] = np.arange(len(part))
            continue
        first = len(part) - int(outside[part].sum())
        proof = {"kind": "branch", "vertices": part.tolist(), "colors": colors, "first": first}
        outcome = attempt.offer("branch", proof, work_limit=attempt.left)
        if not outcome.counterexamples:
            return outcome.proved
        labels[part] = outcome.counterexamples[0]
    color_in_order(graph, labels, removed)
    attempt.witness = canonical_labels(labels)
    return True


def by_branching(attempt: Attempt, clique: Array) -> None:
    """Raise the bound one color at a time. The search starts at `clique`, which fixes that many colors."""
    while not attempt.over and _refute(attempt, max(attempt.bound, len(clique) - 1), clique):
        pass
