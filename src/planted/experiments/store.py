"""The SQLite file that holds trials. docs/experiments.md describes the format.

It keeps SQLite's default journal: a write-ahead log does not work on the network file systems of clusters.
"""

import errno
import json
import os
import sqlite3
import weakref
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from planted import __version__
from planted.runtime.files import PathLike

APPLICATION_ID = int.from_bytes(b"PLNT")
VERSION = 1

_LOCK_SECONDS = 60
_PAGE = 4096
_SCHEMA = (
    "CREATE TABLE IF NOT EXISTS cells (id INTEGER PRIMARY KEY, parameters TEXT NOT NULL UNIQUE, rules TEXT NOT NULL)",
    "CREATE TABLE IF NOT EXISTS trials (cell INTEGER NOT NULL REFERENCES cells, trial INTEGER NOT NULL,"
    " graph_seed INTEGER NOT NULL, status TEXT NOT NULL, seconds REAL, success INTEGER, results TEXT NOT NULL,"
    " error TEXT, planted_version TEXT NOT NULL, PRIMARY KEY (cell, trial)) WITHOUT ROWID",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {VERSION}",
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

    def as_row(self) -> dict[str, Any]:
        """The trial's own columns."""
        success = None if self.success is None else bool(self.success)
        head = {"trial": self.trial, "graph_seed": self.graph_seed, "status": self.status, "seconds": self.seconds}
        tail = {"error": self.error, "planted_version": self.planted_version}
        return {**head, "success": success, **json.loads(self.results), **tail}


class Tally(NamedTuple):
    """The trials of one cell, added up. `successes` is None where the task has no goal."""

    trials: int
    successes: int | None
    timeouts: int
    failed: int
    mean_seconds: float | None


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

    def _foreign(self) -> ValueError:
        return ValueError(f"{self.name} is not a store made by planted sweep, and was left untouched")

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise OSError(f"{self.name}: {error}") from None
        except sqlite3.DatabaseError as error:
            damaged = ValueError(f"{self.name} is damaged: {error}")
            raise (self._foreign() if error.sqlite_errorcode == sqlite3.SQLITE_NOTADB else damaged) from None

    def _query(self, statement: str, *values: Any) -> list[Any]:
        with self._plain_errors():
            return self._connection.execute(statement, values).fetchall()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with self._plain_errors(), self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield

    def register(self, cells: Iterable[dict[str, Any]], rules: Iterable[dict[str, str]]) -> list[int]:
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
        return {cell: json.loads(parameters) | json.loads(rules) for cell, parameters, rules in found}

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

    def records(self, cell: int, trials: int) -> Iterator[Record]:
        """The cell's trials numbered below `trials`, in order, read a page at a time."""
        statement = f"SELECT * FROM trials WHERE cell = ? AND trial >= ? AND trial < ? ORDER BY trial LIMIT {_PAGE}"
        start = 0
        while page := self._query(statement, cell, start, trials):
            yield from (Record(*found[1:]) for found in page)
            start = page[-1][1] + 1
