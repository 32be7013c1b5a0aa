"""The one way this package compiles a function, and a clock that does not count compiling."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np
from numba import njit
from numba.core import event

from planted.runtime.kernel_cache import KernelCache

Array: TypeAlias = np.ndarray[Any, Any]


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile `function` on first call: serial, free of the GIL, and cached on disk if anywhere is writable.

    Division follows NumPy (no exception on zero), which keeps branches out of inner loops.
    """
    compiled = njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    with suppress(RuntimeError):  # numba found no writable cache directory.
        compiled._cache = KernelCache(function)
    return compiled


class _CompileTimer(event.Listener):
    """Adds up the time spent compiling. numba sends these events under its compiler lock."""

    def __init__(self) -> None:
        self.depth = 0
        self.state: tuple[float, float | None] = (0.0, None)  # Seconds so far, and when the current pause began.

    def on_start(self, _: Any) -> None:
        self.depth += 1
        if self.depth == 1:
            self.state = (self.state[0], time.monotonic())

    def on_end(self, _: Any) -> None:
        self.depth -= 1
        paused, since = self.state
        if self.depth == 0 and since is not None:
            self.state = (paused + time.monotonic() - since, None)


_compile_timer = _CompileTimer()
event.register("numba:compile", _compile_timer)


def running_seconds() -> float:
    """A monotonic clock that stands still during compilation, so that a first run keeps its whole time limit."""
    paused, since = _compile_timer.state
    return (time.monotonic() if since is None else since) - paused
