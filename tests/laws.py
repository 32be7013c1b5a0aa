"""Each model's law on a few vertices, written from its definition. A graph is a tuple of 0 and 1, one for each pair."""

import math
from collections import defaultdict
from fractions import Fraction
from functools import cache
from itertools import combinations, permutations, product

import numpy as np

from planted import models

HALF = Fraction(1, 2)


class Lopsided(models.LabelModel):
    """A user's model with no special structure: unequal coordinates, and chances that depend on q."""

    def coordinates(self, q):
        return {"a": q, "b": 2}

    def table(self, q):
        return {"ba": 1 / (q + 1), "a": 0.25, "b": 0.9, "": 0.5 * q / (q + 2)}


def pairs(n):
    return list(combinations(range(n), 2))


def definition(model):
    """Every labeling with its chance, and the chance of an edge between two labels."""
    n, q, p = model.n, getattr(model, "q", 1), Fraction(str(getattr(model, "p", 0.5)))

    def uniform(labelings):
        labelings = list(labelings)
        return [(labels, Fraction(1, len(labelings))) for labels in labelings]

    def independent(*sizes):
        return uniform(product(product(*map(range, sizes)), repeat=n))

    match model:
        case models.ErdosRenyi() | models.PlantedClique() | models.PartialCliques():
            members = [(c,) for c in range(q) for _ in range(getattr(model, "k", 0))]
            placed = set(permutations(members + [(-1,)] * (n - len(members))))
            return uniform(placed), lambda s, t: 1 if s == t != (-1,) else p
        case models.MultipleCliques():
            return independent(q), lambda s, t: 1 if s == t else p
        case models.PlantedColoring():
            return independent(q), lambda s, t: 0 if s == t else p
        case models.CorrectedColoring():
            return independent(q), lambda s, t: 0 if s == t else p * q / (q - 1)
        case models.QuietColoring():
            return independent(q, q), lambda s, t: 0 if s[0] == t[0] else 1 if s[1] == t[1] else HALF
        case Lopsided():
            table = [[Fraction(q, 2 * q + 4), Fraction(9, 10)], [Fraction(1, 4), Fraction(1, q + 1)]]
            return independent(q, 2), lambda s, t: table[s[0] == t[0]][s[1] == t[1]]
    weighted = [(s, math.prod(model.weights[a] for (a,) in s)) for s, _ in independent(len(model.weights))]
    return weighted, lambda s, t: model.matrix[s[0]][t[0]]


@cache
def joint_law(model):
    """The chance of each planted partition, as one flag for each pair in one class, together with each graph."""
    labelings, chance = definition(model)
    grouped = defaultdict(Fraction)
    for labels, weight in labelings:
        together = tuple(labels[u][0] == labels[v][0] >= 0 for u, v in pairs(model.n))
        grouped[together, tuple(chance(labels[u], labels[v]) for u, v in pairs(model.n))] += weight
    joint = defaultdict(Fraction)
    for (together, chances), weight in grouped.items():
        for outcome in product(*([(bit, c) for bit, c in ((0, 1 - c), (1, c)) if c] for c in chances)):
            joint[together, tuple(bit for bit, _ in outcome)] += weight * math.prod(c for _, c in outcome)
    return {outcome: chance for outcome, chance in joint.items() if chance}


@cache
def law(model):
    marginal = defaultdict(Fraction)
    for (_, graph), chance in joint_law(model).items():
        marginal[graph] += chance
    return dict(marginal)


def monomial(graph, subset):
    return math.prod(2 * graph[index] - 1 for index in subset)


def subsets(n, degree):
    return [subset for size in range(degree + 1) for subset in combinations(range(math.comb(n, 2)), size)]


def mean(model, subset):
    return sum(chance * monomial(graph, subset) for graph, chance in law(model).items())


def adjacency(graph, n):
    matrix = np.zeros((n, n), bool)
    matrix[np.triu_indices(n, 1)] = graph
    return matrix | matrix.T
