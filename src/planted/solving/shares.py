"""What the shares of the methods for colorings and for sets have in common."""

from collections.abc import Callable

from planted.engine.colorings import ColoringState
from planted.engine.sets import SetState
from planted.recovery.chance import BEYOND_CHANCE, set_surprise
from planted.recovery.peeling import Peeling
from planted.search.sets.beam import DEPTH

FIRST = 1000
"""The share of a method that is so quick, or tells the others so much, that it should go before them."""

_SCOUT_SHARES = {  # Of those that do not lead.
    "1 pivots": 0.05,
    "2 pivots": 0.2,
    "3 pivots": 0.15,
    "beam": 0.05,
    "fewer shared": 0.25,
    "more shared": 0.05,
}
_LEAK_VERTICES = 8000  # The matrix of shared neighbors takes n² bytes.


def always(share: float) -> Callable[[object], float]:
    """A share that does not depend on the state."""
    return lambda _: share


def scout_share(name: str, peeling: Peeling) -> float:
    """Two pivots find the most classes for their work, unless one will do. A sample is sized for the leading scout."""
    leading = "1 pivots" if peeling.one_pivot_suffices else "2 pivots"
    return 1 if name == leading else 0 if peeling.searched < peeling.left else _SCOUT_SHARES[name]


def beams_reach(state: ColoringState | SetState) -> bool:
    """Whether a beam can build a set that is beyond chance."""
    n = state.peeling.graph.n
    return set_surprise(n, min(n, DEPTH - 1), state.peeling.density) >= BEYOND_CHANCE


def leaks_show(state: ColoringState) -> bool:
    """Whether it is affordable to look for classmates by their shared neighbors."""
    return state.core.n <= _LEAK_VERTICES and beams_reach(state)
