import errno
import importlib
import sys

import pytest

SOURCE = "from planted.runtime.jit import kernel\n@kernel\ndef double(x):\n    return 2 * x\n"


@pytest.fixture
def compiles(tmp_path, monkeypatch):
    """Call a kernel as a new process would, and say whether it had to be compiled."""
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "own_kernel.py").write_text(SOURCE)

    def call():
        double = importlib.import_module("own_kernel").double
        assert double(21) == 42
        del sys.modules["own_kernel"]
        return not double.stats.cache_hits

    return call


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: data[::-1]])
def test_a_damaged_cache_file_costs_one_compile(damage, compiles, tmp_path):
    assert [compiles(), compiles()] == [True, False]
    for file in list(tmp_path.glob("cache/*/*")):
        file.write_bytes(damage(file.read_bytes()))
        assert [compiles(), compiles()] == [True, False]


def test_a_full_disk_costs_a_compile(compiles, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.replace", full)
    assert [compiles(), compiles()] == [True, True]
