import os
import signal

import pytest

from planted.runtime.budget import Budget
from planted.runtime.files import replacing
from planted.runtime.signals import handling, terminations_as_interrupts

pytestmark = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")


@pytest.fixture(params=["SIGTERM", "SIGHUP"])
def number(request):
    with handling(getattr(signal, request.param), signal.SIG_DFL):
        yield getattr(signal, request.param)


@pytest.mark.parametrize("on_ctrl_c", [signal.default_int_handler, signal.SIG_IGN])
def test_a_termination_and_its_echo_end_the_search_and_keep_the_result(number, on_ctrl_c):
    with handling(signal.SIGINT, on_ctrl_c):
        with terminations_as_interrupts(), Budget().interruptible() as budget:
            signal.raise_signal(number)
            signal.raise_signal(number)
        assert budget.stopped_by == "interrupt"
        assert (signal.getsignal(signal.SIGINT), signal.getsignal(number)) == (on_ctrl_c, signal.SIG_DFL)


def test_a_termination_leaves_no_scratch_file(number, tmp_path):
    with pytest.raises(KeyboardInterrupt), terminations_as_interrupts(), replacing(tmp_path / "out"):
        signal.raise_signal(number)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["SIGHUP", "SIGINT"])
def test_an_ignored_signal_stays_ignored(name):
    number = getattr(signal, name)
    with handling(number, signal.SIG_IGN), terminations_as_interrupts(), Budget().interruptible() as budget:
        signal.raise_signal(number)
    assert budget.stopped_by is None
