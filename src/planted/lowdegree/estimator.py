"""The best estimator of a given degree, and running it on a graph."""

import math
from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from functools import cache, cached_property
from typing import Any

import numpy as np
from flint import fmpz_mat

from planted.graph import GraphLike, as_graph
from planted.lowdegree.exact import objects, over_one_denominator
from planted.lowdegree.gram import Combination
from planted.lowdegree.nulls import p_text
from planted.lowdegree.surds import Exact
from planted.runtime.blas import blas_threads
from planted.runtime.budget import Budget, Progress
from planted.runtime.jit import Array
from planted.runtime.memory import require_memory
from planted.shapes import Shape, as_shape
from planted.shapes.rooted import Family, RootedShape
from planted.shapes.shape import Edges

_MATRICES_AT_ONCE = 8
_LARGEST_TABLE = 1 << 22  # Entries of a table over three or more vertices. Past that, one vertex is fixed at a time.

_Factor = tuple[Array, tuple[int, ...]]


def _product(factors: list[_Factor], kept: tuple[int, ...]) -> Array:
    """Multiply the factors, and sum over the vertices that are not `kept`. Leading axes run over graphs."""
    operands: list[Any] = [part for values, ends in factors for part in (values, [..., *ends])]
    return np.einsum(*operands, [..., *kept], optimize="greedy")


def _sum_out(factors: list[_Factor], kept: tuple[int, ...], n: int) -> Array:
    """The same as `_product`, one vertex at a time, fewest neighbors first."""
    while others := {vertex for _, ends in factors for vertex in ends} - set(kept):
        scopes = {v: {u for _, ends in factors if v in ends for u in ends} - {v} for v in sorted(others)}
        vertex = min(scopes, key=lambda v: len(scopes[v]))
        scope = tuple(sorted(scopes[vertex]))
        if kept and len(scope) > 2 and n ** len(scope) > _LARGEST_TABLE:
            rows = [_sum_out(_fixed(factors, kept[0], value), kept[1:], n) for value in range(n)]
            return np.stack(rows, axis=-len(kept))
        merged = _product([factor for factor in factors if vertex in factor[1]], scope)
        factors = [*(factor for factor in factors if vertex not in factor[1]), (merged, scope)]
    return _product(factors, kept)


def _fixed(factors: list[_Factor], vertex: int, value: int) -> list[_Factor]:
    return [
        (values.take(value, ends.index(vertex) - len(ends)), tuple(end for end in ends if end != vertex))
        if vertex in ends
        else (values, ends)
        for values, ends in factors
    ]


def _maps(edges: Edges, roots: int, matrix: Array) -> Array:
    """For each place of the roots, the sum over all maps of the others of the product of `matrix` on `edges`."""
    factors: list[_Factor] = [(np.ones(matrix.shape[:-1]), (root,)) for root in range(roots)]
    return _sum_out(factors + [(matrix, edge) for edge in edges], tuple(range(roots)), matrix.shape[-1])


def _maps_between_shapes(family: Family) -> Array:
    """Entry [b, a] counts the maps of shape a into shape b that keep edges and roots, in either order of the roots."""
    width = family.forms.shape[1]
    graphs = np.zeros((len(family), width, width))
    for graph, shape in zip(graphs, family.shapes, strict=True):
        for u, v in shape.edges:
            graph[u, v] = graph[v, u] = 1
    counts = (_maps(shape.edges, family.roots, graphs) for shape in family.shapes)
    columns = [count[:, 0] if family.roots == 1 else count[:, 0, 1] + count[:, 1, 0] for count in counts]
    return np.array(columns, np.int64).T


class Estimator:
    """The polynomial that attains an `MMSE`. Call it on a graph for its estimates.

    The result is an array of floats, in the order of the graph's vertices: for `PlantedClique` one for each vertex, and
    otherwise an n × n matrix with 1 on its diagonal. Like any polynomial, it can stray outside [0, 1].

    A call takes some dozens of products of n × n matrices. At degree 5 one term for a pair takes n⁴ steps.

    Attributes
    ----------
    n, degree : int
    p : Fraction
        A signed count sums products of Y = (edge − p)/√(p(1 − p)).
    """

    def __init__(self, best: Combination, p: Fraction, density: Fraction) -> None:
        self.n, self.degree, self.p = best.n, best.family.degree, p
        self._best, self._density = best, density

    @cached_property
    def coefficients(self) -> Mapping[RootedShape, Exact]:
        """The exact coefficient of each rooted shape's signed count, where it is not zero."""
        return {shape: value for shape, value in self._best.signed_coefficients(self.p).items() if value}

    @cached_property
    def _terms(self) -> dict[RootedShape, list[tuple[float, tuple[Shape, ...]]]]:
        """The polynomial in sums over all maps, which are matrix products, of edge − density, which keeps them small.

        Sums over all maps span the same polynomials as counts of copies, and a polynomial is fixed by its values on the
        shapes themselves. Terms are grouped by their part that touches a root, and list their other components.
        """
        best, family = self._best, self._best.family
        values = fmpz_mat(len(family), 1, family.sum_over_subsets(best.numerators).tolist())
        plain, scale = over_one_denominator(fmpz_mat(_maps_between_shapes(family).tolist()).solve(values).entries())
        maps = objects(self.n ** (shape.vertices - family.roots) for shape in family.shapes)
        scale *= best.denominator * self._density.denominator**family.degree
        centered = family.spread_to_subsets(plain * maps, self._density) / (scale * maps)
        terms = defaultdict(list)
        for coefficient, (rooted, rest) in zip(centered, family.split_at_roots(), strict=True):
            if coefficient:
                terms[rooted].append((coefficient, as_shape(rest).components))
        return terms

    def __call__(self, graph: GraphLike, *, workers: int | None = None, progress: Progress | None = None) -> Array:
        graph, roots, budget = as_graph(graph), self._best.family.roots, Budget(workers=workers, progress=progress)
        if graph.n != self.n:
            raise ValueError(f"this estimator is for graphs of {self.n} vertices, got {graph.n}")
        require_memory(8 * _MATRICES_AT_ONCE * self.n**2, f"running an estimator on {self.n:,} vertices")
        matrix, total = graph.to_numpy() - float(self._density), np.zeros((self.n,) * roots)

        @cache
        def count(shape: Shape) -> Any:
            return _maps(shape.edges, 0, matrix)

        with blas_threads(budget.workers):
            for done, (rooted, terms) in enumerate(self._terms.items()):
                budget.report("terms", done, len(self._terms))
                weight = math.fsum(math.prod(map(count, rest), start=coefficient) for coefficient, rest in terms)
                total += weight * _maps(rooted.edges, roots, matrix)
        if roots == 2:
            total += total.T
            np.fill_diagonal(total, 1)
        return total

    def __repr__(self) -> str:
        return f"Estimator(n={self.n}, p={p_text(self.p)}, degree {self.degree})"
