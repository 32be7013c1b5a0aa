"""``planted threshold``."""

from typing import Any

import click

from planted.cli import options, output, tables
from planted.cli.models import model_options, null_p_option
from planted.cli.numbers import count


@click.command()
@model_options
@null_p_option
@click.option("--versus", is_flag=True, help="For cliques and coloring: compare q classes with q + ℓ.")
@click.option(
    "-D", "--degree", type=count, metavar="D", default=6, show_default=True, help="Rank shapes of up to D edges."
)
@options.as_json
def command(name: str, null_p: float | None, versus: bool, degree: int, as_json: bool, **parameters: Any) -> None:
    """Derive the q or k at which a model becomes detectable.

    A model is called loud where the count of some small subgraph (a "shape") tells it from G(n, p). That is so for q
    below, or k above, a power of n, with p fixed. -n, -q and -k are needed only for partial. If they are given, the
    shapes are also ranked by what they add to the squared advantage (see `planted advantage --help`).
    """
    from planted.lowdegree import threshold
    from planted.models import make_model

    sized = any(value is not None for key, value in parameters.items() if key != "p")
    model = make_model(name, **parameters) if sized else name
    result = threshold(model, versus=versus, degree=degree, p=None if sized else parameters["p"], null_p=null_p)
    record = {
        "exponent": None if result.exponent is None else str(result.exponent),
        "shapes": result.shapes,
        "model": name,
        "null": result.null,
        "statement": result.statement,
        "examined": result.examined,
        "complete": result.complete,
        "ranking": [
            tables.shape_record(item.shape) | {"exponent": str(item.exponent), "term": item.term}
            for item in result.ranking
        ],
        "contributions": tables.contribution_records(result.contributions),
        "meaning": result.meaning,
    }
    more = len(result.shapes) - tables.SHOWN
    shapes = ", ".join(result.shapes[: tables.SHOWN]) + (f" and {more:,} more" if more > 0 else "")
    rows = ((item.shape, item.exponent, item.term) for item in result.ranking[: tables.SHOWN])
    lines = [
        f"{name}: {result.statement}",
        f"Compared with: {result.null}",
        *([f"Exponent: {result.exponent}"] if result.exponent is not None else []),
        *([f"Given away by: {shapes}"] if shapes else []),
        f"Examined: {result.examined}; {'no other shape can' if result.complete else 'others may'} reveal it sooner",
        *tables.table(("shape", "exponent", "adds to Adv², about"), rows),
        *tables.contribution_table(result.contributions, "shape, at these sizes"),
        *tables.paragraph(result.meaning),
    ]
    output.emit(record, lines, as_json=as_json)
