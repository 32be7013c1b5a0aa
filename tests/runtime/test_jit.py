import errno
import importlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import planted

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


def _flip_a_bit(data):
    middle = len(data) // 2
    return data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :]


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[: len(data) // 2], _flip_a_bit])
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


def test_a_kernel_is_compiled_again_when_only_the_file_that_it_calls_has_changed(tmp_path):
    package = shutil.copytree(Path(planted.__file__).parent, tmp_path / "planted", ignore=lambda *_: ["__pycache__"])
    (package / "caller.py").write_text("from planted.callee import *\n@kernel\ndef call(x):\n    return double(x)\n")
    script = "from planted.caller import call; print(call(21), len(call.stats.cache_hits))"
    environment, printed = os.environ | {"PYTHONPATH": str(tmp_path)}, []
    for factor in "223":
        if not printed or factor == "3":
            (package / "callee.py").write_text(SOURCE.replace("2", factor))
        printed.append(subprocess.check_output([sys.executable, "-B", "-c", script], env=environment).split())
    assert printed == [[b"42", b"0"], [b"42", b"1"], [b"63", b"0"]]


def test_a_cached_kernel_that_allocates_runs_without_the_compiler(tmp_path):
    (tmp_path / "own_kernel.py").write_text("import numpy as np\n" + SOURCE.replace("2 * x", "np.full(2, 2 * x)[1]"))
    script = "import sys, own_kernel; print(own_kernel.double(21), 'scipy.linalg' in sys.modules)"
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])}
    printed = [subprocess.check_output([sys.executable, "-c", script], env=environment).split() for _ in range(2)]
    assert printed == [[b"42", b"True"], [b"42", b"False"]]
