"""Method ``sat``: clause learning, which finds a coloring or refutes it with a proof in LRAT."""

from planted.refutation.sat.search import by_sat

__all__ = ["by_sat"]
