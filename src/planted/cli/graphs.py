"""The GRAPH argument, and the options that say how to read it."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from planted.graph import Graph

# Stated again here, because importing the formats would slow down --help.
_WRITTEN = ["dimacs", "dimacs-binary", "graph6", "sparse6", "mtx", "npy", "edgelist", "csv", "tsv", "metis", "pace"]
FORMAT = click.Choice(_WRITTEN, False)
READABLE = click.Choice([*_WRITTEN, "matrix", "konect", "graphml", "gml", "pajek"], False)


def _columns(_: click.Context, __: click.Parameter, value: str | None) -> tuple[int | str, ...] | None:
    return (
        None if value is None else tuple(int(part) if part.strip().isdecimal() else part for part in value.split(","))
    )


_OPTIONS: dict[str, dict[str, Any]] = {
    "--format": {"type": READABLE, "metavar": "NAME", "help": f"The format of GRAPH: {', '.join(READABLE.choices)}."},
    "--header/--no-header": {"default": None, "help": "Whether the first row of an edge list is a header."},
    "--separator": {"metavar": "NAME", "help": "In an edge list: comma, semicolon, tab, space, | or :."},
    "--columns": {"metavar": "A,B", "callback": _columns, "help": "An edge list's two columns, by title or number."},
    "--encoding": {"metavar": "NAME", "default": "utf-8-sig", "help": "The encoding of GRAPH.  [default: UTF-8]"},
    "--exact-names": {"is_flag": True, "help": "Take each name in an edge list as it is written."},
    "--any-count": {"is_flag": True, "help": "Accept a header with the wrong number of edges."},
    "--zero-weights": {"type": click.Choice(["keep", "drop"]), "help": "Whether a row of weight 0 is an edge."},
}


@dataclass(frozen=True)
class GraphSource:
    """A graph file as the command line names it. What is dropped in reading it is reported on stderr."""

    path: str
    options: dict[str, Any]

    def read(self) -> "Graph":
        """The one graph of the file."""
        from planted.formats import read_graph

        return read_graph(self.path, **self.options)

    def read_all(self) -> Iterator["Graph"]:
        """Each graph of the file, one at a time."""
        from planted.formats import read_graphs

        return read_graphs(self.path, **self.options)


def graph_input(command: Callable[..., Any]) -> Callable[..., Any]:
    """Give a command the GRAPH argument and the reading options, as one parameter ``source``."""
    keywords = [flag.split("/")[0].removeprefix("--").replace("-", "_") for flag in _OPTIONS]

    @functools.wraps(command)
    def with_source(graph: str, **others: Any) -> Any:
        return command(source=GraphSource(graph, {keyword: others.pop(keyword) for keyword in keywords}), **others)

    own = getattr(command, "__click_params__", [])
    shared = [click.Option([flag], **settings) for flag, settings in reversed(_OPTIONS.items())]
    # click lists these in reverse: GRAPH before other arguments, and the reading options after the command's own.
    with_source.__click_params__ = [*shared, *own, click.Argument(["graph"])]  # type: ignore[attr-defined]
    return with_source
