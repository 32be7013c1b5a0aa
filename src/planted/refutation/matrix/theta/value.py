"""The value of the Lovász number, within a proved bracket."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from planted.checker.fields import Fields
from planted.checker.proofs.matrices import MAX_ENTRY, Hoffman, Lovasz
from planted.checker.semidefinite import margin
from planted.graph import Graph, GraphLike, as_graph
from planted.refutation.matrix.rounding import (
    hoffman_proof,
    lovasz_proof,
)
from planted.refutation.matrix.theta.solver import Dual, Primal, brackets, iteration_work
from planted.runtime.budget import Budget, Progress
from planted.runtime.effort import SECOND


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
        if graph.density in (0, 1):
            exact = Fraction(graph.n if graph.edge_count else min(1, graph.n))
            return Theta(exact, exact, "tolerance")
        closing = 2.5 * iteration_work(graph.n) / SECOND  # The seconds that the repairs and their proofs will take.
        if budget.seconds_left + 0.5 < 1.3 * closing:
            return Theta(Fraction(1), Fraction(graph.n), "time_limit")
        solving = budget.share(max(0.0, 1 - closing / max(budget.seconds_left, 1e-9)))
        stopped_by = "effort"
        for primal, dual in filter(
            None, brackets(graph, solving, dtype=np.float64 if tolerance < 2e-4 else np.float32)
        ):
            if dual.value - primal.value <= (tolerance - 3 * margin(graph.n)) * dual.value:
                stopped_by = "tolerance"
                break
            if solving.stopped_by:
                stopped_by = solving.stopped_by
                break
    return Theta(*_prove_bracket(graph, primal, dual, Budget(workers=workers, progress=progress)), stopped_by)
