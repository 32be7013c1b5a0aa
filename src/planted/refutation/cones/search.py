"""Where towers start, and how long the search for them goes on."""

from collections.abc import Generator, Sequence
from itertools import count
from typing import Any

from planted.graph import Graph
from planted.refutation.cones.lifting import Ground, Tower, lift
from planted.refutation.cones.peeling import Level, peel
from planted.refutation.integer_sets import as_set
from planted.runtime.budget import Budget
from planted.runtime.effort import SECOND, SHORTEST_STEP
from planted.runtime.jit import Array

# The search may spend this much for each edge, within bounds. A tower two colors above the clique multiplies it.
_WORK_PER_EDGE, _LEAST_WORK, _MOST_WORK, _REWARD = 30_000, SECOND // 500, SECOND // 4, 8
_TURN_WORK = 100_000
_LARGEST_CLIQUE = 400  # Listing the edges of a larger one would be too long a step.
_PEELED_EDGES = 500_000  # Past this, one guess would take the whole allowance.
_BLUR = 0.4

Growth = Generator[float | Tower, None, None]
"""Yields its work, and each tower that it builds."""


def _climb(ground: Ground, start: list[int], levels: Sequence[Level] = ()) -> Growth:
    """Build on the clique `start`: as `levels` suggest, and then in any way that can be found."""
    if len(start) < 2:
        return
    anywhere, tower = ground.everything, Tower.of_clique(start)
    yield tower
    for level in levels:
        within, apex = as_set(level.vertices, ground.graph.n), 1 << level.apex
        cone = yield from lift(ground, tower, within, apex)
        if cone := cone or (yield from lift(ground, tower, anywhere, apex)):
            yield (tower := cone)
    while cone := (yield from lift(ground, tower, anywhere, anywhere)):
        yield (tower := cone)


def _greedy_clique(ground: Ground, clique: list[int], within: int, most: int = _LARGEST_CLIQUE) -> list[int]:
    """Add random vertices of `within` to `clique`, until it has `most` or can have no more."""
    for v in clique:
        within &= ground[v]
    while within and len(clique) < most:
        clique = [*clique, ground.pick(within)]
        within &= ground[clique[-1]]
    return clique


def _attempts(ground: Ground, clique: list[int]) -> Growth:
    """Take turns: towers on what peeling suggests, on the largest clique so far, on nearby cliques and on a new one."""
    graph, chance = ground.graph, ground.random
    for turn in count():
        if graph.edge_count <= _PEELED_EDGES:
            base, levels = yield from peel(graph, chance, _BLUR if turn else 0)
            yield from _climb(ground, _greedy_clique(ground, [], as_set(base, graph.n), 2), levels)
        yield from _climb(ground, clique)
        for kept in (max(0, len(clique) - 2), len(clique) // 2, 0):
            other = _greedy_clique(ground, chance.sample(clique, kept), ground.everything)
            clique = other if len(other) >= len(clique) else clique
            yield from _climb(ground, other)
        yield _TURN_WORK + ground.take_work()


def by_cones(
    graph: Graph, clique: Array, known: int, budget: Budget, key: int
) -> Generator[float | dict[str, Any], None, None]:
    """Search for towers of cones. Yields its work, and the fields of each proof that passes `known` and those before.

    `clique` is a large clique, perhaps empty. The search ends after work in proportion to the edges, at most a quarter
    of a second, or two seconds if it has met a tower that needs two colors more than the clique.
    """
    if len(clique) > _LARGEST_CLIQUE:
        return
    ground = Ground(graph, key)
    allowance = min(_MOST_WORK, _LEAST_WORK + _WORK_PER_EDGE * graph.edge_count)
    spent = reported = tallest = 0.0
    for event in _attempts(ground, clique.tolist()):
        if isinstance(event, Tower):
            tallest = max(tallest, event.colors)
            if event.colors > known:
                known = event.colors
                yield {"kind": "cones", "layers": event.layers, "images": event.images}
        else:
            spent += event
        if spent - reported >= SHORTEST_STEP:
            yield spent - reported
            reported = spent
        if budget.exhausted or spent >= allowance * (_REWARD if tallest > max(2, len(clique)) + 1 else 1):
            return
