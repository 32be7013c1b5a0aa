"""The moments E[Y^α], with Y = +1 on an edge and −1 elsewhere."""

import copy
import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any, TypeAlias, cast

from planted.lowdegree.contraction import BlockContraction, Contraction, LabelContraction
from planted.lowdegree.symbolic import SYMBOL, RationalFunction, as_function, product
from planted.models import BlockModel, LabelModel, Model
from planted.models.cliques import DisjointCliques
from planted.models.labels import BackgroundModel
from planted.shapes import Shape, ShapeLike, as_shape

Statement: TypeAlias = tuple[tuple[RationalFunction, ...], tuple[RationalFunction, ...]]
"""A label model's coordinate sizes and its table, as functions of q."""


def require_moments(model: Model) -> None:
    """Raise unless `model` has exact moments."""
    if not isinstance(model, Model):
        raise TypeError(f"model must be a model, such as QuietColoring(n, q), got {model!r}")
    if not isinstance(model, LabelModel | BlockModel | DisjointCliques):
        raise ValueError(
            f"{type(model).__name__} has dependent edges, so it has no exact moments; "
            "sample it and measure its shapes with `detect`"
        )
    if isinstance(model, BackgroundModel | DisjointCliques) and model.p != 0.5:
        raise ValueError(f"low-degree calculations are for p = 1/2 only, got p={model.p}")


def _with_symbol(model: LabelModel, **fields: Any) -> Statement | None:
    """The model's statement with q as a symbol, also where it reads ``self.q``, and with `fields` overwritten."""
    stand_in = copy.copy(model)
    for name, value in {"q": SYMBOL, **fields}.items():
        object.__setattr__(stand_in, name, value)
    try:
        sizes, chances = (tuple(map(as_function, part)) for part in stand_in.statement(SYMBOL))
    except (TypeError, ValueError, AttributeError, ArithmeticError):
        return None
    return sizes, chances


