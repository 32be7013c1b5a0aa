"""Two searches that even out the class sizes of a proper coloring. Only the first n vertices count, and may move.

`by_free_moves` moves vertices to smaller classes that have none of their neighbors. `by_exchanges` is the weighted
search of `weighted.py` with limits on the sizes: a vertex that enters a full class sends a member to the queue.
"""

import numpy as np

from planted.graph import Graph
from planted.graph.neighbors import starts_of
from planted.runtime.effort import LONGEST_STEP, SHORTEST_STEP, Steps
from planted.runtime.jit import Array, kernel
from planted.runtime.streams import random_word
from planted.runtime.vectors import lowest_bit

_NOISE = 1.0  # A cost is up to this share higher. With much less, the same few vertices trade places for ever.
_NEIGHBOR_WORK, _CLASS_WORK, _VERTEX_WORK = 2, 3, 60
_HEAD, _QUEUED, _MOVES, _ROOM = range(4)  # What `cursor` holds.


def pass_work(graph: Graph, classes: int) -> float:
    """The work of finding a class for every vertex once."""
    return 2 * _NEIGHBOR_WORK * graph.edge_count + graph.n * (_CLASS_WORK * classes + _VERTEX_WORK)


def _adjacency(graph: Graph) -> tuple[Array, Array, Array]:
    """Rows, starts and ends. A dense graph has no starts, and its ends are room for the neighbors of one vertex."""
    if graph.sparse:
        return np.empty((0, 0), np.uint64), *graph.neighbor_lists()
    return graph.rows, np.empty(0, np.int64), np.empty(graph.n, np.int32)


@kernel
def _neighbors(adjacency: tuple, v: int) -> Array:
    rows, starts, ends = adjacency
    if starts.size:
        return ends[starts[v] : starts[v + 1]]
    count = 0
    for w in range(rows.shape[1]):
        word = rows[v, w]
        while word:
            ends[count] = 64 * w + lowest_bit(word)
            count += 1
            word &= word - np.uint64(1)
    return ends[:count]


@kernel
def _move_freely(adjacency: tuple, vertices: Array, labels: Array, sizes: Array, classes: int, seen: Array) -> None:
    """Move each vertex to the smallest class that it fits, if that evens the sizes and leaves at most `classes`."""
    missing = classes - np.count_nonzero(sizes)
    for v in vertices:
        for u in _neighbors(adjacency, v):
            seen[labels[u]] = v
        best, least = labels[v], sizes[labels[v]] - 1
        for c in range(sizes.size):
            if seen[c] != v and sizes[c] < least and (sizes[c] or missing):
                best, least = c, sizes[c]
        missing -= sizes[best] == 0
        sizes[labels[v]] -= 1
        sizes[best] += 1
        labels[v] = best


def by_free_moves(graph: Graph, labels: Array, sizes: Array, classes: int) -> Steps[Array]:
    """One pass over the vertices. `sizes` has an entry for every label, and up to `classes` of them get members."""
    adjacency, labels, sizes, n = _adjacency(graph), labels.copy(), sizes.copy(), int(sizes.sum())
    seen, each = np.full(len(sizes), -1), pass_work(graph, len(sizes)) / graph.n
    for first in range(0, n, step := 1 + int(LONGEST_STEP / each)):
        vertices = np.arange(first, min(n, first + step))
        _move_freely(adjacency, vertices, labels, sizes, classes, seen)
        yield each * len(vertices)
    return labels


@kernel
def _send(v: int, coloring: tuple, queue: Array, cursor: Array, least: Array) -> None:
    """Take a vertex out of its class, and put it at the end of the queue."""
    labels, sizes, weights = coloring
    cursor[_ROOM] += sizes[labels[v]] > least[labels[v]]
    sizes[labels[v]] -= 1
    labels[v] = sizes.size
    weights[v] += 1
    queue[(cursor[_HEAD] + cursor[_QUEUED]) % queue.size] = v
    cursor[_QUEUED] += 1


