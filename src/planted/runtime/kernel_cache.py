"""Compiled kernels on disk. A stale or damaged file, or a failed write, costs only a compile.

numba stamps a kernel by its own source file, though the kernels and constants of other files are compiled into it. Here
the stamp is the whole package's source. numba also trusts what it reads, and keeps an index that a failed write can
leave pointing at other code. Here each signature has one file, which begins with a checksum.
"""

import hashlib
import pickle
import secrets
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

_CHECKSUM_BYTES = hashlib.sha256().digest_size


def _package_stamp() -> bytes:
    package, digest = Path(__file__).parents[1], hashlib.sha256()
    for file in sorted(package.rglob("[!.]*.py")):
        digest.update(file.read_bytes())
    return digest.digest()


_PACKAGE_STAMP = _package_stamp()  # Now, so that an upgrade in mid-run does not pass its stamp to the old code.


class _Files:
    """One kernel's files, behind the interface of numba's `IndexDataCacheFile`."""

    def __init__(self, folder: str, name: str, own_stamp: Any) -> None:
        self._folder, self._name = Path(folder), name
        self._stamp = _PACKAGE_STAMP + repr((own_stamp, numba.__version__)).encode()

    def _path(self, key: Any) -> Path:
        """The name leaves out the code's hash, so that new code takes the place of old."""
        signature, processor, _ = key
        variant = repr((signature, processor, numba.config.BOUNDSCHECK)).encode()
        return self._folder / f"{self._name}.{hashlib.sha256(variant).hexdigest()[:16]}.nbc"

    def _checksum(self, payload: bytes) -> bytes:
        return hashlib.sha256(self._stamp + payload).digest()

    def load(self, key: Any) -> Any:
        with suppress(OSError):
            stored = self._path(key).read_bytes()
            if stored[:_CHECKSUM_BYTES] == self._checksum(payload := stored[_CHECKSUM_BYTES:]):
                stored_key, compiled = pickle.loads(payload)
                return compiled if stored_key == key else None
        return None

    def save(self, key: Any, compiled: Any) -> None:
        """Not through `replacing`: the checksum spares a wait for the disk."""
        payload, scratch = dumps((key, compiled)), self._folder / f".{secrets.token_hex(8)}.part"
        try:
            scratch.write_bytes(self._checksum(payload) + payload)
            scratch.replace(self._path(key))
        finally:
            scratch.unlink(missing_ok=True)


class KernelCache(FunctionCache):
    """The cache of one function. RuntimeError if no folder for it is writable."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = _Files(self.cache_path, self._impl.filename_base, self._impl.locator.get_source_stamp())

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """numba would first set up its compiler, which imports SciPy and takes 0.3 s.

        Compiled code needs only the allocator. The exception is the hash of a string, so no kernel may take one.
        """
        rtsys.initialize(target_context)
        return self._load_overload(sig, target_context)

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):
            super().save_overload(sig, data)
