"""The proof by clause learning: a derivation of the empty clause from the formula for a coloring."""

import base64
import math

import numpy as np

from planted.checker.derivations import check_derivation
from planted.checker.encoding import MAX_ORDERED, MAX_PAIRS, Encoding
from planted.checker.fields import Fields
from planted.checker.proofs.base import Proof
from planted.checker.verdict import Outcome
from planted.runtime.budget import Budget
from planted.runtime.effort import LONGEST_STEP, Steps
from planted.runtime.jit import Array

MAX_CLAUSES = 1 << 24
"""The most clauses in the formula."""

MAX_BYTES = 1 << 29
"""The longest derivation. With the limits on the formula, it keeps every position in the check below 2³¹."""


def block_work(block: Array) -> float:
    """The work of making one block of clauses."""
    return 40_000 + 8 * block.size


class Lrat(Proof):
    """There is no coloring with `colors` colors, since the formula for one has a refutation."""

    fault = "the check of the proof did not reach its end"

    def _read(self, fields: Fields) -> None:
        self.colors = fields.integer("colors", 0, self.n)
        self.ordered = fields.integer("ordered", 0, min(self.n, MAX_ORDERED))
        sizes = fields.integers("clique_sizes", 2, self.n)
        members = fields.integers("cliques", 0, self.n - 1)
        if members.size != sizes.sum():
            raise ValueError(f'"cliques" must have {sizes.sum()} entries, and has {members.size}')
        if members.size * self.colors > MAX_PAIRS:
            raise ValueError(f'the length of "cliques" times "colors" must be at most {MAX_PAIRS:,}')
        self.cliques = np.split(members, sizes.cumsum())[:-1]
        text = fields.text("steps")
        if len(text) > 4 * math.ceil(MAX_BYTES / 3):
            raise ValueError(f'"steps" must hold at most {MAX_BYTES:,} bytes')
        try:
            self.derivation = np.frombuffer(base64.b64decode(text, validate=True), np.uint8)
        except ValueError:
            raise ValueError('"steps" must be in base64') from None
        self.bound = self.colors + 1

    def formula(self) -> Steps[tuple[Encoding, list[Array]]]:
        """The encoding and its blocks of clauses; ValueError if the proof's fields allow none."""
        encoding = Encoding(self._subgraph(), self.colors)
        yield from encoding.strike()
        blocks, count = [], 0
        for block in encoding.clause_blocks(self.ordered, self.cliques):
            blocks.append(block)
            if (count := count + len(block)) > MAX_CLAUSES:
                raise ValueError(f"the formula must have at most {MAX_CLAUSES:,} clauses")
            yield block_work(block)
        return encoding, blocks

    def _follow(self) -> Steps[None]:
        encoding, blocks = yield from self.formula()
        yield from check_derivation(blocks, int(encoding.lists.sum()), self.derivation)

    def steps(self, budget: Budget, *, work_limit: float = math.inf) -> Steps[Outcome]:
        work = reported = 0.0
        try:
            for spent in self._follow():
                work += spent
                if work > work_limit or budget.exhausted:
                    return Outcome(False, [], work)
                if work - reported >= LONGEST_STEP / 4:
                    yield work - reported
                    reported = work
        except MemoryError:  # It is no fault of the proof, though it may be a ValueError too.
            raise
        except ValueError as error:
            self.fault = str(error)
            return Outcome(False, [], work)
        return Outcome(True, [], work)

    def check(self, budget: Budget, *, work_limit: float = math.inf, announce: bool = False) -> Outcome:
        steps = self.steps(budget, work_limit=work_limit)
        while True:
            budget.report("following the proof")
            try:
                next(steps)
            except StopIteration as end:
                return end.value