@kernel
def _exchange(
    adjacency: tuple, coloring: tuple, limits: tuple, queue: Array, cursor: Array, next_out: Array, costs: Array,
    key: int, allowed: int,
) -> int:  # fmt: skip
    """Place queued vertices until none is left or `allowed` work is done. Return the work.

    A class may grow past its `least`, up to `most`, only while there is room: the vertices left once every class has
    its least. ``next_out`` is each class's next member to make way, or −1 if the class takes no members.
    """
    (labels, sizes, weights), (least, most), n, work = coloring, limits, queue.size, 0
    while cursor[_QUEUED] and work < allowed:
        v = queue[cursor[_HEAD]]
        cursor[_HEAD] = (cursor[_HEAD] + 1) % n
        cursor[_QUEUED] -= 1
        cursor[_MOVES] += 1
        nearby = _neighbors(adjacency, v)
        for c in range(costs.size):
            costs[c] = 0
        for u in nearby:
            costs[labels[u]] += weights[u]
        stream, chosen, lowest, leaving = random_word(key, cursor[_MOVES]), 0, np.inf, -1
        for c in range(sizes.size):
            if next_out[c] < 0 or costs[c] >= lowest:
                continue
            cost, out = costs[c], -1
            if cost == 0 and sizes[c] >= (most if cursor[_ROOM] else least[c]):
                while labels[next_out[c]] != c:
                    next_out[c] = next_out[c] + 1 if next_out[c] + 1 < n else 0
                    work += 1
                cost, out = weights[next_out[c]], next_out[c]
            cost = (cost + 1e-3) * (1 + _NOISE * 2.0**-24 * np.float64(random_word(stream, c) >> np.uint64(40)))
            if cost < lowest:
                chosen, lowest, leaving = c, cost, out
        if leaving >= 0:
            _send(leaving, coloring, queue, cursor, least)
        if costs[chosen] > 0:
            for u in nearby:
                if labels[u] == chosen:
                    _send(np.int64(u), coloring, queue, cursor, least)
        cursor[_ROOM] -= sizes[chosen] >= least[chosen]
        sizes[chosen] += 1
        labels[v] = chosen
        work += _NEIGHBOR_WORK * nearby.size + _CLASS_WORK * sizes.size + _VERTEX_WORK
    return work


def _surplus(labels: Array, sizes: Array, least: Array, most: int, key: int) -> tuple[Array, int]:
    """Random vertices without which every class can end with from `least` to `most`, and the room that is left."""
    room = len(labels) - least.sum()
    order = np.random.default_rng(key).permutation(len(labels))
    order = order[np.argsort(labels[order], kind="stable")]
    rank = np.arange(len(labels)) - starts_of(sizes)[labels[order]]
    above = np.flatnonzero(rank >= least[labels[order]])
    above = above[np.argsort(rank[above], kind="stable")]
    kept = min(room, np.count_nonzero(rank[above] < most))
    return order[above[kept:]], int(room - kept)


def by_exchanges(graph: Graph, labels: Array, sizes: Array, least: Array, most: int, key: int) -> Steps[Array]:
    """Search, for as long as it takes, until each class c that has members has from ``least[c]`` to `most` of them."""
    least = np.where(sizes > 0, least, 0)
    n, labels, next_out = int(sizes.sum()), labels.copy(), np.where(sizes > 0, 0, -1)
    waiting, room = _surplus(labels[:n], sizes, least, most, key)
    sizes = sizes - np.bincount(labels[waiting], minlength=len(sizes))
    labels[waiting] = len(sizes)
    coloring = labels, sizes, np.where(np.arange(graph.n) < n, 1, np.inf)
    queue, cursor = np.resize(waiting, n), np.array([0, len(waiting), 0, room])
    adjacency, costs, spent = _adjacency(graph), np.empty(len(sizes) + 1), 100 * n
    yield spent
    while cursor[_QUEUED]:
        allowed = min(max(SHORTEST_STEP // 4, spent // 16), LONGEST_STEP // 4)
        work = _exchange(adjacency, coloring, (least, most), queue, cursor, next_out, costs, key, allowed)
        if cursor[_QUEUED]:
            yield work
        spent += work
    return labels
