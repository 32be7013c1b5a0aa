"""Tabu runs from a near miss, two side by side."""

from planted.runtime.effort import SECOND, SHORTEST_STEP
from planted.runtime.jit import Array
from planted.runtime.streams import derive
from planted.runtime.tasks import Need, Turns
from planted.search.coloring.question import Answer, Question
from planted.search.coloring.tabu import TabuRun, affordable, tabu_search

SHORT_TENURE = 10
"""The usual tenure of tabu search for coloring."""

LONGEST_RUN = SECOND // 4
"""The most work in one call of the search. A longer run goes on from where the last call stood."""

_GROWTH = 3  # Each attempt is this many times as long as the last.


def run_pair(
    question: Question, starts: list[Array], key: int, *, length: int, tenures: tuple[int, int]
) -> list[TabuRun]:
    """Run tabu search on two colorings."""
    graph, colors, budget = question.graph, question.colors, question.budget
    return budget.map(
        lambda i: tabu_search(graph, starts[i], colors, budget, derive(key, i), work=length, tenure=tenures[i]),
        range(2),
        quick=length < SHORTEST_STEP // 4,
    )


def repair(question: Question, key: int, *, length: int) -> Turns[Array | None]:
    """Two runs of `length` from the question's start, one with a short tenure and one with a longer."""
    starts, tenures = [question.start] * 2, (SHORT_TENURE, 3 * SHORT_TENURE)
    for done in range(0, length, LONGEST_RUN):
        runs = run_pair(question, starts, derive(key, done), length=min(length - done, LONGEST_RUN), tenures=tenures)
        if solved := [run.best for run in runs if run.conflicts == 0]:
            return solved[0]
        yield sum(run.work for run in runs)
        starts = [run.last for run in runs]
    return None


def by_repair(question: Question) -> Turns[Answer]:
    """Ever longer repairs. They mend a planted coloring, and in a large graph they give one time to emerge."""
    found, length = None, SHORTEST_STEP + question.graph.n**2 // 4
    while found is None and affordable(question.graph, question.start, question.colors):
        yield Need(min(length, LONGEST_RUN))
        found = yield from repair(question, derive(question.key, length), length=length)
        length *= _GROWTH
    return found
