"""Ordinary counts of small subgraphs, not necessarily induced, as exact integers."""

import math
import weakref
from typing import TypeAlias

import numpy as np

from planted.counts.four_cliques import four_clique_work, four_cliques
from planted.counts.pieces import exact_sum
from planted.counts.walks import closed_five_walks, short_walks, walk_work
from planted.graph import Graph, bits
from planted.runtime.budget import Budget
from planted.runtime.jit import Array

Degrees: TypeAlias = tuple[int, ...]
"""A small graph's positive degrees, in order. They tell apart all subgraphs of K4 and of the 5-cycle."""

_NOTHING, _EDGE, _TWO_EDGES, _TWO_PATH, _THREE_STAR = (), (1, 1), (1, 1, 1, 1), (1, 1, 2), (1, 1, 1, 3)
_TRIANGLE, _THREE_PATH, _FOUR_CYCLE, _PAW, _DIAMOND = (2, 2, 2), (1, 1, 2, 2), (2, 2, 2, 2), (1, 2, 2, 3), (2, 2, 3, 3)
_K4, _TWO_PATH_AND_EDGE, _FOUR_PATH, _FIVE_CYCLE = (3, 3, 3, 3), (1, 1, 1, 1, 2), (1, 1, 2, 2, 2), (2, 2, 2, 2, 2)

# One pass yields many counts, so they are kept for as long as their graph lives. A Graph is not hashable.
_KNOWN: dict[int, dict[Degrees, int]] = {}


def _known(graph: Graph) -> dict[Degrees, int]:
    if id(graph) not in _KNOWN:
        weakref.finalize(graph, _KNOWN.pop, id(graph), None)
        _KNOWN[id(graph)] = _from_degrees(graph)
    return _KNOWN[id(graph)]


def _from_degrees(graph: Graph) -> dict[Degrees, int]:
    degrees = graph.degrees()
    pairs = degrees * (degrees - 1) // 2
    edges, paths = exact_sum(degrees) // 2, exact_sum(pairs)
    return {
        _NOTHING: 1,
        _EDGE: edges,
        _TWO_PATH: paths,
        _TWO_EDGES: math.comb(edges, 2) - paths,
        _THREE_STAR: exact_sum(pairs * (degrees - 2) // 3),
    }


def _neighbor_sums(graph: Graph, weights: Array, budget: Budget) -> Array:
    """The adjacency matrix times non-negative integers, one binary digit at a time."""
    sums = np.zeros(graph.n, np.int64)
    for bit in range(int(weights.max(initial=0)).bit_length()):
        sums += bits.count_within(graph.rows, bits.pack(weights >> bit & 1 == 1), budget) << bit
    return sums


def _from_pairs(graph: Graph, known: dict[Degrees, int], budget: Budget) -> dict[Degrees, int]:
    """Each count is a count of walks, less the walks that repeat a vertex."""
    walks, degrees = short_walks(graph, budget), graph.degrees()
    edges, paths, triangles = known[_EDGE], known[_TWO_PATH], walks.cubes // 6
    others = np.maximum(degrees - 1, 0)
    onward = _neighbor_sums(graph, others, budget).astype(object)
    three_paths = exact_sum(others * onward) // 2 - 3 * triangles
    cycles = (walks.fourth_powers - 2 * edges - 4 * paths) // 8
    paws = walks.tails // 4 - 6 * triangles
    forks = (exact_sum(onward * onward) - exact_sum(degrees * others**2)) // 2
    return {
        _TRIANGLE: triangles,
        _THREE_PATH: three_paths,
        _FOUR_CYCLE: cycles,
        _PAW: paws,
        _DIAMOND: (walks.chords - walks.cubes) // 4,
        _TWO_PATH_AND_EDGE: paths * (edges - 2) - 3 * known[_THREE_STAR] - 2 * three_paths - 3 * triangles,
        _FOUR_PATH: forks - 3 * triangles - 2 * paws - 4 * cycles,
    }


def copies_in(graph: Graph, subgraph: Degrees, budget: Budget) -> int:
    """How many subgraphs of `graph` are isomorphic to a given subgraph of K4 or of the 5-cycle."""
    known = _known(graph)
    if subgraph not in known and _TRIANGLE not in known:
        known.update(_from_pairs(graph, known, budget))
    if subgraph == _K4 and _K4 not in known:
        known[_K4] = four_cliques(graph, known[_TRIANGLE], budget) if known[_DIAMOND] else 0
    if subgraph == _FIVE_CYCLE and _FIVE_CYCLE not in known:
        known[_FIVE_CYCLE] = closed_five_walks(graph, budget) // 10 - 3 * known[_TRIANGLE] - known[_PAW]
    return known[subgraph]


def copies_work(graph: Graph, subgraph: Degrees) -> float:
    """Roughly, the vector operations in the longest pass of a first `copies_in`."""
    if subgraph in (_NOTHING, _EDGE, _TWO_EDGES, _TWO_PATH, _THREE_STAR):
        return graph.n**2 / 512
    if subgraph == _K4:
        known = _known(graph)
        triangles = known.get(_TRIANGLE, known[_TWO_PATH] // 3)
        return max(walk_work(graph, 4), four_clique_work(graph, triangles))
    return walk_work(graph, 5 if subgraph == _FIVE_CYCLE else 4)
