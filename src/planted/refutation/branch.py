"""Method ``branch``: the checker's exhaustive search, which either rules out a number of colors or finds a coloring."""

import numpy as np

from planted.runtime.effort import Steps
from planted.search.coloring.question import Answer, Question


def by_branching(question: Question) -> Steps[Answer]:
    """The proof for the checker to try. It starts at the clique, which fixes that many colors."""
    yield from ()
    others = np.delete(np.arange(question.graph.n), question.clique)
    vertices = np.concatenate([question.clique, others]).tolist()
    return {"kind": "branch", "vertices": vertices, "colors": question.colors, "first": len(question.clique)}
