"""Giving out the results of a run so that none is lost: not to a failed write, to Ctrl-C, or to SIGKILL."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Generic, TypeVar

Result = TypeVar("Result")

_SAVING_SECONDS = 2.0
_INTERRUPTED = 130


class Outputs(Generic[Result]):
    """The files that a result goes to: a function for each path that writes it. A path of None was not asked for."""

    def __init__(self, *writers: tuple[str | None, Callable[[Result, str], None]]) -> None:
        self._writers = {path: write for path, write in writers if path}

    @property
    def take_stdout(self) -> bool:
        """Whether one of them is standard output, so that the summary must go to stderr."""
        from planted.runtime.files import is_stdout

        return any(map(is_stdout, self._writers))

    @contextmanager
    def kept_current(self, *paths: str | None) -> Iterator[Callable[[Result], None] | None]:
        """An ``on_improvement=`` callback whose latest result is written to `paths` every few seconds."""
        from planted.runtime.files import is_replaceable

        writers = {path: self._writers[path] for path in paths if path and is_replaceable(path)}
        if not writers:
            yield None
            return
        latest: list[Result] = []
        ended = threading.Event()

        def save() -> None:
            while not ended.wait(_SAVING_SECONDS):
                if latest:
                    result = latest.pop()
                    for path, write in writers.items():
                        with suppress(OSError, ValueError, MemoryError):  # The last write reports what still fails.
                            write(result, path)

        def keep(result: Result) -> None:
            latest[:] = [result]

        saver = threading.Thread(target=save)
        saver.start()
        try:
            yield keep
        finally:
            ended.set()
            saver.join()

    def deliver(self, result: Result, show: Callable[[set[str]], None]) -> None:
        """Write every file, and `show` the result with the paths that were written. Only then is a failure raised."""
        written, failures = set(), []
        for path, write in self._writers.items():
            try:
                write(result, path)
                written.add(path)
            except (OSError, ValueError, MemoryError) as error:
                if isinstance(error, OSError) and not error.filename:
                    error.filename = path
                failures.append(error)
        show(written)
        if failures:
            raise failures[0]


def timeline(result: Any) -> dict[str, Any]:
    """The fields of ``--json`` that say when."""
    history = [moment | {"seconds": round(moment["seconds"], 6)} for moment in result.history]
    return {"seconds": round(result.seconds, 6), "history": history}


def for_each(graphs: Iterable[Any], run: Callable[[Any], tuple[bool, str]]) -> int:
    """The exit status of `run` on every graph. It says whether its goal was missed, and what stopped it.

    Ctrl-C on the only graph is an ordinary end with a result. On one of many it cuts the output short.
    """
    graphs, missed = iter(graphs), False
    for number, graph in enumerate(graphs):
        short, stopped_by = run(graph)
        missed |= short
        if stopped_by == "interrupt" and (number or next(graphs, None) is not None):
            return _INTERRUPTED
    return int(missed)
