"""Method ``theta``: the Lovász number, as a bound and as a value with a proved bracket."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from planted.checker.fields import Fields
from planted.checker.proofs import MAX_ENTRY, Hoffman, Lovasz
from planted.checker.semidefinite import margin
from planted.graph import Graph, GraphLike, as_graph
from planted.refutation.attempt import Attempt
from planted.refutation.matrices import (
    affordable_sizes,
    colors_within_reach,
    hoffman_proof,
    lovasz_proof,
    offer_hoffman,
    offer_lovasz,
    size_within_reach,
)
from planted.refutation.splitting import BYTES_PER_ENTRY, Dual, Primal, ThetaSolver, iteration_work
from planted.runtime.blas import blas_threads
from planted.runtime.budget import Budget, Progress
from planted.runtime.effort import SECOND
from planted.runtime.jit import Array
from planted.runtime.memory import require_memory

_STEPS_PER_ROUND = 5
_FEWEST_STEPS = 15
_USUAL_STEPS = 35
_MOST_ROUNDS = 600
_SETTLED_GAP = 2e-4


def _brackets(
    graph: Graph, budget: Budget, labels: Array | None = None, dtype: type = np.float32
) -> Iterator[tuple[Primal, Dual]]:
    """Every few iterations, the best feasible points so far on both sides of θ(complement of `graph`)."""
    import scipy.linalg  # noqa: F401  Its BLAS must be loaded before the threads can be limited.

    require_memory(BYTES_PER_ENTRY * np.dtype(dtype).itemsize / 4 * graph.n**2, f"theta of {graph.n:,} vertices")
    # A few threads gain little on an eigensolver, and stall it badly on a busy machine.
    threads = budget.workers if graph.n > 2000 and budget.workers >= 4 else 1
    primals: list[Primal] = []
    duals: list[Dual] = []
    with blas_threads(threads):
        solver = ThetaSolver(graph.to_numpy(), labels, dtype)
    for _ in range(_MOST_ROUNDS):
        with blas_threads(threads):
            for _ in range(_STEPS_PER_ROUND):
                budget.report("theta", solver.iterations)
                if not budget.exhausted:
                    solver.iterate()
            primals = [max([*primals, solver.repair_primal(), solver.round_primal()], key=lambda primal: primal.value)]
            duals = [min([*duals, solver.repair_dual()], key=lambda dual: dual.value)]
        yield primals[0], duals[0]


def _is_trivial(graph: Graph) -> bool:
    return graph.density in (0, 1)


def _bound_subgraph(attempt: Attempt, vertices: Array, graph: Graph) -> None:
    if _is_trivial(graph):  # Theta is then 1 or n, and the plainest matrices say so.
        if attempt.upper and graph.edge_count:
            offer_lovasz(attempt, "theta", vertices, 0.0, 0.0)
        elif graph.edge_count:
            offer_hoffman(attempt, "theta", vertices, 1.0, np.ones(graph.n), graph.n - 1, 1)
        return
    round_work = (_STEPS_PER_ROUND + 1) * iteration_work(graph.n)
    subject, labels = (attempt.complement, None) if attempt.upper else (graph, attempt.witness[vertices])
    for number, (primal, dual) in enumerate(_brackets(subject, attempt.budget, labels)):
        attempt.spend(round_work)
        if attempt.upper:
            proved, possible = size_within_reach(graph.n, dual.value - 1), math.floor(primal.value)
        else:
            proved, possible = colors_within_reach(graph.n, primal.value - 1, 1), math.ceil(dual.value)
        settled = proved == possible or not attempt.improves(possible) or primal.value > (1 - _SETTLED_GAP) * dual.value
        attempt.converged = settled and graph.n == attempt.graph.n
        last = settled or attempt.left < 2 * round_work
        if last or number >= 2 or (proved <= attempt.target if attempt.upper else proved >= attempt.target):
            if attempt.upper:
                offer_lovasz(attempt, "theta", vertices, dual.matrix[np.triu(graph.to_numpy())], dual.value - 1)
            else:
                on_edges = primal.weights[np.triu(graph.to_numpy())]
                offer_hoffman(attempt, "theta", vertices, on_edges, primal.vector, primal.value - 1, 1)
        if last or attempt.over:
            return


def theta_sizes(attempt: Attempt) -> list[int]:
    """The sizes of subgraph that `by_theta` would work on."""
    steps = _FEWEST_STEPS if attempt.upper else _USUAL_STEPS  # An upper bound has no subgraph to fall back on.
    return affordable_sizes(attempt, lambda n: steps * iteration_work(n), BYTES_PER_ENTRY)


def by_theta(attempt: Attempt) -> None:
    """Bound by the Lovász number, iterating only until the integer that it gives is settled."""
    for size in theta_sizes(attempt):
        if not attempt.over:
            _bound_subgraph(attempt, *attempt.densest(size))


@dataclass(frozen=True, repr=False)
class Theta:
    """The Lovász number, within a bracket whose ends were both proved in exact arithmetic.

    Attributes
    ----------
    lower_bound, upper_bound : fractions.Fraction
    stopped_by : str
        ``"tolerance"``, ``"effort"`` (3,000 iterations), ``"time_limit"`` or ``"interrupt"``.
    """

    lower_bound: Fraction
    upper_bound: Fraction
    stopped_by: str

    @property
    def value(self) -> float:
        """The middle of the bracket: an estimate."""
        return float(self.lower_bound + self.upper_bound) / 2

    def __repr__(self) -> str:
        lower, upper = math.floor(self.lower_bound * 10**4), math.ceil(self.upper_bound * 10**4)
        return f"Theta({lower / 10**4:.4f} to {upper / 10**4:.4f}, stopped_by={self.stopped_by!r})"


def _prove_bracket(graph: Graph, primal: Primal, dual: Dual, budget: Budget) -> tuple[Fraction, Fraction]:
    """The checker's values for the two points, each with the least slack that it accepts."""
    other, slacks = graph.complement(), [margin(graph.n) * 4**power for power in range(8)]
    on_edges, off_edges = primal.weights[np.triu(graph.to_numpy())], dual.matrix[np.triu(other.to_numpy())]
    below = (hoffman_proof(on_edges, 1 + slack, primal.vector, MAX_ENTRY // 2) for slack in slacks)
    above = (lovasz_proof(off_edges, dual.value * (1 + slack), MAX_ENTRY // 2) for slack in slacks)
    lower = (Hoffman(graph, Fields(fields, "a proof"), False) for fields in below)
    upper = (Lovasz(other, Fields(fields, "a proof"), True) for fields in above)
    return (
        max(Fraction(1), next((proof.ratio for proof in lower if proof.check(budget).proved), Fraction(1))),
        min(Fraction(graph.n), next((proof.ratio for proof in upper if proof.check(budget).proved), Fraction(graph.n))),
    )


def lovasz_theta(
    graph: GraphLike,
    *,
    complement: bool = False,
    tolerance: float | None = None,
    time_limit: float | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Theta:
    """The Lovász number θ, which lies between the largest independent set and the least partition into cliques.

    Each of some 30 to 100 iterations is one eigendecomposition: O(n³) time, and about 110n² bytes.

    Parameters
    ----------
    graph : Graph or anything that converts to one
    complement : bool
        Take θ of the complement, which lies between the clique number and the chromatic number of `graph`.
    tolerance : float, optional
        The width of the bracket, as a share of its upper end: 1e-4 by default up to 200 vertices, and 1e-3 beyond. The
        exact check needs room, so the width is never taken below 3e-7·(n + 64).
    time_limit, workers, progress
        An early stop gives a wider bracket, never a wrong one.

    Examples
    --------
    >>> pentagon = Graph.from_edges(5, [(i, (i + 1) % 5) for i in range(5)])
    >>> theta = lovasz_theta(pentagon)
    >>> round(theta.value, 3), theta.lower_bound**2 <= 5 <= theta.upper_bound**2
    (2.236, True)
    """
    graph = as_graph(graph) if complement else as_graph(graph).complement()
    if tolerance is not None and not 0 < tolerance < 1:
        raise ValueError(f"tolerance must be strictly between 0 and 1, got {tolerance}")
    tolerance = max(tolerance or (1e-4 if graph.n <= 200 else 1e-3), 5 * margin(graph.n))
    with Budget(time_limit=time_limit, workers=workers, progress=progress).interruptible() as budget:
        if _is_trivial(graph):
            exact = Fraction(graph.n if graph.edge_count else min(1, graph.n))
            return Theta(exact, exact, "tolerance")
        closing = 2.5 * iteration_work(graph.n) / SECOND  # The seconds that the repairs and their proofs will take.
        if budget.seconds_left + 0.5 < 1.3 * closing:
            return Theta(Fraction(1), Fraction(graph.n), "time_limit")
        solving = budget.share(max(0.0, 1 - closing / max(budget.seconds_left, 1e-9)))
        stopped_by = "effort"
        for primal, dual in _brackets(graph, solving, dtype=np.float64 if tolerance < 2e-4 else np.float32):
            if dual.value - primal.value <= (tolerance - 3 * margin(graph.n)) * dual.value:
                stopped_by = "tolerance"
                break
            if solving.stopped_by:
                stopped_by = solving.stopped_by
                break
    return Theta(*_prove_bracket(graph, primal, dual, Budget(workers=workers, progress=progress)), stopped_by)
