"""``planted sample``."""

import secrets
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from planted.cli import options, output
from planted.cli.graphs import FORMAT
from planted.cli.models import model_input
from planted.cli.numbers import natural
from planted.runtime.files import is_stdout

if TYPE_CHECKING:
    from planted.models import Model


@click.command()
@model_input
@click.option("-o", "--output", "path", type=options.OutputPath(), required=True, help="The graph file; - for stdout.")
@click.option("--format", "file_format", type=FORMAT, metavar="NAME", help="The graph's format.  [default: by suffix]")
@click.option("--truth", type=options.SolutionPath(), help="Also write what was planted, as a solution file.")
@click.option("--seed", type=natural, metavar="S", help="Seed of the sample.  [default: a fresh one, reported]")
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
    """Make a random graph with something planted in it.

    The graph file holds neither the seed nor the answer.
    """
    from planted.formats import write_graph, write_solution
    from planted.formats.graphs import numbered_for
    from planted.graph.notes import counted, size_text
    from planted.graph.partitions import class_count

    options.check_files(inputs=[], outputs=[path, truth], as_json=as_json)
    seed = secrets.randbits(53) if seed is None else seed  # Every JSON reader keeps 53 bits.
    sample = model.sample(rng=seed, workers=workers)
    graph, classes = numbered_for(sample.graph, path, format=file_format), class_count(sample.labels)
    write_graph(graph, path, format=file_format)
    record = {"model": click.get_current_context().params["name"], **asdict(model), "seed": seed}
    record |= {"vertices": graph.n, "edges": graph.edge_count, "classes": classes, "graph": path, "truth": None}
    lines = [f"{path}: {size_text(graph.n, graph.edge_count)}, from {model} with --seed {seed}"]
    try:
        if truth is not None:
            write_solution(sample.labels, truth, graph=graph, cliques=model.cliques)
            record["truth"] = truth
            lines.append(f"{truth}: {counted(classes, 'planted clique' if model.cliques else 'planted color')}")
    finally:  # If that fails, only the seed can bring the answer back.
        output.emit(record, lines, as_json=as_json, to_stderr=is_stdout(path) or is_stdout(truth))
