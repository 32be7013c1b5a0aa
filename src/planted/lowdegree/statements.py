"""Reading a label model with q left as a symbol, and telling when that is faithful to it."""

import copy
import math
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias

from planted.lowdegree.symbolic import SYMBOL, RationalFunction, as_function
from planted.models import LabelModel

Statement: TypeAlias = tuple[tuple[RationalFunction, ...], tuple[RationalFunction, ...]]
"""A label model's coordinate sizes and its table, as functions of q."""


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


def statement_for_all_q(model: LabelModel) -> Statement | None:
    """`symbolic_statement`, unless the model keeps a number that it worked out from its own q."""
    statement, others = symbolic_statement(model), _rebuilt(model, "q")
    return statement if others and all(_with_symbol(other) == statement for other in others) else None
