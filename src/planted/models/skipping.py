"""The sampler for sparse graphs with independent edges, in time linear in the edges.

With the vertices listed by label, the pairs that share a chance form rectangles. Within one, the gap from an edge to
the next is geometric, so the pairs between them are skipped (Batagelj and Brandes, 2005).
"""

import math
from collections.abc import Callable, Iterable
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from planted.graph import Graph
from planted.graph.assembly import Assembly
from planted.runtime.budget import Budget
from planted.runtime.jit import Array, kernel
from planted.runtime.streams import derive, random_word

_HITS_PER_PIECE = 1 << 16  # About a millisecond of work.
_PIECES_AT_ONCE = 64  # Their edges wait as int64 until they are assembled.


class Layer(NamedTuple):
    """Some pairs of vertices, and their chances of being edges.

    Attributes
    ----------
    order : array of vertices
    boxes : array of shape (count, 4)
        A box (top, bottom, left, right) holds the pairs ``order[i], order[j]`` with top ≤ i < bottom,
        left ≤ j < right, and j < i.
    chances : array
        One for each box.
    belongs : callable, optional
        Which of some pairs, given as two arrays of vertices, are of this layer. The others get no edge from it.
    """

    order: Array
    boxes: Array
    chances: Array
    belongs: Callable[[Array, Array], Array] | None = None


def within_groups(groups: Array, chance: float, belongs: Callable[[Array, Array], Array] | None = None) -> Layer:
    """The layer of all pairs on which `groups` agrees. A negative entry is in no group."""
    order = np.argsort(groups, kind="stable")
    ranked = groups[order]
    bounds = np.concatenate(([0], np.flatnonzero(ranked[1:] != ranked[:-1]) + 1, [len(order)]))
    bounds = bounds[bounds >= np.count_nonzero(groups < 0)]
    boxes = np.column_stack((bounds[:-1], bounds[1:]) * 2)[np.diff(bounds) > 1]
    return Layer(order, boxes, np.full(len(boxes), chance), belongs)


@kernel
def _skip(order: Array, boxes: Array, chances: Array, start: int, stop: int, key: int, out: Array) -> int:
    """Count the edges of boxes start..stop, and write as many of them as `out` holds."""
    count = 0
    for box in range(start, stop):
        top, left, width = boxes[box, 0], boxes[box, 2], boxes[box, 3] - boxes[box, 2]
        pairs, scale = (boxes[box, 1] - top) * width, 1 / math.log1p(-chances[box])
        stream, draws, place = random_word(key, box), 0, -1
        while True:
            uniform = (np.int64(random_word(stream, draws) >> np.uint64(11)) + 1) * 2.0**-53
            gap = math.log(uniform) * scale
            if not gap < pairs - place - 1:
                break
            draws, place = draws + 1, place + 1 + int(gap)
            i, j = top + place // width, left + place % width
            if j < i:
                if count < len(out):
                    out[count, 0], out[count, 1] = i, j
                count += 1
    for edge in out[:count]:  # In a loop of their own, these cache misses overlap.
        edge[0], edge[1] = order[edge[0]], order[edge[1]]
    return count


def _expected_hits(layer: Layer) -> Array:
    top, bottom, left, right = layer.boxes.T
    return layer.chances * (bottom - top) * (right - left)


def _in_strips(layer: Layer) -> Layer:
    """The same layer, with each large box cut into strips of rows that end at the diagonal, and no empty box."""
    top, bottom, left, right = layer.boxes.T
    strips = np.minimum(np.ceil(_expected_hits(layer) / _HITS_PER_PIECE).astype(np.int64), bottom - top)
    box = np.repeat(np.arange(len(strips)), strips)
    strip = np.arange(len(box)) - (np.cumsum(strips) - strips)[box]
    first, last = (top[box] + (bottom - top)[box] * part // strips[box] for part in (strip, strip + 1))
    boxes = np.column_stack((first, last, left[box], np.minimum(right[box], last)))
    return layer._replace(boxes=boxes, chances=layer.chances[box])


def _edges(layer: Layer, hits: Array, key: int, span: tuple[int, int]) -> Array:
    expected = hits[slice(*span)].sum()
    edges = np.empty((math.ceil(expected + 4 * math.sqrt(expected)), 2), np.int64)
    while (count := _skip(layer.order, layer.boxes, layer.chances, *span, key, edges)) > len(edges):
        edges = np.empty((count, 2), np.int64)
    edges = edges[:count]
    return edges if layer.belongs is None else edges.compress(layer.belongs(*edges.T), axis=0)


def draw_layers(n: int, layers: Iterable[Layer], key: int, budget: Budget) -> Graph:
    """The graph with the edges of all `layers`. Chances are met to within 2⁻⁵³."""
    assembly = Assembly(n)
    for index, layer in enumerate(map(_in_strips, layers)):
        hits = _expected_hits(layer)
        cuts = np.flatnonzero(np.diff(np.cumsum(hits) // _HITS_PER_PIECE, prepend=-1, append=-1))
        spans, draw = list(pairwise(cuts.tolist())), partial(_edges, layer, hits, derive(key, "layer", index))
        for first in range(0, len(spans), _PIECES_AT_ONCE):
            for edges in budget.map(draw, spans[first : first + _PIECES_AT_ONCE], quick=len(spans) < 2):
                assembly.add(edges)
    return Graph(assembly.finish(budget))
