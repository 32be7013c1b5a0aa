"""The models by name."""

from dataclasses import MISSING, fields
from typing import Any

from planted.models.base import Model
from planted.models.cliques import ErdosRenyi, PartialCliques, PlantedClique
from planted.models.flat import FlatColoring
from planted.models.labels import CorrectedColoring, MultipleCliques, PlantedColoring, QuietColoring
from planted.models.whitened import WhitenedColoring

MODELS: dict[str, type[Model]] = {
    "gnp": ErdosRenyi,
    "clique": PlantedClique,
    "cliques": MultipleCliques,
    "partial": PartialCliques,
    "coloring": PlantedColoring,
    "corrected": CorrectedColoring,
    "quiet": QuietColoring,
    "flat": FlatColoring,
    "whitened": WhitenedColoring,
}

_MEANINGS = {"n": "the number of vertices", "q": "the number of classes", "k": "the clique size"}


def model_class(name: str) -> type[Model]:
    """The class of the model called `name`."""
    if name not in MODELS:
        raise ValueError(f"model must be one of {', '.join(MODELS)}, got {name!r}")
    return MODELS[name]


def make_model(name: str, **parameters: Any) -> Model:
    """The model called `name`, with the parameters (`n`, `q`, `k`, `p`) that are not None.

    A parameter that the model needs and lacks, or has no use for, is a ValueError.

    Examples
    --------
    >>> make_model("coloring", n=100, q=5, k=None)
    PlantedColoring(n=100, q=5, p=0.5)
    """
    kind = model_class(name)
    needed = {field.name: field.default is MISSING for field in fields(kind)}
    given = {key: value for key, value in parameters.items() if value is not None}
    if "p" not in needed and (p := given.pop("p", 0.5)) != 0.5:
        raise ValueError(f"model {name} is defined for p = 1/2 only, got p={p}")
    if useless := [key for key in given if key not in needed]:
        raise ValueError(f"model {name} has no parameter {useless[0]}; it takes {', '.join(needed)}")
    if missing := [key for key in needed if needed[key] and key not in given]:
        raise ValueError(f"model {name} needs {' and '.join(f'{key} ({_MEANINGS[key]})' for key in missing)}")
    return kind(**given)
