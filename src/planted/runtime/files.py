"""Output files that are written whole or not at all."""

import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeAlias

PathLike: TypeAlias = str | os.PathLike[str]


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """Open a scratch file that takes the place of `path` only if the block finishes. ``-`` is standard output."""
    if path == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    if Path(path).exists() and not Path(path).is_file():  # A device or a pipe cannot be replaced.
        with open(path, "wb") as stream:
            yield stream
        return
    target = Path(path).resolve()
    scratch = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with open(scratch, "xb") as stream:
            if target.exists():
                shutil.copymode(target, scratch)
            yield stream
        os.replace(scratch, target)
    except OSError as error:
        if error.filename == str(scratch):
            error.filename = os.fspath(path)
        raise
    finally:
        scratch.unlink(missing_ok=True)
