"""Where trials run: processes on this machine, a Dask cluster, or the user's own executor."""

import math
import os
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from planted.runtime.cores import available_workers
from planted.runtime.memory import available_memory
from planted.runtime.signals import follow_driver

CONNECT_SECONDS = 8

_WORKER_BYTES = 300_000_000
_UNKNOWN_WIDTH = 256
_ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)


@dataclass(frozen=True)
class Pool:
    """An executor, how many batches to keep in its hands, and the bytes that those may take together."""

    executor: Executor
    width: Callable[[], int]
    memory: float = math.inf


class _Processes(Executor):
    """One loky pool for each call in progress, so that a worker's death breaks no call but its own.

    loky neither forks nor imports ``__main__`` again, so scripts need no guard. Ctrl-C is left to the driver.
    """

    def __init__(self) -> None:
        self._latest: dict[Any, Future[Any]] = {}

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        for worker in [worker for worker, future in self._latest.items() if future.done()]:
            try:
                self._latest[worker] = worker.submit(fn, *args, **kwargs)
                return self._latest[worker]
            except BrokenExecutor:
                del self._latest[worker]
        from loky import ProcessPoolExecutor

        worker = ProcessPoolExecutor(1, env=_ONE_THREAD, initializer=follow_driver, initargs=(os.getpid(),))
        self._latest[worker] = worker.submit(fn, *args, **kwargs)
        return self._latest[worker]

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        for worker in self._latest:
            worker.shutdown(kill_workers=True)


@contextmanager
def local_pool(workers: int | None) -> Iterator[Pool]:
    """A process for each core, or as many as half the memory holds. Each starts when it is first needed."""
    memory = available_memory()
    count = max(1, min(workers or available_workers(), memory // (2 * _WORKER_BYTES)))
    with _Processes() as executor:
        yield Pool(executor, lambda: count, memory - count * _WORKER_BYTES)


def borrowed_pool(executor: Executor, workers: int | None) -> Pool:
    """The user's executor, which stays open. It does not tell its size, so `workers` may."""
    if not isinstance(executor, Executor):
        raise TypeError(f"executor must be a concurrent.futures.Executor, got {type(executor).__name__}")
    return Pool(executor, lambda: 2 * workers if workers else _UNKNOWN_WIDTH)


def _require_scheduler(address: str) -> None:
    """Ask who is at `address`. A client would wait forever on a port that answers and then says nothing."""
    import asyncio

    from distributed import Security, rpc

    async def identity() -> Any:
        async with rpc(address, connection_args=Security().get_connection_args("client")) as other:
            return await asyncio.wait_for(other.identity(), CONNECT_SECONDS)

    try:
        with ThreadPoolExecutor(1) as thread:  # A notebook's own thread already runs an event loop.
            kind = thread.submit(asyncio.run, identity()).result()["type"]
    except Exception as error:  # A wrong address or a foreign server can fail in any of Dask's layers.
        raise ConnectionError(f"no Dask scheduler answers at {address}: {str(error) or 'timed out'}") from error
    if kind in ("Worker", "Nanny"):
        raise ConnectionError(f"no Dask scheduler answers at {address}: that is a worker")


@contextmanager
def dask_pool(scheduler: Any, workers: int | None) -> Iterator[Pool]:
    """The workers of the Dask scheduler at an address, or of a cluster object. The client listens on no port."""
    try:
        from distributed import Client
    except ImportError:
        raise ValueError('a scheduler needs Dask: install planted with its extra, pip install ".[cluster]"') from None
    address = getattr(scheduler, "scheduler_address", scheduler)
    if not isinstance(address, str) or not address:
        raise ValueError(f"scheduler must be a Dask cluster or an address such as 127.0.0.1:8786, got {scheduler!r}")
    if address is scheduler:
        _require_scheduler(address)
    client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)

    def width() -> int:
        if client.status != "running":
            raise ConnectionError(f"lost the Dask scheduler at {address}; the finished trials are stored")
        return workers or max(_UNKNOWN_WIDTH, 2 * threads)

    with client:
        if not (threads := sum(client.nthreads().values())):
            warnings.warn(f"the scheduler at {address} has no workers yet; waiting for them", stacklevel=2)
        yield Pool(client.get_executor(pure=False), width)
