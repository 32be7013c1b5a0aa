"""Proved bounds on the chromatic number and the clique number, each with a certificate."""

from planted.refutation.bounds import METHODS, best_bound, clique_bound, lower_bound, prove_maximum
from planted.refutation.results import LowerBound, UpperBound, write_certificate

__all__ = [
    "METHODS",
    "LowerBound",
    "UpperBound",
    "best_bound",
    "clique_bound",
    "lower_bound",
    "prove_maximum",
    "write_certificate",
]
