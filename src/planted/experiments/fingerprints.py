"""A digest of a user's own model or solver, so that a store never passes off old code's trials as the new code's.

A pickle will not do: it names a function that it can import, and differs from run to run for one that it cannot.
Where the digest cannot follow something, it says so.
"""

import copyreg
import functools
import hashlib
import sys
from collections.abc import Iterator, Mapping
from pathlib import PurePath
from types import CodeType, FunctionType, GetSetDescriptorType, MemberDescriptorType, MethodType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from planted.experiments.references import is_library, outside_sources, reached

_BOOKKEEPING = {"__doc__", "__firstlineno__", "__slotnames__", "__annotations__", "__dataclass_fields__", "_abc_impl"}
_PICKLE_PROTOCOL = 4


class Fingerprint(NamedTuple):
    """Twelve hex digits, and what the code depends on that they do not cover."""

    digits: str
    unseen: tuple[str, ...]


def _state(thing: Any) -> list[Any]:
    """What a copy of an object would be made from, as pickle has it: that covers slots and libraries' objects."""
    home = sys.modules.get(type(thing).__module__)
    if home and is_library(home.__name__) and any(thing is value for value in vars(home).values()):
        return [type(thing), getattr(thing, "__name__", None)]  # A library's own, such as `random`'s generator.
    reduce = copyreg.dispatch_table.get(type(thing))
    recipe = reduce(thing) if reduce else thing.__reduce_ex__(_PICKLE_PROTOCOL)
    if isinstance(recipe, str):  # A built-in function, or another object that has a name.
        return [type(thing), getattr(thing, "__module__", None), recipe, getattr(thing, "__wrapped__", None)]
    return [list(part) if isinstance(part, Iterator) else part for part in recipe]


def _contents(thing: Any) -> list[Any]:
    """What decides how `thing` behaves."""
    if isinstance(thing, FunctionType | type) and is_library(thing.__module__):
        return [thing.__module__, thing.__qualname__, getattr(thing, "__wrapped__", None)]
    match thing:
        case FunctionType():
            return [thing.__code__, thing.__defaults__, thing.__kwdefaults__, *reached(thing), *vars(thing).values()]
        case CodeType():
            return [thing.co_code, thing.co_consts, thing.co_names, thing.co_varnames]
        case type():
            return [thing.__bases__, {name: value for name, value in vars(thing).items() if name not in _BOOKKEEPING}]
        case ModuleType() if is_library(thing.__name__):
            return [thing.__name__]
        case ModuleType():
            return sorted((name, value) for name, value in vars(thing).items() if not name.startswith("__"))
        case functools.partial():
            return [thing.func, thing.args, thing.keywords]
        case MethodType():
            return [thing.__func__, thing.__self__]
        case property():
            return [thing.fget]
        case functools.cached_property():
            return [thing.func]
        case GetSetDescriptorType() | MemberDescriptorType():
            return [thing.__name__]
        case np.ndarray() if type(thing) is np.ndarray and thing.dtype != object:
            return [str(thing.dtype), thing.shape, hashlib.blake2b(thing.tobytes()).digest()]
        case set() | frozenset():
            return [sorted(fingerprint(member).digits for member in thing)]
        case Mapping() if type(thing).__module__ == "builtins":
            return [part for pair in thing.items() for part in pair]
        case list() | tuple() if type(thing).__module__ == "builtins":
            return list(thing)
    if hasattr(thing, "__wrapped__") and is_library(type(thing).__module__):  # A decorated function, such as numba's.
        return [thing.__wrapped__]
    return _state(thing)


class _Walk:
    def __init__(self) -> None:
        self.unseen: set[str] = set()
        self._seen: dict[int, tuple[Any, str]] = {}  # It holds on to each object, so that its id is not used again.

    def digest(self, thing: Any) -> str:
        if thing is None or isinstance(thing, int | float | complex | str | bytes | range | PurePath | np.generic):
            return repr(thing)
        if id(thing) not in self._seen:
            self._seen[id(thing)] = thing, "itself"
            try:
                parts = [self.digest(part) for part in _contents(thing)]
            except Exception:  # An object that cannot be copied, or nests too deeply, may raise anything.
                parts = [type(thing).__name__]
                self.unseen.add(f"an object of type {parts[0]}")
            if isinstance(thing, FunctionType) and not is_library(thing.__module__):
                self.unseen |= outside_sources(thing)
            text = "\0".join(parts).encode(errors="backslashreplace")
            self._seen[id(thing)] = thing, hashlib.blake2b(text, digest_size=6).hexdigest()
        return self._seen[id(thing)][1]


def fingerprint(thing: Any) -> Fingerprint:
    """A digest that follows a function's code, defaults and the values it refers to, but not its place."""
    walk = _Walk()
    return Fingerprint(walk.digest(thing), tuple(sorted(walk.unseen)))
