import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

import planted


@pytest.fixture
def sweep():
    """`planted.sweep` on threads of this process, which spares starting workers."""
    with ThreadPoolExecutor(2) as executor:
        yield partial(planted.sweep, executor=executor, workers=2)


@pytest.fixture
def untimed():
    return lambda results: [{**row, "seconds": None} for row in results.rows()]


@pytest.fixture
def wait_until():
    def wait(condition):
        deadline = time.monotonic() + 120
        while not (value := condition()):
            assert time.monotonic() < deadline
            time.sleep(0.02)
        return value

    return wait
