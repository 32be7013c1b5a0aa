"""Running trials: the part of a sweep that happens on a worker."""

import json
import pickle
import signal
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager

from planted.experiments.cells import Cell
from planted.experiments.store import Record
from planted.experiments.tasks import TASKS
from planted.runtime.blas import blas_threads
from planted.runtime.jit import running_seconds
from planted.runtime.signals import handling, in_main_thread

_LONGEST_BATCH_SECONDS = 0.4
_LONGEST_ERROR = 1000


class _Overrun(BaseException):
    """Not an Exception, so that a solver's own handler does not swallow it."""


@contextmanager
def _alarm(time_limit: float | None) -> Iterator[None]:
    """Break off Python code that ignores its time limit, where a signal can reach it."""
    if time_limit is None or not in_main_thread() or not hasattr(signal, "setitimer"):
        yield
        return
    deadline = running_seconds() + 1.1 * time_limit + 1

    def ring(*_: object) -> None:
        if running_seconds() > deadline:
            signal.setitimer(signal.ITIMER_REAL, 0)
            raise _Overrun

    with handling(signal.SIGALRM, ring):
        signal.setitimer(signal.ITIMER_REAL, time_limit + 0.1, 0.1)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)


def _interrupt(*_: object) -> None:
    raise KeyboardInterrupt


@contextmanager
def trial_conditions() -> Iterator[None]:
    """One BLAS thread, and a Ctrl-C that ends a solver where it would otherwise return its best so far."""
    import scipy.linalg  # noqa: F401  (It brings a second BLAS, which must be loaded to be found.)

    with blas_threads(1), ExitStack() as stack:
        if in_main_thread() and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            stack.enter_context(handling(signal.SIGINT, _interrupt))
        yield


def unfinished(cell: Cell, trial: int, status: str, seconds: float | None, error: str) -> Record:
    """The record of a trial that gave no result."""
    success = False if TASKS[cell.task].has_goal(cell) else None
    text = error[:_LONGEST_ERROR].encode(errors="backslashreplace").decode()
    return Record(trial, cell.graph_seed(trial), status, seconds, success, "{}", text)


def run_trial(cell: Cell, trial: int, *, catch: bool = True) -> Record:
    """Draw the trial's graph and do the task. With `catch`, an exception is part of the record."""
    task, seed, limit = TASKS[cell.task], cell.graph_seed(trial), cell.options["time_limit"]
    start = running_seconds()
    try:
        sample = cell.sample(trial) if task.samples else None
        start = running_seconds()
        with _alarm(None if task.keeps_time and cell.solver is None else limit):
            results = task.run(cell, sample, seed + 1)
        seconds = running_seconds() - start
        success = results.pop("success")
        text = json.dumps(results, allow_nan=False)
    except _Overrun:
        return unfinished(cell, trial, "timeout", running_seconds() - start, f"broken off, past its {limit} s")
    except (Exception, SystemExit) as error:
        if not catch:
            raise
        return unfinished(cell, trial, "failed", running_seconds() - start, f"{type(error).__name__}: {error}")
    if results.get("stopped_by") == "interrupt":
        raise KeyboardInterrupt
    late = results.get("stopped_by") == "time_limit" or (limit is not None and seconds > limit)
    return Record(trial, seed, "timeout" if late else "ok", seconds, success, text, None)


def run_batch(cells: Mapping[int, bytes], trials: list[tuple[int, int]]) -> tuple[list[Record], float, bool]:
    """Run `trials`, each a cell's id and a number, but start none after a fraction of a second.

    Returns the records of the first few, the seconds that they took, and whether Ctrl-C broke off the next.
    """
    records: list[Record] = []
    loaded: dict[int, Cell] = {}
    try:
        with trial_conditions():
            start = time.monotonic()
            for cell, trial in trials:
                if cell not in loaded:
                    loaded[cell] = pickle.loads(cells[cell])
                records.append(run_trial(loaded[cell], trial))
                if time.monotonic() - start > _LONGEST_BATCH_SECONDS:
                    break
    except KeyboardInterrupt:
        return records, 0, True
    return records, time.monotonic() - start, False