def _rebuilt(model: LabelModel, name: str) -> list[LabelModel]:
    """The model built afresh at other values of n or q, which shows what its constructor works out from them."""
    value, models = getattr(model, name), []
    for other in (value + 1, 2 * value, value // 2, 1000 * value + 7):
        with suppress(TypeError, ValueError, ArithmeticError):
            models.append(replace(model, **{name: other}))
    return models


def depends_on_n(model: LabelModel) -> bool:
    """Whether the coordinates or the table of a model that is symbolic in q could change with n."""
    statement, others = _with_symbol(model), _rebuilt(model, "n")
    found = [_with_symbol(model, n=None), *map(_with_symbol, others)]
    return not others or any(other != statement for other in found)


def symbolic_statement(model: LabelModel) -> Statement | None:
    """The model with q left as a symbol; None if its methods do more with q than a rational function can."""
    if (statement := _with_symbol(model)) is None:
        return None
    sizes, chances = statement
    try:
        numbers = [function(model.q) for function in sizes + chances]
    except ZeroDivisionError:
        return None
    # A test such as `q == 2` raises nothing, and may have sent the symbol down another branch.
    expected = [number for part in model.law() for number in part]
    agrees = len(numbers) == len(expected) and all(
        map(partial(math.isclose, rel_tol=1e-14, abs_tol=1e-15), numbers, expected)
    )
    return (sizes, chances) if agrees else None


def statement_of(model: LabelModel) -> Statement:
    """Symbolic where possible, so that one calculation serves every q."""
    sizes, chances = model.law()
    return symbolic_statement(model) or (tuple(map(as_function, sizes)), tuple(map(as_function, chances)))


_label_contraction = lru_cache(maxsize=8)(LabelContraction)
_block_contraction = lru_cache(maxsize=2)(BlockContraction)


def contraction_of(model: LabelModel | BlockModel) -> Contraction:
    """The same object for all models that differ only in n, or in a symbolic q."""
    if isinstance(model, BlockModel):
        return _block_contraction(model.matrix, model.weights)
    return _label_contraction(*statement_of(model))


def fair_outside_classes(statement: Statement) -> bool:
    """Whether a label has one coordinate, and pairs that differ in it get a fair coin."""
    return len(statement[0]) == 1 and statement[1][0] == Fraction(1, 2)


def label_moment(statement: Statement, shape: Shape) -> RationalFunction:
    """All labels are alike, so the moment is the product of those of the shape's blocks."""
    if fair_outside_classes(statement):
        (size,), (_, inside) = statement
        return (2 * inside - 1) ** shape.degree / size ** (shape.vertices - len(shape.components))
    sums = _label_contraction(*statement)
    return product(
        RationalFunction(sums.total(block), sums.edge_scale**block.degree * sums.vertex_scale**block.vertices)
        for block in shape.blocks
    )


def placements(count: int, size: int) -> Callable[[Iterable[int]], int]:
    """A function that counts the ways to seat groups of given sizes, each in one of `count` cliques of `size`."""
    known: dict[tuple[int, ...], int] = {(): 1}

    def ways(groups: tuple[int, ...]) -> int:
        if (found := known.get(groups)) is not None:
            return found
        smallest, others = groups[0], groups[1:]
        if groups[-1] > size:
            found = 0
        elif smallest == 1:
            found = (count * size - sum(others)) * ways(others)
        else:  # Its last member takes any other seat in its clique, less those of each group that shares the clique.
            found = (size - smallest + 1) * ways((smallest - 1, *others))
            for group in set(others):
                at = others.index(group)
                merged = sorted((*others[:at], *others[at + 1 :], smallest - 1 + group))
                found -= others.count(group) * group * ways(tuple(merged))
        known[groups] = found
        return found

    return lambda groups: ways(tuple(sorted(groups)))


def _block_moment(sums: Contraction, shape: Shape) -> Fraction:
    total = math.prod(map(sums.total, shape.components))
    return Fraction(total, sums.edge_scale**shape.degree * sums.vertex_scale**shape.vertices)


def _clique_moment(n: int, ways: Callable[[Iterable[int]], int], shape: Shape) -> Fraction:
    if shape.vertices > n:
        raise ValueError(f"a shape of {shape.vertices} vertices has no copy in a graph of n={n}")
    return Fraction(ways(part.vertices for part in shape.components), math.perm(n, shape.vertices))


def moments_of(model: Model) -> Callable[[Shape], Fraction]:
    """`moment` for many shapes: the model is read once."""
    require_moments(model)
    if isinstance(model, LabelModel):
        statement, q = statement_of(model), model.q
        return lambda shape: label_moment(statement, shape)(q)
    if isinstance(model, BlockModel):
        return partial(_block_moment, contraction_of(model))
    return partial(_clique_moment, model.n, placements(*cast(DisjointCliques, model).layout))


def moment(model: Model, shape: ShapeLike) -> Fraction:
    """The exact E[Y^α] for one copy α of `shape`: λ_α of Section 5.2, and c_α of Proposition 4.2.

    The mean of a signed count is this times ``shape.copies(n)``. The cost is exponential only in the shape's
    treewidth: about a millisecond to 14 edges.

    Parameters
    ----------
    model : Model
        Any model whose edges are independent given its labels.
    shape : Shape, name or list of edges

    Examples
    --------
    >>> from planted.models import QuietColoring
    >>> moment(QuietColoring(100, 4), "triangle")
    Fraction(-19, 256)
    """
    return moments_of(model)(as_shape(shape))


def statement_for_all_q(model: LabelModel) -> Statement | None:
    """`symbolic_statement`, unless the model keeps a number that it worked out from its own q."""
    statement, others = symbolic_statement(model), _rebuilt(model, "q")
    return statement if others and all(_with_symbol(other) == statement for other in others) else None


def require_symbolic(model: Model) -> Statement:
    """The model with q left as a symbol, or a ValueError that says why it cannot be."""
    require_moments(model)
    if isinstance(model, LabelModel) and (statement := statement_for_all_q(model)):
        return statement
    raise ValueError(f"{type(model).__name__} is not a label model whose table is a rational function of q")


def symbolic_moment(model: Model, shape: ShapeLike) -> RationalFunction:
    """`moment` as a function of q, for a `LabelModel` whose table is a rational function of q.

    Examples
    --------
    >>> from planted.models import CorrectedColoring
    >>> symbolic_moment(CorrectedColoring(100, 4), "diamond")
    (-q + 2)/(q - 1)**4
    """
    return label_moment(require_symbolic(model), as_shape(shape))
