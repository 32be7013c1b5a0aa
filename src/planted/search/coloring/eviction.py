"""A random walk among proper partial colorings (after Morgenstern, 1996), at a fixed temperature.

An uncolored vertex takes a color and evicts the neighbors that hold it, if those weigh little more than it does.
How much more is set by a temperature, which works best just below the point where the classes melt. Weights start as
degrees, and a vertex slowly gains weight while it waits. A move costs a few passes over a row of the bit matrix, so
this suits graphs with many edges whose colors are close to their largest clique.
"""

from itertools import count

import numpy as np

from planted.runtime.effort import LONGEST_STEP, Steps
from planted.runtime.jit import Array, kernel
from planted.runtime.memory import require_memory
from planted.runtime.streams import derive, random_below
from planted.runtime.tasks import Turns
from planted.runtime.vectors import lowest_bit
from planted.search.coloring.question import Answer, Question
from planted.search.coloring.tabu import affordable, empty_tallies, tally

_MEAN_WEIGHT = 64  # Weights are integers, so this is their resolution.
_HEAVIEST = 32 * _MEAN_WEIGHT
_STAGE = 1 << 14  # Steps between changes of the weights.
_LEARNING = 1e-6 * _MEAN_WEIGHT  # Weight gained in a step of waiting. Ten times this blurs what the degrees tell.
_TEMPERATURES = (0.32, 0.5, 0.4, 0.26, 0.62)  # In mean weights. A graph has a range of about 20% that suits it.
_FIRST_TRIAL, _GROWTH = 15_000, 1.03  # A trial's work for each vertex and color, and its growth from run to run.
_LONG_RUNS, _LONG_RUN = 5, 5  # After the trials come so many runs, each of so many times their work.
_QUANTILES = -_MEAN_WEIGHT * np.log((np.arange(4096) + 0.5) / 4096)  # Of the exponential law.
_ONE = np.uint64(1)


@kernel
def _choose(loads: Array, v: int, limit: int, lost: int, options: Array, key: int, position: int) -> int:
    """A free color for v, or else a random one with a load up to `limit`, or −1. The one it `lost` comes last."""
    size = 0
    for c in range(len(loads)):
        options[np.uint64(size)] = c
        size += 1 if np.uint16(loads[c, np.uint64(v)]) <= limit else 0
    if size <= 1:
        return options[0] if size else -1
    pick = random_below(key, position, size)
    if options[pick] == lost:
        pick = (pick + 1 + random_below(key, position + 1, size - 1)) % size
    for i in range(size):
        pick = i if loads[options[i], np.uint64(v)] == 0 else pick
    return options[pick]


@kernel
def _walk(
    rows: Array, labels: Array, weights: Array, loads: Array, members: Array, lost: Array, slack: Array, learned: Array,
    key: int,
) -> tuple[int, int]:  # fmt: skip
    """Take one stage of steps, or stop once all is colored. Return the fewest vertices left uncolored, and the work.

    ``loads[c, v]`` is the weight of v's neighbors of color c. Should it wrap, a move is misjudged but stays proper.
    The weights to come are gathered in `learned`.
    """
    n, colors = len(rows), len(loads)
    waiting, options, size = np.empty(n, np.int64), np.empty(colors, np.int64), 0
    for v in range(n):
        waiting[size] = v
        size += labels[v] < 0
    fewest, step, work, tally_work = size, 0, 0, 15 + n // 48
    while size and step < _STAGE and work < LONGEST_STEP // 4:
        step, work = step + 1, work + 10 + 3 * colors // 4
        slot = random_below(key, 4 * step, size)
        v = waiting[slot]
        learned[v] += _LEARNING * size  # It is drawn in one of `size` steps.
        limit = weights[v] + slack[random_below(key, 4 * step + 1, slack.size)]
        color = _choose(loads, v, limit, lost[v], options, key, 4 * step + 2)
        if color < 0:
            continue
        size -= 1
        waiting[slot] = waiting[size]
        for w in range((n + 63) >> 6):
            word = rows[v, w] & members[color, w]
            while word:
                u = 64 * w + lowest_bit(word)
                tally(rows, u, color, -weights[u], loads, members)
                labels[u], lost[u], waiting[size] = -1, color, u
                size, work, word = size + 1, work + tally_work, word & (word - _ONE)
        tally(rows, v, color, weights[v], loads, members)
        labels[v], fewest, work = color, min(fewest, size), work + tally_work
    return fewest, work


@kernel
def _weigh(rows: Array, labels: Array, weights: Array, wanted: Array, loads: Array, members: Array) -> None:
    """Change the `weights` to those `wanted`. A vertex of weight 0 is not yet in the tallies."""
    for v in range(labels.size):
        if labels[v] >= 0 and wanted[v] != weights[v]:
            if weights[v]:
                tally(rows, v, labels[v], -weights[v], loads, members)
            tally(rows, v, labels[v], wanted[v], loads, members)
        weights[v] = wanted[v]


def _run(question: Question, start: Array, temperature: float, work: float, key: int) -> Steps[tuple[int, Array]]:
    """Walk from `start` for `work`. Return the fewest vertices left uncolored, and the last labels."""
    graph, labels, lost = question.graph, start.astype(np.int64), np.full(start.size, -1)
    require_memory(2 * graph.n * question.colors, f"a search with {question.colors:,} colors")
    loads, members = empty_tallies(graph, question.colors)
    learned, weights = graph.degrees() + 1.0, np.zeros(graph.n, np.int64)
    slack, record = (temperature * _QUANTILES).astype(np.int64), graph.n
    while record and work > 0:
        learned *= _MEAN_WEIGHT / learned.mean()
        _weigh(graph.rows, labels, weights, np.ceil(np.minimum(learned, _HEAVIEST)).astype(np.int64), loads, members)
        key = derive(key, "stage")
        fewest, done = _walk(graph.rows, labels, weights, loads, members, lost, slack, learned, key)
        record, work = min(record, fewest), work - done
        if record:
            yield done
    return record, labels


def by_eviction(question: Question) -> Turns[Answer]:
    """Try each temperature briefly, then give longer runs to the one that came closest; again and again, for longer.

    Every run starts afresh, since one that has settled seldom gets any further.
    """
    graph, start = question.graph, question.start
    if not affordable(graph, start, question.colors):
        return None
    trial, records = float(_FIRST_TRIAL * graph.n * question.colors), dict.fromkeys(_TEMPERATURES, graph.n)
    for run in count():
        turn = run % (len(_TEMPERATURES) + _LONG_RUNS)
        if turn < len(_TEMPERATURES):
            temperature, work = _TEMPERATURES[turn], trial
        else:
            temperature, work = min(sorted(records, reverse=True), key=records.__getitem__), _LONG_RUN * trial
        record, labels = yield from _run(question, start, temperature, work, derive(question.key, run))
        if record == 0:
            break
        records[temperature], start, trial = record, np.full(graph.n, -1), trial * _GROWTH
    return labels
