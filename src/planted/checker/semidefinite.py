"""An exact proof that an integer matrix is positive semidefinite, at the speed of a floating-point factorization.

Any M = LLᵀ + E with E diagonally dominant is positive semidefinite. L is a rounded Cholesky factor, and nothing
depends on how good it is. Every number in E = M − LLᵀ is an integer below 2^53, and so is every partial sum on the
way to it (by Cauchy-Schwarz, from the row norms of L), so float64 arithmetic computes E without rounding.
"""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cache
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from planted.runtime.budget import Budget
from planted.runtime.jit import Array

_BLOCK = 256
_ENTRY_BITS = 51
_ROW_NORM_LIMIT = 2.0**52


@cache
def _libraries(scipy_loaded: bool) -> Any:
    """Finding the loaded BLAS libraries is slow. SciPy brings one of its own."""
    return ThreadpoolController()


def blas_threads(count: int) -> AbstractContextManager[Any]:
    """Within this block BLAS uses `count` threads."""
    return _libraries("scipy.linalg" in sys.modules).limit(limits=count, user_api="blas")


def margin(n: int) -> float:
    """A least eigenvalue, as a share of the largest entry, that is enough for `is_semidefinite` to succeed."""
    return (n + 64) * 2.0**-24


def factoring_work(n: int) -> float:
    """The work of `is_semidefinite`."""
    return n**3 / 250 + 25 * n**2


def is_semidefinite(columns: Callable[[int, int], Array], n: int, largest: int, budget: Budget) -> bool:
    """Whether a symmetric integer matrix M is proved positive semidefinite. False proves nothing.

    ``columns(start, stop)`` gives ``M[start:, start:stop]`` as float64, and no entry exceeds `largest` < 2^51 in
    size. Takes n³/3 operations and 8n² bytes.
    """
    scale = 2.0 ** (_ENTRY_BITS - largest.bit_length())
    reserve = margin(n) * largest * scale / 2  # Held back on the diagonal, to dominate the rounding of L.
    factor = np.zeros((n, n))
    diagonal, off_diagonal, row_norms = np.zeros(n), np.zeros(n), np.zeros(n)
    for start in range(0, n, _BLOCK):
        if budget.exhausted:
            return False
        budget.report("checking a matrix", start, n)
        stop = min(n, start + _BLOCK)
        width = stop - start
        rest = columns(start, stop) * scale - factor[start:, :start] @ factor[start:stop, :start].T
        try:
            corner = np.linalg.cholesky(rest[:width] - reserve * np.eye(width))
        except np.linalg.LinAlgError:
            return False
        panel = np.rint(np.vstack([corner, rest[width:] @ np.linalg.inv(corner).T]))
        row_norms[start:] += np.einsum("ij,ij->i", panel, panel)
        if not (row_norms <= _ROW_NORM_LIMIT).all():
            return False
        factor[start:, start:stop] = panel
        rest -= panel @ panel[:width].T
        diagonal[start:stop] = rest.diagonal()
        np.fill_diagonal(rest, 0)
        np.abs(rest, out=rest)
        off_diagonal[start:] += rest.sum(axis=1)
        off_diagonal[start:stop] += rest[width:].sum(axis=0)  # The mirror images of the entries below the corner.
    return bool((off_diagonal <= diagonal).all() and (diagonal < 2.0**53).all())
