"""Tabu search for a coloring with a fixed number of colors (Hertz and de Werra, 1987), on vectors.

The count of each vertex's neighbors in each color is kept twice. By color, for all vertices, a move updates it with
masked vector additions. By vertex, for the few vertices in conflict, the best move is found with vector minima.
"""

from dataclasses import dataclass

import numpy as np

from planted.graph import Graph
from planted.runtime.budget import Budget
from planted.runtime.jit import Array, kernel
from planted.runtime.memory import aligned_zeros, require_memory
from planted.runtime.streams import random_below
from planted.runtime.vectors import (
    equal,
    halted,
    lane_min,
    less,
    load,
    lowest_bit,
    minimum,
    popcount,
    select,
    splat,
    store,
)

_WIDTH = 32  # int16 lanes in a vector.
_NEVER = 32767
_EPOCH = 16384  # Expiry times are int16, so the clock is wound back this often.
_MOST_COUNT = _NEVER // 2  # No count may reach this, so that differences of counts fit an int16 too.
_MOST_ENTRIES = 1 << 26  # Of a table. The tables of one search then take about 600 MB.
_MOST_LISTED_VERTICES = 20_000  # A graph that is stored as lists is not worth a bit matrix beyond this.
_ONE = np.uint64(1)


def empty_tallies(graph: Graph, colors: int) -> tuple[Array, Array]:
    """The `counts` and `members` for `tally`, with no vertex in any color."""
    words = graph.rows.shape[1]
    # One spare vector a color keeps a column of counts from falling into a single cache set.
    return aligned_zeros((colors, 64 * words + _WIDTH), np.int16), np.zeros((colors, words), np.uint64)


@kernel
def tally(rows: Array, v: int, color: int, change: int, counts: Array, members: Array) -> None:
    """Put v into `color` (change 1) or take it out (change −1)."""
    step = splat(np.int16(change))
    at = color * counts.shape[1]
    for w in range((len(rows) + 63) >> 6):
        word = rows[v, w]
        if word:
            low, high = load(counts, at), load(counts, at + _WIDTH)
            store(counts, at, select(word, low + step, low))
            store(counts, at + _WIDTH, select(word >> np.uint64(_WIDTH), high + step, high))
        at += 64
    members[color, v >> 6] ^= _ONE << np.uint64(v & 63)


