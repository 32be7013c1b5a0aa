"""The SQLite file that holds trials. docs/experiments.md describes the format.

It keeps SQLite's default journal: a write-ahead log does not work on the network file systems of clusters.
"""

import errno
import json
import math
import os
import sqlite3
import weakref
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from planted import __version__
from planted.runtime.files import PathLike

APPLICATION_ID = int.from_bytes(b"PLNT")
VERSION = 1

_LOCK_SECONDS = 60
_PAGE = 4096
_RESULTS_DEPTH = 10  # A user's own method may describe its result with a list.
_TABLES = {
    "cells": "(id INTEGER PRIMARY KEY, parameters TEXT NOT NULL UNIQUE, rules TEXT NOT NULL)",
    "trials": "(cell INTEGER NOT NULL REFERENCES cells, trial INTEGER NOT NULL,"
    " graph_seed INTEGER NOT NULL, status TEXT NOT NULL, seconds REAL, success INTEGER, results TEXT NOT NULL,"
    " error TEXT, planted_version TEXT NOT NULL, PRIMARY KEY (cell, trial)) WITHOUT ROWID",
}
_SCHEMA = (
    *(f"CREATE TABLE IF NOT EXISTS {name} {columns}" for name, columns in _TABLES.items()),
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {VERSION}",
)
# SQLite lets any column hold any type.
_SOUND_TRIAL = (
    "typeof(trial) = 'integer' AND typeof(graph_seed) = 'integer' AND typeof(planted_version) = 'text'"
    " AND (typeof(seconds) = 'null' OR seconds BETWEEN -1e300 AND 1e300) AND IFNULL(success, 0) IN (0, 1)"
    " AND (typeof(error) = 'text' OR (error IS NULL AND status != 'failed')) AND status IN ('ok', 'timeout', 'failed')"
)


class Record(NamedTuple):
    """One trial as it is stored. `status` is ``ok``, ``timeout`` or ``failed``, and `results` is a JSON object."""

    trial: int
    graph_seed: int
    status: str
    seconds: float | None
    success: bool | None
    results: str
    error: str | None
    planted_version: str = __version__  # Of the process that makes the record, which may be a remote worker.

    def as_row(self, results: dict[str, Any]) -> dict[str, Any]:
        """The trial's own columns, given its `results` as read."""
        success = None if self.success is None else bool(self.success)
        head = {"trial": self.trial, "graph_seed": self.graph_seed, "status": self.status, "seconds": self.seconds}
        tail = {"error": self.error, "planted_version": self.planted_version}
        return {**head, "success": success, **results, **tail}


class Tally(NamedTuple):
    """The trials of one cell, added up. `successes` is None where the task has no goal."""

    trials: int
    successes: int | None
    timeouts: int
    failed: int
    mean_seconds: float | None


def _is_plain(value: Any, depth: int) -> bool:
    """Whether all numbers in `value` are finite, and its lists and objects nest at most `depth` deep."""
    if isinstance(value, list | dict):
        parts = value.values() if isinstance(value, dict) else value
        return depth > 0 and all(_is_plain(part, depth - 1) for part in parts)
    return not isinstance(value, float) or math.isfinite(value)


