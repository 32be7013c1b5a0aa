"""Greedy colorings. DSATUR (Brélaz, 1979) colors next the vertex that sees the most colors, its saturation."""

import numpy as np

from planted.graph import Graph, bits
from planted.graph.cores import cores
from planted.graph.hard_parts import color_in_order
from planted.graph.neighbors import starts_of
from planted.graph.partitions import grouped
from planted.runtime.jit import Array, kernel
from planted.runtime.memory import aligned_zeros
from planted.runtime.prefetch import prefetch
from planted.runtime.vectors import LANES, lane_min, load, lowest_bit, minimum, select, splat, store

_ONE = np.uint64(1)

# A rank packs (−saturation, −degree, vertex) into one integer, so that the least rank is the next vertex.
# A field holds any count or position in a bit matrix.
_FIELD = 20
_COLORED = 1 << 62
_QUICK_EDGES, _QUICK_VERTICES = 2_000_000, 20_000


@kernel
def _color(rows: Array, ranks: Array, least: Array, blocked: Array, labels: Array) -> None:
    """`least` holds the least rank of each 64 vertices, and `blocked` the neighbors of each color."""
    n, words = rows.shape
    step = splat(np.int64(1 << 2 * _FIELD))
    for _ in range(n):
        best = load(least, 0)
        for w in range(LANES, words, LANES):
            best = minimum(best, load(least, w))
        v = lane_min(best) & ((1 << _FIELD) - 1)
        color = 0
        while blocked[color, v >> 6] >> np.uint64(v & 63) & np.uint64(1):
            color += 1
        labels[v] = color
        ranks[v] = _COLORED
        for w in range(words):
            fresh = rows[v, w] & ~blocked[color, w]
            if fresh or w == v >> 6:
                blocked[color, w] |= fresh
                best = splat(np.int64(_COLORED))
                for at in range(64 * w, 64 * w + 64, LANES):
                    rank = load(ranks, at)
                    rank = select(fresh, rank - step, rank)
                    store(ranks, at, rank)
                    best = minimum(best, rank)
                    fresh >>= np.uint64(LANES)
                least[w] = lane_min(best)


def _dsatur_on_rows(graph: Graph) -> Array:
    n, words = graph.rows.shape
    degrees = graph.degrees()
    ranks = aligned_zeros((64 * words,), np.int64)
    ranks[:n] = np.arange(n) - (degrees << _FIELD)
    ranks[n:] = _COLORED
    labels = np.empty(n, np.int64)
    blocked = np.zeros((degrees.max(initial=0) + 1, words), np.uint64)  # Pages are touched only for colors in use.
    _color(graph.rows, ranks, ranks.reshape(words, 64).min(axis=1), blocked, labels)
    return labels


@kernel
def _toggle(tree: Array, layers: Array, key: int) -> None:
    """Add or remove `key` in a set of bits, above which each layer has a bit for each nonzero word of the one below."""
    for layer in layers:
        at, bit = np.uint64(layer + (key >> 6)), _ONE << np.uint64(key & 63)
        tree[at] ^= bit
        if tree[at] & ~bit:
            break
        key >>= 6


@kernel
def _find_color(high: Array, start: int, stop: int, color: int) -> int:
    """The place of `color` in the hash table ``high[start:stop]``, or else an empty place."""
    at = start + color % (stop - start)
    while high[at] and high[at] != color:
        at = at + 1 if at + 1 < stop else start
    return at


