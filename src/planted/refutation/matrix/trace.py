"""Method ``trace``: the polynomial of Theorem 2.16, with the rule of Proposition 2.13.

A has +1 for each non-edge, −1 for each edge and a zero diagonal. A color class of size n/q or more gives it an
eigenvalue of at least n/q − 1, so f = Tr(A^2m) / (n/q − 1)^2m is at least 1 on every q-colorable graph.
"""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial

import numpy as np

from planted.checker.semidefinite import factoring_work
from planted.engine.colorings import ColoringState
from planted.engine.sets import SetState
from planted.engine.state import State
from planted.graph import Graph, GraphLike, as_graph
from planted.refutation.matrix.reach import Reach
from planted.refutation.matrix.rounding import offer_lovasz, size_within_reach
from planted.runtime.arguments import as_integer
from planted.runtime.blas import blas_threads
from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.runtime.memory import require_memory
from planted.runtime.tasks import Proposal, Task, Turns

_LARGEST_CHOSEN_M = 256
_ROWS_AT_ONCE = 512


def _signs(graph: Graph) -> Array:
    signs = 1 - 2 * graph.to_numpy().astype(np.int8)
    np.fill_diagonal(signs, 0)
    return signs


def trace_polynomial(graph: GraphLike, q: int, m: int) -> Fraction:
    """The exact value of f = Tr(A^2m) / (n/q − 1)^2m (Theorem 2.16). If it is below 1, q colors are not enough.

    It takes about log₂ m products of n × n matrices of integers with up to m·log₂ n bits. To decide whether f < 1 on
    more than a thousand vertices, ``lower_bound(graph, q, method="trace", m=m)`` is much faster.

    Examples
    --------
    >>> trace_polynomial(Graph.from_edges(4, [(0, 1), (1, 2), (2, 3)]), 1, 2)
    Fraction(52, 81)
    """
    from flint import fmpz_mat

    graph = as_graph(graph)
    q, m = as_integer(q, "q", 1), as_integer(m, "m", 1)
    if q >= graph.n:
        raise ValueError(f"q must be less than the number of vertices, {graph.n}, got {q}")
    require_memory(graph.n**2 * (100 + m * math.log2(graph.n)), f"power {m} of a matrix of {graph.n:,} vertices")
    power = fmpz_mat(_signs(graph).tolist()) ** int(m)
    return int(sum(entry * entry for entry in power.entries())) / (Fraction(graph.n, int(q)) - 1) ** (2 * int(m))


def _product(left: Array, right: Array, budget: Budget) -> Array:
    """The product of two symmetric matrices that commute. It is symmetric, so half of it is computed."""
    out = np.zeros_like(left)

    def fill(start: int, stop: int) -> None:
        if not budget.exhausted:
            out[start:stop, :stop] = left[start:stop] @ right[:stop].T
            out[:start, start:stop] = out[start:stop, :start].T

    with blas_threads(1):
        budget.split(fill, len(left), grain=_ROWS_AT_ONCE)
    return out


def _roots(graph: Graph, last: int, budget: Budget) -> Iterator[tuple[int, float]]:
    """Each m that repeated squaring meets on its way to `last`, with Tr(A^2m)^(1/2m) in floating point.

    Roots are rounded up a little, so that f = 1 does not pass for f < 1.
    """
    signs: Array = _signs(graph).astype(np.float64 if graph.n <= 2000 else np.float32)
    power, m, logarithm = signs.copy(), 1, 0.0
    while not budget.exhausted:
        norm = math.sqrt(np.einsum("ij,ij->i", power, power).sum(dtype=np.float64))  # Tr(A^2m) is the norm² of A^m.
        power /= norm
        logarithm += math.log(norm)
        yield m, math.exp(logarithm / m) * (1 + 100 * float(np.finfo(signs.dtype).eps))
        if m == last:
            return
        budget.report("powers of the matrix", m.bit_length(), last.bit_length())
        if last >> (last.bit_length() - m.bit_length()) == m:
            power, m, logarithm = _product(power, power, budget), 2 * m, 2 * logarithm
        else:
            power, m = _product(power, signs, budget), m + 1


def _products(m: int) -> int:
    return m.bit_length() + m.bit_count() - 2


def _product_work(n: int) -> float:
    return n**3 * (0.012 if n <= 2000 else 0.009)


def _reach(m: int | None) -> Reach:
    return Reach(lambda n: _products(m or _LARGEST_CHOSEN_M) * _product_work(n) + factoring_work(n), 20)


def _choose(state: State, graph: Graph, given: int | None, bound: Callable[[float], int], size: float) -> Turns[float]:
    """The root of the polynomial for m = `given`, or for the least power of two that does as well as any.

    `bound` says what a root proves, and `size` is that of the set which the goal would need, or 0.
    """
    m, root = 0, math.inf
    for degree, latest in _roots(graph, given or _LARGEST_CHOSEN_M, state.budget):
        if degree == given or (given is None and (m == 0 or bound(latest) != bound(root))):
            m, root = degree, latest
            if bound(root) == state.target:
                break
        yield _product_work(graph.n)
    if m:
        exponent = 2 * m * math.log(root / (size - 1)) if size > 1 else math.inf
        estimate = {"f_estimate": math.exp(exponent)} if abs(exponent) < 700 else {}
        yield Proposal(partial(state.describe, {"m": m} | estimate))
    return root


def colors_by_trace(state: ColoringState, task: Task, *, m: int | None = None) -> Turns[bool]:
    """Bound the colors by the polynomial of degree 2m. Without `m`, powers of two up to 256 are tried."""
    for size in _reach(m).sizes(state, task, state.graph.n):
        vertices, graph = state.densest(size)

        def bound(root: float, n: int = size) -> int:
            return min(state.target, math.ceil(n / (1 + root)))

        if (root := (yield from _choose(state, graph, m, bound, size / state.goal if state.goal else 0))) < math.inf:
            # f < 1 says that no eigenvalue reaches n/q − 1, and that is what the checker confirms. It rounds a class's
            # size down, which the polynomial does not: leaving a few vertices out keeps the claim to the paper's.
            vertices = vertices[: bound(root) * size_within_reach(size, math.floor(root))]
            yield from offer_lovasz(state, "trace", vertices, 1.0, math.floor(root))
    return size == state.graph.n


def sets_by_trace(state: SetState, task: Task, *, m: int | None = None) -> Turns[bool]:
    """Remark 2.15: the same for the size of a set, which takes the place of n/q."""
    if not _reach(m).covers(state, task):
        return False

    def bound(root: float) -> int:
        return max(state.target, 1 + math.floor(root))

    if (root := (yield from _choose(state, state.peeling.view, m, bound, state.goal or 0))) < math.inf:
        yield from offer_lovasz(state, "trace", np.arange(state.graph.n), 1.0, math.floor(root))
    return True