@kernel
def _best_move(
    table: Array, expiry: Array, active: Array, size: int, labels: Array, now: int, aspiration: int,
    gains: Array, ties: Array, key: int, position: int,
) -> int:  # fmt: skip
    """A random best move that is not tabu, or beats the record, as slot × padded colors + color; or −1."""
    padded = table.shape[1]
    never, clock, record = splat(np.int16(_NEVER)), splat(np.int16(now)), splat(np.int16(max(aspiration, -_NEVER)))
    best = never
    for slot in range(size):
        v = active[slot]
        own = splat(table[slot, labels[v]])
        for c in range(0, padded, _WIDTH):
            change = load(table, slot * padded + c) - own
            change = select(less(load(expiry, v * padded + c), clock) | less(change, record), change, never)
            store(gains, slot * padded + c, change)
            best = minimum(best, change)
    least = lane_min(best)
    if least == _NEVER:
        return -1
    best, count = splat(np.int16(least)), 0
    for at in range(0, size * padded, _WIDTH):
        ties[at // _WIDTH] = count
        count += popcount(equal(load(gains, at), best))
    pick = random_below(key, position, count)
    low, span = 0, size * padded // _WIDTH
    while span > 1:
        half = span >> 1
        low += half if ties[low + half] <= pick else 0
        span -= half
    mask = equal(load(gains, low * _WIDTH), best)
    for _ in range(pick - ties[low]):
        mask &= mask - _ONE
    return low * _WIDTH + lowest_bit(mask)


@kernel
def _review(v: int, size: int, labels: Array, counts: Array, table: Array, active: Array, slots: Array) -> int:
    """Give v a row of `table` exactly if it is in conflict. Return the new number of rows."""
    slot, clashing = slots[v], counts[labels[v], v] != 0
    if clashing and slot < 0:
        active[size], slots[v] = v, size
        for c in range(len(counts)):
            table[size, c] = counts[c, v]
        return size + 1
    if slot >= 0 and not clashing:
        size -= 1
        padded = table.shape[1]
        for c in range(0, padded, _WIDTH):
            store(table, slot * padded + c, load(table, size * padded + c))
        active[slot] = active[size]
        slots[active[size]] = slot
        slots[v] = -1
    return size


@kernel
def _search(
    rows: Array, labels: Array, best: Array, counts: Array, members: Array, table: Array, expiry: Array, gains: Array,
    room: Array, allowed: int, tenure: int, key: int, halt: Array,
) -> tuple[int, int]:  # fmt: skip
    """Leave the coloring with fewest conflicts in `best`. Return that number, and the work done.

    ``room[c]`` is how many more vertices color c may take. The search ends rather than overfill one.
    """
    n, colors, padded = len(rows), len(counts), table.shape[1]
    active, slots = np.empty(n, np.int64), np.empty(n, np.int64)
    ties, moved = np.empty(n * padded // _WIDTH, np.int64), np.empty(n, np.int64)
    size, conflicts, pending, work = np.int64(0), 0, 0, 0
    for v in range(n):
        slots[v] = -1
        if labels[v] >= 0:
            tally(rows, v, labels[v], np.int64(1), counts, members)
    for v in range(n):
        if labels[v] < 0:
            first = labels[v] = random_below(key, -1 - v, colors)
            for c in range(first + 1, first + colors):
                labels[v] = c % colors if counts[c % colors, v] < counts[labels[v], v] else labels[v]
            tally(rows, v, labels[v], np.int64(1), counts, members)
    for v in range(n):
        best[v], expiry[v, labels[v]] = labels[v], _NEVER
        conflicts += counts[labels[v], v]
        size = _review(v, size, labels, counts, table, active, slots)
    conflicts //= 2
    record = conflicts
    iteration = -1
    while size and work < allowed and not halted(halt):
        iteration += 1
        now = iteration % _EPOCH + 1
        if now == 1 and iteration:
            for v in range(n):
                for c in range(colors):
                    expiry[v, c] = _NEVER if c == labels[v] else max(0, expiry[v, c] - _EPOCH)
        work += 130 + colors + n // 16 + size * (3 + 2 * padded // _WIDTH)
        move = _best_move(table, expiry, active, size, labels, now, record - conflicts, gains, ties, key, 2 * iteration)
        if move < 0:
            continue
        v, new = active[move // padded], move % padded
        old = labels[v]
        if room[new] == 0:
            break
        room[old], room[new] = room[old] + 1, room[new] - 1
        conflicts += counts[new, v] - counts[old, v]
        labels[v] = new
        expiry[v, old] = now + min(_EPOCH - 2, random_below(key, 2 * iteration + 1, tenure) + size * 3 // 5)
        expiry[v, new] = _NEVER
        tally(rows, v, old, np.int64(-1), counts, members)
        tally(rows, v, new, np.int64(1), counts, members)
        for slot in range(size):
            table[slot, old], table[slot, new] = counts[old, active[slot]], counts[new, active[slot]]
        size = _review(v, size, labels, counts, table, active, slots)
        for w in range((n + 63) >> 6):
            word = rows[v, w] & (members[old, w] | members[new, w])
            while word:
                size = _review(64 * w + lowest_bit(word), size, labels, counts, table, active, slots)
                word &= word - _ONE
        # `best` catches up through the vertices moved since, or all at once if there are too many to list.
        moved[min(pending, n - 1)] = v
        pending += 1
        if conflicts <= record:
            for i in range(min(pending, n)):
                u = moved[i] if pending < n else i
                best[u] = labels[u]
            record, pending = conflicts, 0
    return record, work + n * (n // 32 + padded)


def _room(graph: Graph, start: Array, colors: int) -> Array:
    """How many more vertices each color may take, once those still to place are in. Negative if that is too many.

    A count is at most a degree and at most a class's size, so one of the two must be small.
    """
    if graph.n < _MOST_COUNT or graph.degrees().max() < _MOST_COUNT:
        return np.full(colors, graph.n)
    sizes = np.bincount(start + 1, minlength=colors + 1)
    return _MOST_COUNT - 1 - sizes[0] - sizes[1:]


def affordable(graph: Graph, start: Array, colors: int) -> bool:
    """Whether a search from `start` has room for its tables, and its int16 counts cannot wrap."""
    if graph.n * colors > _MOST_ENTRIES or (graph.sparse and graph.n > _MOST_LISTED_VERTICES):
        return False
    return bool(_room(graph, start, colors).min() >= 0)


@dataclass(frozen=True)
class TabuRun:
    """The `best` labels that a search met and their `conflicts`, the `last` labels that it stood at, and its `work`."""

    best: Array
    conflicts: int
    last: Array
    work: int


def tabu_search(
    graph: Graph, start: Array, colors: int, budget: Budget, key: int, *, work: int, tenure: int = 10
) -> TabuRun:
    """Improve `start`, which gives each vertex a label below `colors`, or −1 to have the least bad one chosen.

    A move stays tabu for a random number of steps below `tenure`, plus 0.6 for each vertex in conflict. A start that
    would let a count wrap is not searched, and is reported to have every edge in conflict.
    """
    n, padded, room = graph.n, -(-colors // _WIDTH) * _WIDTH, _room(graph, start, colors)
    if room.min() < 0:
        return TabuRun(np.maximum(start, 0), graph.edge_count, start, work)
    require_memory(9 * n * padded, f"tabu search with {colors:,} colors")
    counts, members = empty_tallies(graph, colors)
    table, expiry, gains = aligned_zeros((3, n, padded), np.int16)
    table[:, colors:] = expiry[:, colors:] = _NEVER
    labels, best = start.astype(np.int64), np.empty(n, np.int64)
    conflicts, done = _search(
        graph.rows, labels, best, counts, members, table, expiry, gains, room, work, tenure, key, budget.halt
    )
    return TabuRun(best, conflicts, labels, done)
