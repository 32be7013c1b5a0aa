"""The low-degree calculator: exact moments, advantages, recovery errors, thresholds, and the quietest planting."""

from planted.lowdegree.advantage import advantage_bound, advantage_squared
from planted.lowdegree.estimation import MMSE, MMSEBound, mmse, mmse_bound
from planted.lowdegree.estimator import Estimator
from planted.lowdegree.exact import to_decimal, to_text
from planted.lowdegree.moments import moment, symbolic_moment
from planted.lowdegree.polynomial import Polynomial
from planted.lowdegree.properties import GraphMixture
from planted.lowdegree.quietest import Quietest, quietest_planting
from planted.lowdegree.results import Advantage, AdvantageBound, Contribution
from planted.lowdegree.surds import Surd
from planted.lowdegree.symbolic import RationalFunction
from planted.lowdegree.thresholds import ShapeThreshold, Threshold, threshold
from planted.lowdegree.weights import BoundWeights

__all__ = [
    "MMSE",
    "Advantage",
    "AdvantageBound",
    "BoundWeights",
    "Contribution",
    "Estimator",
    "GraphMixture",
    "MMSEBound",
    "Polynomial",
    "Quietest",
    "RationalFunction",
    "ShapeThreshold",
    "Surd",
    "Threshold",
    "advantage_bound",
    "advantage_squared",
    "mmse",
    "mmse_bound",
    "moment",
    "quietest_planting",
    "symbolic_moment",
    "threshold",
    "to_decimal",
    "to_text",
]
