"""Limiting the threads of BLAS, whose results vary with their number.

Some libraries keep one limit for the process, and others (MKL, OpenBLAS with OpenMP) one for each thread. So a limit is
first set from a passing thread, and then by the caller for every library that does not show it yet.
"""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController


@cache
def _libraries(scipy_loaded: bool) -> Any:
    """Finding the loaded BLAS libraries is slow. SciPy brings one of its own."""
    return ThreadpoolController().select(user_api="blas")


def _set_from_passing_thread(counts: list[tuple[Any, int]]) -> None:
    """threadpoolctl reserves a process's limit for the thread that set it, for as long as that thread lives."""

    def set_all() -> None:
        for library, count in counts:
            library.set_num_threads(count)

    if any(library.num_threads != count for library, count in counts):
        thread = threading.Thread(target=set_all)
        thread.start()
        thread.join()


class _ProcessLimit:
    """The least count that any open block asks for. When the last one closes, the old counts return."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self.asked: list[int] = []
        self._old: dict[str, tuple[Any, int]] = {}

    def _apply(self) -> None:
        _set_from_passing_thread([(library, min(self.asked, default=old)) for library, old in self._old.values()])
        if not self.asked:
            self._old.clear()

    def _release(self, count: int) -> None:
        with self._lock:
            self.asked.remove(count)
            self._apply()

    @contextmanager
    def held(self, count: int) -> Iterator[None]:
        with ExitStack() as undo, self._lock:
            libraries = _libraries("scipy.linalg" in sys.modules)
            for library in libraries.lib_controllers:
                self._old.setdefault(library.filepath, (library, library.num_threads))
            self.asked.append(count)
            undo.callback(self._release, count)
            self._apply()
            least = min(self.asked)
            if per_thread := [each.filepath for each in libraries.lib_controllers if each.num_threads != least]:
                undo.enter_context(libraries.select(filepath=per_thread).limit(limits=least))
            block = undo.pop_all()
        with block:
            yield


_limits: dict[int, _ProcessLimit] = {}
"""By process, because a forked child may inherit a lock that is held."""


@contextmanager
def blas_threads(count: int) -> Iterator[None]:
    """Within this block BLAS uses `count` threads, or fewer if an enclosing or concurrent block asks for fewer.

    A thread that works for the block must enter `open_blas_limit`.
    """
    with _limits.setdefault(os.getpid(), _ProcessLimit()).held(count):
        yield


def open_blas_limit() -> AbstractContextManager[None]:
    """A block that holds this thread to the limit of the open `blas_threads` blocks, if there are any."""
    limit = _limits.get(os.getpid())
    asked = list(limit.asked) if limit else []
    return blas_threads(min(asked)) if asked else nullcontext()
