"""The GRAPH argument, and the options that say how to read it."""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from planted.formats import StatedSolution
    from planted.graph import Graph

# Stated again here, because importing the formats would slow down --help.
_WRITTEN = ["dimacs", "dimacs-binary", "graph6", "sparse6", "mtx", "npy", "edgelist", "csv", "tsv", "metis", "pace"]
FORMAT = click.Choice(_WRITTEN, False)
READABLE = click.Choice([*_WRITTEN, "matrix", "konect", "graphml", "gml", "pajek"], False)

_UTF8 = "utf-8-sig"
_GRAPH_HELP = "GRAPH is a file, such as an edge list, an adjacency matrix or DIMACS; or - for standard input."

count_from = click.option(
    "--count-from", type=click.Choice([0, 1]), help="Read the vertices in a solution file as positions, from 0 or 1."
)
file_encoding = click.option(
    "--file-encoding", metavar="NAME", help="The text encoding of files other than GRAPH.  [default: --encoding]"
)


def _columns(_: click.Context, __: click.Parameter, value: str | None) -> tuple[int | str, ...] | None:
    return (
        None if value is None else tuple(int(part) if part.strip().isdecimal() else part for part in value.split(","))
    )


_OPTIONS: dict[str, dict[str, Any]] = {
    "--format": {"type": READABLE, "metavar": "NAME", "help": f"One of {', '.join(READABLE.choices)}."},
    "--header/--no-header": {"default": None, "help": "Whether an edge list's first row is a header."},
    "--separator": {"metavar": "NAME", "help": "Between cells: comma, semicolon, tab, space, | or :."},
    "--columns": {"metavar": "A,B", "callback": _columns, "help": "The ends of an edge, by title or number from 1."},
    "--encoding": {"metavar": "NAME", "default": _UTF8, "help": "The text encoding.  [default: UTF-8]"},
    "--exact-names": {"is_flag": True, "help": "Take names as written: 2.0 is not 2, and #tag is no comment."},
    "--any-count": {"is_flag": True, "help": "Accept a header with the wrong number of edges."},
    "--zero-weights": {"type": click.Choice(["keep", "drop"]), "help": "Whether a row of weight 0 is an edge."},
}


class _ReadingOption(click.Option):
    """An option that says how to read GRAPH."""


class GraphCommand(click.Command):
    """A command that takes `graph_input`. Its help sets the reading options apart, since most files need none."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        own: list[tuple[str, str]] = []
        reading: list[tuple[str, str]] = []
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (record := parameter.get_help_record(ctx)):
                (reading if isinstance(parameter, _ReadingOption) else own).append(record)
        formatter.write_paragraph()
        with formatter.indentation():
            formatter.write_text(_GRAPH_HELP)
        for title, records in (("Options", own), ("Options for reading GRAPH, which most files do not need", reading)):
            with formatter.section(title):
                formatter.write_dl(records)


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

    @contextmanager
    def solution_encoding(self, file_encoding: str | None) -> Iterator[str]:
        """The encoding of solution files. Our own are always UTF-8, so a failure within points to that."""
        from planted.formats import FormatError

        encoding = file_encoding or self.options["encoding"]
        try:
            yield encoding
        except FormatError as error:
            if file_encoding or encoding == _UTF8:
                raise
            raise FormatError(f"{error} (if only GRAPH is {encoding}, pass --file-encoding utf-8)") from None

    def read_solution(
        self, path: str, graph: "Graph", count_from: int | None, file_encoding: str | None
    ) -> "StatedSolution":
        """A solution for the graph of this file, read as ``verify`` reads it."""
        from planted.formats import read_solution

        with self.solution_encoding(file_encoding) as encoding:
            return read_solution(path, graph, count_from=count_from, encoding=encoding)


def graph_input(command: Callable[..., Any]) -> Callable[..., Any]:
    """Give a command the GRAPH argument and the reading options, as one parameter ``source``."""
    keywords = [flag.split("/")[0].removeprefix("--").replace("-", "_") for flag in _OPTIONS]

    @functools.wraps(command)
    def with_source(graph: str, **others: Any) -> Any:
        return command(source=GraphSource(graph, {keyword: others.pop(keyword) for keyword in keywords}), **others)

    own = getattr(command, "__click_params__", [])
    shared = [_ReadingOption([flag], **settings) for flag, settings in reversed(_OPTIONS.items())]
    # click lists these in reverse: GRAPH before other arguments, and the reading options after the command's own.
    with_source.__click_params__ = [*shared, *own, click.Argument(["graph"])]  # type: ignore[attr-defined]
    return with_source
