"""Arguments and options that mean the same in every command."""

import os
from collections.abc import Iterable
from typing import Any

import click

from planted.cli.numbers import natural, positive, seconds


class OutputPath(click.Path):
    """A file to write. A place that cannot be written is refused before the work, not after it."""

    def __init__(self) -> None:
        super().__init__(dir_okay=False, writable=True, allow_dash=True)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        from planted.runtime.files import check_writable

        try:
            check_writable(value)
        except OSError as error:
            self.fail(f"cannot write {value}: {error.strerror}", param, ctx)
        return super().convert(value, param, ctx)


class SolutionPath(OutputPath):
    """A file to write a solution to. A suffix that would misname it is also refused before the work."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        from planted.formats.kinds import check_solution_suffix

        check_solution_suffix(value)
        return super().convert(value, param, ctx)


def _identity(path: str) -> object:
    """What every name of one file has in common. On a Mac's disk, names that differ in case are the same file."""
    if not os.path.isfile(path):
        return os.path.realpath(path)
    status = os.stat(path)
    return status.st_dev, status.st_ino


def check_files(*, inputs: Iterable[str | None], outputs: Iterable[str | None], as_json: bool) -> None:
    """Refuse outputs that would overwrite an input or each other, or share stdout with JSON."""
    from planted.runtime.files import is_stdout

    taken = {_identity(path) for path in inputs if path and path != "-"} | ({"-"} if as_json else set())
    for path in filter(None, outputs):
        place = "-" if is_stdout(path) else _identity(path)
        if place in taken:
            raise click.UsageError(
                "only one output can go to stdout"
                if place == "-"
                else f"{path} is named twice, and would be overwritten"
            )
        taken.add(place)


as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
seed = click.option(
    "--seed", type=natural, metavar="S", default=0, show_default=True, help="Seed of the random choices."
)
workers = click.option("--workers", type=positive, metavar="W", help="Cores to use.  [default: all]")
time_limit = click.option(
    "--time-limit",
    type=seconds,
    metavar="SECONDS",
    help="Work for up to this long.  [default: set by the graph's size]",
)
plot = click.option(
    "--plot",
    type=OutputPath(),
    help="Draw the adjacency matrix, before and after sorting by class: .png, .pdf or .svg.",
)
cliques = click.option("--cliques", is_flag=True, help="Partition into cliques, in place of coloring.")
