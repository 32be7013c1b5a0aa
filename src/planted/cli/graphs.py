"""The GRAPH argument, and the options that say how to read it."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import click

from planted.cli.output import note

if TYPE_CHECKING:
    from planted.graph import Graph


@dataclass(frozen=True)
class GraphSource:
    """A graph file as the command line names it."""

    path: str
    options: dict[str, Any]

    def read(self) -> "Graph":
        """The one graph of the file. Its notes go to stderr."""
        from planted.formats import read_graph

        graph = read_graph(self.path, **self.options)
        for message in graph.notes:
            note(message)
        return graph

    def read_all(self) -> Iterator["Graph"]:
        """Each graph of the file, as soon as it is read."""
        yield self.read()


def graph_input(command: Callable[..., Any]) -> Callable[..., Any]:
    """Give a command the GRAPH argument and the reading options, as one parameter ``source``."""

    @click.argument("graph", type=click.Path(allow_dash=True, readable=False))
    @click.option("--format", help="The format of GRAPH.  [default: told from the file]")
    @functools.wraps(command)
    def with_source(graph: str, format: str | None, **others: Any) -> Any:
        return command(source=GraphSource(graph, {"format": format}), **others)

    return with_source
