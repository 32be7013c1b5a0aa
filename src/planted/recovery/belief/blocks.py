"""The likeliest classes of a block model whose probabilities are not known.

The guess at them is given as a `strength`: the signal-to-noise ratio that the classes would have, which is 1 at the
Kesten–Stigum threshold. A guess near 1 finds stronger classes too.
"""

import math

from planted.graph import Graph
from planted.graph.branching import branching
from planted.recovery.belief.dense import dense_beliefs
from planted.recovery.belief.inference import settled_messages
from planted.recovery.belief.messages import MOST_CLASSES
from planted.runtime.budget import Budget
from planted.runtime.effort import Steps
from planted.runtime.jit import Array

_DENSE_DEGREE = 60  # From this mean degree on, a message is close enough to its sender's belief.
_MANY_CLASSES = 10
_MOST_ENTRIES = 1 << 25  # Of the beliefs of the dense method, which then takes 1 GB.
_STRONGEST_PULL = 0.9  # The share of the way from no structure to separate components.

# With many classes, a start from single vertices works below the threshold, and noise freezes from about 0.7.
_STRENGTHS = (1.3, 2.0, 1.05, 3.0)
_STRENGTHS_FOR_MANY = (0.5, 0.7, 0.4, 1.0, 0.6, 0.3)


def _is_dense(graph: Graph, q: int) -> bool:
    return q > MOST_CLASSES or 2 * graph.edge_count >= _DENSE_DEGREE * graph.n


def strengths(graph: Graph, q: int) -> tuple[float, ...]:
    """The guesses that are worth trying, the likeliest first. There are none if no block model could show."""
    if q < 2 or not 0 < graph.density < 1 or branching(graph) <= 1 or q * q > 16 * graph.n:
        return ()
    if not _is_dense(graph, q):
        return _STRENGTHS
    return () if graph.n * q > _MOST_ENTRIES else _STRENGTHS_FOR_MANY if q >= _MANY_CLASSES else _STRENGTHS


def likeliest_classes(
    graph: Graph, q: int, strength: float, budget: Budget, key: int, *, joined: bool
) -> Steps[Array | None]:
    """Labels for `q` classes with more edges inside them than across if `joined`, and else fewer; or None."""
    if _is_dense(graph, q):
        p = graph.density
        gap = min(q * math.sqrt(strength * p * (1 - p) / graph.n), (1 - p if joined else p) * q / (q - 1))
        return (yield from dense_beliefs(graph, q, gap if joined else -gap, budget, key)).argmax(axis=1)
    pull = math.sqrt(strength / branching(graph))  # The second eigenvalue of the walk from class to class.
    pull = min(pull, _STRONGEST_PULL) if joined else -min(pull, 1 / (q - 1))
    messages = yield from settled_messages(graph, q, budget, key, ratio=(1 + (q - 1) * pull) / (1 - pull))
    return None if messages is None else messages.beliefs.argmax(axis=1)
