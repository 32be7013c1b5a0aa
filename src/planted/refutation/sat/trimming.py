"""From CaDiCaL's binary LRAT to the checker's derivation, keeping only the clauses that the empty clause needs.

A record is ``a``, an identifier, literals, 0, hints, 0; or ``d``, identifiers, 0. Identifiers and hints are doubled.
CaDiCaL derives clauses while it is still being given the formula, and numbers both kinds from one counter, so the
formula's clauses have the identifiers that no record takes.
"""

import numpy as np

from planted.checker.derivations import read_number
from planted.runtime.effort import Steps
from planted.runtime.jit import Array, kernel

_ADDITION = ord("a")
_BYTES_PER_STEP = 1 << 23
_BYTE_WORK = 2


@kernel
def _past_zero(raw: Array, at: int) -> int:
    while at < raw.size and raw[at]:
        at += 1
    return at + 1


@kernel
def _index(raw: Array, at: int, places: Array) -> tuple[int, int]:
    """Note where some clauses' literals start. Return where to go on, and the empty clause's identifier once met."""
    stop = min(raw.size, at + _BYTES_PER_STEP)
    while at < stop:
        if raw[at] == _ADDITION:
            doubled, at = read_number(raw, at + 1)
            if not 0 < doubled < 2 * places.size or at >= raw.size:
                return raw.size, 0
            places[doubled >> 1] = at
            if raw[at] == 0:
                return at, doubled >> 1
            at = _past_zero(raw, at)
        at = _past_zero(raw, at)
    return at, 0


@kernel
def _mark(raw: Array, clause: int, places: Array, needed: Array) -> tuple[int, int]:
    """Mark the hints of some needed clauses, from `clause` down. Return the next clause, and the bytes read."""
    size = 0
    while clause > 0 and size < _BYTES_PER_STEP:
        if needed[clause] and places[clause]:
            doubled, at = read_number(raw, _past_zero(raw, np.int64(places[clause])))
            while 0 < doubled < 2 * clause:
                needed[doubled >> 1] = True
                doubled, at = read_number(raw, at)
            size += at - places[clause]
        clause -= 1
    return clause, size


@kernel
def _rewrite(raw: Array, places: Array, numbers: Array, out: Array) -> int:
    """Write the clauses at `places` to `out`, with their hints renumbered. Return the length."""
    size = 0
    for place in places:
        at = _past_zero(raw, np.int64(place))
        for i in range(place, min(at, raw.size)):
            out[size] = raw[i]
            size += 1
        doubled, at = read_number(raw, at)
        while 0 < doubled < 2 * numbers.size:
            number = numbers[doubled >> 1]
            while number >= 128:
                out[size] = number & 127 | 128
                number >>= 7
                size += 1
            out[size] = number
            size += 1
            doubled, at = read_number(raw, at)
        out[size] = 0
        size += 1
    return size


def trim(raw: Array, clause_count: int) -> Steps[bytes | None]:
    """The derivation in the bytes `raw`, from a formula of `clause_count` clauses. None if it has no empty clause."""
    places = np.zeros(clause_count + raw.size // 4 + 2, np.int32)
    at = last = 0
    while not last:
        if at >= raw.size:
            return None
        before = at
        at, last = _index(raw, at, places)
        yield at - before
    places = places[: last + 1]
    needed, clause = np.arange(last + 1) == last, last
    while clause:
        clause, size = _mark(raw, clause, places, needed)
        yield _BYTE_WORK * size
    kept = needed & (places > 0)
    numbers = np.where(places > 0, clause_count + kept.cumsum(), (places == 0).cumsum() - 1)
    places = places[kept]
    if (np.diff(places) <= 0).any():  # The pieces below rely on identifiers that rise through the file.
        return None
    cuts = np.flatnonzero(np.diff(places // _BYTES_PER_STEP)) + 1
    pieces = []
    for group, stop in zip(np.split(places, cuts), [*places[cuts].tolist(), raw.size], strict=True):
        out = np.empty(5 * (stop - int(group[0])) + 1, np.uint8)  # A hint of one byte may come to take five.
        pieces.append(out[: _rewrite(raw, group, numbers, out)].tobytes())
        yield 2 * _BYTE_WORK * len(pieces[-1])
    return b"".join(pieces)
