"""``planted convert``."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from planted.cli import options
from planted.cli.graphs import FORMAT, GraphCommand, GraphSource, graph_input
from planted.cli.output import emit

if TYPE_CHECKING:
    from planted.graph import Graph


@click.command("convert", cls=GraphCommand)
@graph_input
@click.argument("out", type=options.OutputPath())
@click.option("--to", type=FORMAT, metavar="NAME", help="The format of OUT.  [default: by its suffix, or else dimacs]")
@click.option("--complement", is_flag=True, help="Write the complement, which has the edges that GRAPH lacks.")
@options.as_json
def command(source: GraphSource, out: str, to: str | None, complement: bool, as_json: bool) -> None:
    """Write a graph in another format.

    OUT is the file to write, or - for standard output. Its suffix picks the format, such as .col, .csv, .g6 or .mtx. A
    further .gz, .bz2 or .xz compresses it.
    """
    from planted.formats import FormatError, write_graphs
    from planted.graph.notes import size_text
    from planted.runtime.files import is_stdout

    options.check_files(inputs=[source.path], outputs=[out], as_json=as_json)
    record = {"graphs": 0, "vertices": 0, "edges": 0}

    def graphs() -> Iterator["Graph"]:
        for read in source.read_all():
            graph = read.complement() if complement else read
            graph.lists = read.lists
            yield graph
            for key, count in zip(record, (1, graph.n, graph.edge_count), strict=True):
                record[key] += count

    try:
        write_graphs(graphs(), out, format=to)
    except FormatError as error:
        if source.options["format"] and not to:
            raise FormatError(f"{error} (--format is that of GRAPH; --to is that of OUT)") from None
        raise
    if not is_stdout(out):
        several = f"{record['graphs']:,} graphs, in all " if record["graphs"] > 1 else ""
        size = size_text(record["vertices"], record["edges"])
        emit(record, [f"wrote {click.format_filename(out)}: {several}{size}"], as_json=as_json)
