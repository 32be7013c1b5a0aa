"""Canonical forms of small graphs, many at a time.

A small graph is a row of uint32 neighbor sets, one a vertex. Isolated vertices are ignored, and come last in a form.
A vertex that is its own neighbor is marked, and is mapped only to other marked ones.
"""

import numpy as np

from planted.runtime.budget import Budget
from planted.runtime.jit import Array, kernel
from planted.runtime.streams import random_word
from planted.runtime.vectors import lowest_bit

MAX_VERTICES = 20
"""The most vertices of a small graph: 20! is the last factorial that fits an int64."""

_GRAPHS_PER_PIECE = 4096
_MARKED, _LONE_EDGE = 1 << 8, 1 << 9  # First colors, past those that isolated vertices get.


@kernel
def _refine(graph: Array, size: int, color: Array, spare: Array) -> int:
    """Split colors by their neighbors' colors until none splits. Returns the vertices of the least shared color."""
    classes = 0
    while True:
        for v in range(size):
            spare[v] = random_word(color[v], 0)
        for v in range(size):
            around, total = np.int64(graph[v]), random_word(color[v], 1)
            while around:
                total += spare[lowest_bit(around)]
                around &= around - 1
            color[v] = total
        before, classes, cell = classes, 0, 0
        for v in range(size):
            same = 0
            for u in range(size):
                same |= (color[u] == color[v]) << u
            classes += lowest_bit(same) == v
            if same != 1 << v and (cell == 0 or color[v] < color[lowest_bit(cell)]):
                cell = same
        if cell == 0 or classes <= before:
            return cell


@kernel
def _relabel(graph: Array, size: int, color: Array, place: Array, out: Array) -> None:
    """Write the graph with its vertices in order of their colors, which all differ."""
    for v in range(size):
        place[v] = 0
        for u in range(size):
            place[v] += color[u] < color[v]
    for v in range(size):
        around, moved = np.int64(graph[v]), 0
        while around:
            moved |= 1 << place[lowest_bit(around)]
            around &= around - 1
        out[place[v]] = moved


@kernel
def _first_colors(graph: Array, size: int, color: Array) -> int:
    """Isolated vertices are interchangeable, and so are lone edges and their ends: any order will do for them.

    Returns the number of orders of the lone edges.
    """
    orders, ends = 1, 0
    for v in range(size):
        around = np.int64(graph[v])
        if around == 0 or around >> v & 1:
            color[v] = _MARKED if around else v + 1
        elif around & (around - 1) or graph[lowest_bit(around)] != 1 << v:
            color[v] = 0
        elif around > 1 << v:
            color[v], color[lowest_bit(around)] = _LONE_EDGE + ends, _LONE_EDGE + ends + 1
            ends += 2
            orders *= ends
    return orders


@kernel
def _canonize(graphs: Array, forms: Array, symmetries: Array, colors: Array, stack: Array, leaf: Array) -> None:
    """Single out vertices until all colors differ, in every way but for swaps of twins, and keep the greatest result.

    The ways that give that result correspond one to one to the automorphisms.
    """
    cells, weights, place, spare = stack[0], stack[1], stack[2], colors[graphs.shape[1] + 1]
    for g in range(len(graphs)):
        graph, form, used, size = graphs[g], forms[g], 0, np.int64(0)
        for v in range(len(graph)):
            if graph[v]:
                used, size = used + 1, np.int64(v + 1)
        depth, weights[0], fresh = 0, _first_colors(graph, size, colors[0]), True
        while depth >= 0:
            color = colors[depth]
            if fresh:
                cells[depth] = _refine(graph, size, color, spare)
            if fresh and cells[depth] == 0:
                for v in range(size):
                    color[v] = color[v] >> np.uint64(1) if graph[v] else ~np.uint64(v)
                _relabel(graph, size, color, place, leaf)
                v = 0
                while v < used and leaf[v] == form[v]:
                    v += 1
                if v == used:
                    symmetries[g] += weights[depth]
                elif leaf[v] > form[v]:
                    symmetries[g] = weights[depth]
                    for u in range(used):
                        form[u] = leaf[u]
            fresh = cells[depth] != 0
            if not fresh:
                depth -= 1
                continue
            v, twins = lowest_bit(cells[depth]), 0
            for u in range(size):
                colors[depth + 1, u] = color[u] + np.uint64(u == v)
                if cells[depth] >> u & 1 and np.int64(graph[u] ^ graph[v]) & ~(1 << u | 1 << v) == 0:
                    cells[depth] ^= 1 << u
                    twins += 1
            weights[depth + 1] = weights[depth] * twins
            depth += 1


def canonize(graphs: Array, budget: Budget | None = None) -> tuple[Array, Array]:
    """Each graph's canonical form, and its number of automorphisms. About two microseconds a graph."""
    graphs = np.ascontiguousarray(graphs, np.uint32)
    size = graphs.shape[1]
    forms, symmetries = np.zeros_like(graphs), np.zeros(len(graphs), np.int64)

    def work(start: int, stop: int) -> None:
        scratch = np.empty((size + 2, size), np.uint64), np.empty((3, size + 1), np.int64), np.empty(size, np.uint32)
        _canonize(graphs[start:stop], forms[start:stop], symmetries[start:stop], *scratch)

    (budget or Budget(workers=1)).split(work, len(graphs), grain=_GRAPHS_PER_PIECE)
    return forms, symmetries


def as_keys(forms: Array) -> Array:
    """Each form as one value, for sorting and searching."""
    return forms.view(f"V{4 * forms.shape[1]}").ravel()


def distinct(graphs: Array, budget: Budget | None = None) -> tuple[Array, Array]:
    """One canonical form for each isomorphism class among `graphs`, and its number of automorphisms."""
    forms, symmetries = canonize(graphs, budget)
    _, first = np.unique(as_keys(forms), return_index=True)
    return forms[first], symmetries[first]


def toggled(graphs: Array, *pairs: tuple[int, int]) -> Array:
    """A copy of `graphs` with each of `pairs` turned from an edge into a non-edge, or back."""
    change = np.zeros(graphs.shape[1], np.uint32)
    for u, v in pairs:
        change[u] ^= 1 << v
        change[v] ^= 1 << u
    return graphs ^ change
