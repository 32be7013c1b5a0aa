"""Runs that can be watched, stopped and continued, and that use the workers and the work as the manual says."""

import subprocess
import sys
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from oracles import conflicts

from planted import ErdosRenyi, PlantedColoring, clique_bound, find_cliques, lower_bound, recover, solve, verify
from planted.engine.schedule import Schedule, _Runner
from planted.runtime.budget import Budget
from planted.runtime.effort import SECOND

RANDOM = ErdosRenyi(150).sample(rng=0).graph


@pytest.fixture
def work(monkeypatch):
    """The work that had been done at the end of each schedule."""
    done, leave = [], Schedule.__exit__
    monkeypatch.setattr(Schedule, "__exit__", lambda self, *_: (done.append(self._state.work), leave(self))[1])
    return done


def test_a_long_time_limit_is_not_spent_once_the_bounds_meet(work):
    assert solve(ErdosRenyi(50).sample(rng=0).graph, time_limit=3600).stopped_by == "optimal"
    assert 0 < work[0] < SECOND / 10


def test_effort_only_scales_the_work(work):
    results = [solve(RANDOM, effort=effort) for effort in (0.049, 0.05, 0.1)]
    assert work[1] / work[0] == pytest.approx(1, abs=0.15) and work[2] / work[1] == pytest.approx(2, abs=0.4)
    assert {result.bound_method for result in results} == {"weights"}


@pytest.mark.parametrize("graph", [RANDOM, nx.random_geometric_graph(300, 0.3, seed=1), nx.mycielski_graph(6)])
def test_without_a_time_limit_the_workers_change_nothing(graph):
    one, *others = (solve(graph, effort=0.05, workers=workers) for workers in (1, 2, 5))
    for other in others:
        assert np.array_equal(one.labels, other.labels) and one.certificate == other.certificate


def test_sixteen_workers_are_all_fed(monkeypatch):
    """Every copy of the leading search takes its turn in one round, and each hands a pair of runs to the workers."""
    rounds, real = [], Budget.map

    def counting(self, function, items, *, quick=False):
        items = list(items)
        if function is _Runner.take_turn:
            rounds.append(0)
        elif not quick:
            rounds[-1] += len(items)
        if rounds and rounds[-1] >= 16:
            self.interrupt()
        return real(self, function, items, quick=True)

    monkeypatch.setattr(Budget, "map", counting)
    graph = ErdosRenyi(80).sample(rng=0).graph
    assert recover(graph, method="tabu", time_limit=20, workers=16).stopped_by == "interrupt"


def test_the_history_and_the_callback_see_each_improvement():
    seen = []
    solution = solve(RANDOM, effort=0.05, on_improvement=seen.append)
    bounds = [(moment["colors"], moment["lower_bound"]) for moment in solution.history]
    assert bounds == [(each.colors, each.lower_bound) for each in seen] and len(bounds) > 3
    assert bounds[-1] == (solution.colors, solution.lower_bound)
    assert all(a != b and a[0] >= b[0] and a[1] <= b[1] for a, b in pairwise(bounds))
    assert (
        sorted(times := [moment["seconds"] for moment in solution.history]) == times and times[-1] <= solution.seconds
    )
    assert all(conflicts(RANDOM, each.labels) == 0 and verify(RANDOM, each.certificate) for each in seen)


@pytest.mark.parametrize("function", [solve, recover, lower_bound, clique_bound, find_cliques])
def test_a_callback_that_returns_true_ends_the_run(function):
    result = function(RANDOM, time_limit=3600, on_improvement=lambda so_far: len(so_far.history) == 2)
    assert result.stopped_by == "interrupt" and len(result.history) == 2


def test_the_progress_line_shows_both_bounds():
    stages = []
    solution = solve(RANDOM, effort=0.05, progress=lambda stage, *_: stages.append(stage))
    assert stages[-1] == f"colored with {solution.colors}; at least {solution.lower_bound} needed"


def test_a_run_goes_on_from_its_start():
    first = solve(RANDOM, effort=0.05)
    assert solve(RANDOM, time_limit=0).colors > first.colors
    for start in (first, first.labels, first.coloring, first.classes):
        assert solve(RANDOM, start=start, time_limit=0).colors == first.colors
    with pytest.raises(ValueError, match="start must be a solution"):
        solve(RANDOM, start=np.zeros(RANDOM.n, int))


def test_peeling_heeds_the_seed(work):
    graph = PlantedColoring(600, 40).sample(rng=0).graph
    assert {recover(graph, method="beam", rng=seed).colors for seed in (0, 1, 0)} == {40}
    assert work[0] == work[2] != work[1]


def test_a_thread_that_outlives_the_main_thread_can_solve():
    script = """
import threading, planted
def late():
    threading.main_thread().join()
    print(planted.solve(planted.PlantedColoring(300, 8).sample(rng=0).graph, workers=2).colors)
threading.Thread(target=late).start()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=300)
    assert (done.stdout, done.stderr) == ("8\n", "")
