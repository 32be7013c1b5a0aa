"""The limits that Linux control groups put on this process, as containers and batch schedulers set them.

A limit on any group above the process's own binds it too. SLURM, for one, limits a job and runs it two groups deeper.
"""

import math
import os
from contextlib import suppress
from pathlib import Path, PurePosixPath

_PROCESS = Path("/proc/self")

# For versions 2 and 1: the limit, the amount in use, and the prefix of the statistics that count the groups below.
_MEMORY_FILES = (("memory.max", "memory.current", ""), ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_"))
_QUOTA_FILES = (("cpu.max",), ("cpu.cfs_quota_us", "cpu.cfs_period_us"))


def _folders(controller: str) -> list[Path]:
    """The folders of this process's groups, and of those above them, that may hold limits of `controller`."""
    try:
        groups, mounts = (os.fsdecode((_PROCESS / name).read_bytes()).splitlines() for name in ("cgroup", "mountinfo"))
    except OSError:  # Not Linux.
        return []
    # Version 2 has one tree for all controllers, listed under the empty name.
    own = {name: path for _, names, path in (line.split(":", 2) for line in groups) for name in names.split(",")}
    folders = []
    for line in mounts:
        _, _, _, root, mount_point, *_, kind, _, options = line.split(" ")
        if kind == "cgroup2" or (kind == "cgroup" and controller in options.split(",")):
            group = PurePosixPath(own.get("" if kind == "cgroup2" else controller, root))
            below = group.relative_to(root) if group.is_relative_to(root) else PurePosixPath()
            folders += [Path(mount_point, part) for part in (below, *below.parents)]
    return folders


def memory_room() -> list[int]:
    """The bytes left under each limit on memory. Cached files count as free, since Linux drops them on demand."""
    room = []
    for folder in _folders("memory"):
        for limit_file, usage_file, prefix in _MEMORY_FILES:
            with suppress(OSError, ValueError):  # The file is absent, or says "max", where there is no limit.
                limit, usage = (int((folder / name).read_text()) for name in (limit_file, usage_file))
                statistics = dict(line.split() for line in (folder / "memory.stat").read_text().splitlines())
                cached = sum(int(statistics.get(prefix + name, 0)) for name in ("active_file", "inactive_file"))
                room.append(limit - usage + cached)
    return room


def core_quotas() -> list[int]:
    """The cores' worth of time that each CPU quota allows, rounded up."""
    cores = []
    for folder in _folders("cpu"):
        for names in _QUOTA_FILES:
            with suppress(OSError, ValueError):
                quota, period = (int(word) for name in names for word in (folder / name).read_text().split())
                if quota > 0:  # Version 1 says -1 where there is no quota.
                    cores.append(math.ceil(quota / period))
    return cores
