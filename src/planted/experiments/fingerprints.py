"""A digest of a user's own model or solver, so that a store never passes off old code's trials as the new code's.

A pickle will not do: it names a function that it can import, and differs from run to run for one that it cannot.
"""

import dis
import functools
import hashlib
import sys
from collections.abc import Mapping
from pathlib import Path, PurePath
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

_BOOKKEEPING = {"__doc__", "__firstlineno__", "__slotnames__", "__annotations__", "__dataclass_fields__"}


def _is_installed(thing: Any) -> bool:
    """Whether a function or class belongs to a library, which is known by name alone."""
    package = (thing.__module__ or "").partition(".")[0]
    if package == "__main__":  # A notebook's or a debugger's own file is installed, but the code in it is the user's.
        return False
    file = Path(getattr(sys.modules.get(thing.__module__), "__file__", None) or "")
    return package in {"planted", *sys.stdlib_module_names} or bool({"site-packages", "dist-packages"} & {*file.parts})


def _names(code: CodeType, *operations: str) -> list[str]:
    """The names that `code`, and the code within it, loads by these operations."""
    inner = [name for part in code.co_consts if isinstance(part, CodeType) for name in _names(part, *operations)]
    return [step.argval for step in dis.get_instructions(code) if step.opname in operations] + inner


def _reached(function: FunctionType) -> list[Any]:
    """The globals and enclosed values that a function uses, and the user's own code that it takes from modules."""
    code, scope = function.__code__, function.__globals__
    used = [scope[name] for name in _names(code, "LOAD_GLOBAL", "LOAD_NAME") if name in scope]
    used += [cell.cell_contents for cell in function.__closure__ or ()]
    modules = [vars(module) for module in used if isinstance(module, ModuleType)]
    members = [module.get(name) for name in _names(code, "LOAD_ATTR", "LOAD_METHOD") for module in modules]
    return used + [value for value in members if isinstance(value, FunctionType | type) and not _is_installed(value)]


def _contents(thing: Any) -> list[Any]:
    """What decides how `thing` behaves."""
    if isinstance(thing, FunctionType | type) and _is_installed(thing):
        return [thing.__module__, thing.__qualname__, getattr(thing, "__wrapped__", None)]
    match thing:
        case FunctionType():
            return [thing.__code__, thing.__defaults__, thing.__kwdefaults__, *_reached(thing)]
        case CodeType():
            return [thing.co_code, thing.co_consts, thing.co_names, thing.co_varnames]
        case type():
            return [thing.__bases__, {name: value for name, value in vars(thing).items() if name not in _BOOKKEEPING}]
        case ModuleType():
            return [thing.__name__]
        case functools.partial():
            return [thing.func, thing.args, thing.keywords]
        case MethodType():
            return [thing.__func__, thing.__self__]
        case property():
            return [thing.fget]
        case np.ndarray() if thing.dtype != object:
            return [str(thing.dtype), thing.shape, hashlib.blake2b(thing.tobytes()).digest()]
        case Mapping():
            return [part for pair in thing.items() for part in pair]
        case set() | frozenset():
            return sorted(map(fingerprint, thing))
        case list() | tuple() | np.ndarray():
            return list(thing)
    if hasattr(thing, "__wrapped__"):  # A decorated function, such as numba's.
        return [thing.__wrapped__]
    if _is_installed(type(thing)) and not type(thing).__module__.startswith("planted."):
        return [type(thing), getattr(thing, "__name__", None), getattr(thing, "as_integer_ratio", str)()]
    return [type(thing), getattr(thing, "__dict__", None)]


def _digest(thing: Any, seen: dict[int, tuple[Any, str]]) -> str:
    """`seen` holds on to each object, so that its id is not used again."""
    if thing is None or isinstance(thing, int | float | complex | str | bytes | range | PurePath | np.generic):
        return repr(thing)
    if id(thing) not in seen:
        seen[id(thing)] = thing, "itself"
        parts = [_digest(part, seen) for part in _contents(thing)]
        seen[id(thing)] = thing, hashlib.blake2b("\0".join(parts).encode(), digest_size=6).hexdigest()
    return seen[id(thing)][1]


def fingerprint(thing: Any) -> str:
    """Twelve hex digits that follow a function's code, defaults and the values it refers to, but not its place."""
    return _digest(thing, {})
