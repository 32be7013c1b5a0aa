"""The weights w of Proposition 4.2, for P = MC(n, q) and Q = MC(n, q + ℓ)."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq, fmpq_poly

from planted.lowdegree.exact import to_fraction
from planted.lowdegree.series import sum_over_blocks
from planted.runtime.arguments import as_integer
from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.shapes import Shape, ShapeLike, as_shape, block_shapes
from planted.shapes.canonical import canonize
from planted.shapes.shape import Edges, edges_of
from planted.shapes.subsets import subgraphs, subset_ranks, without_bridges

MAX_EDGES = 16
"""The most edges of a block. Its tables have a row for every subset of them."""


def _clique_edge_law(edges: Edges) -> tuple[Array, Array]:
    """Each subset's rank, and the chance that exactly it lies within classes, as a polynomial in 1/classes."""
    if len(edges) > MAX_EDGES:
        raise ValueError(f"the weights are within reach for blocks of up to {MAX_EDGES} edges, got {len(edges)}")
    ranks = subset_ranks(edges)
    law = np.eye(ranks[-1] + 1, dtype=np.int32)[ranks]
    for edge in range(len(edges)):  # From "at least this subset" to "exactly this subset".
        halves = law.reshape(-1, 2, law.shape[1] << edge)
        halves[:, 0] -= halves[:, 1]
    return ranks, law


def _evaluated(polynomials: Array, classes: Any) -> Any:
    """Polynomials in 1/classes, along the last axis, times classes to their top power."""
    powers = np.array([classes**power for power in reversed(range(polynomials.shape[-1]))], object)
    return polynomials.astype(object).dot(powers)


