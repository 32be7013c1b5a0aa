"""`sweep` and `replay`."""

import json
import warnings
from concurrent.futures import Executor
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Any

from planted import __version__
from planted.experiments.cells import describe
from planted.experiments.collector import Collector
from planted.experiments.executors import Pool, borrowed_pool, dask_pool, local_pool
from planted.experiments.results import Results, matches
from planted.experiments.spec import Spec, SpecLike, read_spec
from planted.experiments.store import Store
from planted.experiments.tasks import TASKS
from planted.experiments.trials import run_trial, trial_conditions
from planted.models import Sample
from planted.runtime.arguments import as_integer
from planted.runtime.budget import Budget, Progress
from planted.runtime.files import PathLike
from planted.runtime.memory import require_memory


def _pool(plan: Spec, executor: Executor | None, scheduler: Any, workers: int | None) -> AbstractContextManager[Pool]:
    if executor is not None and scheduler is not None:
        raise ValueError("give an executor or a scheduler, not both")
    if executor is not None:
        return nullcontext(borrowed_pool(executor, workers))
    if scheduler is not None:
        return dask_pool(scheduler, workers)
    largest = max(plan.cells, key=lambda cell: cell.memory)
    require_memory(largest.memory, f"a trial of the cell {describe(largest.parameters)}")
    return local_pool(workers)


def _warn_of_unseen_code(plan: Spec, ids: list[int], store: Store) -> None:
    cells = zip(ids, plan.cells, strict=True)
    reused = [cell for number, cell in cells if cell.unseen and store.tally(number, plan.trials).trials]
    if unseen := sorted({source for cell in reused for source in cell.unseen}):
        warnings.warn(
            f"stored trials are reused, but your code depends on {' and '.join(unseen)}, and planted cannot tell "
            "whether that has changed. If it has, start a new store",
            stacklevel=3,
        )


def _warn_of_other_versions(others: set[str]) -> None:
    if others:
        warnings.warn(
            f"this is planted {__version__}, and some of the trials were computed by {' and '.join(sorted(others))}: "
            "the column planted_version says which",
            stacklevel=3,
        )


def sweep(
    spec: SpecLike,
    store: PathLike | None = None,
    *,
    executor: Executor | None = None,
    scheduler: Any = None,
    workers: int | None = None,
    seed: int | None = None,
    trials: int | None = None,
    retry: bool = False,
    time_limit: float | None = None,
    progress: Progress | None = None,
) -> Results:
    """Run every trial of a grid that the store lacks.

    A trial's graph depends on the seed, the model and the trial's number alone. It runs on one thread, so its result,
    times aside, is the same wherever it runs. A trial that fails or runs out of time is recorded as such. Memory
    follows the number of cells, not of trials. Ctrl-C ends the sweep with every finished trial stored.

    Parameters
    ----------
    spec : path or mapping
        A TOML file, or the same keys as a mapping. There `model` may be your own class, or a function that makes a
        model from grid keys, and `method` your own function of a graph.
    store : path, optional
        The SQLite file to resume or create. Without one, the trials are kept in memory.
    executor : concurrent.futures.Executor, optional
        Runs the trials, in place of processes on this machine.
    scheduler : str or Dask cluster, optional
        Run them on Dask.
    workers : int, optional
        Trials at a time: all cores by default, or as many as memory holds.
    seed, trials : int, optional
        In place of those in `spec`.
    retry : bool
        Run the failed trials again.
    time_limit : float, optional
        Seconds after which the whole sweep stops, to be resumed later. One trial's limit is a key of `spec`.
    progress : callable, optional
        Called with a stage, the trials done and their total.

    Examples
    --------
    >>> results = sweep({"task": "recover", "model": "coloring", "trials": 3, "grid": {"n": 100, "q": [2, 4]}})
    >>> [(cell["q"], cell["successes"]) for cell in results.summary()]
    [(2, 3), (4, 3)]
    """
    plan = read_spec(spec, seed=seed, trials=trials)
    budget = Budget(time_limit=time_limit, workers=workers, progress=progress)
    with _pool(plan, executor, scheduler, workers) as pool, budget.interruptible():
        kept = Store(store, create=True)
        ids = kept.register((cell.parameters for cell in plan.cells), plan.rules)
        _warn_of_unseen_code(plan, ids, kept)
        collector = Collector(dict(zip(ids, plan.cells, strict=True)), plan.trials, kept, retry=retry)
        stopped_by = collector.run(pool, budget)
    _warn_of_other_versions(kept.versions(set(ids), plan.trials) - {__version__})
    return Results(kept, dict(zip(ids, plan.columns, strict=True)), plan.trials, collector.computed, stopped_by)


@dataclass(frozen=True, eq=False)
class Replay:
    """One trial run again: its `row`, as in `Results.rows`, and its `sample`, which is None for ``advantage``."""

    row: dict[str, Any] = field(repr=False)
    sample: Sample | None


def replay(spec: SpecLike, /, trial: int = 0, *, seed: int | None = None, **cell: Any) -> Replay:
    """Run one trial of a sweep by itself, in this process. An exception is raised, not recorded.

    The keywords pick one cell of the grid; `seed` takes the place of the spec's.

    Examples
    --------
    >>> again = replay({"task": "recover", "model": "coloring", "grid": {"n": 100, "q": [2, 4]}}, trial=7, q=4)
    >>> again.sample.graph.n, again.row["overlap"]
    (100, 1.0)
    """
    trial, plan = as_integer(trial, "trial", 0), read_spec(spec, seed=seed)
    chosen = [pair for pair in zip(plan.cells, plan.columns, strict=True) if matches(pair[1], cell)]
    if len(chosen) != 1:
        raise ValueError(f"{describe(cell) or 'no key'} picks {len(chosen)} cells of the sweep, and must pick one")
    [(found, columns)] = chosen
    with trial_conditions():
        record = run_trial(found, trial, catch=False)
        row = {**columns, **record.as_row(json.loads(record.results))}
        return Replay(row, found.sample(trial) if TASKS[found.task].samples else None)
