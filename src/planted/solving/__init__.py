"""The entry points of the engine, and the lists of the methods that each of them runs."""

from planted.solving.bounds import clique_bound, lower_bound
from planted.solving.colorings import recover, solve
from planted.solving.partitions import Partition, partition
from planted.solving.results import FoundSets, LowerBound, NoSolution, Recovery, Solution, UpperBound
from planted.solving.sets import find_cliques

__all__ = [
    "FoundSets",
    "LowerBound",
    "NoSolution",
    "Partition",
    "Recovery",
    "Solution",
    "UpperBound",
    "clique_bound",
    "find_cliques",
    "lower_bound",
    "partition",
    "recover",
    "solve",
]
