"""Results on stdout and progress on stderr. Text is printed as it is, never read as markup."""

import json
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

import click

_QUIET_SECONDS = 1.0


def _as_text(line: str) -> str:
    """Spell out control characters: a vertex name may hold a sequence that a terminal would obey."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", lambda found: ascii(found[0])[1:-1], line)


def emit(record: Mapping[str, Any], lines: Iterable[str], *, as_json: bool, to_stderr: bool = False) -> None:
    """Print one result: `record` as one line of JSON, or else `lines`. `to_stderr` is for when a file has stdout."""
    click.echo(json.dumps(record, allow_nan=False) if as_json else "\n".join(map(_as_text, lines)), err=to_stderr)


def note(message: str) -> None:
    """Tell the user something that is not the result."""
    click.echo(f"planted: note: {_as_text(message)}", err=True)


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float, float | None], None] | None]:
    """A ``progress=`` callback that draws a bar once the work has taken a second; None unless stderr is a terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = bar.add_task("", total=None)
    started = time.monotonic()
    with ExitStack() as shown:

        def report(stage: str, done: float, total: float | None) -> None:
            bar.tasks[0].total = total  # `update` cannot take a total back to unknown.
            bar.update(task, description=stage, completed=done)
            if not bar.live.is_started and time.monotonic() - started > _QUIET_SECONDS:
                shown.enter_context(bar)

        yield report
