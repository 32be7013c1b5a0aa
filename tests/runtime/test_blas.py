import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import scipy.linalg  # noqa: F401  (It brings a second BLAS.)
from threadpoolctl import ThreadpoolController, threadpool_info

from planted.runtime import blas
from planted.runtime.blas import blas_threads, open_blas_limit


class PerThreadLibrary(threading.local):
    """As MKL, or OpenBLAS with OpenMP."""

    user_api, internal_api, prefix, filepath, num_threads = "blas", "mkl", "libmkl_rt", "/mock/libmkl_rt.so", 8

    def set_num_threads(self, count):
        self.num_threads = count

    def info(self, **_):
        return {key: getattr(self, key) for key in ("user_api", "internal_api", "prefix", "filepath", "num_threads")}


@pytest.fixture
def counts(monkeypatch):
    """What the calling thread sees, of the real libraries and of one whose limit is per thread."""
    libraries, mock = ThreadpoolController().select(user_api="blas"), PerThreadLibrary()
    libraries.lib_controllers.append(mock)
    monkeypatch.setattr(blas, "_libraries", lambda _: libraries)
    return lambda: (
        [pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"] + [mock.num_threads]
    )


def test_overlapping_blocks_on_two_threads_hold_the_limit_and_then_restore_it(counts):
    before, first, second = counts(), blas_threads(1), blas_threads(1)
    with ThreadPoolExecutor(1) as other:
        first.__enter__()
        other.submit(second.__enter__).result()
        assert set(counts()) == {1}
        first.__exit__(None, None, None)
        assert set(other.submit(counts).result()) == {1}
        other.submit(second.__exit__, None, None, None).result()
        assert counts() == before == other.submit(counts).result()


def test_the_lower_of_two_nested_limits_holds(counts):
    with blas_threads(2):
        outer = counts()
        with blas_threads(1), blas_threads(2):
            assert set(counts()) == {1}
        assert counts() == outer and outer[-1] == 2


def test_a_worker_can_join_the_limit_of_its_caller(counts):
    def work():
        with open_blas_limit():
            return counts()

    with ThreadPoolExecutor(1) as worker:
        with blas_threads(1):
            assert set(worker.submit(work).result()) == {1}
        assert worker.submit(work).result() == counts()


def test_a_thread_that_outlives_the_main_thread_may_set_a_limit():
    script = """
import threading
from planted.runtime.blas import blas_threads
import numpy, threadpoolctl
def late():
    threading.main_thread().join()
    with blas_threads(1):
        print(all(pool["num_threads"] == 1 for pool in threadpoolctl.threadpool_info()))
threading.Thread(target=late).start()
"""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment).strip() == b"True"
