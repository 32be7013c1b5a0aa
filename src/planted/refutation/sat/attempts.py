"""One attempt at a question, from the graph to the formula, through the solver, and back to a coloring or a proof."""

import base64
from dataclasses import dataclass
from typing import Any

import numpy as np

from planted.checker.encoding import MAX_ORDERED, MAX_PAIRS, Encoding
from planted.checker.proofs.lrat import MAX_BYTES, block_work
from planted.graph import Graph
from planted.refutation.sat.hosts import Call, in_a_child_process, in_this_process
from planted.refutation.sat.layout import tight_cliques, vertex_order
from planted.refutation.sat.trimming import trim
from planted.runtime.budget import Budget
from planted.runtime.effort import LONGEST_STEP, SECOND, SHORTEST_STEP, Steps
from planted.runtime.jit import Array
from planted.runtime.memory import require_memory
from planted.runtime.streams import derive
from planted.search.coloring.question import Answer

MAX_CLAUSES = 5_000_000
"""A larger formula is given up. The solver would need a gigabyte, and seconds before its first conflict."""

MAX_TRACE = MAX_BYTES
"""The search is given up when the solver has written this many bytes of proof, before trimming."""

_BYTES_PER_CLAUSE = 200  # In the solver, with its watches and the copies that it simplifies.
_ORDERED_PAST_CLIQUE = 32  # By then nearly every coloring has used all its colors.
_SMALL_FORMULA = 5000  # Clauses that load within a few milliseconds, for which the GIL can be spared.
_START_WORK = SECOND // 50  # Of a child process. A small formula is searched for as long before one is started.
_CELLS_PER_CALL = 1 << 15
_BYTES_PER_CALL = 1 << 23
_FEWEST_CONFLICTS = 50  # In one call.
# Each call restarts the search. An unbroken first descent this long completes large Latin squares that restarts do not.
_FIRST_DESCENT = 1000

# Fitted to the solver's time on formulas of a thousand to a million clauses.
_ADD_WORK, _CELL_WORK = 300, 20
_CONFLICT_WORK, _PROPAGATION_WORK, _TRACE_WORK = 4000, 100, 50
_CACHED_CLAUSES, _UNCACHED = 300_000, 3  # A larger formula misses the cache, and is up to so many times slower.
_CALL_WORK, _CALL_CLAUSE_WORK = 50_000, 10


@dataclass(frozen=True)
class Formula:
    """The clauses for a question whose vertices are taken in `order`, and the fields that tell the checker so."""

    order: Array
    encoding: Encoding
    blocks: list[Array]
    size: int
    fields: dict[str, Any]


def formulate(graph: Graph, colors: int, fixed: Array, key: int) -> Steps[Formula | None]:
    """The formula with the clique `fixed` at the first colors, or None if it is too large."""
    order = yield from vertex_order(graph, fixed, key)
    yield 100_000 + 60 * graph.edge_count + 5 * graph.n * colors
    encoding = Encoding(graph.subgraph(order), colors)
    yield from encoding.strike()
    # With a color that the clique lacks, a clique that uses all its colors would mean a larger one, and is unlikely.
    promising = len(fixed) == colors and encoding.lists.any(axis=1).all()
    cliques = (yield from tight_cliques(encoding)) if promising else []
    cliques = cliques[: np.searchsorted(np.cumsum([len(clique) * colors for clique in cliques]), MAX_PAIRS)]
    ordered = min(graph.n, MAX_ORDERED, len(fixed) + _ORDERED_PAST_CLIQUE)
    blocks, size = [], 0
    for block in encoding.clause_blocks(ordered, cliques):
        blocks.append(block)
        if (size := size + len(block)) > MAX_CLAUSES:
            return None
        yield block_work(block)
    fields = {
        "kind": "lrat",
        "vertices": order.tolist(),
        "colors": colors,
        "ordered": ordered,
        "clique_sizes": [len(clique) for clique in cliques],
        "cliques": [v for clique in cliques for v in clique.tolist()],
    }
    return Formula(order, encoding, blocks, size, fields)


