"""A first-order solver for the semidefinite program of the Lovász number.

For a graph G it finds θ(complement of G), which lies between the clique number and the chromatic number of G:

    the greatest ΣX over X ⪰ 0 with trace 1 and zeros off the edges
    = the least t such that some Z ⪰ 0 has t − 1 on the diagonal and −1 on the edges.

The method is Douglas-Rachford splitting (ADMM) on the one matrix X − step·Z, whose positive and negative parts are X
and Z. An iteration is one eigendecomposition. The step adapts to keep the two parts equally large, and Anderson
extrapolation damps the oscillation that otherwise delays convergence. No iterate is feasible; the repairs make them so.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from planted.graph import Graph
from planted.runtime.blas import blas_threads
from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.runtime.memory import require_memory

BYTES_PER_ENTRY = 110
"""The peak memory, for each of the n² entries, of solving in single precision and checking the result."""

_STEPS_PER_ROUND = 5  # The iterations between one bracket and the next.
_MOST_ROUNDS = 600
_RELAXATION = 1.6
_MEMORY = 4
_STEPS_PER_ADAPTATION = 5


def iteration_work(n: int) -> float:
    """The work of one iteration in single precision."""
    return 0.04 * n**3 + 28 * n**2 + 100_000


def round_work(n: int) -> float:
    """The work from one bracket to the next."""
    return (_STEPS_PER_ROUND + 1) * iteration_work(n)


@dataclass(frozen=True)
class Primal:
    """A matrix `weights`, zero off the edges, with no eigenvalue below −1. `value` is 1 + its quotient at `vector`."""

    value: float
    weights: Array
    vector: Array


@dataclass(frozen=True)
class Dual:
    """A `matrix` with −1 on the edges and a zero diagonal, whose least eigenvalue is 1 − `value`."""

    value: float
    matrix: Array


def _eigh(matrix: Array, *, values_only: bool = False) -> Any:
    """SciPy's solver, because NumPy's works in double precision only."""
    from scipy.linalg import eigh

    return eigh(matrix, eigvals_only=values_only, driver="evd", check_finite=False)


def _least_eigenvalue(matrix: Array) -> float:
    return float(_eigh(matrix, values_only=True)[0])


class ThetaSolver:
    """The iteration for a boolean `adjacency` matrix that has an edge and a non-edge.

    It starts from Hoffman's bound. `labels`, a proper coloring, is a dual solution: it is used if it may be optimal.
    """

    def __init__(self, adjacency: Array, labels: Array | None = None, dtype: type = np.float32) -> None:
        n = len(adjacency)
        self._edges, self._free = adjacency, adjacency | np.eye(n, dtype=bool)
        x: Array = adjacency.astype(dtype)
        spectrum = _eigh(x, values_only=True)
        x /= -n * float(spectrum[0])
        np.fill_diagonal(x, 1 / n)
        guess, degree = float(1 - 1.8 * spectrum[-1] / spectrum[0]), float(adjacency.sum() / n)
        if labels is not None and (colors := len(np.unique(labels))) <= 1.1 * guess:
            z = np.where(labels[:, None] == labels, dtype(colors - 1), dtype(-1))
        else:
            z = np.where(adjacency, dtype(-1), dtype((degree + 1 - guess) / (n - 1 - degree)))
            np.fill_diagonal(z, guess - 1)
        self._step = float(np.linalg.norm(x) / np.linalg.norm(z))
        self._x, self._z = x, self._step * z
        self._point = self._x - self._z
        self._history: deque[tuple[Array, Array]] = deque(maxlen=_MEMORY + 1)
        self._residual = np.inf
        self.iterations = 0

    def _adapt(self) -> None:
        ratio = float(np.linalg.norm(self._x) / (np.linalg.norm(self._z) + 1e-30))
        if not 2 / 3 < ratio < 3 / 2:
            ratio = min(3, max(1 / 3, ratio))
            self._step *= ratio
            self._z *= ratio
            self._point = self._x - self._z
            self._history.clear()

    def _extrapolate(self, move: Array) -> Array:
        """The mixture of the last few results whose moves cancel best."""
        residual = float(np.linalg.norm(move))
        if residual > 2 * self._residual:
            self._history.clear()
        self._residual = residual
        self._history.append((move, self._point + move))
        products = np.array([[np.vdot(a, b) for a, _ in self._history] for b, _ in self._history], np.float64)
        products += (1e-5 * products.diagonal().min() + 1e-60) * np.eye(len(products))
        shares = np.linalg.lstsq(products, np.ones(len(products)))[0]
        point = np.zeros_like(move)
        for share, (_, result) in zip((shares / shares.sum()).tolist(), self._history, strict=True):
            point += share * result
        return point

    def iterate(self) -> None:
        """Make one step."""
        self.iterations += 1
        values, vectors = _eigh(self._point)
        first = int(np.searchsorted(values, 0))
        root = vectors[:, first:] * np.sqrt(values[first:])
        self._x = root @ root.T
        self._z = self._x - self._point
        if self.iterations % _STEPS_PER_ADAPTATION == 0:
            self._adapt()
        move = (self._x + self._z + self._step) * self._free
        np.fill_diagonal(move, move.diagonal() + (1 - move.trace()) / len(move))
        move -= self._x
        move *= _RELAXATION
        self._point = self._extrapolate(move)

    def repair_primal(self) -> Primal:
        """A feasible point near X: zero it off the edges, raise its diagonal, and scale the diagonal to 1."""
        x = self._x * self._free
        diagonal = x.diagonal().astype(np.float64)
        vector = np.sqrt(diagonal + max(0.0, -_least_eigenvalue(x)) + 1e-6 * diagonal.max() + 1e-30)
        np.fill_diagonal(x, 0)
        form = float(x.sum(dtype=np.float64)) / float(vector @ vector)
        x /= vector[:, None]
        x /= vector
        return Primal(1 + form, x, vector)

    def round_primal(self) -> Primal:
        """The feasible point of a clique, read greedily off X. Where that is optimal, X itself nears it only slowly."""
        members, candidates = np.zeros(len(self._x), bool), np.ones(len(self._x), bool)
        scores = self._x.diagonal().copy()
        while candidates.any():
            v = int(np.where(candidates, scores, -np.inf).argmax())
            members[v] = True
            candidates &= self._edges[v]
            scores += self._x[v]
        weights = (self._edges & members & members[:, None]).astype(self._x.dtype)
        return Primal(float(members.sum()), weights, members.astype(float))

    def repair_dual(self) -> Dual:
        """A feasible point near Z: set it to −1 on the edges, and give it the least diagonal that will do."""
        z = np.where(self._edges, -1, self._z / self._step)
        np.fill_diagonal(z, 0)
        return Dual(1 - _least_eigenvalue(z), z)


def brackets(
    graph: Graph, budget: Budget, labels: Array | None = None, dtype: type = np.float32
) -> Iterator[tuple[Primal, Dual] | None]:
    """None after each iteration, and every few the best feasible points on both sides of θ(complement of `graph`)."""
    import scipy.linalg  # noqa: F401  Its BLAS must be loaded before the threads can be limited.

    require_memory(BYTES_PER_ENTRY * np.dtype(dtype).itemsize / 4 * graph.n**2, f"theta of {graph.n:,} vertices")
    # BLAS rounds differently with more threads, which only a time limit excuses. A few gain little on an eigensolver.
    threads = budget.workers if budget.timed and graph.n > 2000 and budget.workers >= 4 else 1
    primals: list[Primal] = []
    duals: list[Dual] = []
    with blas_threads(threads):
        solver = ThetaSolver(graph.to_numpy(), labels, dtype)
    for _ in range(_MOST_ROUNDS):
        for _ in range(_STEPS_PER_ROUND):
            budget.report("theta", solver.iterations)
            if not budget.exhausted:
                with blas_threads(threads):
                    solver.iterate()
                yield None
        with blas_threads(threads):
            primals = [max([*primals, solver.repair_primal(), solver.round_primal()], key=lambda primal: primal.value)]
            duals = [min([*duals, solver.repair_dual()], key=lambda dual: dual.value)]
        yield primals[0], duals[0]
