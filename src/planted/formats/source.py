"""Files as streams: standard input and output, compression, and text with line numbers for messages."""

import bz2
import gzip
import io
import lzma
import math
import os
import re
import sys
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import PurePath
from typing import Any, BinaryIO

from planted.formats.unpacking import unpacked
from planted.runtime.files import PathLike, replacing

BLOCK = 1 << 18
"""Bytes handled at once: few enough to stay in cache."""

_HEAD = 1 << 16
_LONGEST_LINE = 1 << 24
_SPARE_BYTES = 1 << 22  # For comments.
_USUAL_EXPANSION = 50  # Text that says anything seldom shrinks more.
_CONTROL = re.compile("[\x01-\x08\x0e-\x19]")

# Without a name and a time in its header, the same graph gives the same gzip file.
_PACKERS: dict[str, Callable[..., Any]] = {
    ".gz": lambda stream: gzip.GzipFile("", "wb", 6, stream, mtime=0),
    ".bz2": partial(bz2.open, mode="wb"),
    ".xz": partial(lzma.open, mode="wb"),
}


class FormatError(ValueError):
    """A file cannot be read, or could be read in two ways. The message has the path, the line and the cause."""


@dataclass(frozen=True, kw_only=True)
class Options:
    """What settles a file that could be read in two ways. See `read_graph`."""

    header: bool | None = None
    separator: str | None = None
    columns: tuple[int | str, int | str] | None = None
    encoding: str = "utf-8-sig"
    exact_names: bool = False
    any_count: bool = False
    zero_weights: str | None = None


def suffix_of(path: PathLike) -> str:
    """The last suffix of a path in lower case, not counting one for compression."""
    name = PurePath(os.fspath(path).lower())
    return (name.with_suffix("") if name.suffix in _PACKERS else name).suffix


class _Rewound(io.RawIOBase):
    """A stream with the bytes already taken from it put back, since a pipe cannot seek.

    If it is the content of the `packed` one, it may expand only to `allowance` and a usual multiple of that.
    """

    def __init__(self, head: bytes, rest: Any, packed: "_Rewound | None") -> None:
        self._head, self._rest, self._packed = io.BytesIO(head), rest, packed
        self.taken, self.allowance = 0, math.inf

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self._head.readinto(buffer) or self._rest.readinto(buffer)
        self.taken += size
        if self._packed and self.taken > self.allowance + _USUAL_EXPANSION * self._packed.taken:
            raise ValueError("the compressed file expands to far more than what it describes could need")
        return size


class Source:
    """An open input, to be read either as bytes from `stream` or as text.

    Attributes
    ----------
    head : bytes
        The start of the content, for telling its format.
    line : int
        How many lines of text have been consumed.
    """

    def __init__(self, name: str, stream: Any, options: Options, packed: "Source | None" = None) -> None:
        self.name, self.options, self.line = name, options, 0
        self.head = stream.read(_HEAD)
        self._raw: _Rewound = _Rewound(self.head, stream, packed._raw if packed else None)
        self.stream: io.BufferedReader[Any] = io.BufferedReader(self._raw)
        self._longest_line = _LONGEST_LINE
        self._unread: deque[str] = deque()

    def expect(self, size: int) -> None:
        """From now on refuse compressed content that expands far past `size` bytes, and allow a line that long."""
        self._raw.allowance = _SPARE_BYTES + size
        self._longest_line = _LONGEST_LINE + size

    def load(self) -> None:
        """Read it all into memory, before any is parsed, so that `expect` is applied at once."""
        self.stream = io.BufferedReader(io.BytesIO(b"".join(iter(partial(self.stream.read, BLOCK), b""))))

    def _decoded(self, stream: BinaryIO) -> io.TextIOWrapper:
        # Stray bytes pass, because they are harmless in a comment. Names are checked for them.
        try:
            return io.TextIOWrapper(stream, self.options.encoding, "surrogateescape")
        except LookupError:
            raise ValueError(f"encoding must name a text encoding, got {self.options.encoding!r}") from None

    @cached_property
    def text(self) -> io.TextIOWrapper:
        """The content as text, with every kind of line end turned into a newline."""
        return self._decoded(self.stream)

    def opening(self) -> str:
        """The start of the content as text, without consuming it."""
        return self._decoded(io.BytesIO(self.head)).read(_HEAD // 8)

    @property
    def is_short(self) -> bool:
        """Whether `opening` is all of the content."""
        return len(self.head) < _HEAD // 8

    def require_text(self) -> None:
        """Refuse content that is blank or is not text."""
        opening = self.opening()
        if self.is_short and not opening.strip():
            raise self.fault("the file is empty")
        binary = max(8 * opening.count("\0"), 25 * len(_CONTROL.findall(opening))) > len(opening)
        if binary or self.head.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
            raise self.fault("this is not UTF-8 text: save it as that, or name its encoding, as in --encoding utf-16")

    def fault(self, cause: str, line: int | None = None) -> FormatError:
        """The error to raise for `cause`, at `line` if there is one to name."""
        return FormatError(f"{self.name}{'' if line is None else f', line {line}'}: {cause}")

    def _rest_of_line(self) -> str:
        if len(text := self.text.readline(self._longest_line)) == self._longest_line:
            raise self.fault(f"a line is longer than {self._longest_line:,} characters")
        return text

    def lines(self) -> Iterator[str]:
        """Yield the lines that are left, keeping `line` up to date."""
        while text := self._unread.popleft() if self._unread else self._rest_of_line():
            self.line += 1
            yield text

    def unread(self, lines: list[str]) -> None:
        """Put back the lines last consumed."""
        self._unread.extendleft(reversed(lines))
        self.line -= len(lines)

    def blocks(self) -> Iterator[str]:
        """Yield what is left as in `block`, with `line` at the line before each."""
        while block := self.block():
            yield block
            self.line += block.count("\n")

    def block(self) -> str:
        """Some whole lines, the last with its newline too; empty at the end. The caller advances `line`."""
        text = "".join([*self._unread, self.text.read(BLOCK), self._rest_of_line()])
        self._unread.clear()
        return text + "\n" if text and text[-1] != "\n" else text


@contextmanager
def opened(path: PathLike, options: Options) -> Iterator[Source]:
    """Open a file, or standard input for ``-``, and decompress it if need be. Every ValueError within names it."""
    name = "standard input" if path == "-" else os.fspath(path)
    if path == "-" and sys.stdin is None:
        raise FormatError("standard input is closed")
    with ExitStack() as stack:
        source = Source(name, sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb")), options)
        content = unpacked(source.head, source.stream)
        try:
            yield Source(name, stack.enter_context(content), options, source) if content else source
        except FormatError:
            raise
        except ValueError as error:
            raise source.fault(str(error)) from None
        except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
            if content is None:
                raise
            raise source.fault(f"the compressed data is damaged or cut off ({error})") from None


@contextmanager
def created(path: PathLike) -> Iterator[BinaryIO]:
    """Open a file that is written whole or not at all, compressed if its suffix says so; standard output for ``-``."""
    pack = _PACKERS.get(PurePath(path).suffix.lower())
    with replacing(path) as stream, ExitStack() as stack:
        yield stack.enter_context(pack(stream)) if pack else stream
