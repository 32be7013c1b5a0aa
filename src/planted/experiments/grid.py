"""From one point of a grid, as the user wrote it, to a checked `Cell`."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from planted.experiments.callables import declared_types, keywords_of
from planted.experiments.cells import Cell
from planted.experiments.fingerprints import Fingerprint, fingerprint
from planted.experiments.rules import names_in
from planted.experiments.tasks import OFFERS, TASKS
from planted.experiments.values import SIZES, plain, resolve_all
from planted.graph.limits import check_limits
from planted.models import MODELS, Model, make_model
from planted.models.base import check_drawable, is_drawn_sparsely
from planted.models.registry import model_class
from planted.runtime.streams import as_key, derive

_TOLD = ("q", "k", "p", "count")
_SPARSE_GRAPH_VERSION = 2  # Release 0.1.0 drew other graphs from the same seeds, and its cells have no such key.
_BYTES_PER_VERTEX = 400
_BYTES_PER_EDGE = 200  # The lists, a reduced copy of them, and belief propagation's messages.


@dataclass(frozen=True)
class Choice:
    """A model or a method of a sweep.

    Attributes
    ----------
    name : str
    own : object or None
        The user's own function, class or object; None for what the library knows by name.
    keywords : dict
        The keys that it takes, and whether it needs each.
    fixed : dict
        The parameters of a model that was given ready made.
    code : Fingerprint or None
        Of `own`.
    declared : dict
        The keys that it declares as text or as integers.
    """

    name: str
    own: Any = None
    keywords: Mapping[str, bool] = field(default_factory=dict)
    fixed: Mapping[str, Any] = field(default_factory=dict)
    code: Fingerprint | None = None
    declared: Mapping[str, type] = field(default_factory=dict)


def _is_ready_made(model: Any) -> bool:
    return hasattr(model, "sample") and not isinstance(model, type)


def model_choice(model: Any, name: str) -> Choice:
    """A model given by name, as a class or function that makes one, or ready made."""
    ready = _is_ready_made(model)
    fixed = {key: plain(key, getattr(model, key)) for key in (*SIZES, "p") if ready and hasattr(model, key)}
    if isinstance(model, str):
        model = model_class(model)
    for known, kind in MODELS.items():
        if model is kind or type(model) is kind:
            fixed = {part.name: getattr(model, part.name) for part in fields(kind)} if ready else {}
            return Choice(known, keywords={} if ready else keywords_of(kind), fixed=fixed)
    if not ready and not callable(model):
        raise ValueError(f"model must be one of {', '.join(MODELS)}, or in Python a model of your own, got {model!r}")
    if ready:
        return Choice(name, model, fixed=fixed, code=fingerprint(model))
    return Choice(name, model, keywords_of(model), code=fingerprint(model), declared=declared_types(model))


def method_choice(method: Any, name: str) -> Choice:
    """A method given by name, or as a function of a graph."""
    if isinstance(method, str):
        return Choice(method)
    if not callable(method):
        raise ValueError(f"method must be a name, or in Python a function of a graph, got {method!r}")
    return Choice(name, method, keywords_of(method, after=1), code=fingerprint(method), declared=declared_types(method))


def option_keys(task: str, model: Choice, method: Choice) -> list[str]:
    """The keys that the task and the method take. A q or k to refute is the model's own, if it has either."""
    sized = {"q", "k"} & {*model.keywords, *model.fixed}
    keys = [key for key in TASKS[task].options if key != "method" and not (sized and key in SIZES)]
    return keys + [key for key in method.keywords if key not in (*OFFERS, *keys)]


def _build_model(model: Choice, values: Mapping[str, Any]) -> tuple[Any, dict[str, Any]]:
    """The model, and its parameters."""
    given = {**model.fixed, **{key: values[key] for key in model.keywords if key in values}}
    if model.own is None:
        built = make_model(model.name, **given)
        names = sorted((part.name for part in fields(built)), key=lambda name: name not in SIZES)
        return built, {name: plain(name, getattr(built, name)) for name in names}
    if missing := [key for key, needed in model.keywords.items() if needed and key not in given]:
        raise ValueError(f"model {model.name} needs {' and '.join(missing)}")
    return model.own if _is_ready_made(model.own) else model.own(**given), given


