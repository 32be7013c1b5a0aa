"""Handing the missing trials to an executor in batches, and storing what comes back."""

import pickle
from collections import deque
from collections.abc import Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Future, wait
from typing import Any, NamedTuple

import cloudpickle

from planted.experiments.cells import Cell
from planted.experiments.executors import Pool
from planted.experiments.store import Record, Store
from planted.experiments.trials import run_batch, unfinished
from planted.runtime.budget import Budget

_BATCH_SECONDS = 0.15
_LARGEST_BATCH = 2048
_POLL_SECONDS = 0.05


class _Batch(NamedTuple):
    trials: list[tuple[int, int]]
    memory: float
    last_chance: bool


def _pack(cell: Cell) -> bytes:
    """A cell as a worker gets it. Functions and classes of a script or a notebook travel by value."""
    try:
        return cloudpickle.dumps(cell)
    except (pickle.PicklingError, TypeError) as error:
        raise ValueError(f"the model and method must be fit to send to a worker, but: {error}") from error


class Collector:
    """Runs what `store` lacks of the first `trials` of `cells`, which are keyed by id. Its memory ignores `trials`.

    Attributes
    ----------
    wanted, computed : int
        The trials that were missing, and those run so far.
    """

    def __init__(self, cells: Mapping[int, Cell], trials: int, store: Store, *, retry: bool) -> None:
        self._cells, self._store = cells, store
        tallies = {cell: store.tally(cell, trials) for cell in cells}
        lacking = {cell: trials - tally.trials + retry * tally.failed for cell, tally in tallies.items()}
        self._packed = {cell: _pack(cells[cell]) for cell in cells if lacking[cell]}
        self.wanted, self.computed = sum(lacking.values()), 0
        self._fresh = self._missing(trials, retry)
        self._waiting: deque[tuple[int, int]] = deque()
        self._suspects: deque[tuple[int, int]] = deque()
        self._running: dict[Future[Any], _Batch] = {}
        self._size, self._interrupted = 1, False

    def _missing(self, trials: int, retry: bool) -> Iterator[tuple[int, int]]:
        """Every cell gets its early trials first, so that a sweep cut short is already a picture."""
        start = 0
        while start < trials:
            block = range(start, min(trials, start + max(1, min(start, _LARGEST_BATCH))))
            for cell in self._packed:
                yield from ((cell, trial) for trial in self._store.missing(cell, block, retry=retry))
            start = block.stop

    def _submit(self, pool: Pool) -> bool:
        """Hand out one batch, if there are trials left and memory for them."""
        # Batches shrink toward the end, so that the last slow trials do not all wait for one worker.
        left = self.wanted - self.computed - sum(len(batch.trials) for batch in self._running.values())
        size = min(self._size, 1 + max(0, left) // (4 * pool.width()))
        while len(self._waiting) < size and (trial := next(self._fresh, None)):
            self._waiting.append(trial)
        source, size = (self._suspects, 1) if self._suspects else (self._waiting, size)
        if not (trials := [source.popleft() for _ in range(min(size, len(source)))]):
            return False
        cells = {cell: self._packed[cell] for cell, _ in trials}
        memory = max(self._cells[cell].memory for cell in cells)
        if self._running and memory + sum(batch.memory for batch in self._running.values()) > pool.memory:
            source.extendleft(reversed(trials))
            return False
        self._running[pool.executor.submit(run_batch, cells, trials)] = _Batch(trials, memory, source is self._suspects)
        return True

    def _receive(self, future: Future[Any]) -> list[tuple[int, Record]]:
        """The finished trials of a batch. If its worker died, each trial gets one more chance, by itself."""
        batch = self._running.pop(future)
        try:
            records, seconds, interrupted = future.result()
        except CancelledError:
            raise ConnectionError("the executor or scheduler dropped its work; finished trials are stored") from None
        except Exception as error:
            if not isinstance(error, BrokenExecutor) and type(error).__name__ != "KilledWorker":
                raise
            if not batch.last_chance:
                self._suspects.extend(batch.trials)
                return []
            [(cell, trial)] = batch.trials
            cause = "its worker died twice: a crash, or too little memory"
            return [(cell, unfinished(self._cells[cell], trial, "failed", None, cause))]
        self._interrupted |= interrupted
        self._waiting.extendleft(reversed(batch.trials[len(records) :]))
        fitting = int(_BATCH_SECONDS * len(records) / max(seconds, 1e-6))
        self._size = max(1, min(fitting, 8 * self._size, _LARGEST_BATCH))
        return [(cell, record) for (cell, _), record in zip(batch.trials, records, strict=False)]

    def run(self, pool: Pool, budget: Budget) -> str:
        """Work until done, or until the budget ends, and say which. Trials still running then are not stored."""
        finished: list[tuple[int, Record]] = []
        try:
            while not (self._interrupted or budget.exhausted):
                while len(self._running) < pool.width() and self._submit(pool):
                    pass
                self._keep(finished)  # Only now, so that no worker waits for the disk.
                budget.report("trials", self.computed, self.wanted)
                if not self._running:
                    return "trials"
                for future in wait(self._running, _POLL_SECONDS, FIRST_COMPLETED).done:
                    finished += self._receive(future)
            return budget.stopped_by or "interrupt"
        finally:
            for future in self._running:
                future.cancel()
            self._keep(finished)

    def _keep(self, finished: list[tuple[int, Record]]) -> None:
        if finished:
            self._store.add(finished)
            self.computed += len(finished)
            finished.clear()
