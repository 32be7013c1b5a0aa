"""The kinds of proof that a certificate may hold.

Each speaks of a graph's colorings or of its independent sets. Reading a proof works out the bound that it would give,
in integers; `check` then decides whether it gives it. A lower bound on an induced subgraph holds for the whole graph.
"""

import math
import operator
import warnings
from abc import ABC, abstractmethod
from fractions import Fraction

import numpy as np

from planted.checker.colorings import search_colorings
from planted.checker.fields import Fields
from planted.checker.heavy_sets import MAX_WEIGHT, HeavySearch
from planted.checker.semidefinite import factoring_work, is_semidefinite
from planted.checker.solutions import check_partition, check_sets
from planted.checker.verdict import Outcome
from planted.graph import Graph, bits
from planted.graph.partitions import class_count
from planted.runtime.budget import Budget
from planted.runtime.effort import SECOND
from planted.runtime.jit import Array
from planted.runtime.memory import require_memory

MAX_ENTRY = 2**30
"""The largest size of a matrix entry."""

MAX_COORDINATE = 2**14
"""The largest size of a vector entry. With at most 2^18 vertices, a matrix times a vector then fits an int64."""

_DAY = 86_400
_SLOW = 5 * SECOND
_ROWS_AT_ONCE = 256


class Proof(ABC):
    """A proof about `graph`, read from `fields`.

    Attributes
    ----------
    bound : int
        What `check` would establish: with `upper`, that no independent set is larger; else that no coloring has fewer
        colors.
    fault : str
        What is wrong if the check fails.
    """

    bound: int
    fault: str

    def __init__(self, graph: Graph, fields: Fields, upper: bool) -> None:
        self.upper, self.whole = upper, graph
        if "vertices" not in fields:
            self.vertices = np.arange(graph.n)
        elif upper:
            raise ValueError('an upper bound must cover the whole graph, so its proof cannot have "vertices"')
        else:
            self.vertices = fields.integers("vertices", 0, graph.n - 1)
            if len(set(self.vertices.tolist())) < len(self.vertices):
                raise ValueError('"vertices" lists a vertex twice')
        self.n = len(self.vertices)
        self._read(fields)

    def _subgraph(self) -> Graph:
        same = self.n == self.whole.n and (self.vertices == np.arange(self.n)).all()
        return self.whole if same else self.whole.subgraph(self.vertices)

    def _from_heaviest(self, total: int, lightest: int, limit: int) -> int:
        """The bound when no independent set weighs more than `limit`: each color takes at most that of `total`."""
        return limit // lightest if self.upper else -(-total // limit)

    @abstractmethod
    def _read(self, fields: Fields) -> None: ...

    @abstractmethod
    def check(self, budget: Budget, *, work_limit: float = math.inf, announce: bool = False) -> Outcome:
        """Decide the proof. A search gives up past `work_limit`. With `announce`, a slow check warns first."""


class Clique(Proof):
    """Vertices that are all adjacent need a color each."""

    fault = "the vertices of the proof are not all joined as it says"

    def _read(self, fields: Fields) -> None:
        self.bound = self.n

    def check(self, budget: Budget, *, work_limit: float = math.inf, announce: bool = False) -> Outcome:
        return Outcome(check_sets(self.whole, [self.vertices], cliques=True).valid)


class Partition(Proof):
    """An independent set has at most one vertex in each part of a partition into cliques."""

    fault = "the labels of the proof are not a partition of the kind that it needs"

    def _read(self, fields: Fields) -> None:
        self.labels = fields.integers("labels", 0, self.n, self.n)
        self.bound = class_count(self.labels)

    def check(self, budget: Budget, *, work_limit: float = math.inf, announce: bool = False) -> Outcome:
        return Outcome(check_partition(self.whole, self.labels, cliques=True).valid)


