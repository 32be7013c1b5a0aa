"""The proofs that are a positive semidefinite matrix."""

import math
import operator
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from planted.checker.fields import Fields
from planted.checker.proofs.base import SLOW, Proof, duration, warn_of_cost
from planted.checker.semidefinite import factoring_work, is_semidefinite
from planted.checker.verdict import Outcome
from planted.graph import bits
from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.runtime.memory import require_memory

MAX_ENTRY = 2**30
"""The largest size of a matrix entry."""

MAX_COORDINATE = 2**14
"""The largest size of a vector entry. A bit matrix has under 2^18 vertices, so M times a vector fits an int64."""

_ENTRIES_AT_ONCE = 1 << 20


class _Matrix(Proof):
    """A positive semidefinite matrix M with one value on the diagonal, one off the edges, and any values on them."""

    fault = "the matrix of the proof could not be shown positive semidefinite"

    def _read_matrix(self, fields: Fields, elsewhere: int) -> None:
        require_memory(8 * self.n**2, f"checking a matrix of {self.n:,} vertices")
        self.graph, self.elsewhere = self._subgraph(), elsewhere
        self.diagonal = fields.integer("diagonal", 1, MAX_ENTRY)
        values = fields.integers("on_edges", -MAX_ENTRY, MAX_ENTRY, self.graph.edge_count)
        constant = values.strides == (0,)  # One integer stood for the list.
        distinct = values[:1] if constant else values
        least, most = (int(distinct.min()), int(distinct.max())) if len(values) else (0, 0)
        self.largest = max(self.diagonal, -elsewhere, -least, most)
        self._on_every_edge, self._triangle = most, None
        if least < most:
            require_memory(12 * self.n**2, f"checking a matrix of {self.n:,} vertices")
            self._triangle = np.zeros((self.n, self.n), np.int32)
            for rows in self._strips(fields):
                later = np.triu(bits.unpack(self.graph.rows[rows], self.n), rows.start)
                self._triangle[rows][later], values = np.split(values, [np.count_nonzero(later)])

    def _strips(self, fields: Fields) -> Iterator[slice]:
        """The rows, a few milliseconds of work at a time, for as long as the budget lasts."""
        for start in range(0, self.n, step := max(1, _ENTRIES_AT_ONCE // max(1, self.n))):
            if start:
                fields.heed_budget()
            yield slice(start, min(self.n, start + step))

    def _block(self, rows: slice, columns: slice) -> Array:
        words = self.graph.rows[rows, columns.start // 64 : -(-columns.stop // 64)]  # Blocks start on a whole word.
        adjacent, above = bits.unpack(words, columns.stop - columns.start), self._triangle
        on_edges = self._on_every_edge if above is None else above[rows, columns] + above[columns, rows].T
        block = np.where(adjacent, on_edges, np.int64(self.elsewhere))
        both = np.arange(max(rows.start, columns.start), min(rows.stop, columns.stop))
        block[both - rows.start, both - columns.start] = self.diagonal
        return block

    def check(self, budget: Budget, *, work_limit: float = math.inf, announce: bool = False) -> Outcome:
        work = factoring_work(self.n)
        if announce and work > 4 * SLOW:
            warn_of_cost(f"factors a matrix of {self.n:,} rows, and may take {duration(work, budget)}")
        return Outcome(is_semidefinite(self._block, self.n, self.largest, budget), [], work)


class Hoffman(_Matrix):
    """M is 0 off the edges. Split x among q colors: xᵀMx ≤ q Σ x_cᵀMx_c = q · diagonal · xᵀx, by Cauchy-Schwarz."""

    def _read(self, fields: Fields) -> None:
        self._read_matrix(fields, 0)
        x = fields.integers("vector", -MAX_COORDINATE, MAX_COORDINATE, self.n)
        form = 0
        for rows in self._strips(fields):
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
