"""One object for what a computation may use: time and threads. It also carries progress and Ctrl-C."""

import copy
import math
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeAlias, TypeVar

import numpy as np

from planted.runtime.arguments import as_count
from planted.runtime.cores import available_workers
from planted.runtime.jit import running_seconds
from planted.runtime.pool import spread
from planted.runtime.signals import handling, in_main_thread

Progress: TypeAlias = Callable[[str, float, float | None], None]
"""Called with a stage's description, the amount done, and the total if one is known."""

Item = TypeVar("Item")
Value = TypeVar("Value")


class Budget:
    """The time and threads that a computation may use.

    Default efforts are counted in work by each algorithm. A time limit replaces them: see `timed`.

    Attributes
    ----------
    workers : int
        The number of threads.
    halt : numpy.ndarray
        A flag that `map` raises when the budget runs out. Long kernels poll it with `halted`.
    signaled : bool
        Whether it has taken a Ctrl-C, of which the caller must then be told.
    headline : str
        If set, progress shows this and not the stages, of which several may run at once.
    """

    def __init__(
        self, *, time_limit: float | None = None, workers: int | None = None, progress: Progress | None = None
    ) -> None:
        if time_limit is not None and not 0 <= time_limit < math.inf:
            raise ValueError(f"time_limit must be a finite number of seconds, at least 0, got {time_limit}")
        self.workers = as_count(workers, "workers") or available_workers()
        self.halt = np.zeros(1, np.uint8)
        self._started, self._time_limit = running_seconds(), time_limit
        self._deadline = math.inf if time_limit is None else self._started + time_limit
        self.headline, self.signaled = "", False
        self._progress = progress
        self._interrupted = threading.Event()

    @property
    def timed(self) -> bool:
        """Whether a time limit was given, in place of the default effort."""
        return self._time_limit is not None

    @property
    def seconds(self) -> float:
        """Seconds since the budget was made, compiling aside."""
        return running_seconds() - self._started

    @property
    def seconds_left(self) -> float:
        """Seconds until the time limit; infinite without one."""
        return max(0.0, self._deadline - running_seconds())

    @property
    def stopped_by(self) -> str | None:
        """``"interrupt"`` or ``"time_limit"`` once the budget has run out, and None until then."""
        if self._interrupted.is_set():
            return "interrupt"
        return "time_limit" if running_seconds() >= self._deadline else None

    @property
    def exhausted(self) -> bool:
        """Whether to stop now and return the best result so far."""
        return self.stopped_by is not None

    def share(self, fraction: float) -> "Budget":
        """A budget for one stage: `fraction` of the time left, with the same threads, progress and Ctrl-C."""
        part = copy.copy(self)
        part.halt = np.zeros(1, np.uint8)
        if self._deadline < math.inf:
            part._deadline = self._deadline - (1 - fraction) * self.seconds_left
        return part

    def reserve(self, seconds: float) -> None:
        """Run out this much before the time limit, to leave time for finishing."""
        self._deadline -= seconds

    def report(self, stage: str, done: float = 0, total: float | None = None) -> None:
        """Tell the progress callback how far `stage` has come or, if that is unknown, how far the time limit has."""
        if self._progress is not None:
            stage, total = (self.headline, None) if self.headline else (stage, total)
            if total is None and self._time_limit:
                done, total = self.seconds, self._time_limit
            self._progress(stage, done, total)

    def interrupt(self) -> None:
        """End the budget now, as Ctrl-C does."""
        self._interrupted.set()
        self.halt[0] = 1

    @contextmanager
    def interruptible(self) -> Iterator["Budget"]:
        """Within this block a first Ctrl-C exhausts the budget, and a second raises KeyboardInterrupt.

        A program's own SIGINT handler is left alone.
        """
        if not in_main_thread() or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
            yield self
            return

        def interrupt(*_: object) -> None:
            self.signaled = True
            self.interrupt()
            signal.signal(signal.SIGINT, signal.default_int_handler)

        with handling(signal.SIGINT, interrupt):
            yield self

    def map(self, function: Callable[[Item], Value], items: Iterable[Item], *, quick: bool = False) -> list[Value]:
        """Apply `function` to every item on the worker threads, and return the results in order.

        Every item is run, even after the budget is exhausted: `function` decides whether to cut its work short.
        Calls may nest. With `quick`, for work of under a millisecond or so, it all runs on the calling thread.
        """
        if quick:
            return [function(item) for item in items]
        self._raise_halt()
        try:
            return spread(function, list(items), self.workers, self._raise_halt)
        except KeyboardInterrupt:
            self.interrupt()
            raise

    def _raise_halt(self) -> None:
        self.halt[0] = self.exhausted

    def split(self, function: Callable[[int, int], Value], size: int, *, grain: int) -> list[Value]:
        """Call ``function(start, stop)`` over ``range(size)`` in pieces of `grain`. A single piece needs no thread."""
        starts = range(0, size, grain)
        return self.map(lambda start: function(start, min(size, start + grain)), starts, quick=len(starts) < 2)
