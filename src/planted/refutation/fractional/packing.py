"""The linear program of the fractional chromatic number: the heaviest weights under which no listed set passes 1.

It is solved by Mehrotra's interior-point method, and only roughly. Weights from the interior change far less from one
list of sets to the next than the vertices that the simplex method visits, so far fewer rounds are needed.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import LinAlgError, cho_factor, cho_solve
from scipy.sparse import csr_array

from planted.runtime.budget import Budget
from planted.runtime.jit import Array, kernel

_MOST_STEPS = 40


@kernel
def _add_squares(starts: Array, members: Array, scales: Array, out: Array) -> None:
    """Add Σ scale · 1_S 1_Sᵀ over the sets S, whose members are in order, to the lower triangle of `out`."""
    for s in range(scales.size):
        for i in range(starts[s], starts[s + 1]):
            for j in range(starts[s], i + 1):
                out[members[i], members[j]] += scales[s]


@dataclass(frozen=True)
class Packing:
    """Vertex `weights`, the `loads` of the sets under them, a `ceiling` on any total weight, and the `work` done."""

    weights: Array
    loads: Array
    ceiling: float
    work: float


def _step_length(values: Array, change: Array) -> float:
    return 1 / max(1.0, float((-change / values).max()) / 0.97)


def solve_packing(sets: list[Array], n: int, gap: float, budget: Budget) -> Packing:
    """Maximize Σw over w ≥ 0 with w(S) ≤ 1, to the relative `gap`. The `sets` must cover the n vertices."""
    sizes = np.array([len(members) for members in sets])
    starts, members = np.concatenate([[0], np.cumsum(sizes)]), np.concatenate(sets)
    table = csr_array((np.ones(len(members)), members, starts), shape=(len(sets), n))
    count = len(sets)
    # The dual covers each vertex: x holds the use of each set and then each vertex's surplus. z holds their slacks.
    x = np.concatenate([np.full(count, 2 * n / len(members)), np.ones(n)])
    weights = np.full(n, 0.7 / sizes.max())
    z = np.concatenate([1 - table @ weights, weights])
    ceiling, steps = float(n), 0
    while steps < _MOST_STEPS and not budget.exhausted:
        steps += 1
        ceiling = min(ceiling, x[:count].sum() + np.maximum(0, 1 - table.T @ x[:count]).sum())
        if ceiling <= z[count:].sum() * (1 + gap):
            break
        scales = x / z
        normal = np.diag(scales[count:])
        _add_squares(starts, members, scales[:count], normal)
        try:
            factor = cho_factor(normal.T, overwrite_a=True, check_finite=False)
        except LinAlgError:
            break
        aim = np.zeros(len(x))
        for corrector in (False, True):
            move = cho_solve(factor, 1 - table.T @ aim[:count] + aim[count:], check_finite=False)
            dz = np.concatenate([-(table @ move), move])
            dx = aim - x - scales * dz
            along_x, along_z = _step_length(x, dx), _step_length(z, dz)
            if not corrector:
                mean, reached = (x * z).mean(), ((x + along_x * dx) * (z + along_z * dz)).mean()
                aim = (mean * (reached / mean) ** 2 - dx * dz) / z
        x, z = x + along_x * dx, z + along_z * dz
    step_work = n**3 / 200 + 4 * n**2 + int((sizes**2).sum()) / 2 + 8 * len(members) + 150_000
    return Packing(z[count:], 1 - z[:count], float(ceiling), steps * step_work)
