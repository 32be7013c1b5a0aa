"""Calling a user's own model or method with just the keywords that it asks for."""

import functools
import inspect
from collections.abc import Callable, Mapping
from typing import Any

from planted.graph import Graph

_BY_NAME = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)


def name_of(thing: Any) -> str:
    """What a function, class or object is called in a table."""
    return getattr(getattr(thing, "func", thing), "__name__", type(thing).__name__)


def keywords_of(function: Callable[..., Any], *, after: int = 0) -> dict[str, bool]:
    """The keywords that `function` names after its first few parameters, and whether each is required.

    Those that a `functools.partial` has fixed are no longer open.
    """
    fixed = function.keywords if isinstance(function, functools.partial) else {}
    return {
        parameter.name: parameter.default is parameter.empty
        for parameter in list(inspect.signature(function).parameters.values())[after:]
        if parameter.kind in _BY_NAME and parameter.name not in fixed
    }


def declared_types(function: Callable[..., Any]) -> dict[str, type]:
    """The keywords that `function` declares as text, by annotation or default, or as integers, by annotation."""
    declared: dict[str, type] = {}
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.annotation in (str, "str") or isinstance(parameter.default, str):
            declared[name] = str
        elif parameter.annotation in (int, "int"):
            declared[name] = int
    return declared


def call_solver(solver: Callable[..., Any], graph: Graph, offers: Mapping[str, Any]) -> Any:
    """Call ``solver(graph)`` with those of `offers` that it names. None is passed only where there is no default."""
    wanted = keywords_of(solver, after=1)
    chosen = {key: offers[key] for key in wanted if key in offers and (wanted[key] or offers[key] is not None)}
    return solver(graph, **chosen)
