"""Naming a model on the command line."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

import click

from planted.cli.numbers import count, probability

_MODEL_HELP = """\b
MODEL is one of:
  gnp        G(n, p): each pair is an edge with probability p
  clique     G(n, p) with one clique of k vertices
  cliques    G(n, p) with q cliques that cover the graph
  partial    G(n, p) with q disjoint cliques of k vertices
  coloring   G(n, p) with q colors, and no edge within a color
  corrected  coloring, with edges added so that the density is p again
  quiet      coloring, with edges added that also restore the triangles
  flat       Culberson's q-coloring: equal classes, similar degrees
  whitened   quiet, adjusted until 4-vertex subgraph counts look random"""

null_p_option = click.option(
    "--null-p", type=probability, metavar="P", help="Compare with G(n, P).  [default: the model's own p]"
)


def model_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add MODEL, -n, -q, -k and -p, passed as `name`, `n`, `q`, `k` and `p`; None where they are not given."""
    command.__doc__ = f"{inspect.getdoc(command)}\n\n{_MODEL_HELP}"
    for decorate in (
        click.option("-p", type=probability, metavar="P", help="Edge probability.  [default: 1/2]"),
        click.option("-k", type=count, metavar="K", help="Clique size."),
        click.option("-q", type=count, metavar="Q", help="Number of colors or cliques."),
        click.option("-n", type=count, metavar="N", help="Number of vertices."),
        click.argument("name", metavar="MODEL"),
    ):
        command = decorate(command)
    return command


def model_input(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add MODEL, -n, -q, -k and -p, passed as one parameter `model`."""

    @functools.wraps(command)
    def with_model(name: str, n: int | None, q: int | None, k: int | None, p: float | None, **others: Any) -> Any:
        from planted.models import make_model

        return command(model=make_model(name, n=n, q=q, k=k, p=p), **others)

    return model_options(with_model)
