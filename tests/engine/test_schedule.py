"""The schedule, with made-up tasks whose work can be counted."""

import threading
from collections import Counter
from functools import partial

import numpy as np
import pytest

from planted import ErdosRenyi
from planted.engine.colorings import ColoringState
from planted.engine.schedule import Method, Schedule
from planted.runtime.budget import Budget
from planted.runtime.effort import SECOND
from planted.runtime.tasks import Need, Proposal, Until

STEP = SECOND // 1000


def fresh_state(effort=SECOND, **limits):
    graph = ErdosRenyi(12).sample(rng=0).graph
    return ColoringState(graph, Budget(**limits), effort, goal=None, labels=np.arange(12), found_by="a color each")


def run(state, methods, done=lambda: None):
    with Schedule(state, methods, 0) as schedule:
        return schedule.run(done)


def counting(name, steps, share=1, *, pays=False, **options):
    def task(state, _):
        while True:
            steps[name] += 1
            yield Proposal(lambda: 1, STEP) if pays and steps[name] % 4 == 0 else STEP

    return Method(name, task, lambda _: share, **options)


def test_work_is_divided_by_the_shares_and_ends_with_the_effort():
    steps = Counter()
    assert run(fresh_state(), [counting("a", steps, 3), counting("b", steps), counting("asleep", steps, 0)]) == "effort"
    assert steps == pytest.approx({"a": 750, "b": 250}, abs=3)


def test_a_task_that_pays_gets_more():
    steps = Counter()
    run(fresh_state(), [counting("idle", steps, 0.1), counting("pays", steps, 0.1, pays=True)])
    assert steps["pays"] > 1.5 * steps["idle"] > 0


def test_a_cheap_answer_comes_before_a_dear_step_is_started():
    state, started = fresh_state(), []

    def dear(*_):
        yield Need(SECOND / 4)
        started.append(True)

    steps = Counter()
    methods = [Method("dear", dear, lambda _: 10), counting("cheap", steps)]
    assert run(state, methods, lambda: "found" if steps["cheap"] >= 5 else None) == "found"
    assert not started and state.work < 20 * STEP


def test_proposals_are_applied_in_the_order_of_the_list_whichever_is_made_first():
    applied, second_is_made = [], threading.Event()

    def first(*_):
        assert second_is_made.wait(60)
        yield Proposal(lambda: applied.append("first") or 0)

    def second(*_):
        second_is_made.set()
        yield Proposal(lambda: applied.append("second") or 0)

    run(fresh_state(workers=2), [Method(task.__name__, task, lambda _: 1, start=0) for task in (first, second)])
    assert applied == ["first", "second"]


def test_tasks_that_have_ended_or_wait_for_nothing_have_converged():
    def waits(*_):
        yield Until(lambda: False)

    def ends(*_):
        yield STEP
        return True

    assert run(fresh_state(), [Method("waits", waits, lambda _: 1), Method("ends", ends, lambda _: 1)]) == "converged"


def test_a_task_that_runs_out_of_memory_is_left_out():
    def greedy(*_):
        yield STEP
        raise MemoryError

    steps = Counter()
    with pytest.warns(UserWarning, match="greedy was left out"):
        assert run(fresh_state(), [Method("greedy", greedy, lambda _: 1), counting("other", steps)]) == "effort"
    assert steps["other"] > 900


@pytest.mark.parametrize(("limits", "copies"), [({"time_limit": 3600, "workers": 16}, 8), ({"workers": 1}, 8)])
def test_copies_of_a_search_have_seeds_of_their_own(limits, copies):
    keys = set()

    def search(_, task):
        keys.add(task.key)
        while True:
            yield STEP

    state = fresh_state(**limits)
    run(state, [Method("search", search, lambda _: 1, copies=True)], partial(spent, state))
    assert len(keys) == copies


def spent(state):
    return "spent" if state.work >= SECOND else None


def test_the_state_refuses_what_the_checker_refuses():
    state = fresh_state()
    with pytest.raises(RuntimeError, match="the checker refused a coloring from a liar"):
        state.offer(np.arange(12) % 2, "a liar")

    def liar(state, _):
        assert not (yield from state.prove("liar", {"kind": "clique", "vertices": list(range(9))})).proved

    run(state, [Method("liar", liar, lambda _: 1)])
    assert (state.bound, state.colors) == (1, 12)
