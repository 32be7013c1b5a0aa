"""Recovering planted colorings and cliques."""

from planted.recovery.colorings import Recovery, recover
from planted.recovery.methods import METHODS

__all__ = ["METHODS", "Recovery", "recover"]
