"""The signals that ask a run to end: Ctrl-C, and those that batch schedulers, containers and closing terminals send."""

import math
import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType
from typing import Any

_TERMINATIONS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
_ECHO_SECONDS = 1.0  # `timeout`, shells and systemd each send two signals at once, and mean one.
_WATCH_SECONDS = 0.2


def in_main_thread() -> bool:
    """Whether this thread may set signal handlers."""
    return threading.current_thread() is threading.main_thread()


@contextmanager
def handling(number: int, handler: Any) -> Iterator[None]:
    """Within this block `handler` takes the signal."""
    previous = signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, previous)


def silence(descriptor: int) -> None:
    """Discard what is written to an open file that nobody reads any more."""
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), descriptor)


@contextmanager
def terminations_as_interrupts() -> Iterator[None]:
    """Within this block SIGTERM and SIGHUP do whatever Ctrl-C would do. One that is ignored, as by nohup, stays so."""
    terminals = [descriptor for descriptor in (1, 2) if os.isatty(descriptor)]
    last = -math.inf

    def forward(_: int, frame: FrameType | None) -> None:
        nonlocal last
        for descriptor in terminals:
            if not os.isatty(descriptor):  # It has hung up, and printing would fail before the files were written.
                silence(descriptor)
        if time.monotonic() - last > _ECHO_SECONDS:
            last, handler = time.monotonic(), signal.getsignal(signal.SIGINT)
            (handler if callable(handler) else signal.default_int_handler)(signal.SIGINT, frame)

    with ExitStack() as undo:
        if in_main_thread() and os.name == "posix":
            if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
                # A script's background job ignores Ctrl-C. Blocking it instead leaves a handler to forward to.
                blocked = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
                undo.callback(signal.pthread_sigmask, signal.SIG_SETMASK, blocked)
                undo.enter_context(handling(signal.SIGINT, signal.default_int_handler))
            for number in _TERMINATIONS:
                if signal.getsignal(number) == signal.SIG_DFL:
                    undo.enter_context(handling(number, forward))
        yield


def follow_driver(driver: int) -> None:
    """Make this worker process leave the signals to its driver, and end when that does, even by SIGKILL."""
    for number in (signal.SIGINT, *_TERMINATIONS):
        signal.signal(number, signal.SIG_IGN)

    def watch() -> None:
        import psutil

        while os.getppid() == driver and psutil.pid_exists(driver):  # Windows gives an orphan no new parent.
            time.sleep(_WATCH_SECONDS)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