def _with_steps(formula: Formula, derivation: bytes) -> dict[str, Any]:
    return formula.fields | {"steps": base64.b64encode(derivation).decode()}


def _load(call: Call, formula: Formula) -> Steps[None]:
    for block in formula.blocks:
        step = _CELLS_PER_CALL // (block.shape[1] + 1) + 1
        for start in range(0, len(block), step):
            piece = block[start : start + step]
            call("add", piece.tobytes(), len(piece))
            yield _CALL_WORK + _ADD_WORK * len(piece) + _CELL_WORK * piece.size


def _labels(call: Call, formula: Formula) -> Array:
    """A vertex with a long list may be given several colors, and then any of them will do."""
    variables = formula.encoding.variables
    true = np.zeros(variables.max(initial=0) + 1, bool)
    true[call("solution")] = True
    labels = np.empty(len(formula.order), np.int64)
    labels[formula.order] = true[variables].argmax(axis=1)
    return labels


def _proof(call: Call, formula: Formula, size: int) -> Steps[dict[str, Any] | None]:
    require_memory(4 * size, "the proof")
    raw = np.zeros(size, np.uint8)
    for start in range(0, size, _BYTES_PER_CALL):
        piece = np.frombuffer(call("proof", start, _BYTES_PER_CALL), np.uint8)
        raw[start : start + piece.size] = piece
        yield piece.size
    raw.flags.writeable = False  # As in the checker, so that the two share a compiled kernel.
    derivation = yield from trim(raw, formula.size)
    return _with_steps(formula, derivation) if derivation and len(derivation) <= MAX_BYTES else None


def _solve(call: Call, formula: Formula, allowed: int, longest_step: float, work_limit: float) -> Steps[Answer]:
    """Search for `allowed` conflicts, and then in steps that tend to `longest_step`.

    Their lengths come from counts alone, so every run is the same.
    """
    yield from _load(call, formula)
    searched, slowness = 0.0, min(_UNCACHED, 1 + formula.size / _CACHED_CLAUSES)
    while searched < work_limit:
        status, conflicts, propagations, size = call("search", allowed)
        total = slowness * (_CONFLICT_WORK * conflicts + _PROPAGATION_WORK * propagations) + _TRACE_WORK * size
        work, searched = total - searched, total
        if status > 0:
            return _labels(call, formula)
        if status == 0:
            yield work + _CALL_WORK + _CALL_CLAUSE_WORK * formula.size
        if size > MAX_TRACE:
            break
        if status < 0:
            return (yield from _proof(call, formula, size))
        allowed = max(_FEWEST_CONFLICTS, int(allowed * min(2, longest_step / (work + 1))))
    return None


def attempt(formula: Formula, budget: Budget, key: int) -> Steps[Answer]:
    """Search until the formula is solved or refuted, or the proof grows too long."""
    if (stuck := np.flatnonzero(~formula.encoding.lists.any(axis=1))).size:
        return _with_steps(formula, _citing(int(stuck[0]) + 1))
    seed = derive(key, "cadical") % 2**30
    if formula.size <= _SMALL_FORMULA:
        with in_this_process(seed) as call:
            answer = yield from _solve(call, formula, _FEWEST_CONFLICTS, 2 * SHORTEST_STEP, _START_WORK)
        if answer is not None:
            return answer
    require_memory(_BYTES_PER_CLAUSE * formula.size, "the solver")
    yield _START_WORK
    with in_a_child_process(seed, budget) as call:
        return (yield from _solve(call, formula, _FIRST_DESCENT, LONGEST_STEP, np.inf))


def _citing(clause: int) -> bytes:
    """The derivation of the empty clause from a clause of the formula that is empty already."""
    digits = [clause >> shift & 127 for shift in range(0, clause.bit_length(), 7)]
    return bytes([0, *(digit | 128 for digit in digits[:-1]), digits[-1], 0])
