"""From real matrices and eigenvalue estimates to proofs in integers.

Bounds are integers, so a diagonal has slack: it may grow until the bound would change. Nearly all of it is used, and
it is what covers rounding and the error of the estimate. If that is not enough the check fails, and the next weaker
bound is tried.
"""

import math
from itertools import takewhile
from typing import Any

import numpy as np

from planted.checker.proofs.matrices import MAX_COORDINATE
from planted.checker.semidefinite import factoring_work, margin
from planted.engine.state import State
from planted.runtime.jit import Array
from planted.runtime.tasks import Need, Turns

_LARGEST_ENTRY = 2**22
_SLACK_USED = 0.9
_TRIES = 3


def _rounded(values: Array | float) -> list[int] | int:
    return np.rint(values).astype(np.int64).tolist()


def hoffman_proof(
    on_edges: Array | float, diagonal: float, vector: Array, largest: int = _LARGEST_ENTRY
) -> dict[str, Any]:
    """The fields of a proof of kind ``hoffman``, scaled so that no entry passes `largest`."""
    scale = largest / max(diagonal, np.abs(on_edges).max(initial=0))
    return {
        "kind": "hoffman",
        "diagonal": max(1, round(diagonal * scale)),
        "vector": _rounded(vector * (MAX_COORDINATE / np.abs(vector).max())),
        "on_edges": _rounded(on_edges * scale),
    }


def lovasz_proof(on_edges: Array | float, value: float, largest: int = _LARGEST_ENTRY) -> dict[str, Any]:
    """The fields of a proof of kind ``lovasz`` for a ratio just under `value`, from a matrix with −1 off the edges."""
    scale = max(1, int(largest / max(value, np.abs(on_edges).max(initial=0))))
    diagonal = max(1, math.ceil((value - 1) * scale) - 1)
    return {"kind": "lovasz", "diagonal": diagonal, "off_edges": scale, "on_edges": _rounded(on_edges * scale)}


def colors_within_reach(n: int, form: float, diagonal: float) -> int:
    """The bound that `offer_hoffman` will try first."""
    return math.ceil(1 + form / (diagonal * (1 + 2 * margin(n))))


def size_within_reach(n: int, diagonal: float) -> int:
    """The bound that `offer_lovasz` will try first."""
    return 1 + math.floor(max(0.0, diagonal) * (1 + 2 * margin(n)) + 1e-4)


def offer_hoffman(
    state: State, method: str, vertices: Array, on_edges: Array | float, vector: Array, form: float, diagonal: float
) -> Turns[None]:
    """Prove χ ≥ 1 + form/diagonal from a matrix W that is zero off the edges.

    W has least eigenvalue about −`diagonal`, and Rayleigh quotient `form` at `vector`.
    """
    first = colors_within_reach(len(vertices), form, diagonal)
    for bound in takewhile(state.improves, range(first, first - _TRIES, -1)):
        most = min(2 * diagonal, form / max(1e-9, bound - 2))
        chosen = diagonal + _SLACK_USED * (most - diagonal)
        yield Need(factoring_work(len(vertices)))
        yield from state.prove(method, hoffman_proof(on_edges, chosen, vector) | state.naming(vertices))


def offer_lovasz(state: State, method: str, vertices: Array, on_edges: Array | float, diagonal: float) -> Turns[None]:
    """Prove α ≤ 1 + diagonal, and so χ ≥ n/α, from a matrix with −1 off the edges and least eigenvalue −`diagonal`."""
    first = size_within_reach(len(vertices), diagonal)
    for size in range(first, first + _TRIES):
        if state.improves(state.bound_from_size(len(vertices), size)):
            yield Need(factoring_work(len(vertices)))
            yield from state.prove(method, lovasz_proof(on_edges, size + 1) | state.naming(vertices))
