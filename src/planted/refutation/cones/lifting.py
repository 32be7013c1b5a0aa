"""Putting one more cone on a tower that lies in a graph. Sets of vertices are the bits of Python's integers.

A vertex's copy in one layer must be adjacent to the copies of its neighbors in the layer below. Going up, the places
where each copy might lie only grow, until some vertex is adjacent to a place of every copy, and so might be the apex.
Going down from the apex narrows the places, and going up again picks one for each copy, or fails.
"""

import random
from dataclasses import dataclass
from functools import reduce
from operator import and_

from planted.checker.proofs.cones import tower_edges, tower_size
from planted.graph import Graph
from planted.refutation.integer_sets import as_set, members
from planted.runtime.effort import Steps

_APEXES = 3  # Tried at each number of layers.
_FAILED_HEIGHTS = 2  # Once apexes fail at so many heights the places have spread too far to mean anything.
_LARGEST_TOWER = 40_000  # Each of its vertices holds a few sets while the cone is sought.
_FOLDS = 4  # A tower may fold onto itself, but one this many times as large as the graph has lost its way.
_MOST_EDGES = 100_000  # Of a tower that is built on. They are listed in one step.
_OPERATIONS_PER_STEP = 4096


@dataclass(frozen=True)
class Tower:
    """The numbers of layers of the cones over an edge, from the innermost, and where each vertex lies in the graph."""

    layers: list[int]
    images: list[int]

    @property
    def colors(self) -> int:
        """The number of colors that it needs."""
        return len(self.layers) + 2

    @classmethod
    def of_clique(cls, members: list[int]) -> "Tower":
        """A cone with one layer joins a new vertex to all the others."""
        return cls([1] * (len(members) - 2), members)

    def neighbors(self) -> list[list[int]]:
        lists: list[list[int]] = [[] for _ in self.images]
        for u, v in tower_edges(self.layers).tolist():
            lists[u].append(v)
            lists[v].append(u)
        return lists


class Ground(dict[int, int]):
    """The neighbors of each vertex of a graph, made when first needed, with the work done on them."""

    def __init__(self, graph: Graph, key: int) -> None:
        self.graph, self.random = graph, random.Random(key)
        self.everything = (1 << graph.n) - 1
        self.operations = 0.0  # On sets, since the work was last taken.

    def __missing__(self, v: int) -> int:
        self[v] = as_set(self.graph.neighbors(v), self.graph.n)
        self.operations += 60
        return self[v]

    def take_work(self) -> float:
        work, self.operations = self.operations * (40 + self.graph.n / 100), 0
        return work

    def pick(self, vertices: int) -> int:
        """Some member: the last one up to a random position, if there is one."""
        self.operations += 8
        return (vertices & (2 << self.random.randrange(self.graph.n)) - 1 or vertices).bit_length() - 1

    def beside(self, sets: list[int]) -> Steps[list[int]]:
        """For each set, the vertices with a neighbor in it."""
        found = []
        for vertices in sets:
            union = 0
            for v in members(vertices):
                union |= self[v]
            found.append(union)
            self.operations += 3 + 4 * vertices.bit_count()
            if self.operations > _OPERATIONS_PER_STEP:
                yield self.take_work()
        return found

    def common(self, within: list[int], sets: list[int], neighbors: list[list[int]]) -> Steps[list[int]]:
        """For each vertex of a tower, the part of its entry in `within` that lies in the sets of all its neighbors."""
        found = []
        for vertices, others in zip(within, neighbors, strict=True):
            found.append(reduce(and_, map(sets.__getitem__, others), vertices))
            self.operations += 5 + len(others)
            if self.operations > _OPERATIONS_PER_STEP:
                yield self.take_work()
        return found


def _hang(ground: Ground, tower: Tower, neighbors: list[list[int]], places: list[list[int]], apex: int) -> Steps:
    """The cone from `apex` whose layers lie within `places`, or None if the choices made lead nowhere."""
    narrowed = [[vertices & ground[apex] for vertices in places[-1]]]
    for layer in places[-2:0:-1]:
        narrowed.append((yield from ground.common(layer, (yield from ground.beside(narrowed[-1])), neighbors)))
        if not all(narrowed[-1]):
            return None
    images = list(tower.images)
    for layer in narrowed[::-1][: len(places) - 1]:
        left = yield from ground.common(layer, [ground[v] for v in images[-len(layer) :]], neighbors)
        if not all(left):
            return None
        images += map(ground.pick, left)
    return Tower([*tower.layers, len(places)], [*images, apex])


def lift(ground: Ground, tower: Tower, within: int, tops: int) -> Steps[Tower | None]:
    """A cone over `tower` with few layers, its new vertices in the set `within` and its apex in `tops`; or None."""
    size, edges = tower_size(tower.layers)
    if edges > _MOST_EDGES:
        return None
    yield 10_000 + 4000 * len(tower.layers) + 200 * edges + ground.take_work()
    neighbors = tower.neighbors()
    places, reach = [[1 << v for v in tower.images]], [ground[v] for v in tower.images]
    failures = 0
    while failures < _FAILED_HEIGHTS and len(places) * size < min(_LARGEST_TOWER, _FOLDS * ground.graph.n):
        apexes = reduce(and_, reach, tops)
        failures += apexes > 0
        for _ in range(min(_APEXES, apexes.bit_count())):
            apex = ground.pick(apexes)
            apexes ^= 1 << apex
            if cone := (yield from _hang(ground, tower, neighbors, places, apex)):
                return cone
        layer = yield from ground.common([within | 1 << v for v in tower.images], reach, neighbors)
        if layer == places[-1]:
            break
        further = yield from ground.beside([new ^ old for new, old in zip(layer, places[-1], strict=True)])
        reach = [old | new for old, new in zip(reach, further, strict=True)]
        places.append(layer)
    return None
