"""The number of cores that this process may use."""

import os
from functools import cache

from planted.runtime import cgroups

_quotas = cache(cgroups.core_quotas)  # Every budget asks, and reading them takes as long as a small search.


def available_workers() -> int:
    """The cores that this process may run on, or fewer if a container or a batch job has a CPU quota."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([allowed, *_quotas()])
