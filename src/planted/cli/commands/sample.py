"""``planted sample``."""

import secrets
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from planted.cli import options, output
from planted.cli.models import model_input

if TYPE_CHECKING:
    from planted.models import Model


@click.command()
@model_input
@click.option("-o", "--output", "path", type=options.OutputPath(), required=True, help="The graph file; - for stdout.")
@click.option("--format", "file_format", metavar="FORMAT", help="The graph's format.  [default: by suffix, or dimacs]")
@click.option("--truth", type=options.OutputPath(), help="Also write what was planted, as a DIMACS solution.")
@click.option("--seed", type=click.IntRange(min=0), help="Seed of the sample.  [default: a fresh one, reported]")
@options.workers
@options.as_json
def command(
    model: "Model",
    path: str,
    file_format: str | None,
    truth: str | None,
    seed: int | None,
    workers: int | None,
    as_json: bool,
) -> None:
    """Draw a random graph with something planted in it.

    The graph file holds neither the seed nor the answer.
    """
    from planted.formats import write_graph, write_solution
    from planted.graph.partitions import class_count
    from planted.models import ErdosRenyi

    if truth is not None and isinstance(model, ErdosRenyi):
        raise click.UsageError("gnp plants nothing, so there is no --truth to write")
    options.check_files(inputs=[], outputs=[path, truth], as_json=as_json)
    seed = secrets.randbits(53) if seed is None else seed  # Every JSON reader keeps 53 bits.
    sample = model.sample(rng=seed, workers=workers)
    write_graph(sample.graph, path, format=file_format)
    if truth is not None:
        write_solution(sample.labels, truth, cliques=model.cliques)
    graph, classes = sample.graph, class_count(sample.labels)
    record = {"model": click.get_current_context().params["name"], **asdict(model), "seed": seed}
    record |= {"vertices": graph.n, "edges": graph.edge_count, "classes": classes, "graph": path, "truth": truth}
    lines = [f"{path}: {graph.n:,} vertices and {graph.edge_count:,} edges, from {model} with --seed {seed}"]
    if truth is not None:
        lines.append(f"{truth}: {classes:,} planted {'clique' if model.cliques else 'color'}{'s' * (classes != 1)}")
    output.emit(record, lines, as_json=as_json, to_stderr="-" in (path, truth))
