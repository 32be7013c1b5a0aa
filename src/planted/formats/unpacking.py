"""Compressed input, read to its end or refused."""

import bz2
import gzip
import io
import lzma
from collections.abc import Callable
from typing import Any

_CHUNK = 1 << 16
_BZIP2 = tuple(b"BZh%d%s" % (level, mark) for level in range(1, 10) for mark in (b"1AY&SY", b"\x17rE8P"))


class _Streams(io.RawIOBase):
    """All the streams of a bzip2 or xz file. `bz2.open` and `lzma.open` silently stop at padding or at damage."""

    def __init__(self, packed: Any, decompressor: Callable[[], Any]) -> None:
        self._packed, self._new, self._current = packed, decompressor, decompressor()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        unpacked = b""
        while not unpacked:
            data = b""
            if self._current.eof:
                data = self._current.unused_data
                while not (data := data.lstrip(b"\0")):
                    if not (data := self._packed.read(_CHUNK)):
                        return 0
                self._current = self._new()
            elif self._current.needs_input and not (data := self._packed.read(_CHUNK)):
                raise EOFError("it ends before its end mark")
            unpacked = self._current.decompress(data, len(buffer))
        buffer[: len(unpacked)] = unpacked
        return len(unpacked)


def unpacked(head: bytes, packed: Any) -> Any:
    """The content of a stream that starts with `head`, or None if it is not compressed."""
    if head.startswith(b"\x1f\x8b"):
        return gzip.open(packed)
    if head.startswith(b"\xfd7zXZ\0"):
        return io.BufferedReader(_Streams(packed, lzma.LZMADecompressor))
    return io.BufferedReader(_Streams(packed, bz2.BZ2Decompressor)) if head.startswith(_BZIP2) else None
