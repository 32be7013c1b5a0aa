"""The options that give a graph lists of allowed colors, or take them away."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from planted.cli.graphs import GraphSource

if TYPE_CHECKING:
    from planted.graph import Graph

_LISTS = click.option(
    "--lists",
    type=click.Path(readable=False),
    metavar="FILE",
    help="Lists of allowed colors: a table with a vertex and its colors on each row.",
)
_IGNORE = click.option("--ignore-lists", is_flag=True, help="Ignore the lists in GRAPH itself (DIMACS f lines).")


def list_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Give a command the parameters ``lists`` and ``ignore_lists``."""
    return _LISTS(_IGNORE(command))


def read_lists(source: GraphSource, graph: "Graph", path: str | None, ignore: bool, file_encoding: str | None) -> Any:
    """What those options come to, as the library's ``lists=``."""
    from planted.formats.lists import lists_in_force

    if path and ignore:
        raise click.UsageError("--lists cannot go with --ignore-lists")
    if not path:
        return {} if ignore else None
    with source.solution_encoding(file_encoding) as encoding:
        return lists_in_force(graph, path, encoding=encoding)
