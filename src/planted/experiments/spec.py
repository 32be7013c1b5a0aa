"""A sweep as the user states it, in TOML or as a mapping, checked in full before any work starts."""

import difflib
import itertools
import json
import math
import os
import tomllib
from collections.abc import Callable, Collection, Iterable, Mapping, Set
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from planted.experiments.callables import name_of
from planted.experiments.cells import Cell, describe
from planted.experiments.grid import Choice, make_cell, method_choice, model_choice, option_keys, with_variables
from planted.experiments.tasks import TASKS
from planted.runtime.arguments import as_integer
from planted.runtime.files import PathLike

SpecLike: TypeAlias = PathLike | Mapping[str, Any]

MAX_CELLS = 200_000
MAX_TRIALS = 10**9

_HEAD = ("task", "trials", "seed", "grid")
_COLUMNS = (
    "code",
    "graph_version",
    "trial",
    "graph_seed",
    "status",
    "seconds",
    "success",
    "stopped_by",
    "error",
    "planted_version",
)


@dataclass(frozen=True)
class Spec:
    """The distinct cells of a sweep, and the trials wanted of each. `rules` has each cell's rules, as columns."""

    cells: list[Cell]
    rules: list[dict[str, Any]]
    trials: int

    @property
    def columns(self) -> list[dict[str, Any]]:
        """Each cell's parameters and rules."""
        return [cell.parameters | rules for cell, rules in zip(self.cells, self.rules, strict=True)]


def _listed(key: str, given: Any) -> list[Any]:
    """A key's values. One value needs no list around it."""
    if isinstance(given, Mapping):
        raise ValueError(f"{key} must be a value or a list of values, got a table")
    values = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not values:
        raise ValueError(f"{key} has no values")
    return sorted(values, key=repr) if isinstance(given, Set) else values


def _choices(key: str, given: Any, choose: Callable[[Any, str], Choice]) -> list[Choice]:
    """The models or the methods. A mapping gives names to the user's own."""
    pairs = given.items() if isinstance(given, Mapping) else ((name_of(item), item) for item in _listed(key, given))
    choices = [choose(item, str(name)) for name, item in pairs]
    if not choices:
        raise ValueError(f"{key} has no values")
    for first, second in itertools.combinations(choices, 2):
        if first.name == second.name and first.code != second.code:
            raise ValueError(f"two {key}s are called {first.name}: name them, as {key}={{'one': ..., 'other': ...}}")
    return choices


def _refuse_unknown(keys: Iterable[str], known: Collection[str], columns: Collection[str]) -> None:
    for key in keys:
        if key in columns and key in known:
            raise ValueError(f"key {key!r} is the name of a column of results; call it something else")
        if key not in known:
            spellings = {name.lower(): name for name in known} | ({"degree": "D"} if "D" in known else {})
            close = difflib.get_close_matches(str(key).lower(), spellings, 1)
            hint = f"did you mean {spellings[close[0]]!r}? " if close else ""
            raise ValueError(f"unknown key {key!r}: {hint}this sweep takes {', '.join(known)}")


def _axes(document: Mapping[str, Any]) -> dict[str, Any]:
    """Every key of the grid, and those fixed above it."""
    grid = document.get("grid", {})
    if not isinstance(grid, Mapping):
        raise ValueError(f"grid must be a table of keys and their values, got {grid!r}")
    for key in grid:
        if key in _HEAD:
            raise ValueError(f"{key} is no key of the grid: put it above [grid]")
        if key in document:
            raise ValueError(f"{key} is given twice, above the grid and in it")
    return {**{key: value for key, value in document.items() if key not in _HEAD}, **grid}


def _cells(task: str, seed: int, axes: dict[str, Any]) -> tuple[list[Cell], list[dict[str, Any]]]:
    models = _choices("model", axes.pop("model"), model_choice)
    methods = [Choice("")]
    if "method" in TASKS[task].options:
        methods = _choices("method", axes.pop("method", "auto"), method_choice)
    listed = {key: _listed(key, given) for key, given in axes.items()}
    values, known = listed.values(), [*_HEAD, "model", *["method"] * ("method" in TASKS[task].options)]
    for model, method in itertools.product(models, methods):
        known += with_variables([*model.keywords, *option_keys(task, model, method)], listed, model)
    _refuse_unknown(axes, dict.fromkeys(known), (*_COLUMNS, *TASKS[task].columns))
    if (count := math.prod(map(len, (models, methods, *values)))) > MAX_CELLS:
        raise ValueError(f"a grid may have at most {MAX_CELLS:,} cells, got {count:,}")
    found: dict[str, tuple[Cell, dict[str, Any]]] = {}
    for model, *chosen, method in itertools.product(models, *values, methods):
        point: dict[str, Any] = dict(zip(axes, chosen, strict=True))
        try:
            cell, rules = make_cell(task, seed, model, method, point)
        except (TypeError, ValueError) as error:
            raise ValueError(f"cell {describe({'model': model.name, **point})}: {error}") from error
        found.setdefault(json.dumps(cell.parameters), (cell, rules))
    return [cell for cell, _ in found.values()], [rules for _, rules in found.values()]


def _check(document: Mapping[str, Any]) -> Spec:
    axes = _axes(document)
    for needed, place in (("task", document), ("model", axes)):
        if needed not in place:
            close = difflib.get_close_matches(needed, {str(key).lower(): key for key in axes}, 1, 0.7)
            raise ValueError(f"the key {needed!r} is missing" + "".join(f"; is {key!r} meant?" for key in close))
    if not isinstance(task := document["task"], str) or task not in TASKS:
        raise ValueError(f"task must be one of {', '.join(TASKS)}, got {task!r}")
    trials = as_integer(document.get("trials", 1), "trials", 1)
    if trials > MAX_TRIALS:
        raise ValueError(f"trials must be at most {MAX_TRIALS:,}, got {trials:,}")
    cells, rules = _cells(task, as_integer(document.get("seed", 0), "seed", 0), axes)
    return Spec(cells, rules, trials if TASKS[task].samples else 1)


def read_spec(spec: SpecLike, *, seed: int | None = None, trials: int | None = None) -> Spec:
    """Read and check a sweep. `seed` and `trials` take the place of its own."""
    changes = {key: value for key, value in (("seed", seed), ("trials", trials)) if value is not None}
    if isinstance(spec, Mapping):
        return _check({**spec, **changes})
    if not isinstance(spec, str | os.PathLike):
        raise TypeError(f"spec must be the path of a TOML file or a mapping, got {type(spec).__name__}")
    try:
        return _check(tomllib.loads(Path(spec).read_text("utf-8-sig")) | changes)
    except UnicodeDecodeError:
        raise ValueError(f"{os.fspath(spec)}: a sweep file must be TOML text in UTF-8") from None
    except RecursionError:
        raise ValueError(f"{os.fspath(spec)}: its lists or tables are nested too deeply") from None
    except (TypeError, ValueError) as error:
        raise ValueError(f"{os.fspath(spec)}: {error}") from None