def _sparse_memory(model: Any) -> float | None:
    """The bytes that a trial takes if its graph is drawn sparsely. ValueError if it cannot be drawn at all."""
    if not isinstance(model, Model):
        check_limits(getattr(model, "n", 0))
        return None
    check_drawable(model)
    if not is_drawn_sparsely(model):
        return None
    return _BYTES_PER_VERTEX * model.n + _BYTES_PER_EDGE * (model.expected_edges() or 0)


def _check(cell: Cell, method: Choice) -> None:
    task, n, q = TASKS[cell.task], cell.size("n"), getattr(cell.model, "q", None)
    if not hasattr(cell.model, "sample"):
        raise ValueError(f"a model must have a method sample(rng=), and {type(cell.model).__name__} has none")
    if task.samples and n is not None and q is not None and q > n:
        raise ValueError(f"q must be between 1 and n={n}, got {q}")
    if cell.options["time_limit"] is not None and cell.options.get("effort", 1) != 1:
        raise ValueError("time_limit takes the place of effort, so give only one of them")
    offered = [key for key in OFFERS if cell.options.get("told", True) or key not in _TOLD]
    if missing := [key for key, needed in method.keywords.items() if needed and key not in (*offered, *cell.options)]:
        raise ValueError(f"method {method.name} needs {' and '.join(missing)}")
    task.check(cell)


def with_variables(keys: Iterable[str], values: Mapping[str, Iterable[Any]], model: Choice) -> list[str]:
    """`keys`, and the other keys of `values` that their rules refer to."""
    found = list(keys)
    for key in found:  # The list grows as it is read, since a variable may have a rule of its own.
        named = {name for rule in values.get(key, ()) if isinstance(rule, str) for name in names_in(rule)}
        found += [name for name in values if name in named and name not in (*found, *model.fixed)]
    return found


def make_cell(
    task: str, seed: int, model: Choice, method: Choice, point: Mapping[str, Any]
) -> tuple[Cell, dict[str, Any]]:
    """The cell at `point`, of whose keys it takes those that it has a use for, and the columns that tell how.

    Those are its rules, and the keys that serve only as their variables. They are no part of its identity.
    """
    keys = option_keys(task, model, method)
    used = with_variables([*model.keywords, *keys], {key: [value] for key, value in point.items()}, model)
    given = {key: value for key, value in point.items() if value is not None and key in used}
    values = resolve_all(given, model.fixed, {**model.declared, **method.declared})
    built, of_model = _build_model(model, values)
    implied = TASKS[task].implied(built) if model.own is not None else {}
    options = {**TASKS[task].options, **implied, **{key: values[key] for key in keys if key in values}}
    if "method" in options:
        options["method"] = method.name
    parameters = {"task": task, "model": model.name, **of_model}
    stream = derive(as_key(seed), json.dumps({**of_model, "model": model.name}, sort_keys=True))
    parameters |= {name: value for name, value in options.items() if value is not None}
    if codes := [choice.code for choice in (model, method) if choice.code]:
        parameters["code"] = "+".join(code.digits for code in codes)
    if memory := _sparse_memory(built) if TASKS[task].samples else None:
        parameters["graph_version"] = _SPARSE_GRAPH_VERSION
    memory = memory or TASKS[task].memory(of_model.get("n", getattr(built, "n", 0)))
    unseen = tuple(source for code in codes for source in code.unseen)
    cell = Cell(task, built, options, method.own, {**parameters, "seed": seed}, stream, memory, unseen)
    _check(cell, method)
    origins = {key: values[key] for key in given if key not in (*model.keywords, *keys, *cell.parameters)}
    rules = {key: rule for key, rule in given.items() if isinstance(rule, str) and values[key] != rule}
    return cell, origins | {f"{key}_rule": rule for key, rule in rules.items()}
