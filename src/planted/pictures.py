"""The adjacency matrix, before and after sorting by class."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from planted.graph import Graph, GraphLike, as_graph, bits
from planted.runtime.files import PathLike, replacing
from planted.runtime.jit import Array

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FORMATS = ("png", "pdf", "svg")
_PIXELS = 700
_ROWS_A_PIXEL = 8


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


def draw_adjacency(graph: GraphLike, ax: "Axes", *, labels: ArrayLike | None = None) -> None:
    """Draw the adjacency matrix onto `ax`, dark for an edge. With `labels`, sort the vertices, largest class first."""
    graph = as_graph(graph)
    order = np.arange(graph.n)
    if labels is not None:
        values, classes, sizes = np.unique(labels, return_inverse=True, return_counts=True)
        order = np.lexsort((classes, -sizes[classes], values[classes] < 0))
    if graph.n:
        shades = _shades(graph, order)
        ax.imshow(shades, cmap="Blues", vmin=0, vmax=shades.max() or 1, extent=(0, graph.n, graph.n, 0))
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
    after.set_title(f"Sorted into {len(np.unique(labels)):,} classes")
    with replacing(path) as stream:
        figure.savefig(stream, format=kind)