class Store:
    """An open store; in memory if `path` is None. No lock outlasts a call, so sweeps and readers can share the file."""

    def __init__(self, path: PathLike | None, *, create: bool = False) -> None:
        self.name = "memory" if path is None else os.fspath(path)
        if path is not None and not create and not Path(path).exists():
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), self.name)
        if path is not None and Path(path).exists() and not Path(path).is_file():
            raise self._foreign()
        with self._plain_errors():
            # An absolute path cannot be taken for one of SQLite's special names.
            place = ":memory:" if path is None else Path(path).absolute()
            self._connection = sqlite3.connect(
                place, timeout=_LOCK_SECONDS, isolation_level=None, check_same_thread=False
            )
        weakref.finalize(self, self._connection.close)
        self._query("PRAGMA schema_version")  # Undoes what a killed writer left half done.
        if create and (path is None or Path(path).stat().st_size == 0):
            with self._writing():
                for statement in _SCHEMA:
                    self._connection.execute(statement)
        if self._query("PRAGMA application_id") != [(APPLICATION_ID,)]:
            raise self._foreign()
        [(version,)] = self._query("PRAGMA user_version")
        if version != VERSION:
            raise ValueError(
                f"{self.name} is a store of version {version}, and this planted reads version {VERSION}: "
                "it needs a newer planted"
            )
        self._check_tables()

    def _check_tables(self) -> None:
        """A view or a trigger in a table's place could run forever. Those of a user's own analysis are welcome."""
        for name, columns in _TABLES.items():
            found = self._query("SELECT sql FROM sqlite_master WHERE lower(tbl_name) = ? AND type != 'index'", name)
            if found != [(f"CREATE TABLE {name} {columns}",)]:
                raise self.damaged(f"its table {name} is missing or has been altered")
        for cell, trial in self._query(f"SELECT cell, trial FROM trials WHERE ({_SOUND_TRIAL}) IS NOT 1 LIMIT 1"):
            raise self.damaged(f"trial {trial} of cell {cell} has a value of the wrong kind")

    def damaged(self, cause: object) -> ValueError:
        """The error for a store that planted cannot have written."""
        return ValueError(f"{self.name} is damaged: {cause}")

    def _object(self, text: Any, owner: str, depth: int = 1) -> dict[str, Any]:
        with suppress(ValueError, TypeError, RecursionError):
            found = json.loads(text)
            if isinstance(found, dict) and _is_plain(found, depth):
                return found
        raise self.damaged(f"{owner} does not hold a JSON object of plain values")

    def _foreign(self) -> ValueError:
        return ValueError(f"{self.name} is not a store made by planted sweep, and was left untouched")

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise OSError(f"{self.name}: {error}") from None
        except sqlite3.DatabaseError as error:
            is_foreign = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_NOTADB
            raise (self._foreign() if is_foreign else self.damaged(error)) from None

    def _query(self, statement: str, *values: Any) -> list[Any]:
        with self._plain_errors():
            return self._connection.execute(statement, values).fetchall()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with self._plain_errors(), self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield

    def register(self, cells: Iterable[dict[str, Any]], rules: Iterable[dict[str, Any]]) -> list[int]:
        """The id of each cell, given by its parameters. New ones are added, with the rules that led to them."""
        texts = [json.dumps(parameters) for parameters in cells]
        with self._writing():
            rows = zip(texts, map(json.dumps, rules), strict=True)
            self._connection.executemany("INSERT OR IGNORE INTO cells (parameters, rules) VALUES (?, ?)", rows)
        ids = dict(self._query("SELECT parameters, id FROM cells"))
        return [ids[text] for text in texts]

    def cells(self) -> dict[int, dict[str, Any]]:
        """The parameters and rules of every cell that has a trial, by id."""
        found = self._query("SELECT * FROM cells WHERE EXISTS (SELECT 1 FROM trials WHERE cell = id) ORDER BY id")
        return {
            cell: self._object(parameters, f"cell {cell}") | self._object(rules, f"cell {cell}")
            for cell, parameters, rules in found
        }

    def add(self, records: Iterable[tuple[int, Record]]) -> None:
        """Keep all these trials, each under its cell's id, or none. Only a failed trial is ever replaced."""
        with self._writing():
            self._connection.executemany(
                "INSERT INTO trials VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (cell, trial) DO UPDATE SET"
                " status = excluded.status, seconds = excluded.seconds, success = excluded.success,"
                " results = excluded.results, error = excluded.error, planted_version = excluded.planted_version"
                " WHERE status = 'failed'",
                ((cell, *record) for cell, record in records),
            )

    def missing(self, cell: int, trials: range, *, retry: bool) -> list[int]:
        """Those of `trials` that the cell lacks; with `retry`, also those that failed."""
        found = self._query(
            "SELECT trial FROM trials WHERE cell = ? AND trial >= ? AND trial < ? AND NOT (? AND status = 'failed')",
            *(cell, trials.start, trials.stop, retry),
        )
        return sorted(set(trials).difference(trial for (trial,) in found))

    def tally(self, cell: int, trials: int) -> Tally:
        """The totals of the cell's trials numbered below `trials`."""
        [totals] = self._query(
            "SELECT COUNT(*), SUM(success), COUNT(CASE status WHEN 'timeout' THEN 1 END),"
            " COUNT(CASE status WHEN 'failed' THEN 1 END), AVG(seconds) FROM trials WHERE cell = ? AND trial < ?",
            *(cell, trials),
        )
        return Tally(*totals)

    def versions(self, cells: Container[int], trials: int) -> set[str]:
        """The versions of planted that computed the trials of `cells` numbered below `trials`."""
        found = self._query("SELECT DISTINCT cell, planted_version FROM trials WHERE trial < ?", trials)
        return {version for cell, version in found if cell in cells}

    def rows(self, cell: int, trials: int) -> Iterator[dict[str, Any]]:
        """The cell's trials numbered below `trials`, in order, read a page at a time."""
        statement = f"SELECT * FROM trials WHERE cell = ? AND trial >= ? AND trial < ? ORDER BY trial LIMIT {_PAGE}"
        start = 0
        while page := self._query(statement, cell, start, trials):
            for record in (Record(*found[1:]) for found in page):
                yield record.as_row(
                    self._object(record.results, f"trial {record.trial} of cell {cell}", _RESULTS_DEPTH)
                )
            start = page[-1][1] + 1
