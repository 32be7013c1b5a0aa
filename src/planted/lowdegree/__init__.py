"""The low-degree calculator: exact moments, advantages, thresholds, and the quietest planting."""

from planted.lowdegree.moments import moment, symbolic_moment

__all__ = ["moment", "symbolic_moment"]
