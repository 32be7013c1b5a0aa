"""Naming a model on the command line."""

import functools
import inspect
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any

import click

_MAX_DIGITS = 100

_MODEL_HELP = """\b
MODEL is one of:
  gnp        G(n, p)
  clique     one clique of k vertices
  cliques    q cliques that cover the graph
  partial    q disjoint cliques of k vertices
  coloring   a planted q-coloring
  corrected  a planted q-coloring with the edge count of G(n, p)
  quiet      the paper's quiet q-coloring
  flat       Culberson's flat q-coloring
  whitened   a quiet q-coloring with its loudest shapes canceled"""


def count(text: str) -> int:
    """A whole number, typed as 1000000, 1_000_000 or 1e6."""
    try:
        value = Decimal(text)
        if value.adjusted() < _MAX_DIGITS and value == int(value):
            return int(value)
    except (ArithmeticError, ValueError):
        pass
    raise ValueError(f"{text!r} is not a whole number of at most {_MAX_DIGITS} digits")


def probability(text: str) -> float:
    """A number, typed as 0.25 or 1/4."""
    try:
        return float(Fraction(text)) if "/" in text else float(text)
    except (ArithmeticError, ValueError):
        raise ValueError(f"{text!r} is not a number such as 0.25 or 1/4") from None


null_p_option = click.option(
    "--null-p", type=probability, metavar="P", help="Compare with G(n, P).  [default: the model's own p]"
)


def model_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add MODEL, -n, -q, -k and -p, passed as `name`, `n`, `q`, `k` and `p`; None where they are not given."""
    command.__doc__ = f"{inspect.getdoc(command)}\n\n{_MODEL_HELP}"
    for decorate in (
        click.option("-p", type=probability, metavar="P", help="Background edge probability.  [default: 1/2]"),
        click.option("-k", type=count, metavar="K", help="Clique size."),
        click.option("-q", type=count, metavar="Q", help="Number of classes."),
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
