"""Limiting the threads of BLAS, whose results vary with their number."""

import sys
from contextlib import AbstractContextManager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController


@cache
def _libraries(scipy_loaded: bool) -> Any:
    """Finding the loaded BLAS libraries is slow. SciPy brings one of its own."""
    return ThreadpoolController()


def blas_threads(count: int) -> AbstractContextManager[Any]:
    """Within this block BLAS uses `count` threads."""
    return _libraries("scipy.linalg" in sys.modules).limit(limits=count, user_api="blas")
