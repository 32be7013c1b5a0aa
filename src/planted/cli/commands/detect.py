"""``planted detect``."""

import math
from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from planted.cli import options
from planted.cli.graphs import GraphSource, graph_input
from planted.cli.models import probability
from planted.cli.output import emit, progress_bar

if TYPE_CHECKING:
    from planted.detection import Detection, EdgeTest


def _table(result: "Detection") -> Iterator[str]:
    def line(name: str, value: str, z: float | None, p_value: float | None) -> str:
        scores = "" if z is None else f"{z:z11.2f}  {p_value:9.2g}"
        return f"{name:<17}  {value:>22}  {scores}".rstrip()

    if result.shapes:
        yield f"Null: G({result.n}, {result.p:.6g}){', with p fitted' if result.fitted else ''}"
        yield f"{'test':<17}  {'signed count or value':>22}  {'z':>11}  {'p-value':>9}"
    for name, test in result.shapes.items():
        if result.fitted and name == "edge":
            yield line(name, "0 by the fit", None, None)
        else:
            yield line(name, format(test.count, "," if isinstance(test.count, int) else "z,.1f"), test.z, test.p_value)
    for name, extreme in result.eigenvalues.items():
        yield line(f"{name} eigenvalue", f"{extreme.value:,.1f} (edge {extreme.edge:,.1f})", extreme.z, extreme.p_value)
    for reason in dict.fromkeys(result.left_out.values()):
        yield f"Not tested: {', '.join(name for name, why in result.left_out.items() if why == reason)} ({reason})"
    if result.tests > 1:
        yield f"Overall p-value, allowing for {result.tests} tests: {result.p_value:.2g} (estimated)"
    yield result.verdict


def _decision(result: "EdgeTest") -> Iterator[str]:
    from planted.graph.notes import counted

    yield f"Decision: q = {result.decision} ({counted(result.edges, 'edge')}; the threshold is {result.threshold:,.1f})"
    for q, rate in result.error_rates.items():
        yield f"If q = {q}: {result.expected_edges[q]:,.1f} edges expected, estimated error rate {rate:.2g}"
    yield f"Proved bound on either error rate: {result.error_bound:.2g}"
    estimate, low, high = (f"{q:.5g}" if q < math.inf else "infinity" for q in (result.q_estimate, *result.interval))
    yield f"Estimate of q: {estimate} ({result.confidence:.0%} interval {low} to {high})"
    if not result.plausible:
        yield "Neither candidate is in the interval: check -p and --cliques, and whether the model fits this graph."


def _decision_record(result: "EdgeTest") -> dict[str, Any]:
    """JSON has no infinity, so null stands for it."""
    estimate, *interval = (q if q < math.inf else None for q in (result.q_estimate, *result.interval))
    return asdict(result) | {"q_estimate": estimate, "interval": interval, "plausible": result.plausible}


@click.command()
@graph_input
@click.option(
    "-p",
    type=probability,
    metavar="P",
    help="The null's edge probability.  [default: the density; with --between, 1/2]",
)
@click.option("--shape", "shapes", multiple=True, metavar="NAME", help="Test only this shape, at any cost. Repeatable.")
@click.option("--between", type=int, nargs=2, metavar="Q1 Q2", help="Decide between two numbers of planted classes.")
@options.cliques
@options.seed
@options.workers
@options.time_limit
@options.as_json
def command(
    source: GraphSource,
    p: float | None,
    shapes: tuple[str, ...],
    between: tuple[int, int] | None,
    cliques: bool,
    seed: int,
    workers: int | None,
    time_limit: float | None,
    as_json: bool,
) -> None:
    """Test whether GRAPH is random, and name what gives it away.

    Signed counts of ten small shapes and the extreme eigenvalues are compared with G(n, p). These tests see cliques
    and independent sets alike, so --cliques matters only with --between.
    """
    from planted.detection import detect, edge_test

    if between and shapes:
        raise click.UsageError("--between counts edges only, so it takes no --shape")
    for graph in source.read_all():
        if between:
            test = edge_test(graph, *between, cliques=cliques, p=0.5 if p is None else p)
            emit(_decision_record(test), _decision(test), as_json=as_json)
            continue
        with progress_bar() as progress:
            result = detect(
                graph, p=p, shapes=shapes or None, rng=seed, workers=workers, time_limit=time_limit, progress=progress
            )
        emit(asdict(result), _table(result), as_json=as_json)
        if result.stopped_by == "interrupt":
            break
