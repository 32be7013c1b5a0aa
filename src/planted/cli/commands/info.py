"""``planted info``."""

from dataclasses import asdict

import click

from planted.cli import options
from planted.cli.graphs import GraphCommand, GraphSource, graph_input
from planted.cli.output import emit


@click.command("info", cls=GraphCommand)
@graph_input
@options.as_json
def command(source: GraphSource, as_json: bool) -> None:
    """Show the size and degrees of a graph.

    Use it to check that a file is read as you expect. A file of many graphs gives one line for each.
    """
    from planted.formats import summarize
    from planted.graph.notes import size_text

    for graph in source.read_all():
        summary = summarize(graph)
        line = (
            f"{size_text(summary.vertices, summary.edges)}, "
            f"density {summary.density:.4g}, degrees {summary.min_degree:,} to {summary.max_degree:,}"
        )
        isolated = f", {summary.isolated:,} isolated" if summary.isolated else ""
        listed = f", {len(graph.lists):,} with lists of colors" if graph.lists else ""
        record = asdict(summary) | {"lists": len(graph.lists or ()), "notes": graph.notes}
        emit(record, [line + isolated + listed], as_json=as_json)
