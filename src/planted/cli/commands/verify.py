"""``planted verify``."""

from dataclasses import asdict
from typing import Any

import click

from planted.cli import options
from planted.cli.graphs import GraphSource, graph_input
from planted.cli.output import emit, progress_bar


@click.command("verify")
@graph_input
@click.argument("file")
@options.cliques
@click.option("--partial", is_flag=True, help="The classes need not cover the graph.")
@click.option("--count-from", type=click.Choice([0, 1]), help="FILE numbers the vertices in order, from 0 or from 1.")
@options.workers
@options.time_limit
@options.as_json
def command(source: GraphSource, file: str, as_json: bool, **settings: Any) -> int:
    """Check a solution or a certificate.

    FILE is a coloring, a clique partition or disjoint sets (DIMACS, CSV or JSON, from any solver), or a certificate.
    Exit status 0 means valid, and 1 not valid.
    """
    from planted.verification import verify

    if file == source.path == "-":
        raise click.UsageError("GRAPH and FILE cannot both be standard input")
    graph = source.read()
    with progress_bar() as progress:
        verdict = verify(graph, file, progress=progress, **settings)
    emit(asdict(verdict), [f"{'valid' if verdict else 'not valid'}: {verdict.reason}"], as_json=as_json)
    return int(not verdict)
