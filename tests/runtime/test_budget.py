import signal
import threading
import time
import weakref

import numpy as np
import pytest

from planted.runtime.budget import Budget


@pytest.mark.parametrize("workers", [1, 3])
def test_map_keeps_order_and_can_nest(workers):
    budget = Budget(workers=workers)
    assert budget.map(lambda i: sum(budget.map(abs, [i, -i])), range(50)) == list(range(0, 100, 2))
    assert budget.split(lambda start, stop: (start, stop), 7, grain=3) == [(0, 3), (3, 6), (6, 7)]


def test_an_error_in_a_worker_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        Budget(workers=2).map(lambda i: 1 / i, range(-5, 5))


def test_the_halt_flag_rises_at_the_time_limit():
    budget = Budget(time_limit=0.05)

    def wait(_):
        while not budget.halt[0]:
            time.sleep(0.005)

    budget.map(wait, range(2))
    assert budget.stopped_by == "time_limit"


def test_a_share_ends_first():
    budget = Budget(time_limit=1000)
    assert budget.share(0).exhausted and not budget.exhausted
    assert 249 < budget.share(0.25).seconds_left <= 250
    assert Budget().share(0).seconds_left == np.inf


def test_the_first_interrupt_is_absorbed_and_the_second_is_not():
    with pytest.raises(KeyboardInterrupt), Budget().interruptible() as budget:
        part = budget.share(0.5)
        signal.raise_signal(signal.SIGINT)
        reasons = budget.stopped_by, part.stopped_by
        signal.raise_signal(signal.SIGINT)
    assert reasons == ("interrupt", "interrupt")
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


@pytest.mark.parametrize("options", [{"time_limit": -1}, {"time_limit": float("nan")}, {"workers": 0}])
def test_bad_limits_are_refused(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        Budget(**options)


def meet(budget, count):
    """The threads that run `count` calls, none of which ends until all have begun."""
    barrier = threading.Barrier(count, timeout=60)
    return set(budget.map(lambda _: (barrier.wait(), threading.get_ident())[1], range(count)))


def test_all_cores_are_used_by_default(monkeypatch):
    monkeypatch.setattr("planted.runtime.budget.available_workers", lambda: 5)
    assert len(meet(Budget(), 5)) == 5


def test_idle_workers_join_a_nested_batch():
    budget = Budget(workers=4)
    assert [len(threads) for threads in budget.map(lambda _: meet(budget, 4), [0])] == [4]


def test_a_nested_map_holds_nothing_while_the_other_workers_are_busy():
    budget, barrier = Budget(workers=2), threading.Barrier(2, timeout=60)

    def is_freed(_):
        barrier.wait()
        vector = np.zeros(3)
        held = [weakref.ref(each) for each in (vector, *budget.map(vector.__add__, range(2)))]
        del vector
        freed = all(each() is None for each in held)
        barrier.wait()
        return freed

    assert budget.map(is_freed, range(2)) == [True, True]
