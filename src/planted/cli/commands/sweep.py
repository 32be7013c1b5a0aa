"""``planted sweep``."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from planted.cli import options, output
from planted.cli.numbers import count, natural, positive, seconds
from planted.cli.selections import selection
from planted.cli.tables import table
from planted.runtime.files import is_stdout

if TYPE_CHECKING:
    from planted.experiments import Results

_LONGEST_TABLE = 200
_TOTALS = ("trials", "successes", "timeouts", "failed")


def _table(results: "Results", cells: list[dict[str, Any]]) -> Iterator[str]:
    keys = [
        *results.distinguishing(),
        *(key for key in _TOTALS if any(cell[key] for cell in cells) or key in _TOTALS[:2]),
    ]
    rows = []
    for cell in cells[:_LONGEST_TABLE]:
        time = "" if cell["mean_seconds"] is None else f"{cell['mean_seconds']:.3f}"
        rows.append([*("" if cell.get(key) is None else str(cell[key]) for key in keys), time])
    yield from table([*keys, "mean seconds"], rows)[1:]
    if len(cells) > _LONGEST_TABLE:
        yield f"... and {len(cells) - _LONGEST_TABLE:,} more cells"


def _report(results: "Results", store: str, csv: str | None, as_json: bool) -> None:
    from planted.graph.notes import counted

    cells = results.summary()
    totals = {key: sum(cell[key] or 0 for cell in cells) for key in _TOTALS}
    lines = [
        *_table(results, cells),
        f"{store}: {counted(totals['trials'], 'trial')}, {results.computed:,} computed now",
    ]
    record = {**totals, "computed": results.computed, "stopped_by": results.stopped_by, "store": store, "csv": csv}
    output.emit(
        {**record, "cells": cells},
        lines + [f"{csv}: a row for each trial"] * bool(csv),
        as_json=as_json,
        to_stderr=is_stdout(csv),
    )
    if totals["failed"]:
        cause = " ".join(next(row["error"] for row in results.rows() if row["status"] == "failed").split())
        output.note(f"{counted(totals['failed'], 'trial')} failed, and --retry runs them again; the first: {cause}")
    if results.stopped_by != "trials":
        output.note("the sweep is not complete; the same command resumes it")


def _replay(spec: str, picks: dict[str, Any], seed: int | None, as_json: bool) -> None:
    from planted.experiments import replay

    trial = count(picks.pop("trial", "0"))
    row = replay(spec, trial, seed=count(picks.pop("seed")) if "seed" in picks else seed, **picks).row
    output.emit(row, [f"{key}: {value}" for key, value in row.items() if value is not None], as_json=as_json)


@click.command()
@click.argument("spec")
@click.option("--store", type=options.OutputPath(), help="The SQLite file that keeps the trials.  [required]")
@click.option("--csv", type=options.OutputPath(), help="Also write a table, with a row for each trial.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler. It and its workers need planted.")
@click.option("--trials", type=positive, metavar="T", help="Trials for each cell, in place of SPEC's.")
@click.option("--seed", type=natural, metavar="S", help="The seed, in place of SPEC's.")
@click.option("--retry", is_flag=True, help="Run the failed trials again.")
@click.option("--replay", type=selection, metavar="KEY=VALUE,...", help="Only run one trial: n=500,q=20,trial=3.")
@click.option("--time-limit", type=seconds, metavar="SECONDS", help="Stop the sweep after this long.")
@options.workers
@options.as_json
def command(
    spec: str, store: str | None, csv: str | None, replay: dict[str, Any] | None, as_json: bool, **settings: Any
) -> int:
    """Run an experiment over a grid of parameters.

    Each combination of values, a cell, is tried on several random graphs. Run the command again to resume or extend
    the sweep. The task is recover, detect, refute, advantage or mmse.

    \b
    SPEC is a TOML file like this:
      task = "recover"
      model = "coloring"
      trials = 20
      effort = 0.05
      [grid]
      n = [500, 1000]
      q = [20, 40, "2 sqrt(n)"]
      method = ["auto", "spectral"]
    """
    if replay is not None:
        _replay(spec, replay, settings["seed"], as_json)
        return 0
    if store is None:
        raise click.UsageError("Missing option '--store'.")
    if store == "-":
        raise click.UsageError("--store must be a file, not -")
    options.check_files(inputs=[spec], outputs=[store, csv], as_json=as_json)
    from planted.experiments import sweep

    if settings["scheduler"] is not None:
        import logging

        logging.disable(logging.ERROR)  # Dask logs a traceback for each fault that the sweep reports in a line.
    with output.progress_bar() as progress:
        results = sweep(spec, store, progress=progress, **settings)
    written = None
    try:
        if csv is not None:
            results.to_csv(csv)
            written = csv
    finally:  # A failed write must not lose the table.
        _report(results, store, written, as_json)
    return 130 if results.stopped_by == "interrupt" else 0
