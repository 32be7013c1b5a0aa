"""An exact proof that an integer matrix is positive semidefinite, at the speed of a floating-point factorization.

Any M = LLᵀ + E with E diagonally dominant is positive semidefinite. L is a rounded Cholesky factor, and nothing
depends on how good it is. Every number in E = M − LLᵀ is an integer below 2^53, and so is every partial sum on the
way to it (by Cauchy-Schwarz, from the row norms of L), so float64 arithmetic computes E without rounding.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from planted.runtime.blas import blas_threads
from planted.runtime.budget import Budget
from planted.runtime.jit import Array

_BLOCK = 256
_ENTRY_BITS = 51
_ROW_NORM_LIMIT = 2.0**52


def margin(n: int) -> float:
    """A least eigenvalue, as a share of the largest entry, that is enough for `is_semidefinite` to succeed."""
    return (n + 64) * 2.0**-24


def factoring_work(n: int) -> float:
    """The work of `is_semidefinite`."""
    return n**3 / 250 + 25 * n**2


def is_semidefinite(block: Callable[[slice, slice], Array], n: int, largest: int, budget: Budget) -> bool:
    """Whether a symmetric integer matrix M is proved positive semidefinite. False proves nothing.

    ``block(rows, columns)`` gives that part of M, and no entry exceeds `largest` < 2^51 in size. Takes n³/3 operations
    and 8n² bytes.
    """
    scale = 2.0 ** (_ENTRY_BITS - largest.bit_length())
    reserve = margin(n) * largest * scale / 2  # Held back on the diagonal, to dominate the rounding of L.
    factor = np.zeros((n, n))
    diagonal, off_diagonal = np.zeros(n), np.zeros(n)  # E's diagonal, and the sum of |E| over the rest of each row.

    def remainder(rows: slice, columns: slice) -> Array:
        return block(rows, columns) * scale - factor[rows, : columns.start] @ factor[columns, : columns.start].T

    def eliminate(columns: slice, inverse: Array, rows: slice) -> Array:
        if budget.exhausted:
            return np.full(len(inverse), np.inf)  # A block that was skipped can never pass.
        rest = remainder(rows, columns)
        factor[rows, columns] = np.rint(rest @ inverse.T)
        sizes = np.abs(rest - factor[rows, columns] @ factor[columns, columns].T)
        off_diagonal[rows] += sizes.sum(axis=1)
        return sizes.sum(axis=0)  # For the mirror image of this block.

    spans = [slice(start, min(n, start + _BLOCK)) for start in range(0, n, _BLOCK)]
    with blas_threads(1):
        for done, columns in enumerate(spans):
            if budget.exhausted:
                return False
            budget.report("checking a matrix", columns.start, n)
            rest = remainder(columns, columns)
            try:
                corner = np.linalg.cholesky(rest - reserve * np.eye(len(rest)))
            except np.linalg.LinAlgError:
                return False
            factor[columns, columns] = np.rint(corner)
            done_rows = factor[columns, : columns.stop]
            if not (np.einsum("ij,ij->i", done_rows, done_rows) <= _ROW_NORM_LIMIT).all():
                return False
            rest -= factor[columns, columns] @ factor[columns, columns].T
            diagonal[columns] = rest.diagonal()
            np.fill_diagonal(rest, 0)
            off_diagonal[columns] += np.abs(rest).sum(axis=1)
            if below := spans[done + 1 :]:
                off_diagonal[columns] += sum(budget.map(partial(eliminate, columns, np.linalg.inv(corner)), below))
    return bool((off_diagonal <= diagonal).all())
