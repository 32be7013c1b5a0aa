"""Belief propagation, which finds the classes planted in a sparse graph down to the Kesten–Stigum threshold.

For a coloring that is a mean degree of (q − 1)² (Krzakala and Zdeborová, 2009).
"""

from planted.recovery.belief.coloring import belief_coloring, partial_belief_coloring
from planted.recovery.belief.inference import settled_messages

__all__ = ["belief_coloring", "partial_belief_coloring", "settled_messages"]
