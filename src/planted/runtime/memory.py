"""Refusing work that does not fit in memory, before any of it is allocated."""

import math

import numpy as np
import psutil
from numpy.typing import DTypeLike

from planted.runtime import cgroups
from planted.runtime.jit import Array, kernel

_NEGLIGIBLE_BYTES = 1 << 24
_CACHE_LINE = 64


class NotEnoughMemory(ValueError, MemoryError):
    """Work was refused, with nothing allocated."""


def available_memory() -> int:
    """Bytes that this process may still allocate, within the machine, its control groups and its address space."""
    process = psutil.Process()
    room = [psutil.virtual_memory().available, *cgroups.memory_room()]
    if hasattr(process, "rlimit") and (cap := process.rlimit(psutil.RLIMIT_AS)[0]) != psutil.RLIM_INFINITY:
        room.append(cap - process.memory_info().vms)
    return max(0, min(room))


def require_memory(size: float, purpose: str) -> None:
    """Raise NotEnoughMemory unless `size` more bytes can be had for `purpose`."""
    if size > _NEGLIGIBLE_BYTES and size > (available := available_memory()):
        raise NotEnoughMemory(
            f"{purpose} needs {size / 1e9:,.2f} GB of memory, and {available / 1e9:,.2f} GB is available"
        )


def aligned_zeros(shape: tuple[int, ...], dtype: DTypeLike) -> Array:
    """Zeros that start on a cache line, so that no vector load straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    raw = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % _CACHE_LINE
    return raw[start : start + size].view(dtype).reshape(shape)


@kernel
def aligned(words: Array) -> Array:
    """For kernels: all but eight of some `words`, starting on a cache line."""
    start = -np.int64(words.ctypes.data) % _CACHE_LINE // 8
    return words[start : start + words.size - _CACHE_LINE // 8]
