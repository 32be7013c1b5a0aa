"""The kinds of proof that a certificate may hold."""

from importlib import import_module

from planted.checker.fields import Fields
from planted.checker.proofs.base import Proof
from planted.graph import Graph

__all__ = ["Proof", "read_proof"]

_LOWER = {
    "clique": "plain.Clique",
    "hoffman": "matrices.Hoffman",
    "lovasz": "matrices.Lovasz",
    "weights": "weights.Weights",
    "branch": "branch.Branch",
    "lrat": "lrat.Lrat",
    "cones": "cones.Cones",
    "price": "price.Price",
}
_UPPER = {
    "degeneracy": "degeneracy.Degeneracy",
    "partition": "plain.Partition",
    "lovasz": "matrices.Lovasz",
    "weights": "weights.Weights",
}


def read_proof(graph: Graph, fields: Fields, *, upper: bool) -> Proof:
    """The proof that `fields` hold: of a lower bound on colors or, with `upper`, of an upper bound on a set's size."""
    kinds = _UPPER if upper else _LOWER
    module, name = kinds[fields.text("kind", kinds)].split(".")
    return getattr(import_module(f"{__name__}.{module}"), name)(graph, fields, upper)
