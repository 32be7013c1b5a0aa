"""The exact fourth cumulant of a signed count in G(n, p): how far its tails are from a normal law's.

For a count S, E S⁴ is the squared norm of S², and S² is a sum over the ways to lay two copies of the shape on each
other. On an edge that they share, Y² = 1 + γY, where γ is the skewness of Y.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import cache, lru_cache
from itertools import combinations, permutations

import numpy as np

from planted.shapes import Shape
from planted.shapes.canonical import canonize


def _overlays(shape: Shape) -> Iterator[tuple[list[int], int, int]]:
    """Each monomial of S²: its graph as neighbor sets, the vertices that the two copies cover, and its power of γ."""
    size, first = shape.vertices, set(map(frozenset, shape.edges))
    for common in range(size + 1):
        for sources in combinations(range(size), common):
            for targets in permutations(range(size), common):
                place = {v: size + v for v in range(size)} | dict(zip(sources, targets, strict=True))
                second = {frozenset((place[u], place[v])) for u, v in shape.edges}
                for power in range(len(shared := first & second) + 1):
                    for kept in combinations(shared, power):
                        graph = [0] * (2 * size)
                        for u, v in (first ^ second).union(kept):
                            graph[u] |= 1 << v
                            graph[v] |= 1 << u
                        yield graph, 2 * size - common, power


@cache
def _square(shape: Shape) -> list[tuple[int, int, Counter[tuple[int, int]]]]:
    """For each shape in S²: its vertices, its automorphisms, and its overlays by vertices covered and power of γ."""
    graphs, covered, powers = zip(*_overlays(shape), strict=True)
    forms, symmetries = canonize(np.array(graphs, np.uint32))
    terms: defaultdict[tuple[tuple[int, ...], int], Counter[tuple[int, int]]] = defaultdict(Counter)
    for form, automorphisms, *overlay in zip(forms.tolist(), symmetries.tolist(), covered, powers, strict=True):
        terms[tuple(form), automorphisms][overlay[0], overlay[1]] += 1
    return [(sum(map(bool, form)), automorphisms, overlays) for (form, automorphisms), overlays in terms.items()]


@lru_cache(maxsize=1024)
def _coefficients(shape: Shape, n: int) -> list[float]:
    """The fourth cumulant of the z-score, as a polynomial in γ². Large terms cancel, so they are added exactly."""
    moment = [Fraction(0)] * (shape.degree + 1)
    for vertices, automorphisms, overlays in _square(shape):
        mass: Counter[int] = Counter()
        for (covered, power), count in overlays.items():
            mass[power] += count * math.perm(n, covered)
        for power, weight in mass.items():
            for other_power, other_weight in mass.items() if weight else ():
                moment[(power + other_power) // 2] += Fraction(
                    weight * other_weight * automorphisms, math.perm(n, vertices)
                )
    scale = shape.automorphisms**4 * shape.copies(n) ** 2
    return [float(term / scale - (3 if power == 0 else 0)) for power, term in enumerate(moment)]


def fourth_cumulant(shape: Shape, n: int, p: float) -> float:
    """E z⁴ − 3 in G(n, p), for the z-score of a shape with at most `n` vertices."""
    squared_skewness = (1 - 2 * p) ** 2 / (p * (1 - p))
    return sum(term * squared_skewness**power for power, term in enumerate(_coefficients(shape, n)))
