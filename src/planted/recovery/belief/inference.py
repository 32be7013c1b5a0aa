"""Running belief propagation from nearly even beliefs until they settle."""

import math

from planted.graph import Graph
from planted.graph.branching import branching
from planted.recovery.belief.messages import MOST_CLASSES, Messages
from planted.runtime.budget import Budget
from planted.runtime.effort import Steps
from planted.runtime.streams import generator

# Above the threshold noise grows too, at half the rate of the signal, which starts √n times weaker. A first nudge of
# this over √n lets the signal catch up before either is large.
_NUDGE = 0.1
_HOPELESS = 0.8  # Of the threshold. Only graphs that are not random come near it from this far below.
_PROGRESS = 1.002  # A sweep that raises the confidence by less has stalled.
_CONFIDENT = 0.5
_UNINFORMED = 0.01
_MOST_SWEEPS = 2000  # Enough within 1% of the threshold.


def _patience(sweeps: int, confidence: float) -> float:
    """The stalled sweeps to wait. Near the threshold, unsure beliefs may linger long before they take off."""
    return 2 if confidence > _CONFIDENT else max(4, sweeps / 4)


def settled_messages(graph: Graph, q: int, budget: Budget, key: int, *, ratio: float = 0.0) -> Steps[Messages | None]:
    """The messages for `q` planted classes of about equal size, or None if they stay even.

    `ratio` is the chance of an edge inside a class over the chance across classes: 0 for a coloring, and above 1 for
    communities. The likeliest labels are ``messages.beliefs.argmax(axis=1)``.
    """
    if not 2 <= q <= MOST_CLASSES or branching(graph) * ((ratio - 1) / (ratio + q - 1)) ** 2 < _HOPELESS:
        return None
    messages = Messages(graph, q, ratio, budget)
    yield from messages.prepare()
    noise = generator(key, "nudge").random(messages.beliefs.shape, "float32") - 0.5
    messages.beliefs[:] = (1 + noise * (2 * _NUDGE / math.sqrt(graph.n))) / q
    yield from messages.sweep(memory=1.0)
    best, stalled = 0.0, 0
    for sweeps in range(_MOST_SWEEPS):
        confidence = yield from messages.sweep()
        best, stalled = (confidence, 0) if confidence > _PROGRESS * best else (best, stalled + 1)
        if stalled >= _patience(sweeps, confidence):
            break
    return messages if confidence > _UNINFORMED else None
