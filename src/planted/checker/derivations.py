"""Checking that clauses follow by unit propagation, with the hints of an LRAT proof.

A derivation is a string of numbers, seven bits to a byte. Each step lists the literals of a new clause, a 0, its hints,
and a 0. The literal of variable x is 2x, and its negation 2x + 1. A hint is the number of an earlier clause, from 1.
Suppose that the new clause is false. Each hint but the last must then have exactly one literal that is not false, and
not yet true, which becomes true; the last must have none. So the clause is true wherever the earlier ones are.
"""

from collections.abc import Sequence

import numpy as np

from planted.runtime.effort import Steps
from planted.runtime.jit import Array, kernel
from planted.runtime.memory import require_memory

_CUT_OFF, _BAD_LITERAL, _BAD_HINT, _PADDED = -1, -2, -3, -4
_FAULTS = {
    _CUT_OFF: '"steps" ends before the empty clause, or has a malformed number',
    _BAD_LITERAL: 'a clause in "steps" repeats a variable, or has one that the formula lacks',
    _BAD_HINT: 'a clause in "steps" does not follow from its hints',
    _PADDED: '"steps" goes on after the empty clause',
}
_LOOKS_PER_STEP = 1 << 22
_LOOK_WORK = 3


@kernel
def read_number(data: Array, at: int) -> tuple:
    """The number that starts at `at`, low bits first, and where the next starts. −1 if it is cut off or too long."""
    number = np.int64(0)
    for shift in range(0, 35, 7):
        if at >= data.size:
            break
        byte = np.int64(data[at])
        at += 1
        number |= (byte & 127) << shift
        if byte < 128:
            return (-1 if shift and not byte else number), at
    return -1, at


@kernel
def _follow(data: Array, at: int, count: int, pool: Array, starts: Array, false_in: Array) -> tuple[int, int, int]:
    """Check some steps from `at` on. Return where the next starts, or a fault; the clauses; the literals looked at.

    Clause i is ``pool[starts[i - 1] : starts[i]]``. A literal is false while ``false_in`` holds the step's own number.
    """
    looks = 0
    while looks < _LOOKS_PER_STEP:
        step, end = count + 1, starts[count]
        literal, at = read_number(data, at)
        while literal > 0:
            if not 2 <= literal < false_in.size or false_in[literal] == step or false_in[literal ^ 1] == step:
                return _BAD_LITERAL, count, looks
            false_in[literal], pool[end] = step, literal
            end += 1
            literal, at = read_number(data, at)
        if literal < 0:
            return _CUT_OFF, count, looks
        unit = -1
        hint, at = read_number(data, at)
        while hint > 0:
            if hint > count or unit == 0:
                return _BAD_HINT, count, looks
            unit = 0
            for i in range(starts[hint - 1], starts[hint]):
                if false_in[pool[i]] != step:
                    if unit or false_in[pool[i] ^ 1] == step:
                        return _BAD_HINT, count, looks
                    unit = pool[i]
            false_in[unit ^ 1] = step  # With no unit this marks 1, which is no literal.
            looks += 2 + starts[hint] - starts[hint - 1]
            hint, at = read_number(data, at)
        if hint < 0 or unit != 0:
            return (_CUT_OFF if hint < 0 else _BAD_HINT), count, looks
        looks += end - starts[count]
        count, starts[step] = step, end
        if end == starts[step - 1]:
            return (0 if at == data.size else _PADDED), count, looks
    return at, count, looks


def check_derivation(blocks: Sequence[Array], variable_count: int, data: Array) -> Steps[None]:
    """Raise ValueError unless the bytes `data` derive the empty clause from the clauses in `blocks`, and end there."""
    count = sum(len(block) for block in blocks)
    given = sum(int(np.count_nonzero(block)) for block in blocks)
    derived = (data.size - int(np.count_nonzero(data))) // 2  # A step has two zero bytes, and a literal a byte too.
    require_memory(4 * (given + data.size + count + derived + 2 * variable_count), "the check of this proof")
    pool, starts = np.empty(given + data.size, np.int32), np.zeros(count + derived + 1, np.int32)
    filled = 0
    for block in blocks:
        literals, first = block[block != 0], starts[filled]
        pool[first : first + literals.size] = 2 * np.abs(literals) + (literals < 0)
        starts[filled + 1 : filled + 1 + len(block)] = first + np.count_nonzero(block, axis=1).cumsum()
        filled += len(block)
        yield 10_000 + 10 * block.size
    false_in, at = np.zeros(2 * variable_count + 2, np.int32), 0
    while True:
        at, count, looks = _follow(data, at, count, pool, starts, false_in)
        if at < 0:
            raise ValueError(_FAULTS[at])
        yield _LOOK_WORK * looks
        if at == 0:
            return
