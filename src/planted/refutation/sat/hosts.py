"""Where the solver runs. CaDiCaL holds the GIL and cannot be interrupted, so a long search gets its own process."""

import marshal
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from tempfile import TemporaryFile
from typing import Any, TypeAlias

from planted.refutation.sat import cadical
from planted.runtime.budget import Budget

Call: TypeAlias = Callable[..., Any]
"""Calls the method of `Cadical` that its first argument names, with the other arguments."""

_POLL_SECONDS = 0.02


@contextmanager
def in_this_process(seed: int) -> Iterator[Call]:
    """A solver for calls of a millisecond or so."""
    with TemporaryFile() as trace, closing(cadical.Cadical(seed, trace.fileno())) as solver:
        yield lambda name, *arguments: getattr(solver, name)(*arguments)


def _start(seed: int) -> "subprocess.Popen[bytes]":
    """Start the server outside the terminal's process group: Ctrl-C is for the parent to handle."""
    import pysolvers

    with TemporaryFile() as trace:  # It has no name, and is gone once the child is.
        return subprocess.Popen(
            [sys.executable, "-I", "-S", cadical.__file__, os.path.dirname(pysolvers.__file__), str(seed)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=trace,
            process_group=None if os.name == "nt" else 0,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )


@contextmanager
def in_a_child_process(seed: int, budget: Budget) -> Iterator[Call]:
    """A solver that is ended as soon as `budget` runs out. A call to one that has ended raises OSError or EOFError."""
    child: Any = _start(seed)
    closed = threading.Event()

    def watch() -> None:
        while not (closed.wait(_POLL_SECONDS) or budget.exhausted):
            pass
        child.kill()

    def call(name: str, *arguments: Any) -> Any:
        child.stdin.write(marshal.dumps((name, arguments)))
        child.stdin.flush()
        return marshal.load(child.stdout)

    try:
        threading.Thread(target=watch, name="planted-sat-watch", daemon=True).start()
        yield call
    finally:
        closed.set()
        child.kill()
        with suppress(OSError):  # A request may be left in the buffer, with nobody to read it.
            child.stdin.close()
        child.stdout.close()
        child.wait()
