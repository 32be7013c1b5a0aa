"""What a user's function refers to, read from its bytecode, and whether that is the user's own or a library's."""

import dis
import importlib
import importlib.util
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

_SITE_FOLDERS = ("site-packages", "dist-packages")
_GLOBAL_LOADS = ("LOAD_GLOBAL", "LOAD_NAME")
_ATTRIBUTE_LOADS = ("LOAD_ATTR", "LOAD_METHOD")
_OUTSIDE = {
    "a file": {"open", "read_text", "read_bytes", "load", "loadtxt", "read_csv", "read_graph"},
    "the environment": {"environ", "getenv"},
    "the command line": {"argv"},
    "another program": {"subprocess", "system", "Popen", "check_output", "CDLL"},
    "code that it looks up by name": {"eval", "exec", "globals", "import_module", "__import__"},
}


@cache
def _installed_from_source(site: Path) -> set[str]:
    """The packages in `site` that came from a folder or a repository, as `pip install .` leaves them (PEP 610)."""
    names: set[str] = set()
    for origin in site.glob("*.dist-info/direct_url.json"):
        with suppress(OSError):
            if origin.with_name("INSTALLER").read_text().strip() != "conda":  # conda builds everything that way.
                paths = origin.with_name("RECORD").read_text("utf-8").splitlines()
                names |= {path.partition("/")[0].partition(".")[0] for path in paths}
    return names


def is_library(module: str | None) -> bool:
    """Whether the module of this name is a library's, which is known by name alone."""
    package = (module or "").partition(".")[0]
    if package in ("", "__main__"):  # A notebook's own file is installed, but the code in it is the user's.
        return False
    if package == "planted" or package in sys.stdlib_module_names:
        return True
    loaded = sys.modules.get(package)
    spec = getattr(loaded, "__spec__", None) if loaded else importlib.util.find_spec(package)
    places = [spec.origin or "", *(spec.submodule_search_locations or ())] if spec else []
    sites = [folder for place in places for folder in Path(place).parents if folder.name in _SITE_FOLDERS]
    return bool(sites) and package not in _installed_from_source(sites[0])


def _bodies(code: CodeType) -> Iterator[list[dis.Instruction]]:
    """The instructions of `code`, and of each piece of code within it."""
    yield [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for part in code.co_consts:
        if isinstance(part, CodeType):
            yield from _bodies(part)


def _member(value: Any, following: list[dis.Instruction]) -> Any:
    """What the `following` instructions take from `value`, if it is the user's module. Else it counts whole."""
    for step in following:
        is_own_module = isinstance(value, ModuleType) and not is_library(value.__name__)
        if not is_own_module or step.opname not in _ATTRIBUTE_LOADS or not hasattr(value, step.argval):
            break
        value = getattr(value, step.argval)
    return value


def _imported(name: str, level: int, members: tuple[str, ...] | None, scope: Mapping[str, Any]) -> list[Any]:
    """What an import statement within a function brings in from the user's own modules."""
    if level == 0 and is_library(name):
        return []
    try:
        module = importlib.__import__(name, scope, None, members or (), level)
    except ImportError:  # The trial will say so.
        return []
    return [getattr(module, member, None) for member in members] if members else [module]


def reached(function: FunctionType) -> list[Any]:
    """The globals, imports and enclosed values that a function uses."""
    scope, used = function.__globals__, []
    for steps in _bodies(function.__code__):
        for at, step in enumerate(steps):
            if step.opname in _GLOBAL_LOADS and step.argval in scope:
                used.append(_member(scope[step.argval], steps[at + 1 :]))
            elif step.opname == "IMPORT_NAME":
                used += _imported(step.argval, steps[at - 2].argval, steps[at - 1].argval, scope)
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # The variable has no value yet.
            used.append(cell.cell_contents)
    return used


def outside_sources(function: FunctionType) -> set[str]:
    """What a function seems to read from beyond its code, going by the names that it uses."""
    loads = (*_GLOBAL_LOADS, *_ATTRIBUTE_LOADS, "IMPORT_NAME", "IMPORT_FROM")
    names = {step.argval for steps in _bodies(function.__code__) for step in steps if step.opname in loads}
    return {source for source, signs in _OUTSIDE.items() if names & signs}
