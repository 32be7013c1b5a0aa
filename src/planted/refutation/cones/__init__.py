"""Method ``cones``: towers of generalized Mycielskians, which need many colors and may have no large clique."""

from planted.refutation.cones.cycles import odd_cycle_proof
from planted.refutation.cones.search import by_cones

__all__ = ["by_cones", "odd_cycle_proof"]
