"""Grid values given as a rule, such as ``q = "0.5 sqrt(n)"`` or ``k = "n^(2/3)"``. A rule is parsed, never executed."""

import ast
import math
import operator
import re
from collections.abc import Callable, Mapping
from typing import Any

_LONGEST = 200
_OPERATORS: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
}
_FUNCTIONS: dict[str, Callable[[float], float]] = {
    "sqrt": math.sqrt,
    "log": math.log,
    "log2": math.log2,
    "floor": math.floor,
    "ceil": math.ceil,
}
# "2n" and "n^0.5 log(n)" are products; the 2 of "log2(n)" and the e of "1e3" are not factors.
_JUXTAPOSED = re.compile(r"(?<=[\d.)])(?!e[-+]?\d)(?<!log2)\s*(?=[a-z(])|(?<=\b[a-z])\s+(?=[a-z(])")


def _value(node: ast.expr, variables: Mapping[str, Any]) -> float:
    match node:
        case ast.Constant(value=int() | float() as number):
            return float(number)
        case ast.Name(id=name) if name in variables:
            return float(variables[name])
        case ast.UnaryOp(op=ast.USub()):
            return -_value(node.operand, variables)
        case ast.BinOp(op=sign) if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)](_value(node.left, variables), _value(node.right, variables))
        case ast.Call(func=ast.Name(id=name), args=[argument], keywords=[]) if name in _FUNCTIONS:
            return _FUNCTIONS[name](_value(argument, variables))
    raise SyntaxError


def _parse(rule: str) -> ast.expr:
    if len(rule) > _LONGEST:
        raise SyntaxError
    return ast.parse(_JUXTAPOSED.sub("*", rule.strip()).replace("^", "**"), mode="eval").body


def names_in(text: str) -> set[str]:
    """The words of `text` that could stand for keys.

    >>> sorted(names_in("c sqrt(2n) / 1e3"))
    ['c', 'n']
    """
    return set(re.findall(r"\b[^\W\d]\w*", _JUXTAPOSED.sub("*", text))) - set(_FUNCTIONS)


def reads_as_rule(text: str, variables: Mapping[str, Any]) -> bool:
    """Whether `text` is arithmetic on `variables`, and not some other text."""
    try:
        _value(_parse(text), variables)
    except SyntaxError:
        return False
    except (ArithmeticError, ValueError):
        pass
    return True


def evaluate(key: str, rule: str, variables: Mapping[str, Any]) -> float:
    """The value of the `rule` given for `key`.

    >>> evaluate("q", "2 n^(1/2)", {"n": 100})
    20.0
    """
    if re.search(r"(\^|\*\*)\s*\d+/\d", rule):
        raise ValueError(f"{key} = {rule!r} is ambiguous: write n^(2/3) for a power, or (n^2)/3 for a quotient")
    try:
        value = _value(_parse(rule), variables)
    except SyntaxError:
        known = ", ".join([*variables, "+ - * / ^", *_FUNCTIONS])
        raise ValueError(f"{key} must be a number or a rule made of numbers, {known}, got {rule!r}") from None
    except (ArithmeticError, ValueError):
        value = math.nan
    if not math.isfinite(value):
        raise ValueError(f"{key} = {rule!r} has no finite value")
    return value
