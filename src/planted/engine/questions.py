"""The task that puts questions to a colorer or an exact method, and brings its answers back to the whole graph."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from planted.engine.colorings import ColoringState
from planted.runtime.tasks import Need, Proposal, Task, Turns, while_current
from planted.search.coloring.question import Decider, Question
from planted.search.coloring.recoloring import Recoloring, reduction_work
from planted.search.sets.degeneracy import core_clique
from planted.search.sets.walks import Walks, greedy_clique

Aim = Callable[[ColoringState], int]

_CLIQUE_SEARCH = 30  # The work of finding a hard part's own clique, for each of its n² pairs.


def one_fewer(state: ColoringState) -> int:
    """One color fewer than the best coloring has."""
    return state.colors - 1


def the_goal(state: ColoringState) -> int:
    """The number of colors asked for, if it is still open; else one fewer than the best coloring has."""
    return state.goal if state.goal and state.bound <= state.goal < state.colors else state.colors - 1


def the_bound(state: ColoringState) -> int:
    """The fewest colors that are not ruled out: the easiest to refute, and optimal if they suffice."""
    return max(state.bound, len(state.clique) - 1)


def _clique_of(state: ColoringState, task: Task, job: Recoloring, question: Question) -> Turns[np.ndarray]:
    """A large clique of a hard part: what it has of the state's, or else one of its own."""
    graph, wanted = question.graph, min(question.colors, len(state.clique))
    clique = np.flatnonzero(np.isin(job.vertices, state.clique))
    if len(clique) < wanted:
        clique = max(clique, core_clique(graph) if graph.sparse else greedy_clique(graph), key=len)
    if len(clique) < wanted and not graph.sparse:
        walks = Walks(graph, state.budget, task.next_key())
        while len(walks.best) < wanted and walks.work < _CLIQUE_SEARCH * graph.n**2:
            yield walks.step(wanted)
        clique = max(clique, walks.best, key=len)
    return clique[: question.colors]


def _ask(state: ColoringState, task: Task, job: Recoloring, decider: Decider, name: str, exact: bool) -> Turns[None]:
    """Have the job's open question answered, and propose the answer."""
    if (question := job.question) is None:
        yield Proposal(partial(state.answer, job, None, job.labels, "coloring in order of degree"))
        return
    vertices, clique = job.vertices, (yield from _clique_of(state, task, job, question)) if exact else question.clique
    answer = yield from decider(replace(question, key=task.next_key(), clique=clique))
    if isinstance(answer, dict):
        used = vertices[answer.pop("vertices")] if "vertices" in answer else vertices
        answer = next(iter((yield from state.prove(name, answer | state.naming(used))).counterexamples), None)
        if answer is not None:  # The checker's own search found a coloring, of the vertices as the proof lists them.
            answer = answer[np.argsort(used)]
    if answer is not None:
        yield Proposal(partial(state.answer, job, question, answer, name))


def asking(
    decider: Decider, name: str, aim: Aim, *, exact: bool = False
) -> Callable[[ColoringState, Task], Turns[None]]:
    """The task that asks `decider` whether `aim` colors suffice, and asks afresh whenever that question changes.

    An `exact` method is given a clique to start from.
    """

    def ask_until_stale(state: ColoringState, task: Task) -> Turns[None]:
        yield Need(reduction_work(state.graph) / 4)
        job = state.recoloring(colors := aim(state))
        question = job.question

        def current() -> bool:
            return aim(state) == colors and job.question is question

        yield reduction_work(state.graph) / 4  # The job is shared, and so is its cost.
        yield from while_current(current, _ask(state, task, job, decider, name, exact))

    def run(state: ColoringState, task: Task) -> Turns[None]:
        while True:
            yield from ask_until_stale(state, task)

    return run
