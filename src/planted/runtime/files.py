"""Output files that are written whole or not at all."""

import errno
import os
import secrets
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeAlias

PathLike: TypeAlias = str | os.PathLike[str]

_STDOUT = 1
_MOST_LINKS = 40  # As on Linux.


def _descriptor(path: PathLike) -> int | None:
    """The open file of this process that `path` stands for, as /dev/stdout and /dev/fd/3 do."""
    tables = {os.path.realpath(table) for table in ("/dev/fd", "/proc/self/fd", "/proc/thread-self/fd")}
    place = Path(path)
    for _ in range(_MOST_LINKS):
        if place.name.isdecimal() and os.path.realpath(place.parent) in tables:
            return int(place.name)
        if not place.is_symlink():
            break
        place = place.parent / place.readlink()
    return None


def is_stdout(path: PathLike | None) -> bool:
    """Whether `path` is ``-``, or another name for standard output."""
    return path is not None and (path == "-" or _descriptor(path) == _STDOUT)


def is_replaceable(path: PathLike) -> bool:
    """Whether `path` is a regular file or a new one, so that a second write takes the place of the first."""
    if path == "-" or _descriptor(path) is not None:
        return False
    try:
        return stat.S_ISREG(os.stat(path).st_mode)
    except FileNotFoundError:
        return True


def check_writable(path: PathLike) -> None:
    """Raise OSError if `replacing` would find no place for its scratch file. Links are followed."""
    folder = Path(os.path.realpath(path)).parent
    if is_replaceable(path) and not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise OSError(errno.EACCES, f"{folder} is not a writable folder", os.fspath(path))


@contextmanager
def _through_scratch(target: Path, scratch: Path) -> Iterator[BinaryIO]:
    try:
        with open(scratch, "xb") as stream:
            if target.exists():
                shutil.copymode(target, scratch)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())  # Or a power cut could leave an empty file in place of the old one.
        os.replace(scratch, target)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """Open a scratch file that takes the place of `path` only if the block finishes.

    Devices, pipes and open files such as /dev/stdout are written as they stand. ``-`` is standard output.
    """
    if path == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    target = Path(os.path.realpath(path))
    scratch = target.parent / f".{secrets.token_hex(8)}.part"
    try:
        if (descriptor := _descriptor(path)) is not None:
            sys.stdout.flush()
            with open(descriptor, "wb", closefd=False) as stream:  # Opening it by name would empty a log.
                yield stream
        else:
            with _through_scratch(target, scratch) if is_replaceable(path) else open(path, "wb") as stream:
                yield stream
    except OSError as error:
        if error.errno is not None and error.filename in (None, str(scratch)):
            error.filename = os.fspath(path)
        raise
