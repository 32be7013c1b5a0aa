"""The certificate: a claim about one graph, and a proof of it. docs/certificates.md describes the format."""

from dataclasses import dataclass
from typing import Any

from planted.checker.fields import CutShort, Fields
from planted.checker.proofs import read_proof
from planted.checker.proofs.base import Proof
from planted.checker.subjects import describe, in_stated_order
from planted.checker.verdict import Verdict
from planted.graph import Graph
from planted.graph.complements import Complement
from planted.graph.limits import MAX_VERTICES
from planted.runtime.budget import Budget
from planted.runtime.memory import NotEnoughMemory

FORMAT = "planted-certificate"
VERSION = 2


@dataclass(frozen=True)
class Quantity:
    """What a certificate bounds. Proofs speak of colorings and independent sets; for cliques, of the complement."""

    upper: bool
    cliques: bool
    wording: str

    @property
    def claim(self) -> str:
        """The field that holds the claim."""
        return "upper_bound" if self.upper else "lower_bound"

    def statement(self, bound: int) -> str:
        """The claim in words."""
        text = self.wording.format(bound)
        return text.replace("vertices", "vertex").removesuffix("s") if bound == 1 else text


QUANTITIES = {
    "chromatic_number": Quantity(False, False, "every proper coloring has at least {} colors"),
    "clique_cover_number": Quantity(False, True, "every partition into cliques has at least {} cliques"),
    "independence_number": Quantity(True, False, "no independent set has more than {} vertices"),
    "clique_number": Quantity(True, True, "no clique has more than {} vertices"),
}


@dataclass(frozen=True)
class Certificate:
    """A certificate that has been read and matched to its graph. Its proof is still to be checked.

    ``proof.whole`` is the graph as the proof sees it: in the certificate's order of the vertices, under the user's
    names, and complemented if the quantity is about cliques.
    """

    quantity: Quantity
    claim: int
    proof: Proof


def make_certificate(graph: Graph, quantity: str, bound: int, method: str, proof: dict[str, Any]) -> dict[str, Any]:
    """The document that claims `bound` for the `quantity` of `graph`, by a `proof` in the graph's own positions."""
    return {
        "format": FORMAT,
        "version": VERSION,
        "graph": describe(graph),
        "quantity": quantity,
        QUANTITIES[quantity].claim: bound,
        "method": method,
        "proof": proof,
    }


def read_certificate(graph: Graph, document: Any, budget: Budget | None = None) -> Certificate:
    """Read parsed JSON as a certificate about `graph`. ValueError names any fault short of a proof that fails."""
    fields = Fields(document, "a certificate", budget)
    fields.text("format", [FORMAT])
    if (version := fields.integer("version", 1, 2**31)) > VERSION:
        raise ValueError(f"the certificate has version {version}, and this checker reads versions up to {VERSION}")
    graph = in_stated_order(graph, fields.part("graph"), version)
    fields.text("method")
    quantity = QUANTITIES[fields.text("quantity", QUANTITIES)]
    if "lower_bound" in fields and "upper_bound" in fields:
        raise ValueError("the certificate makes two claims, and has one proof")
    claim = fields.integer(quantity.claim, 0, MAX_VERTICES)
    proof = read_proof(Complement(graph) if quantity.cliques else graph, fields.part("proof"), upper=quantity.upper)
    if claim < proof.bound if quantity.upper else claim > proof.bound:
        raise ValueError(f"the certificate claims {claim}, and its proof gives at best {proof.bound}")
    return Certificate(quantity, claim, proof)


def _undecided(cause: str) -> Verdict:
    return Verdict(False, f"the check {cause}, so the certificate is neither confirmed nor disproved", decided=False)


def _check(graph: Graph, document: Any, budget: Budget) -> Verdict:
    certificate = read_certificate(graph, document, budget)
    outcome = certificate.proof.check(budget, announce=True)
    if outcome.proved:
        return Verdict(True, certificate.quantity.statement(certificate.claim))
    if budget.exhausted and not outcome.counterexamples:
        raise CutShort
    return Verdict(False, certificate.proof.fault)


def check_certificate(graph: Graph, document: Any, budget: Budget | None = None) -> Verdict:
    """Check a certificate, given as parsed JSON, in exact arithmetic. Nothing in it is trusted.

    Cliques and partitions take linear time and matrices n³. Some proofs take an exhaustive search; a warning says so
    when it will be slow. A check that the budget or a lack of memory cuts short is neither valid nor `decided`.

    Examples
    --------
    >>> triangle = Graph.from_edges(3, [(0, 1), (1, 2), (0, 2)])
    >>> document = make_certificate(triangle, "chromatic_number", 3, "clique", {"kind": "clique"})
    >>> check_certificate(triangle, document).reason
    'every proper coloring has at least 3 colors'
    >>> check_certificate(triangle, document | {"lower_bound": 4}).reason
    'the certificate claims 4, and its proof gives at best 3'
    """
    budget = budget or Budget()
    try:
        return _check(graph, document, budget)
    except CutShort:
        return _undecided("was interrupted" if budget.stopped_by == "interrupt" else "reached the time limit")
    except NotEnoughMemory as error:
        return _undecided(f"could not be made ({error})")
    except MemoryError:
        return _undecided("ran out of memory")
    except ValueError as error:
        return Verdict(False, str(error))
