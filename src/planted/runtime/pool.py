"""Worker threads that share out batches of calls, also the batches that those calls start.

They are daemon threads of our own, because `concurrent.futures` refuses work once the main thread has ended.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Sequence
from functools import cache
from queue import SimpleQueue
from typing import Any

from planted.runtime.blas import open_blas_limit

_POLL_SECONDS = 0.02

_local = threading.local()


class _Batch:
    """Calls of one function that any number of threads may work off together."""

    def __init__(self, function: Callable[[Any], Any], items: Sequence[Any]) -> None:
        self._function, self._waiting = function, deque(enumerate(items))
        self._lock, self._running = threading.Lock(), 0
        self.results: list[Any] = [None] * len(items)
        self.error: BaseException | None = None
        self.done = threading.Event()

    def cancel(self) -> None:
        """Drop the calls that have not begun."""
        with self._lock:
            self._waiting.clear()

    def release(self) -> list[Any]:
        """Hand over the results, and forget the function. The batch may wait long in the queue of a busy worker."""
        results, self.results, self._function = self.results, [], id
        return results

    def drain(self) -> None:
        """Make calls until none is waiting."""
        with self._lock:
            self._running += 1
        while True:
            with self._lock:
                if not self._waiting:
                    self._running -= 1
                    if self._running == 0:
                        self.done.set()
                    return
                index, item = self._waiting.popleft()
            try:
                self.results[index] = self._function(item)
            except BaseException as error:
                self.error = self.error or error
                self.cancel()


def _work(batches: SimpleQueue[_Batch]) -> None:
    _local.batches = batches
    while True:
        batch = batches.get()
        with open_blas_limit():
            batch.drain()
        del batch  # An idle worker must not keep a graph alive.


@cache
def _pool(process: int, workers: int) -> SimpleQueue[_Batch]:
    """Keyed by process, because a forked child inherits a pool without its threads."""
    batches: SimpleQueue[_Batch] = SimpleQueue()
    for number in range(workers):
        threading.Thread(target=_work, args=(batches,), name=f"planted-worker-{number}", daemon=True).start()
    return batches


def spread(function: Callable[[Any], Any], items: Sequence[Any], workers: int, poll: Callable[[], None]) -> list[Any]:
    """Apply `function` to every item on up to `workers` threads, and return the results in order.

    A worker that calls this works the items off itself, and idle workers join in. Any other thread only waits, and
    calls `poll` meanwhile: signal handlers cannot run while their thread is inside a kernel.
    """
    if not items:
        return []
    batch, own = _Batch(function, items), getattr(_local, "batches", None)
    batches = own or _pool(os.getpid(), workers)
    for _ in range(min(workers, len(items)) - (own is not None)):
        batches.put(batch)
    try:
        if own:
            batch.drain()
        while not batch.done.wait(_POLL_SECONDS):
            poll()
    finally:
        batch.cancel()
    if batch.error:
        raise batch.error
    return batch.release()
