"""The trials of a sweep or of a whole store, as rows, totals, CSV or a DataFrame."""

import codecs
import csv
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, TypeAlias

from planted.experiments.rules import names_in
from planted.experiments.spec import MAX_TRIALS
from planted.experiments.store import Store
from planted.experiments.values import SIZES
from planted.graph.notes import counted
from planted.models import MODELS
from planted.runtime.files import PathLike, replacing

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")
_LAST_COLUMNS = ("error", "planted_version")


def _as_field(value: Any) -> Any:
    """A switch as 0 or 1, and text in a form that no spreadsheet takes for a formula."""
    if isinstance(value, str):
        return f"'{value}" if value.lstrip(" ").startswith(_FORMULA_STARTS) else value
    return int(value) if isinstance(value, bool) else value


def matches(parameters: Mapping[str, Any], wanted: Mapping[str, Any]) -> bool:
    """Whether each key of `wanted` has its value, or one of its list of values. Text matches what it spells."""

    def same(value: Any, choice: Any) -> bool:
        return value == choice or (isinstance(choice, str) and choice in (str(value), str(value).lower()))

    return all(
        any(same(parameters.get(key), choice) for choice in (given if isinstance(given, list | tuple) else [given]))
        for key, given in wanted.items()
    )


@dataclass(frozen=True, eq=False, repr=False)
class Results:
    """A view of some cells of a store. Trials stay in the store until they are asked for.

    Attributes
    ----------
    cells : dict
        The parameters of each cell, by its id in the store.
    computed : int
        The trials that this sweep ran. The others were in the store already.
    stopped_by : str or None
        ``"trials"`` if the sweep is complete, else ``"time_limit"`` or ``"interrupt"``. None from `read_store`.
    """

    _store: Store
    cells: dict[int, dict[str, Any]]
    _trials: int = MAX_TRIALS
    computed: int = 0
    stopped_by: str | None = None

    @property
    def keys(self) -> list[str]:
        """The parameters that any cell has."""
        return list(dict.fromkeys(key for parameters in self.cells.values() for key in parameters))

    def values(self, key: str) -> list[Any]:
        """The distinct values of a parameter, in the order of the cells. None stands for cells without it."""
        return list(dict.fromkeys(parameters.get(key) for parameters in self.cells.values()))

    def _follows_a_later_key(self, key: str) -> bool:
        """Whether a rule makes `key` from a parameter that is listed after it, as ``p = "c/n"`` does from c."""
        keys = self.keys
        used = {name for rule in self.values(f"{key}_rule") if rule for name in names_in(rule)}
        return not used.isdisjoint(keys[keys.index(key) + 1 :])

    def distinguishing(self, *, given: Sequence[str] = ()) -> list[str]:
        """The parameters that tell apart cells which agree on `given`, less those that the earlier ones imply."""

        def groups(keys: Sequence[str]) -> int:
            return len({tuple(parameters.get(key) for key in keys) for parameters in self.cells.values()})

        chosen = list(given)
        for key in sorted(self.keys, key=self._follows_a_later_key):
            if not key.endswith("_rule") and groups([*chosen, key]) > groups(chosen):
                chosen.append(key)
        return chosen[len(given) :]

    def where(self, **wanted: Any) -> "Results":
        """Only the cells in which each keyword has the value given, or one of a list of values."""
        known = self.keys
        if unknown := [key for key in wanted if key not in known]:
            raise ValueError(f"no cell has the key {unknown[0]!r}; the keys are {', '.join(known)}")
        return replace(self, cells={cell: found for cell, found in self.cells.items() if matches(found, wanted)})

    def split(self, keys: Sequence[str]) -> list[tuple[dict[str, Any], "Results"]]:
        """Each combination of the values of `keys`, with its cells."""
        groups: dict[tuple[Any, ...], dict[int, dict[str, Any]]] = {}
        for cell, parameters in self.cells.items():
            groups.setdefault(tuple(parameters.get(key) for key in keys), {})[cell] = parameters
        return [
            (
                {key: value for key, value in zip(keys, values, strict=True) if value is not None},
                replace(self, cells=cells),
            )
            for values, cells in groups.items()
        ]

    def rows(self) -> Iterator[dict[str, Any]]:
        """One dict a trial, cell by cell: its parameters, number, seed, status, seconds and results."""
        for cell, parameters in self.cells.items():
            for row in self._store.rows(cell, self._trials):
                yield {**parameters, **row}

    def summary(self) -> list[dict[str, Any]]:
        """One dict a cell: its parameters, `trials`, `successes`, `timeouts`, `failed` and `mean_seconds`."""
        return [{**found, **self._store.tally(cell, self._trials)._asdict()} for cell, found in self.cells.items()]

    def _columns(self) -> list[str]:
        columns = dict.fromkeys([*self.keys, "trial", "graph_seed", "status", "seconds", "success"])
        for row in self.rows():
            columns.update(row)
        return [*(column for column in columns if column not in _LAST_COLUMNS), *_LAST_COLUMNS]

    def to_csv(self, path: PathLike) -> None:
        """Write one line a trial, in flat memory. Text that begins like a formula gets an apostrophe before it."""
        columns = self._columns()
        with replacing(path) as stream:
            writer = csv.writer(codecs.getwriter("utf-8")(stream))
            writer.writerow(map(_as_field, columns))
            writer.writerows([_as_field(row.get(column)) for column in columns] for row in self.rows())

    def to_dataframe(self) -> Any:
        """One row a trial, as a `pandas.DataFrame`."""
        import pandas as pd

        return pd.DataFrame(self.rows(), columns=self._columns())

    def __len__(self) -> int:
        return sum(cell["trials"] for cell in self.summary())

    def __repr__(self) -> str:
        ending = f", computed={self.computed}, stopped_by={self.stopped_by!r}" * (self.stopped_by is not None)
        return f"Results({counted(len(self), 'trial')} in {counted(len(self.cells), 'cell')}{ending})"


ResultsLike: TypeAlias = Results | PathLike


def as_results(source: ResultsLike) -> Results:
    """Results as they are, or those of the store at a path."""
    return source if isinstance(source, Results) else read_store(source)


def _faulty_key(parameters: Mapping[str, Any]) -> str | None:
    """A key that a stored cell must have and lacks, or whose value is of the wrong kind."""
    texts = ["task", "model", *(key for key in parameters if key.endswith("_rule") and key[:-5] in parameters)]
    counts = [key for key in ("D", "versus", "goal") if key in parameters]
    if parameters.get("model") in MODELS and "code" not in parameters:
        counts += [part.name for part in fields(MODELS[parameters["model"]]) if part.name in SIZES]
    wrong = [key for key in texts if not isinstance(parameters.get(key), str)]
    wrong += [key for key in counts if type(parameters.get(key)) is not int or parameters[key] < 0]
    wrong += [key for key, value in parameters.items() if value is None]
    return wrong[0] if wrong else None


def read_store(path: PathLike) -> Results:
    """Every trial in a store, whichever sweeps put it there.

    Examples
    --------
    >>> from planted import sweep
    >>> path = getfixture("tmp_path") / "trials.db"
    >>> _ = sweep({"task": "advantage", "model": "clique", "n": 100, "k": 10, "D": [1, 2]}, path)
    >>> read_store(path)
    Results(2 trials in 2 cells)
    """
    store = Store(path)
    cells = store.cells()
    for cell, parameters in cells.items():
        if key := _faulty_key(parameters):
            raise store.damaged(f"cell {cell} has no valid {key}")
    return Results(store, cells)