class Recursion:
    """Equation 7 for blocks, with q and the null's number of classes from any field. w is a product over blocks."""

    def __init__(self, q: Any, versus: Any) -> None:
        self._q, self._versus = q, versus
        self._solved: dict[Shape, tuple[Any, Any]] = {}
        self._cores: dict[bytes, Any] = {}

    def solve(self, block: Shape) -> tuple[Any, Any]:
        """ŵ and M_αα."""
        if block not in self._solved:
            if block.degree == 1:
                self._solved[block] = 1 / self._q - 1 / self._versus, 1 - 1 / self._versus
            else:
                self._solved[block] = self._recur(block)
        return self._solved[block]

    def weight(self, shape: Shape) -> Any:
        """w."""
        solved = list(map(self.solve, shape.blocks))
        if any(diagonal == 0 for _, diagonal in solved):
            raise ValueError(f"Proposition 4.2 divides by zero: {shape} cannot be colored with {self._versus} colors")
        return math.prod((hat / diagonal for hat, diagonal in solved), start=self._q**0)

    def _recur(self, block: Shape) -> tuple[Any, Any]:
        """The subsets β are grouped by their number of bridges and the shape of the rest, which together fix w_β."""
        ranks, law = _clique_edge_law(block.edges)
        inside = np.flatnonzero(law.any(axis=1))[1:]
        outside = len(law) - 1 - inside
        cores = without_bridges(ranks)[outside]
        distinct, which = np.unique(cores, return_inverse=True)
        forms = [form.tobytes() for form in canonize(subgraphs(block.edges, distinct, block.vertices))[0]]
        index = {form: i for i, form in enumerate(dict.fromkeys(forms))}
        keys = np.array([index[form] for form in forms])[which] * block.degree + np.bitwise_count(outside ^ cores)
        groups, member = np.unique(keys, return_inverse=True)
        sums = np.zeros((len(groups), law.shape[1]), np.int32)
        np.add.at(sums, member, law[inside])
        edge = self.weight(as_shape("edge"))
        powers = [edge**bridges for bridges in range(block.degree)]
        factors: dict[int, Any] = defaultdict(int)
        for group, chance in zip(groups.tolist(), _evaluated(sums, self._versus), strict=True):
            factors[group // block.degree] += chance * powers[group % block.degree]
        scale = self._versus ** (block.vertices - 1)
        smaller = sum(factors[i] * self._core_weight(form) for form, i in index.items())
        return self._q ** (1 - block.vertices) - smaller / scale, _evaluated(law[0], self._versus) / scale

    def _core_weight(self, form: bytes) -> Any:
        if form not in self._cores:
            self._cores[form] = self.weight(as_shape(edges_of(np.frombuffer(form, np.uint32).tolist())))
        return self._cores[form]


class BoundWeights:
    """The quantities in Proposition 4.2, exactly, for P = MC(n, q) and Q = MC(n, versus). None depends on n.

    A block of e edges, up to 16, costs O(e² 2^e) and the weights of the smaller blocks in it. All are kept.

    Examples
    --------
    >>> weights = BoundWeights(q=2, versus=3)
    >>> weights.w("triangle"), weights.w_hat("triangle")
    (Fraction(7, 16), Fraction(7, 72))
    >>> weights.m(beta=[(0, 1)], alpha=[(0, 1), (1, 2)])
    Fraction(2, 9)
    """

    def __init__(self, q: int, versus: int) -> None:
        self.q, self.versus = as_integer(q, "q", 1), as_integer(versus, "versus", 1)
        self._recursion = Recursion(fmpq(self.q), fmpq(self.versus))

    def w(self, shape: ShapeLike) -> Fraction:
        """w_α (equation 7). It is a ValueError if M_αα = 0, which is when α cannot be colored with `versus` colors."""
        return to_fraction(self._recursion.weight(as_shape(shape)))

    def w_hat(self, shape: ShapeLike) -> Fraction:
        """ŵ_α = M_αα w_α (equation 5)."""
        blocks = as_shape(shape).blocks
        return to_fraction(math.prod((self._recursion.solve(block)[0] for block in blocks), start=fmpq(1)))

    def m(self, beta: Iterable[Sequence[Hashable]], alpha: Iterable[Sequence[Hashable]]) -> Fraction:
        """M_βα: the chance under Q that the edges of α between different classes are exactly β. Both list edges."""
        pairs, crossing = [tuple(pair) for pair in alpha], set(map(frozenset, beta))
        as_shape(pairs)
        if not crossing <= set(map(frozenset, pairs)):
            return Fraction(0)
        vertices = list({vertex for pair in pairs for vertex in pair})
        law = _clique_edge_law(tuple((vertices.index(u), vertices.index(v)) for u, v in pairs))[1]
        inside = sum(1 << i for i, pair in enumerate(pairs) if frozenset(pair) not in crossing)
        return Fraction(_evaluated(law[inside], self.versus), self.versus ** (law.shape[1] - 1))

    def __repr__(self) -> str:
        return f"BoundWeights(q={self.q}, versus={self.versus})"


def squared_weights(n: int, q: int, versus: int, degree: int, budget: Budget) -> list[Any]:
    """The sum of w² over the subgraphs with 0, 1, ..., `degree` edges."""
    recursion, blocks = Recursion(fmpq(q), fmpq(versus)), block_shapes(degree, vertices=n)
    table = [fmpq_poly(0) for _ in range(degree + 1)]
    terms = defaultdict(list)
    for done, block in enumerate(blocks):
        budget.report("weights of shapes", done, len(blocks))
        terms[block.degree, block.vertices].append(recursion.weight(block) ** 2 / block.automorphisms)
    for (edges, vertices), values in terms.items():
        while len(values) > 1:  # Adding in pairs keeps the denominators short until the end.
            values = [sum(values[i : i + 2]) for i in range(0, len(values), 2)]
        table[edges][vertices] = values[0]
    return sum_over_blocks(table, n)


def largest_bound_degree(n: int) -> int:
    """The highest degree at which `squared_weights` is within reach. Few vertices leave few blocks."""
    return MAX_EDGES if n <= 7 else 14
