"""Neighbor lists from edges in any order.

Writing each edge straight to its two lists would miss the cache twice an edge. So the edges are first dealt into a few
hundred buckets of consecutive vertices, and each bucket is then sorted within the cache.
"""

import numpy as np

from planted.graph.limits import check_limits
from planted.graph.neighbors import NeighborLists, starts_of
from planted.runtime.budget import Budget
from planted.runtime.jit import Array, kernel
from planted.runtime.memory import require_memory

_BUCKET_BITS = 9  # The ends of 512 buckets fit the second-level cache while they are filled.
_WIDEST_BITS = 16  # A vertex's place in its bucket is a uint16.
_ENDS_PER_BUCKET = 1 << 16  # Smaller buckets cost more in calls than they save.


@kernel
def _deal(pairs: Array, shift: int, cursors: Array, owners: Array, ends: Array) -> None:
    mask = (1 << shift) - 1
    for i in range(pairs.size):
        bucket = np.uint32(pairs[i] >> shift)
        at = np.uint64(cursors[bucket])
        cursors[bucket] += 1
        owners[at], ends[at] = pairs[i] & mask, pairs[np.uint64(i ^ 1)]


@kernel
def _merge_repeats(keys: Array, ends: Array, degrees: Array) -> int:
    """From sorted keys, owner · 2³² + end, write the distinct ends and count them by owner."""
    at, last = 0, -1
    for key in keys:
        ends[at] = key & 0xFFFFFFFF
        degrees[np.uint64(key >> 32)] += key != last
        at += key != last
        last = key
    return at


def sort_into_lists(n: int, blocks: list[Array], budget: Budget) -> NeighborLists:
    """The lists of the edges in `blocks`, int32 arrays u, v, u, v, ... with no loop. `blocks` is emptied on the way."""
    total = sum(map(len, blocks))
    require_memory(6 * total + 12 * n, f"a graph of {n:,} vertices and {total // 2:,} edges")
    bucket_bits = min(_BUCKET_BITS, (total // _ENDS_PER_BUCKET).bit_length())
    shift = min(_WIDEST_BITS, max(0, n.bit_length() - bucket_bits))
    buckets, quick = (n >> shift) + 1, total < _ENDS_PER_BUCKET
    counts = np.zeros((len(blocks), buckets), np.int64)
    counts[:] = budget.map(lambda block: np.bincount(block >> shift, minlength=buckets), blocks, quick=quick) or 0
    bounds = starts_of(counts.sum(axis=0))
    cursors = bounds[:-1] + counts.cumsum(axis=0) - counts
    owners, ends, degrees = np.empty(total, np.uint16), np.empty(total, np.int32), np.zeros(n, np.int32)

    def deal(index: int) -> None:
        pairs, blocks[index] = blocks[index], np.empty(0, np.int32)
        _deal(pairs, shift, cursors[index], owners, ends)

    def sort(bucket: int) -> Array:
        span = slice(bounds[bucket], bounds[bucket + 1])
        keys = np.left_shift(owners[span], 32, dtype=np.int64)
        keys |= ends[span]
        keys.sort()
        return ends[span][: _merge_repeats(keys, ends[span], degrees[bucket << shift :])]

    budget.map(deal, range(len(blocks)), quick=quick)
    blocks.clear()
    distinct, at = budget.map(sort, range(buckets), quick=quick), 0
    check_limits(n, sum(map(len, distinct)) // 2)
    for part in distinct:
        ends[at : at + len(part)] = part
        at += len(part)
    del distinct, part
    ends.resize(at, refcheck=False)  # In place, so that the repeats' memory goes back without a copy.
    return NeighborLists(starts_of(degrees), ends)
