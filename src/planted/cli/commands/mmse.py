"""``planted mmse``."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from planted.cli import options, output, tables
from planted.cli.models import model_input
from planted.cli.numbers import count

if TYPE_CHECKING:
    from planted.lowdegree import MMSE, MMSEBound
    from planted.models import Model


def _record(result: "MMSE | MMSEBound") -> dict[str, Any]:
    from planted.lowdegree import MMSE
    from planted.lowdegree.exact import to_fraction_text, to_text

    suffix = "" if isinstance(result, MMSE) else "_bound"
    record = {
        f"mmse{suffix}": to_text(result.by_degree[-1]),
        "trivial_mmse": to_text(result.trivial_mmse),
        f"explained{suffix}": to_text(result.shares_by_degree[-1]),
        "model": click.get_current_context().params["name"],
        **asdict(result.model),
        "degree": result.degree,
        "target": result.target,
        "by_degree": [to_text(value) for value in result.by_degree],
        "meaning": result.meaning,
    }
    if isinstance(result, MMSE):
        terms = result.estimator.coefficients.items()
        record["fraction"] = to_fraction_text(result.mmse)
        record["estimator"] = [tables.shape_record(shape, coefficient=value) for shape, value in terms]
    return record


def _lines(result: "MMSE | MMSEBound", bound: bool) -> list[str]:
    from planted.lowdegree import to_text

    least, most, source = ("≥", "≤", "Schramm and Wein's bound") if bound else ("=", "=", "exact")
    by_degree = list(enumerate(zip(result.by_degree, result.shares_by_degree, strict=True)))
    rows = ((degree, to_text(error, 10), to_text(share, 10)) for degree, (error, share) in by_degree[1:])
    header = ("error, at least", "share removed, at most") if bound else ("error", "share removed")
    return [
        f"{result.model}: estimating {result.target}, up to degree {result.degree}",
        f"Least mean squared error {least} {to_text(result.by_degree[-1])} ({source}, shown to 20 digits)",
        f"Error of a blind guess = {to_text(result.trivial_mmse)}",
        f"Share of that error removed {most} {to_text(result.shares_by_degree[-1])}",
        *tables.table(("degree", *header), rows),
        *tables.paragraph(result.meaning),
    ]


@click.command()
@model_input
@click.option("-D", "--degree", type=count, metavar="D", required=True, help="The highest degree of a polynomial.")
@click.option("--bound", is_flag=True, help="Give only a lower bound (Schramm and Wein's), for D up to 10, not 5.")
@options.as_json
def command(model: "Model", degree: int, bound: bool, as_json: bool) -> None:
    """Compute how well polynomials can recover what is planted.

    A polynomial of degree D in the edges estimates whether two given vertices are in the same class or, for clique,
    whether one given vertex is in it. The result is the exact minimum mean squared error (MMSE), beside that of a
    blind guess, which does not see the graph. If the two are close, that is evidence that recovery is hard.
    """
    from planted.lowdegree import mmse, mmse_bound

    with output.progress_bar() as progress:
        result = (mmse_bound if bound else mmse)(model, degree, progress=progress)
    output.emit(_record(result) if as_json else {}, _lines(result, bound), as_json=as_json)
