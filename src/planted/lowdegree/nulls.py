"""The null G(n, p) that a model is compared with, and the edge variable Y = (edge − p)/√(p(1 − p))."""

import numbers
from fractions import Fraction
from functools import lru_cache

from planted.lowdegree.exact import to_text
from planted.lowdegree.surds import Exact, square_root
from planted.models import BlockModel, Model
from planted.models.base import as_fraction, as_probability
from planted.models.cliques import DisjointCliques
from planted.models.labels import BackgroundModel

HALF = Fraction(1, 2)

_LONGEST_FRACTION = 10**15


def own_p(model: Model) -> Fraction:
    """The model's `p`; a block model's mean density; 1/2 for a model that has neither."""
    if isinstance(model, BlockModel):
        rows = (sum(w * chance for w, chance in zip(model.weights, row, strict=True)) for row in model.matrix)
        return Fraction(sum(w * mean for w, mean in zip(model.weights, rows, strict=True)))
    if isinstance(model, BackgroundModel | DisjointCliques):
        return as_fraction(model.p, "p")
    p = getattr(model, "p", None)
    return as_fraction(p, "p") if isinstance(p, numbers.Real) and 0 < float(p) < 1 else HALF


def null_p_of(model: Model, null_p: float | Fraction | None) -> Fraction:
    """The p of the null: `null_p` if it is given, and else the model's own."""
    p = own_p(model) if null_p is None else as_probability(null_p, "the null's p")
    if p in (0, 1):
        raise ValueError(f"the null G(n, p) needs p strictly between 0 and 1, got p={p}")
    if isinstance(model, DisjointCliques) and p != own_p(model):
        raise ValueError(f"{type(model).__name__} can be compared only with G(n, p) at its own p={model.p}, got {p}")
    return p


@lru_cache(maxsize=64)
def deviation(p: Fraction) -> Exact:
    """√(p(1 − p)), the standard deviation of an edge."""
    return square_root(p * (1 - p))


def forced_sign(p: Fraction, *, cliques: bool) -> Exact:
    """Y for a pair within a class, which is an edge of a clique or a non-edge of a coloring."""
    return (cliques - p) / deviation(p)


def p_text(p: Fraction) -> str:
    """`p` as a fraction, or as a decimal where that would be long."""
    return str(p) if p.denominator < _LONGEST_FRACTION else to_text(p)


def null_name(p: Fraction) -> str:
    """Like ``G(n, 1/2)``."""
    return f"G(n, {p_text(p)})"
