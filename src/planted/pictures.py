"""The adjacency matrix, before and after sorting by class."""

import math
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from planted.graph import Graph, GraphLike, as_graph, bits
from planted.graph.neighbors import pieces
from planted.graph.partitions import class_count, grouped
from planted.runtime.files import PathLike, replacing
from planted.runtime.jit import Array

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FORMATS = ("png", "pdf", "svg")
_PIXELS = 700
_ROWS_A_PIXEL = 8
_FEWEST_CELLS = 100
_EDGES_A_CELL = 16  # In the mean. With fewer, the noise of a sparse graph hides its blocks.
_DARKEST_SHARE = 0.005  # Of the cells with edges. Without this cap, a few hubs would leave all the rest white.


def _shades(graph: Graph, order: Array) -> Array:
    """The matrix in the given order. Past `_PIXELS` vertices, a pixel is the density of a sample of its pairs."""
    step = -(-graph.n // _PIXELS)
    starts = np.arange(0, graph.n, step)
    widths = np.diff(starts, append=graph.n)
    rows = []
    for start in starts:
        sampled = order[start : start + min(step, _ROWS_A_PIXEL)]
        rows.append(np.add.reduceat(bits.column_sums(graph.rows, sampled)[order], starts) / (widths * len(sampled)))
    return np.array(rows)


def _sparse_shades(graph: Graph, order: Array) -> Array:
    """The density of edges in each cell of a grid over the matrix in the given order. The fewer edges, the coarser."""
    side = min(_PIXELS, graph.n, max(_FEWEST_CELLS, math.isqrt(2 * graph.edge_count // _EDGES_A_CELL)))
    cells, counts = np.empty(graph.n, np.uint16), np.zeros(side**2)
    cells[order] = np.arange(graph.n) * side // graph.n
    starts, ends = graph.neighbor_lists()
    for start, stop in pieces(starts):
        rows = np.repeat(side * cells[start:stop].astype(np.int64), np.diff(starts[start : stop + 1]))
        counts += np.bincount(rows + cells[ends[starts[start] : starts[stop]]], minlength=side**2)
    widths = np.bincount(cells)
    return counts.reshape(side, side) / np.outer(widths, widths)


def _class_numbers(labels: ArrayLike) -> Array:
    """Labels of any kind as integers in the same order, negative for no class."""
    labels = np.asarray(labels)
    if labels.dtype.kind in "iu":
        return labels
    return np.where(labels < 0, -1, np.unique(labels, return_inverse=True)[1])


def _by_class(labels: Array) -> Array:
    """The vertices class by class, the largest first, and then those in no class."""
    bounds, members = grouped(labels)
    sizes = np.diff(bounds)
    ranks = np.full(len(labels), len(sizes))
    ranks[members] = np.repeat(np.argsort(np.argsort(-sizes, kind="stable")), sizes)
    return grouped(ranks)[1]


def draw_adjacency(graph: GraphLike, ax: "Axes", *, labels: ArrayLike | None = None) -> None:
    """Draw the adjacency matrix onto `ax`, dark for an edge. With `labels`, sort the vertices, largest class first.

    A large matrix is drawn as a grid of cells, shaded by their density of edges. For a sparse graph that takes linear
    time, and the shades go by the square root of the density, so that hubs and thin parts both show.
    """
    from matplotlib.colors import Normalize, PowerNorm

    graph = as_graph(graph)
    order = np.arange(graph.n) if labels is None else _by_class(_class_numbers(labels))
    if len(order) != graph.n:
        raise ValueError(f"labels must have one entry for each of the {graph.n} vertices, got {len(order)}")
    if graph.n:
        shades = _sparse_shades(graph, order) if graph.sparse else _shades(graph, order)
        scale = Normalize(0, shades.max() or 1)
        if graph.sparse and graph.edge_count:
            scale = PowerNorm(0.5, 0, np.quantile(shades[shades > 0], 1 - _DARKEST_SHARE))
        ax.imshow(shades, cmap="Blues", norm=scale, extent=(0, graph.n, graph.n, 0))
    ax.set(xticks=[], yticks=[])


def picture_format(path: PathLike) -> str:
    """The format that a picture's file name asks for."""
    suffix = Path(path).suffix.lower().removeprefix(".")
    if suffix not in FORMATS:
        raise ValueError(f"a picture's name must end in one of .{', .'.join(FORMATS)}, got {path}")
    return suffix


def save_before_and_after(graph: GraphLike, labels: ArrayLike, path: PathLike) -> None:
    """Save the adjacency matrix as given, beside the same matrix sorted by `labels`."""
    from matplotlib.figure import Figure

    graph, kind = as_graph(graph), picture_format(path)
    figure = Figure(figsize=(10, 5.3), dpi=150)
    figure.subplots_adjust(left=0.02, right=0.98, bottom=0.02, top=0.93, wspace=0.04)
    before, after = figure.subplots(1, 2)
    draw_adjacency(graph, before)
    draw_adjacency(graph, after, labels=labels)
    before.set_title(f"As given: {graph.n:,} vertices, {graph.edge_count:,} edges")
    after.set_title(f"Sorted into {class_count(_class_numbers(labels)):,} classes")
    with replacing(path) as stream:
        figure.savefig(stream, format=kind)