@kernel
def _color_lists(lists: tuple, order: Array, offsets: Array, queue: tuple, seen: tuple, labels: Array) -> None:
    """A vertex waits under the key ``offsets[saturation] + its place in order``, and the least key goes next.

    ``states[v]`` has a bit for each color below 64 that v sees, and then its saturation · 2³² + its place, or −1 once
    it is colored. The higher colors that it sees are in a hash table, which lies in `high` where its list lies.
    """
    (starts, ends), (tree, layers), (states, high) = lists, queue, seen
    for place in range(order.size):
        states[order[place], 1] = place
        _toggle(tree, layers, offsets[0] + place)
    saturation = 0
    for _ in range(order.size):
        key = 0
        for layer in layers[::-1]:
            key = 64 * key + lowest_bit(tree[layer + key])
        _toggle(tree, layers, key)
        saturation = min(saturation + 1, offsets.size - 1)
        while saturation and key >= offsets[saturation - 1]:
            saturation -= 1
        v = order[key - offsets[saturation]]
        nearby, color = ends[starts[v] : starts[v + 1]], lowest_bit(np.uint64(~states[v, 0]))
        for u in nearby:
            prefetch(states, 2 * u)
        while color >= 64 and high[_find_color(high, starts[v], starts[v + 1], color)]:
            color += 1
        labels[v], states[v, 0], states[v, 1] = color, -1, -1
        for u in nearby:
            if color < 64:
                if states[u, 0] >> color & 1:
                    continue
                states[u, 0] |= 1 << color
            elif states[u, 1] < 0:
                continue
            else:
                at = _find_color(high, starts[u], starts[u + 1], color)
                if high[at]:
                    continue
                high[at] = color
            level, place = states[u, 1] >> 32, states[u, 1] & 0xFFFFFFFF
            states[u, 1] += 1 << 32
            _toggle(tree, layers, offsets[level] + place)
            _toggle(tree, layers, offsets[level + 1] + place)
            prefetch(starts, u)
            prefetch(order, place)


def _dsatur_on_lists(graph: Graph) -> Array:
    lists, degrees = graph.neighbor_lists(), graph.degrees()
    _, order = grouped(degrees.max(initial=0) - degrees)
    # Only a vertex of degree s or more can reach saturation s, and those come first. So there are n + 2m keys.
    bounds = starts_of(np.bincount(degrees, minlength=1)[::-1].cumsum())
    words = [int(bounds[-1]) // 64 + 1]
    while words[-1] > 1:
        words.append(-(-words[-1] // 64))
    queue = np.zeros(sum(words), np.uint64), starts_of(np.array(words))[:-1]
    # A greedy coloring has an edge between every two colors, so 10⁹ edges allow fewer than 2¹⁶ colors.
    seen = aligned_zeros((graph.n, 2), np.int64), np.zeros(len(lists.ends), np.uint16)
    labels = np.empty(graph.n, np.int64)
    _color_lists(tuple(lists), order.astype(np.int32), bounds[-2::-1].copy(), queue, seen, labels)
    return labels


def dsatur(graph: Graph) -> Array:
    """A proper coloring, with ties broken by degree and then by position.

    It takes about n²/8 vector steps or, on a sparse graph, time linear in the edges.
    """
    return _dsatur_on_lists(graph) if graph.sparse else _dsatur_on_rows(graph)


@kernel
def _color_by_classes(rows: Array, uncolored: Array, labels: Array) -> None:
    fitting, left, color = np.empty_like(uncolored), len(rows), 0
    while left:
        for w in range(fitting.size):
            fitting[w] = uncolored[w]
        for first in range(fitting.size):
            while fitting[first]:
                v = 64 * first + lowest_bit(fitting[first])
                labels[v], left = color, left - 1
                uncolored[first] ^= _ONE << np.uint64(v & 63)
                fitting[first] &= fitting[first] - _ONE
                later, neighbors = fitting[first:], rows[v, first:]
                for w in range(later.size):
                    later[w] &= ~neighbors[w]
        color += 1


def first_fit(graph: Graph) -> Array:
    """A greedy coloring that reads the graph once, which on a large one is many times quicker than `dsatur`.

    A sparse graph is colored from its innermost core outward, with at most one color more than its degeneracy.
    """
    labels = np.full(graph.n, -1, np.int64)
    if graph.sparse:
        color_in_order(graph, labels, cores(graph).order)
    else:
        _color_by_classes(graph.rows, bits.pack(np.ones(graph.n, bool)), labels)
    return labels


def is_slow_for_dsatur(graph: Graph) -> bool:
    """Whether `dsatur` would take more than a few tenths of a second."""
    return graph.edge_count > _QUICK_EDGES if graph.sparse else graph.n > _QUICK_VERTICES
