"""Finding a cover by local search: swap one of the chosen sets for one that holds an uncovered vertex.

A vertex grows more urgent for as long as it is uncovered, which drives the search out of local optima (after Gao, Yao,
Weise and Li, 2015). Unlike a search that recolors one vertex at a time, it only ever sees good classes.
"""

import numpy as np

from planted.checker.set_lists import labels_from
from planted.graph import bits
from planted.refutation.price.lists import STEP
from planted.runtime.effort import Steps
from planted.runtime.jit import Array, kernel
from planted.runtime.streams import random_below

_COUNT, _OWNER, _URGENCY = range(3)  # Of a vertex: its chosen sets, the XOR of their places, and its urgency.
_SET, _LOSS, _SINCE, _REFUND = range(4)  # Of a place: its set, the urgency that it alone covers, and its last change.
_NEVER = 2**60


@kernel
def _toggle(members: Array, j: int, place: int, change: int, vertices: Array, places: Array) -> None:
    """Add set j at `place`, or with a `change` of −1 take it out."""
    for t in range(1, 1 + members[j, 0]):
        u = members[j, t]
        if vertices[u, _COUNT] == 1:
            places[vertices[u, _OWNER], _LOSS] -= vertices[u, _URGENCY]
        vertices[u, _COUNT] += change
        vertices[u, _OWNER] ^= place
        if vertices[u, _COUNT] == 1:
            places[vertices[u, _OWNER], _LOSS] += vertices[u, _URGENCY]


@kernel
def _best_swap(members: Array, holders: Array, ages: Array, vertices: Array, places: Array, move: int) -> tuple:
    """The set among `holders` and the place for it that leave the least urgency uncovered. Older sets win ties."""
    cheapest, least = 0, _NEVER
    for place in range(len(places)):
        key = places[place, _LOSS] if places[place, _SINCE] < move else _NEVER
        if key < least or (key == least and places[place, _SINCE] < places[cheapest, _SINCE]):
            cheapest, least = place, key
    best, best_place, best_change = holders[0], cheapest, 2 * _NEVER
    for j in holders:
        gain, place, loss = 0, cheapest, least
        for t in range(1, 1 + members[j, 0]):
            u = members[j, t]
            gain += vertices[u, _URGENCY] * (vertices[u, _COUNT] == 0)
            if vertices[u, _COUNT] == 1:
                owner = vertices[u, _OWNER]
                places[owner, _REFUND] += vertices[u, _URGENCY]
                if places[owner, _LOSS] - places[owner, _REFUND] < loss and places[owner, _SINCE] < move:
                    place, loss = owner, places[owner, _LOSS] - places[owner, _REFUND]
        for t in range(1, 1 + members[j, 0]):
            if vertices[members[j, t], _COUNT] == 1:
                places[vertices[members[j, t], _OWNER], _REFUND] = 0
        if ages[j] < move and (loss - gain < best_change or (loss - gain == best_change and ages[j] < ages[best])):
            best, best_place, best_change = j, place, loss - gain
    return best, best_place


@kernel
def _walk(table: tuple, state: tuple, key: int, move: int, work: int) -> int:
    """Go on from `move` for `work`. Return the next move, or −1 with a cover."""
    members, starts, holders = table
    ages, vertices, places = state
    uncovered = np.empty(len(vertices), np.int64)
    for place in range(len(places) if move == 0 else 0):
        _toggle(members, places[place, _SET], place, np.int64(1), vertices, places)
    while work > 0:
        move, count = move + 1, 0
        for u in range(len(vertices)):
            if vertices[u, _COUNT] == 0:
                uncovered[count] = u
                vertices[u, _URGENCY] += 1
                count += 1
        if count == 0:
            return -1
        v = uncovered[random_below(key, move, count)]
        j, place = _best_swap(members, holders[starts[v] : starts[v + 1]], ages, vertices, places, move)
        _toggle(members, places[place, _SET], place, np.int64(-1), vertices, places)
        _toggle(members, j, place, np.int64(1), vertices, places)
        ages[places[place, _SET]] = move + 1 + random_below(key + 1, move, 3)
        places[place, _SET], places[place, _SINCE] = j, move + 1
        work -= 100 + len(vertices) // 2 + len(places) + 4 * members.shape[1] * (starts[v + 1] - starts[v])
    return move


def by_swaps(sets: Array, n: int, colors: int, key: int, work: float) -> Steps[Array | None]:
    """Search for `colors` of the `sets` that cover the n vertices, and give up after about `work`."""
    holds = bits.unpack(sets, n)
    if not holds.any(axis=0).all():
        return None
    sizes = holds.sum(axis=1)
    members = np.zeros((len(sets), 1 + sizes.max()), np.uint16)  # A row is the size of a set and then its vertices.
    members[:, 0] = sizes
    members[:, 1:][np.arange(sizes.max()) < sizes[:, None]] = np.flatnonzero(holds) % n
    table = members, np.append(0, np.cumsum(holds.sum(axis=0))), np.flatnonzero(holds.T) % len(sets)
    vertices, places = np.zeros((n, 3), np.int64), np.zeros((colors, 4), np.int64)
    state, move = (np.zeros(len(sets), np.int64), vertices, places), 0
    vertices[:, _URGENCY], places[:, _SET] = 1, np.arange(colors) % len(sets)
    yield 3 * holds.size
    for _ in range(int(work / STEP)):
        if (move := _walk(table, state, key, move, STEP)) < 0:
            return labels_from(sets[places[:, _SET]], n)
        yield STEP
    return None
