"""The sampler for dense graphs whose edges are independent given the vertices' labels.

A label is a word of bits. A row of the graph is painted in coats, 512 vertices at a time: each coat covers the
vertices whose label matches a pattern, and gives them edges with its own probability.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from planted.graph import Graph, bits
from planted.runtime.budget import Budget
from planted.runtime.jit import Array, kernel
from planted.runtime.memory import aligned_zeros
from planted.runtime.streams import derive, random_word
from planted.runtime.vectors import BLOCK, LANES, equal, load, lowest_bit, splat, store

_CERTAIN = np.uint64(2**64 - 1)
_ALL_LANES = 2**LANES - 1


class Coat(NamedTuple):
    """In row u, the vertices v with ``(label[u] ^ label[v] ^ offset) & care == 0`` are neighbors with this chance."""

    care: int
    offset: int
    chance: Fraction


@kernel
def _paint(
    rows: Array, labels: Array, planes: Array, spans: Array, coats: Array, key: int, start: int, stop: int, state: Array
) -> None:
    """Fill rows start..stop below the diagonal. Row u takes ``coats[spans[u, 0]:spans[u, 1]]``, in order."""
    words, depth = rows.shape[1], planes.shape[1]
    zero, one = splat(np.uint64(0)), np.uint64(1)
    for u in range(start, stop):
        stream = random_word(key, u)
        for i in range(4 * LANES):
            state[i] = random_word(stream, i)
        a, b, c, d = load(state, 0), load(state, LANES), load(state, 2 * LANES), load(state, 3 * LANES)
        for coat in range(spans[u, 0], spans[u, 1]):
            target = labels[u] ^ coats[coat, 1]
            for piece in range(u // BLOCK + 1):
                at = u * words + piece * LANES
                covered, care = ~zero, coats[coat, 0]
                while care:
                    bit = lowest_bit(care)
                    care &= care - one
                    wanted = splat((target >> np.uint64(bit) & one) - one)
                    covered &= load(planes, (piece * depth + bit) * LANES) ^ wanted
                edges, digits = load(rows, at) & ~covered, coats[coat, 2]
                if digits == _CERTAIN:
                    edges, digits = edges | covered, np.uint64(0)
                # Each vertex tosses coins until its first head, and takes the binary digit of the chance there.
                while digits and equal(covered, zero) != _ALL_LANES:
                    total = a + d  # xoshiro256++ (Blackman and Vigna, 2021), one stream a lane.
                    heads = ((total << splat(np.uint64(23))) | (total >> splat(np.uint64(41)))) + a
                    a, b, c, d = a ^ d ^ b, b ^ c ^ a, c ^ a ^ (b << splat(np.uint64(17))), d ^ b
                    d = (d << splat(np.uint64(45))) | (d >> splat(np.uint64(19)))
                    edges |= covered & heads & splat(np.uint64(0) - (digits >> np.uint64(63)))
                    covered &= ~heads
                    digits <<= one
                store(rows, at, edges)
        rows[u, u >> 6] &= (one << np.uint64(u & 63)) - one
        for w in range((u >> 6) + 1, (u // BLOCK + 1) * LANES):
            rows[u, w] = 0


def _bit_planes(labels: Array, depth: int) -> Array:
    """Bit b of the labels of 512 vertices at a time, as an array of shape (pieces, depth, LANES)."""
    flags = (labels >> np.arange(depth, dtype=np.uint64)[:, None] & np.uint64(1)).astype(bool)
    planes = aligned_zeros((bits.word_count(len(labels)) // LANES, depth, LANES), np.uint64)
    planes[:] = bits.pack(flags).reshape(depth, -1, LANES).swapaxes(0, 1)
    return planes


def draw_edges(labels: Array, kinds: Array, recipes: Sequence[Sequence[Coat]], key: int, budget: Budget) -> Graph:
    """The graph whose row u is painted with ``recipes[kinds[u]]``. Chances are met to within 2⁻⁶⁴."""
    rows = bits.zero_rows(len(labels))
    flat = [coat for recipe in recipes for coat in recipe]
    coats = np.array([(care, offset, min(int(chance * 2**64), 2**64 - 1)) for care, offset, chance in flat], np.uint64)
    ends = np.cumsum([0, *map(len, recipes)])
    spans = np.column_stack((ends[kinds], ends[kinds + 1]))
    labels = labels.astype(np.uint64)
    planes = _bit_planes(labels, max(1, *(coat.care.bit_length() for coat in flat)))
    stream = derive(key, "edges")

    def paint(start: int, stop: int) -> None:
        _paint(rows, labels, planes, spans, coats, stream, start, stop, np.empty(4 * LANES, np.uint64))

    budget.split(paint, len(rows), grain=bits.rows_per_piece(rows))
    bits.mirror_lower(rows, budget)
    return Graph(rows)
