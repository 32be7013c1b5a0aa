"""``planted export``."""

from dataclasses import asdict

import click

from planted.cli import graphs, options
from planted.cli.graphs import GraphCommand, GraphSource, graph_input
from planted.cli.lists import list_options, read_lists
from planted.cli.output import emit


@click.command("export", cls=GraphCommand)
@graph_input
@click.argument("certificate")
@click.option("-o", "--output", "prefix", required=True, metavar="PREFIX", help="Write PREFIX.cnf and PREFIX.lrat.")
@list_options
@graphs.file_encoding
@options.as_json
def command(
    source: GraphSource,
    certificate: str,
    prefix: str,
    lists: str | None,
    ignore_lists: bool,
    file_encoding: str | None,
    as_json: bool,
) -> int:
    """Write a proof in a form that SAT proof checkers read.

    It writes a CNF formula which says that fewer colors suffice, and an LRAT proof that the formula has no solution.
    CERTIFICATE comes from `planted bound --method sat`, or is a lower bound by a clique or an odd cycle. It is checked
    first: if it is not valid, nothing is written and the exit status is 1.
    """
    from planted.refutation.sat.export import export_paths, export_proof

    if certificate == source.path == "-":
        raise click.UsageError("GRAPH and CERTIFICATE cannot both be standard input")
    if prefix == "-":
        raise click.UsageError("there are two files to write, so PREFIX cannot be standard output")
    formula, proof = export_paths(prefix)
    options.check_files(inputs=[source.path, certificate, lists], outputs=[formula, proof], as_json=as_json)
    graph = source.read()
    in_force = read_lists(source, graph, lists, ignore_lists, file_encoding)
    verdict = export_proof(graph, certificate, prefix, lists=in_force)
    if not verdict:
        emit(asdict(verdict), [f"not valid: {verdict.reason}"], as_json=as_json)
        return 1
    line = f"wrote {click.format_filename(formula)} and {click.format_filename(proof)}: {verdict.reason}"
    emit(asdict(verdict) | {"cnf": formula, "lrat": proof}, [line], as_json=as_json)
    return 0
