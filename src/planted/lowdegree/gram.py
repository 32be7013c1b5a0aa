"""The true advantage of MC(n, q) against MC(n, q + ℓ).

Both laws ignore the numbering of the vertices, so the best polynomial combines signed counts. With c their means under
P and G their Gram matrix under Q, Adv² = cᵀ G⁻¹ c. The first basis element is the constant.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat, fmpq_poly, fmpz_mat

from planted.lowdegree.polynomial import CONSTANT
from planted.lowdegree.series import place
from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.shapes import Shape, all_shapes, connected_shapes, disjoint_union, words
from planted.shapes.subsets import MAX_MARKED_DEGREE, survey

_ANY_DEGREE_VERTICES = 6

_overlaps: dict[int, Array] = {}


def largest_degree(n: int) -> int:
    """The highest degree within reach."""
    return math.comb(n, 2) if n <= _ANY_DEGREE_VERTICES else MAX_MARKED_DEGREE


def _basis(degree: int, n: int | None = None) -> list[Shape]:
    return [CONSTANT, *all_shapes(degree, vertices=n)]


def _mean(shape: Shape, q: int) -> Any:
    return fmpq(1, q ** (shape.vertices - len(shape.components)))


@lru_cache(maxsize=16)
def _covers(edges: int, degree: int) -> tuple[Array, Array]:
    """The pairs of subsets, of at most `degree` edges each, whose union is all of `edges` edges."""
    small = np.flatnonzero(np.bitwise_count(np.arange(1 << edges)) <= degree)
    first, second = np.nonzero(small[:, None] | small == (1 << edges) - 1)
    return small[first], small[second]


def _connected_overlaps(degree: int, budget: Budget) -> Array:
    """Entry [a, b, v, r] counts the pairs of subgraphs with shapes a and b whose union connects v labeled vertices and
    whose symmetric difference has rank r. It depends on neither n nor q, and is kept."""
    if degree not in _overlaps:
        marks = np.array([survey(shape.edges, degree)[1][-1] for shape in _basis(degree)])
        order = np.argsort(marks)
        counts = np.zeros((len(marks), len(marks), 2 * degree + 2, 2 * degree + 1), np.int64)
        for done, union in enumerate(unions := connected_shapes(2 * degree)):
            budget.report("pairs of shapes", done, len(unions))
            ranks, found = survey(union.edges, degree)
            kinds, (first, second) = order[np.searchsorted(marks[order], found)], _covers(union.degree, degree)
            where = kinds[first], kinds[second], union.vertices, ranks[first ^ second]
            np.add.at(counts.ravel(), np.ravel_multi_index(where, counts.shape), union.copies(union.vertices))
        _overlaps[degree] = counts
    return _overlaps[degree]


@lru_cache(maxsize=8)
def _splits(degree: int) -> list[list[tuple[int, int]]]:
    """For each basis shape, the ways to write it as a disjoint union of two."""
    basis = _basis(degree)
    index = {shape: i for i, shape in enumerate(basis)}
    splits: list[list[tuple[int, int]]] = [[] for _ in basis]
    for a, first in enumerate(basis):
        for b, second in enumerate(basis):
            if first.degree + second.degree <= degree:
                splits[index[disjoint_union((first, second))]].append((a, b))
    return splits


def _gram_of_any_size(n: int, versus: int, degree: int, budget: Budget) -> list[list[Any]]:
    """A pair of subgraphs is a set of connected pairs, so the exponential formula applies, graded by edges."""
    counts, basis, splits = _connected_overlaps(degree, budget), _basis(degree), _splits(degree)
    pieces: dict[tuple[int, int], Any] = defaultdict(fmpq_poly)
    for a, b, v, rank in np.argwhere(counts).tolist():
        edges = basis[a].degree + basis[b].degree
        pieces[a, b][v] += fmpq(edges * int(counts[a, b, v, rank]), math.factorial(v) * versus**rank)
    series = {(0, 0): fmpq_poly(1)}
    for a in range(len(basis)):
        for b in range(a == 0, a + 1):
            terms = (pieces[i, k] * series[j, m] for i, j in splits[a] for k, m in splits[b] if (i, k) in pieces)
            series[a, b] = series[b, a] = sum(terms, fmpq_poly(0)) / (basis[a].degree + basis[b].degree)
    present = [i for i, shape in enumerate(basis) if shape.vertices <= n]
    return [[place(series[a, b], n) for b in present] for a in present]


def _gram_of_tiny(n: int, versus: int, degree: int, budget: Budget) -> list[list[Any]]:
    """Sum over the graphs on n vertices, whose law is the Fourier series of the moments."""
    shapes = _basis(math.comb(n, 2), n)
    graphs = np.array([words.word_of(shape.edges) for shape in shapes])
    counts = words.signed_counts(graphs, shapes, n, budget).astype(np.int64).astype(object)
    law = np.array([int(_mean(shape, versus) * versus**n) for shape in shapes], object).dot(counts)
    low = counts[: sum(shape.degree <= degree for shape in shapes)]
    weighted = low * (law * np.array([shape.copies(n) for shape in shapes], object))
    gram = fmpq_mat(fmpz_mat(weighted.tolist()) * fmpz_mat(low.T.tolist()))
    return (gram / (versus**n << math.comb(n, 2))).tolist()


def _solve(gram: Sequence[Sequence[Any]], means: Sequence[Any]) -> list[Any] | None:
    """A solution of G f = c on as many leading rows as there are means; None if there is none."""
    size = len(means)
    try:
        return fmpq_mat([row[:size] for row in gram[:size]]).solve(fmpq_mat(size, 1, means)).entries()
    except ZeroDivisionError:
        reduced, rank = fmpq_mat([[*row[:size], mean] for row, mean in zip(gram, means, strict=False)]).rref()
    pivots = {next(i for i, entry in enumerate(row) if entry): row[-1] for row in reduced.tolist()[:rank]}
    return None if size in pivots else [pivots.get(i, fmpq(0)) for i in range(size)]


def best_tests(n: int, q: int, versus: int, degree: int, budget: Budget) -> tuple[list[Any], dict[Shape, Any]]:
    """Adv² for each degree up to `degree` at which it is finite, and the best polynomial of the last of them."""
    basis = _basis(degree, n)
    gram = (_gram_of_tiny if n <= _ANY_DEGREE_VERTICES else _gram_of_any_size)(n, versus, degree, budget)
    values, best = [], {}
    for top in range(degree + 1):
        budget.report("degrees", top, degree)
        means = [shape.copies(n) * _mean(shape, q) for shape in basis if shape.degree <= top]
        if (solution := _solve(gram, means)) is None:
            break
        values.append(sum(mean * coefficient for mean, coefficient in zip(means, solution, strict=True)))
        best = dict(zip(basis, solution, strict=False))
    return values, best
