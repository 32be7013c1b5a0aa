import pytest

from planted.runtime import cgroups, cores
from planted.runtime.memory import available_memory

V2 = ("0::/job/step/task", "1 0 0:1 / {}/tree rw shared:4 - cgroup2 cgroup2 rw,nsdelegate")
V1 = (
    "4:memory:/job/step\n3:cpuset:/other\n2:cpu,cpuacct:/job/step\n0::/",
    "1 0 0:1 / {0}/memory rw - cgroup cgroup rw,memory\n2 0 0:2 / {0}/cpu rw - cgroup cgroup rw,cpu,cpuacct",
)
# A container with no namespace of its own sees the host's path, and has its own group mounted as the root.
V1_CONTAINER = (V1[0], V1[1].replace(" / ", " /job/step "))


def _memory(folder, version, limit):
    if version == 2:
        files = {"max": limit, "current": 400, "stat": "anon 100\nactive_file 100\ninactive_file 200"}
    else:
        files = {"limit_in_bytes": limit, "usage_in_bytes": 400, "stat": "inactive_file 1\ntotal_inactive_file 300"}
    return {f"{folder}/memory.{name}": text for name, text in files.items()}


def _quota(folder, quota):
    return {f"{folder}/cpu.cfs_quota_us": quota, f"{folder}/cpu.cfs_period_us": 100000}


@pytest.fixture
def machine(tmp_path, monkeypatch):
    def make(layout, files):
        for name, text in {"cgroup": layout[0], "mountinfo": layout[1].format(tmp_path), **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")

    monkeypatch.setattr(cgroups, "_PROCESS", tmp_path)
    monkeypatch.setattr(cores, "_quotas", cgroups.core_quotas)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(64), raising=False)
    return make


@pytest.mark.parametrize(
    ("layout", "files"),
    [
        (V2, _memory("tree", 2, 1000) | {"tree/cpu.max": "250000 100000"}),
        (
            V2,
            _memory("tree/job", 2, 1000)
            | _memory("tree/job/step", 2, 5000)
            | _memory("tree/job/step/task", 2, "max")
            | _memory("tree/other", 2, 500)
            | {"tree/job/cpu.max": "300000 100000", "tree/job/step/task/cpu.max": "max 100000"},
        ),
        (
            V1,
            _memory("memory/job", 1, 1000)
            | _memory("memory/job/step", 1, 2**63 - 4096)
            | _quota("cpu/job", 300000)
            | _quota("cpu/job/step", -1),
        ),
        (V1_CONTAINER, _memory("memory", 1, 1000) | _quota("cpu", 300000)),
    ],
)
def test_the_tightest_limit_above_the_process_binds_it(layout, files, machine):
    machine(layout, files)
    assert (available_memory(), cores.available_workers()) == (900, 3)


def test_without_control_groups_the_machine_is_the_limit(machine):
    assert available_memory() > 10**6 and cores.available_workers() == 64
