"""Random graph models. Each is a frozen value whose `sample` method draws a graph with what was planted in it."""

from planted.models.base import Model, Sample
from planted.models.blocks import BlockModel
from planted.models.cliques import ErdosRenyi, PartialCliques, PlantedClique
from planted.models.flat import FlatColoring
from planted.models.labels import CorrectedColoring, LabelModel, MultipleCliques, PlantedColoring, QuietColoring
from planted.models.registry import MODELS, make_model
from planted.models.whitened import WhitenedColoring

__all__ = [
    "MODELS",
    "BlockModel",
    "CorrectedColoring",
    "ErdosRenyi",
    "FlatColoring",
    "LabelModel",
    "Model",
    "MultipleCliques",
    "PartialCliques",
    "PlantedClique",
    "PlantedColoring",
    "QuietColoring",
    "Sample",
    "WhitenedColoring",
    "make_model",
]
