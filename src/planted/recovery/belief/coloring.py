"""From beliefs to a proper coloring.

The likeliest colors leave a few conflicts, among vertices that could take either of two colors. Weighted search removes
them. It starts with each vertex as firm as its belief is sure: left free, it would melt the planted coloring.
"""

import numpy as np

from planted.graph import Graph
from planted.recovery.belief.counting import color_counts
from planted.recovery.belief.inference import settled_messages
from planted.recovery.belief.messages import Messages
from planted.runtime.budget import Budget
from planted.runtime.effort import SHORTEST_STEP, Steps
from planted.runtime.jit import Array, kernel
from planted.runtime.streams import derive
from planted.search.coloring.question import Question
from planted.search.coloring.weighted import by_weighted_search

_FIRMEST = 1000  # Of a certain vertex, in the weighted search's count of times queued.
_REPAIR_WORK = 100  # For each edge: about ten sweeps.
_LEAST_REPAIR_WORK = 10 * SHORTEST_STEP
_MOST_CONFLICTS = 0.1  # Of the vertices. A planted coloring leaves a few percent at most, and noise about 40%.
_STARTS = 4  # Within a few percent of the threshold, about one start in twenty freezes.
_REINFORCEMENT = (0.5,) * 10 + (0.9,) * 10 + (0.99,) * 10  # The memory of each sweep that forces the unsure to choose.


@kernel
def _uncolor_conflicts(starts: Array, ends: Array, labels: Array) -> None:
    for v in range(labels.size):
        for u in ends[starts[v] : starts[v + 1]]:
            if u > v:
                break
            if labels[np.uint32(u)] == labels[v]:
                labels[v] = -1


def _rounded(graph: Graph, messages: Messages) -> Array:
    """The likeliest colors, with −1 at one end of each conflict."""
    labels = messages.beliefs.argmax(axis=1)
    _uncolor_conflicts(*graph.neighbor_lists(), labels)
    return labels


def _froze(labels: Array) -> bool:
    """Whether the beliefs have settled on something that is nowhere near a coloring."""
    return bool(np.mean(labels < 0) > _MOST_CONFLICTS)


def _repaired(question: Question, firmness: Array) -> Steps[Array]:
    """A proper coloring, or the question's start if the search does not find one soon."""
    search = by_weighted_search(question, firmness)
    left: float = max(_REPAIR_WORK * question.graph.edge_count, _LEAST_REPAIR_WORK)
    try:
        while left > 0:
            left -= (work := next(search))
            yield work
    except StopIteration as done:
        return done.value
    return question.start


def _with_colors(graph: Graph, q: int, budget: Budget, key: int) -> Steps[Array | None]:
    messages = yield from settled_messages(graph, q, budget, key)
    if messages is None:
        return None
    labels = _rounded(graph, messages)
    if _froze(labels):
        return labels
    doubt = 1 - np.take_along_axis(messages.beliefs, labels[:, None], axis=1)[:, 0]
    firmness, no_clique = 1 / (doubt + 1 / _FIRMEST), np.empty(0, np.int64)
    labels = yield from _repaired(Question(graph, q, labels, no_clique, budget, key), firmness)
    if labels.min() < 0:
        for memory in _REINFORCEMENT:
            yield from messages.sweep(memory)
        labels = yield from _repaired(Question(graph, q, _rounded(graph, messages), no_clique, budget, key), firmness)
    return labels


def partial_belief_coloring(graph: Graph, q: int | None, budget: Budget, key: int) -> Steps[Array | None]:
    """As `belief_coloring`, but if conflicts remain, one end of each is left uncolored, with the label −1."""
    counts = [q] if q is not None else list((yield from color_counts(graph, budget, key)))
    labels = None
    for start in range(_STARTS):
        frozen = []
        for colors in counts:
            found = yield from _with_colors(graph, colors, budget, derive(key, "beliefs", colors, start))
            if found is None:
                continue
            if found.min() >= 0:
                return found
            labels = found if labels is None or np.sum(found < 0) < np.sum(labels < 0) else labels
            frozen += [colors] * _froze(found)
        if not (counts := frozen):
            break
        if start == 0 and q is not None and q not in (yield from color_counts(graph, budget, key)):
            break  # Beliefs also freeze where nothing is planted.
    return labels


def belief_coloring(graph: Graph, q: int | None, budget: Budget, key: int) -> Steps[Array | None]:
    """The labels of a proper coloring with at most `q` colors, or None. Without `q` it is worked out from the graph.

    A sweep takes time linear in the edges, and each edge holds two vectors of q floats, rounded up to a power of two.
    The sweeps number about log n / log(c/(q − 1)²) at mean degree c.
    """
    labels = yield from partial_belief_coloring(graph, q, budget, key)
    if q is not None and (labels is None or labels.min() < 0):  # With colors to spare, beliefs do not settle.
        counts = yield from color_counts(graph, budget, key)
        if counts and counts[0] < q:
            labels = yield from partial_belief_coloring(graph, counts[0], budget, key)
    return labels if labels is not None and labels.min() >= 0 else None
