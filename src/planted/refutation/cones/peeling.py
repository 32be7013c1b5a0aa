"""Guessing a tower from the outside in: an apex, its layers, and then the same within the last layer.

Half of the edges of a vertex in a cone lead to the layer above, and only the base has edges within it. Layers are read
off by such shares, and not by distance, so that a few stray edges or vertices do not spoil them.
"""

import random
from dataclasses import dataclass

import numpy as np

from planted.graph import Graph
from planted.graph.neighbors import gather
from planted.runtime.effort import Steps
from planted.runtime.jit import Array

_BY_DEGREE = 5  # The apex is joined to a whole layer, so its degree is large, or large beside its neighbors'.
_BY_DIVISION = 24  # In a graph that is nothing but a cone, the apex's degree divides the number of other vertices.
_MOST_LAYERS = 100
_SHARE = 0.25  # Of a vertex's edges, the share into one layer that puts it in the next: between none and a half.
_BASE_SHARE = 0.25  # Of a layer's edges, the share within it that marks the base: between none and a half.
_UNEVEN = 4  # A layer this many times larger or smaller than the first is no layer.
_LAYER_WORK, _EDGE_WORK = 12_000, 4


@dataclass(frozen=True)
class Level:
    """A guess that `vertices` hold a cone from `apex`."""

    vertices: Array
    apex: int


def _base(graph: Graph, degrees: Array, apex: int, share: float) -> tuple[float, Array, float]:
    """How like a cone the graph looks from `apex`, up to 1; its base; and the work of finding out."""
    lists, left = graph.neighbor_lists(), np.ones(graph.n, bool)
    layer, stray, work = graph.neighbors(apex), 0.0, 0.0
    sizes: list[int] = []
    left[apex] = False
    while len(sizes) < _MOST_LAYERS and degrees[apex] / _UNEVEN < layer.size < degrees[apex] * _UNEVEN:
        sizes.append(layer.size)
        left[layer] = False
        ends = gather(lists, layer)
        counts = np.bincount(ends, minlength=graph.n)
        work += _LAYER_WORK + _EDGE_WORK * (ends.size + graph.n)
        within = counts[layer].sum() / ends.size
        if within >= _BASE_SHARE:
            covered = 1 - left.mean()
            return min(sizes) / max(sizes) * covered * (1 - stray), layer, work
        stray = max(stray, within / _BASE_SHARE)
        layer = np.flatnonzero(left & (counts > share * degrees))
    return 0.0, layer, work


def _candidates(graph: Graph, degrees: Array) -> list[int]:
    """The vertices worth trying as the apex."""
    order = np.argsort(-degrees, kind="stable")[: np.count_nonzero(degrees > 1)]
    dividing = order[(graph.n - 1) % degrees[order] == 0]
    rarest = dividing[np.argsort(np.bincount(degrees)[degrees[dividing]], kind="stable")[:_BY_DIVISION]]
    starts, ends = graph.neighbor_lists()
    around = np.diff(np.append(0, degrees[ends].cumsum())[starts])[order]
    prominent = order[np.argsort(around / degrees[order] ** 2, kind="stable")[:_BY_DEGREE]]
    return list(dict.fromkeys(np.concatenate((rarest, order[:_BY_DEGREE], prominent)).tolist()))


def peel(graph: Graph, chance: random.Random, blur: float) -> Steps[tuple[Array, list[Level]]]:
    """The innermost base that was reached, and the levels around it from the inside out.

    With a `blur` above 0, a worse apex may be taken for a better one, so that another call makes another guess.
    """
    vertices, levels = np.arange(graph.n), []
    while graph.n > 2:
        yield 5 * _LAYER_WORK + 10 * _EDGE_WORK * (graph.edge_count + graph.n)
        degrees = graph.degrees()
        best, share = (0.0, 0, vertices), _SHARE + blur * chance.uniform(-0.5, 0.5)
        for apex in _candidates(graph, degrees):
            score, base, work = _base(graph, degrees, apex, share)
            yield work
            if (score := score * (1 - blur * chance.random())) > best[0]:
                best = score, apex, base
            if score == 1:
                break
        score, apex, base = best
        if not score:
            break
        levels.append(Level(vertices, int(vertices[apex])))
        graph, vertices = graph.subgraph(base), vertices[base]
    return vertices, levels[::-1]