class _Matrix(Proof):
    """A positive semidefinite matrix M with one value on the diagonal, one off the edges, and any values on them."""

    fault = "the matrix of the proof could not be shown positive semidefinite"

    def _read_matrix(self, fields: Fields, elsewhere: int) -> None:
        require_memory(8 * self.n**2, f"checking a matrix of {self.n:,} vertices")
        self.graph, self.elsewhere = self._subgraph(), elsewhere
        self.diagonal = fields.integer("diagonal", 1, MAX_ENTRY)
        values = fields.integers("on_edges", -MAX_ENTRY, MAX_ENTRY, self.graph.edge_count)
        least, most = (int(values.min()), int(values.max())) if len(values) else (0, 0)
        self.largest = max(self.diagonal, -elsewhere, -least, most)
        self.on_edges = np.broadcast_to(np.int64(most), (self.n, self.n))
        if least < most:
            require_memory(10 * self.n**2, f"a matrix of {self.n:,} vertices")
            triangle = np.zeros((self.n, self.n), np.int32)
            triangle[np.triu(self.graph.to_numpy())] = values
            self.on_edges = triangle + triangle.T

    def _block(self, rows: slice, columns: slice) -> Array:
        words = self.graph.rows[rows, columns.start // 64 : -(-columns.stop // 64)]  # Blocks start on a whole word.
        adjacent = bits.unpack(words, columns.stop - columns.start)
        block = np.where(adjacent, self.on_edges[rows, columns], np.int64(self.elsewhere))
        both = np.arange(max(rows.start, columns.start), min(rows.stop, columns.stop))
        block[both - rows.start, both - columns.start] = self.diagonal
        return block

    def check(self, budget: Budget, *, work_limit: float = math.inf, announce: bool = False) -> Outcome:
        work = factoring_work(self.n)
        if announce and work > 4 * _SLOW:
            _warn(f"factors a matrix of {self.n:,} rows, and may take {_duration(work, budget)}")
        return Outcome(is_semidefinite(self._block, self.n, self.largest, budget), [], work)


class Hoffman(_Matrix):
    """M is 0 off the edges. Split x among q colors: xᵀMx ≤ q Σ x_cᵀMx_c = q · diagonal · xᵀx, by Cauchy-Schwarz."""

    def _read(self, fields: Fields) -> None:
        self._read_matrix(fields, 0)
        x = fields.integers("vector", -MAX_COORDINATE, MAX_COORDINATE, self.n)
        form = 0
        for start in range(0, self.n, _ROWS_AT_ONCE):
            rows = slice(start, min(self.n, start + _ROWS_AT_ONCE))
            form += sum(map(operator.mul, x[rows].tolist(), (self._block(rows, slice(0, self.n)) @ x).tolist()))
        self.ratio = Fraction(form, self.diagonal * max(1, int(x @ x)))
        self.bound = math.ceil(self.ratio)


class Lovasz(_Matrix):
    """M is −off_edges off the edges. Its sum over an independent set of size k gives k ≤ 1 + diagonal/off_edges."""

    def _read(self, fields: Fields) -> None:
        off_edges = fields.integer("off_edges", 1, MAX_ENTRY)
        self._read_matrix(fields, -off_edges)
        self.ratio = 1 + Fraction(self.diagonal, off_edges)
        self.bound = self._from_heaviest(self.n, 1, math.floor(self.ratio))


class Weights(Proof):
    """No independent set weighs more than `limit`, by exhaustive search."""

    fault = "the search found a set that weighs more than the limit of the proof"

    def _read(self, fields: Fields) -> None:
        self.weights = fields.integers("weights", 1, MAX_WEIGHT, self.n)
        self.limit = fields.integer("limit", 1, 2**50)
        self.bound = self._from_heaviest(int(self.weights.sum()), int(self.weights.min(initial=MAX_WEIGHT)), self.limit)

    def check(self, budget: Budget, *, work_limit: float = math.inf, announce: bool = False) -> Outcome:
        search = HeavySearch(self._subgraph(), self.weights, self.limit)
        expected = (
            search.work_estimate(budget, 2.0 * _DAY * SECOND * budget.workers) if announce or self.n > 600 else None
        )
        if announce and expected is not None and _SLOW < expected < math.inf:
            _warn(f"is an exhaustive search of {self.n:,} vertices, and may take {_duration(expected, budget)}")
        outcome = search.run(budget, work_limit=work_limit, expected=expected)
        return Outcome(outcome.proved, [self.vertices[members] for members in outcome.counterexamples], outcome.work)


class Branch(Proof):
    """There is no coloring with `colors` colors, by exhaustive search."""

    fault = "the search found a solution with the number of classes that the proof rules out"

    def _read(self, fields: Fields) -> None:
        self.colors = fields.integer("colors", 0, self.n)
        self.first = fields.integer("first", 0, self.n)
        self.bound = self.colors + 1

    def check(self, budget: Budget, *, work_limit: float = math.inf, announce: bool = False) -> Outcome:
        def when_slow() -> None:
            if announce:
                _warn(f"is an exhaustive search of {self.n:,} vertices, and its length cannot be foreseen")

        return search_colorings(self._subgraph(), self.colors, self.first, budget, work_limit, when_slow)


_LOWER: dict[str, type[Proof]] = {
    "clique": Clique,
    "hoffman": Hoffman,
    "lovasz": Lovasz,
    "weights": Weights,
    "branch": Branch,
}
_UPPER: dict[str, type[Proof]] = {"partition": Partition, "lovasz": Lovasz, "weights": Weights}


def read_proof(graph: Graph, fields: Fields, *, upper: bool) -> Proof:
    """The proof that `fields` hold: of a lower bound on colors or, with `upper`, of an upper bound on a set's size."""
    kinds = _UPPER if upper else _LOWER
    return kinds[fields.text("kind", kinds)](graph, fields, upper)


def _duration(work: float, budget: Budget) -> str:
    seconds = work / SECOND / budget.workers
    if seconds > _DAY:
        return "more than a day"
    for unit, length in (("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"about {seconds / length:.0f} {unit}"
    return f"about {max(2, seconds):.0f} seconds"


def _warn(cost: str) -> None:
    warnings.warn(f"the check of this certificate {cost}", stacklevel=4)
