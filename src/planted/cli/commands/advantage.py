"""``planted advantage``."""

import math
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from planted.cli import options, output, tables
from planted.cli.models import model_input, null_p_option
from planted.cli.numbers import count

if TYPE_CHECKING:
    from planted.lowdegree import Advantage, AdvantageBound
    from planted.models import Model

_DEGREES_SHOWN = 16
_SHAPES_IN_JSON = 50
_POLYNOMIAL_DEGREE = 6


def _record(result: "Advantage | AdvantageBound") -> dict[str, Any]:
    from planted.lowdegree import Advantage
    from planted.lowdegree.exact import to_fraction_text, to_text

    leading = result.contributions[:_SHAPES_IN_JSON]
    record = {
        "advantage_squared" if isinstance(result, Advantage) else "bound": to_text(result.by_degree[-1]),
        "excess": to_text(result.excess),
        "fraction": to_fraction_text(result.by_degree[-1]),
        "model": click.get_current_context().params["name"],
        **asdict(result.model),
        "null": result.null,
        "null_p": to_text(result.null_p),
        "versus": result.versus,
        "degree": result.degree,
        "by_degree": [to_text(value) for value in result.by_degree],
        "separation": to_text(result.separation),
        "ranked_degree": result.ranked_degree,
        "shapes": tables.contribution_records(leading),
        "meaning": result.meaning,
    }
    if not isinstance(result, Advantage):
        diagonals = ((item, result.weights.m(item.shape.edges, item.shape.edges)) for item in leading)
        record["weights"] = [
            tables.shape_record(item.shape, w=item.weight, w_hat=item.weight * m, m=m) for item, m in diagonals
        ]
    elif result.degree <= _POLYNOMIAL_DEGREE and result.excess != math.inf:
        record["polynomial"] = tables.polynomial_record(result.polynomial)
    return record


def _lines(result: "Advantage | AdvantageBound", bound: bool) -> list[str]:
    from planted.lowdegree import Advantage, to_text

    relation, source = ("≤", "Proposition 4.2's bound") if bound else ("=", "exact")
    step = math.ceil(result.degree / _DEGREES_SHOWN) or 1
    degrees = range(result.degree, 0, -step)[::-1]
    rows = ((d, to_text(result.by_degree[d], 10), to_text(result.by_degree[d] - 1, 10)) for d in degrees)
    title = "shape" if result.ranked_degree == result.degree else f"shape (of up to {result.ranked_degree} edges)"
    lines = [
        f"{result.model} against {result.null}, up to degree {result.degree}",
        f"Adv² {relation} {to_text(result.by_degree[-1])} ({source}, shown to 20 digits)",
        f"Adv² − 1 {relation} {to_text(result.excess)}",
        *tables.table(("degree", "Adv²", "Adv² − 1"), rows),
        *tables.contribution_table(result.contributions, title, "w" if bound else "moment"),
    ]
    if result.excess != math.inf:
        words = (
            "For any polynomial of this degree, the means under the two models differ by at most "
            f"{to_text(result.separation, 4)} of its standard deviations under the second (Lemma 4.1)."
        )
        if isinstance(result, Advantage) and (least := result.least_refuter_mean_square) and result.excess:
            words += (
                " If a polynomial f is at least 1 on every graph of the first, and has mean 0 under the second, then "
                f"there E[f²] ≥ {to_text(least, 4)} (Proposition 2.14)."
            )
        lines += tables.paragraph(words)
    return lines + tables.paragraph(result.meaning)


@click.command()
@model_input
@click.option("-D", "--degree", type=count, metavar="D", required=True, help="The highest degree of a polynomial.")
@null_p_option
@click.option("--versus", type=count, metavar="Q2", help="For cliques and coloring: compare with Q2 planted classes.")
@click.option("--bound", is_flag=True, help="With --versus: Proposition 4.2's bound, in place of the true value.")
@options.as_json
def command(model: "Model", degree: int, null_p: float | None, versus: int | None, bound: bool, as_json: bool) -> None:
    """Compute how well polynomials can detect what is planted.

    The squared advantage, Adv², measures how well the best polynomial of degree D in the edges tells MODEL from
    G(n, p), the random graph with nothing planted. It is computed exactly. It is at least 1, and a value near 1 is
    evidence that no efficient test tells the two apart.

    The last table lists the small subgraphs ("shapes") that add most: their number of copies among n vertices, times
    the square of their moment, which is the mean product of one copy's centered edges.
    """
    if bound and (versus is None or null_p is not None):
        raise click.UsageError("--bound needs --versus Q2 as the null; against G(n, p) it is the advantage itself")
    from planted.lowdegree import advantage_bound, advantage_squared

    with output.progress_bar() as progress:
        compute: Any = advantage_bound if bound else partial(advantage_squared, null_p=null_p)
        result = compute(model, degree, versus=versus, progress=progress)
    output.emit(_record(result) if as_json else {}, _lines(result, bound), as_json=as_json)
