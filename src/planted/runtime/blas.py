"""Limiting the threads of BLAS, whose results vary with their number."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController


@cache
def _libraries(scipy_loaded: bool) -> Any:
    """Finding the loaded BLAS libraries is slow. SciPy brings one of its own."""
    return ThreadpoolController()


_lock = threading.Lock()
_limits: list[Any] = []
_users = 0


@contextmanager
def blas_threads(count: int) -> Iterator[None]:
    """Within this block BLAS uses `count` threads, unless an enclosing or concurrent block has already set a number.

    The setting belongs to the process, so the first block in makes it and the last one out undoes it.
    """
    global _users
    with _lock:
        if _users == 0:
            _limits.append(_libraries("scipy.linalg" in sys.modules).limit(limits=count, user_api="blas"))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if _users == 0:
                _limits.pop().restore_original_limits()
