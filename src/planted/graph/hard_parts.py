"""Setting aside the vertices that cannot make a coloring harder, and splitting the rest into components."""

from itertools import pairwise

import numpy as np

from planted.graph import Graph
from planted.graph.components import component_labels
from planted.graph.cores import cores
from planted.graph.dominated import strip
from planted.graph.partitions import grouped
from planted.runtime.budget import Budget
from planted.runtime.jit import Array, kernel
from planted.runtime.prefetch import prefetch
from planted.runtime.vectors import lowest_bit

_AHEAD = 8  # Vertices: about as many lists as are read while one is fetched from memory.


def hard_parts(graph: Graph, colors: int, budget: Budget) -> tuple[list[Array], Array]:
    """The components that decide whether `colors` colors suffice, and the other vertices in the order to color them.

    Once a sparse graph's cores are known, only the lists of its `colors`-core are read.
    """
    if graph.sparse:
        order, size = cores(graph).order, cores(graph).size(colors)
        inner, outer = np.sort(order[:size]), order[size:]
    else:
        inner, outer = np.arange(graph.n), np.empty(0, np.int64)
    if not len(inner):
        return [], outer.copy()
    core = graph.subgraph(inner, budget) if len(outer) else graph
    removed, hard = strip(core, colors, budget), np.ones(core.n, bool)
    hard[removed] = False
    bounds, members = grouped(component_labels(core, hard))
    members = inner[members]
    parts = [members[start:stop] for start, stop in pairwise(bounds.tolist())]
    return parts, np.concatenate([inner[removed[::-1]], outer])


@kernel
def _color_by_lists(starts: Array, ends: Array, labels: Array, vertices: Array, seen_from: Array) -> None:
    for i in range(vertices.size):
        if i + 2 * _AHEAD < vertices.size:
            prefetch(starts, vertices[i + 2 * _AHEAD])
            prefetch(ends, starts[vertices[i + _AHEAD]])
            prefetch(ends, starts[vertices[i + _AHEAD]] + 16)
            for u in ends[starts[vertices[i + 2]] : starts[vertices[i + 2] + 1]]:
                prefetch(labels, u)
        v, label = vertices[i], 0
        for u in ends[starts[v] : starts[v + 1]]:
            seen_from[min(np.uint32(labels[np.uint32(u)]), np.uint32(seen_from.size - 1))] = v
        while seen_from[label] == v:
            label += 1
        labels[v] = label


@kernel
def _color_by_rows(rows: Array, labels: Array, vertices: Array, seen_from: Array) -> None:
    for v in vertices:
        for w in range(rows.shape[1]):
            word = rows[v, w]
            while word:
                seen_from[min(np.uint32(labels[64 * w + lowest_bit(word)]), np.uint32(seen_from.size - 1))] = v
                word &= word - np.uint64(1)
        label = 0
        while seen_from[label] == v:
            label += 1
        labels[v] = label


def color_in_order(graph: Graph, labels: Array, vertices: Array) -> None:
    """Give each of `vertices` in turn the least label that none of its labeled neighbors has."""
    vertices, narrow = np.require(vertices, np.int64, ["C", "W"]), labels.astype(np.int32)
    seen_from = np.full(graph.n + 1, -1, np.int32)  # The last place stands for no label, and for any that is too large.
    if graph.sparse:
        _color_by_lists(*graph.neighbor_lists(), narrow, vertices, seen_from)
    else:
        _color_by_rows(graph.rows, narrow, vertices, seen_from)
    labels[:] = narrow
