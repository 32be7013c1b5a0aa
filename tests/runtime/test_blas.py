from concurrent.futures import ThreadPoolExecutor

import scipy.linalg  # noqa: F401  (It brings a second BLAS.)
from threadpoolctl import threadpool_info

from planted.runtime.blas import blas_threads


def counts():
    return [pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"]


def test_overlapping_blocks_on_two_threads_hold_the_limit_and_then_restore_it():
    before, first, second = counts(), blas_threads(1), blas_threads(1)
    with ThreadPoolExecutor(1) as other:
        first.__enter__()
        other.submit(second.__enter__).result()
        first.__exit__(None, None, None)
        assert set(counts()) <= {1}
        other.submit(second.__exit__, None, None, None).result()
    assert counts() == before
