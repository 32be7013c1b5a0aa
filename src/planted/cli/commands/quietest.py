"""``planted quietest``."""

from typing import TYPE_CHECKING, Any

import click

from planted.cli import options, output, tables

if TYPE_CHECKING:
    from planted.lowdegree import Quietest


def _record(result: "Quietest") -> dict[str, Any]:
    planting, refuter = result.planting, result.refuter
    return {
        "value": result.value,
        "dual_value": result.dual_value,
        "gap": result.gap,
        "advantage_squared": result.advantage_squared,
        "null": result.null,
        "n": planting.n,
        "degree": result.degree,
        "graphs": result.graphs,
        "planting": [
            {"chance": chance, "edges": edges, "labels": labels}
            for chance, edges, labels in zip(planting.chances, planting.edges, planting.labels, strict=True)
        ],
        "refuter": refuter and tables.polynomial_record(refuter),
        "refuter_mean_square": refuter and float(refuter.mean_square),
        "refutation_chance_bound": float(result.refutation_chance_bound),
        "meaning": result.meaning,
    }


def _lines(result: "Quietest", title: str) -> list[str]:
    planting, refuter = result.planting, result.refuter
    likeliest = sorted(zip(planting.chances, planting.edges, strict=True), reverse=True)[: tables.SHOWN]
    graphs = ((f"{chance:.6f}", " ".join(f"{u}-{v}" for u, v in edges) or "none") for chance, edges in likeliest)
    lines = [
        f"{title}: {result.graphs:,} up to isomorphism. Degree {result.degree}, against {result.null}.",
        f"Least Adv² of any distribution on these graphs: {result.advantage_squared:.10g}",
        f"Value: {result.value:.10g}, which is √(Adv² − 1) (equation 9), with a duality gap of {result.gap:.1e}",
        *tables.table(("chance", f"edges (the quietest planting mixes {len(planting.chances):,} graphs)"), graphs),
    ]
    if refuter is not None:
        terms = sorted(refuter.coefficients.items(), key=lambda term: -(term[1] ** 2) * term[0].copies(planting.n))
        rows = ((f"{float(coefficient): .6g}", shape) for shape, coefficient in terms[: tables.SHOWN])
        lines += tables.table(
            ("coefficient", f"signed count (the best refuting polynomial f has {len(terms):,} terms)"), rows
        )
        lines += tables.paragraph(
            f"f is at least 1 on all these graphs. On G(n, 1/2) it has mean 0 and E[f²] = "
            f"{float(refuter.mean_square):.6g}, so it is below 1 with probability at least "
            f"{float(result.refutation_chance_bound):.6g}."
        )
    return lines + tables.paragraph(result.meaning)


@click.command()
@click.option("-n", type=int, metavar="N", required=True, help="Number of vertices, at most 9.")
@click.option("-q", type=int, metavar="Q", help="The property is being Q-colorable.")
@click.option("-k", type=int, metavar="K", help="The property is containing a K-clique.")
@click.option("-D", "--degree", type=int, metavar="D", required=True, help="The highest degree of a polynomial.")
@options.workers
@options.as_json
def command(n: int, q: int | None, k: int | None, degree: int, workers: int | None, as_json: bool) -> None:
    """Find the least detectable way to plant a property.

    Among all distributions on the graphs with the property, the quietest is the one that polynomials of degree D can
    least tell from G(N, 1/2). It comes with the best refuting polynomial: one that is at least 1 on all such graphs, so
    that a smaller value proves that a graph lacks the property. This is Theorem 2.20, solved over all graphs on N
    vertices. Give either -q or -k.
    """
    from planted.lowdegree import quietest_planting

    with output.progress_bar() as progress:
        result = quietest_planting(n, q, degree, k=k, workers=workers, progress=progress)
    title = f"{q}-colorable graphs on {n} vertices" if k is None else f"Graphs on {n} vertices with a {k}-clique"
    output.emit(_record(result), _lines(result, title), as_json=as_json)
