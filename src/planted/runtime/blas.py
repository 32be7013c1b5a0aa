"""Limiting the threads of BLAS, whose results vary with their number."""

import os
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController


@cache
def _libraries(scipy_loaded: bool) -> Any:
    """Finding the loaded BLAS libraries is slow. SciPy brings one of its own."""
    return ThreadpoolController()


class _Keeper:
    """The limit belongs to the process, so the first user in sets it and the last one out undoes it.

    Both happen on a thread of its own, because threadpoolctl lets only the thread that set a limit undo it.
    """

    def __init__(self) -> None:
        self.thread, self._users, self._undo = ThreadPoolExecutor(1), 0, ExitStack()

    def enter(self, count: int) -> None:
        self._users += 1
        if self._users == 1:
            self._undo.enter_context(_libraries("scipy.linalg" in sys.modules).limit(limits=count, user_api="blas"))

    def leave(self) -> None:
        self._users -= 1
        if self._users == 0:
            self._undo.close()


_keepers: dict[int, _Keeper] = {}
"""By process, because a forked child inherits no threads."""


@contextmanager
def blas_threads(count: int) -> Iterator[None]:
    """Within this block BLAS uses `count` threads, unless an enclosing or concurrent block has already set a number."""
    keeper = _keepers.setdefault(os.getpid(), _Keeper())
    entered = keeper.thread.submit(keeper.enter, count)
    try:
        entered.result()
        yield
    finally:
        keeper.thread.submit(keeper.leave).result()
