"""The certificate: a claim about one graph, and a proof of it. docs/certificates.md describes the format."""

from dataclasses import dataclass
from typing import Any

from planted.checker.fields import CutShort, Fields
from planted.checker.lists import Lists
from planted.checker.proofs import read_proof
from planted.checker.proofs.base import Proof
from planted.checker.subjects import describe, in_stated_order, lists_in_stated_order
from planted.checker.verdict import Verdict
from planted.graph import Graph
from planted.graph.complements import Complement
from planted.graph.limits import MAX_VERTICES
from planted.runtime.budget import Budget
from planted.runtime.memory import NotEnoughMemory

FORMAT = "planted-certificate"
VERSION = 2
WITH_LISTS = "colors_with_lists"
"""The quantity that depends on lists of colors as well as on the graph."""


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
    WITH_LISTS: Quantity(False, False, "every proper coloring that keeps the lists has at least {} colors"),
}


@dataclass(frozen=True)
class Certificate:
    """A certificate that has been read and matched to its graph. Its proof is still to be checked.

    ``proof.whole`` is the graph as the proof sees it: in the certificate's order of the vertices, under the user's
    names, complemented if the quantity is about cliques, and `anchored` if it stands for the graph with its lists.
    """

    quantity: Quantity
    claim: int
    proof: Proof
    statement: str
    anchored: bool = False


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


def make_list_certificate(
    lists: Lists, colors: int | None, bound: int, method: str, proof: dict[str, Any]
) -> dict[str, Any]:
    """The document that claims `bound` under `lists`, by a `proof` about ``lists.anchored(colors)`` or the graph."""
    stated = {"sha256": lists.fingerprint} | ({} if colors is None else {"colors": colors})
    return make_certificate(lists.graph, WITH_LISTS, bound, method, proof) | {"lists": stated}


def _read_with_lists(lists: Lists | None, fields: Fields, version: int) -> tuple[Proof, int, bool]:
    """The proof in a certificate about lists, the bound that it would give, and whether its graph has anchors."""
    if lists is None:
        raise ValueError("the certificate is about a graph with lists of colors, and no lists are given (--lists)")
    stated = fields.part("lists")
    lists = lists_in_stated_order(lists, fields.part("graph"), version, stated.text("sha256"))
    if "colors" not in stated:
        proof = read_proof(lists.graph, fields.part("proof"), upper=False)
        return proof, proof.bound, False
    colors = stated.integer("colors", 0, lists.most_colors)
    proof = read_proof(lists.anchored(colors).renamed(lists.anchored_names(colors)), fields.part("proof"), upper=False)
    return proof, lists.bound(colors, proof.vertices, proof.bound), True


def read_certificate(
    graph: Graph, document: Any, budget: Budget | None = None, lists: Lists | None = None
) -> Certificate:
    """Read parsed JSON as a certificate about `graph`. ValueError names any fault short of a proof that fails."""
    fields = Fields(document, "a certificate", budget)
    fields.text("format", [FORMAT])
    if (version := fields.integer("version", 1, 2**31)) > VERSION:
        raise ValueError(f"the certificate has version {version}, and this checker reads versions up to {VERSION}")
    fields.text("method")
    quantity = QUANTITIES[name := fields.text("quantity", QUANTITIES)]
    if "lower_bound" in fields and "upper_bound" in fields:
        raise ValueError("the certificate makes two claims, and has one proof")
    claim = fields.integer(quantity.claim, 0, MAX_VERTICES + 1)
    if name == WITH_LISTS:
        proof, bound, anchored = _read_with_lists(lists, fields, version)
    elif "lists" in fields:
        raise ValueError(f'a certificate with "lists" must have the quantity {WITH_LISTS!r}')
    else:
        graph = in_stated_order(graph, fields.part("graph"), version)
        proof = read_proof(Complement(graph) if quantity.cliques else graph, fields.part("proof"), upper=quantity.upper)
        bound, anchored = proof.bound, False
    if claim < bound if quantity.upper else claim > bound:
        raise ValueError(f"the certificate claims {claim}, and its proof gives at best {bound}")
    impossible = anchored and claim > graph.n
    statement = "no proper coloring keeps the lists" if impossible else quantity.statement(claim)
    return Certificate(quantity, claim, proof, statement, anchored)


def _undecided(cause: str) -> Verdict:
    return Verdict(False, f"the check {cause}, so the certificate is neither confirmed nor disproved", decided=False)


def _check(graph: Graph, document: Any, budget: Budget, lists: Lists | None) -> Verdict:
    certificate = read_certificate(graph, document, budget, lists)
    outcome = certificate.proof.check(budget, announce=True)
    if outcome.proved:
        return Verdict(True, certificate.statement)
    if budget.exhausted and not outcome.counterexamples:
        raise CutShort
    return Verdict(False, certificate.proof.fault)


def check_certificate(graph: Graph, document: Any, budget: Budget | None = None, lists: Lists | None = None) -> Verdict:
    """Check a certificate, given as parsed JSON, in exact arithmetic. Nothing in it is trusted.

    Cliques and partitions take linear time and matrices n³. Some proofs take an exhaustive search; a warning says so
    when it will be slow. A check that the budget or a lack of memory cuts short is neither valid nor `decided`.
    A certificate about lists of colors needs the graph's `lists`.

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
        return _check(graph, document, budget, lists)
    except CutShort:
        return _undecided("was interrupted" if budget.stopped_by == "interrupt" else "reached the time limit")
    except NotEnoughMemory as error:
        return _undecided(f"could not be made ({error})")
    except MemoryError:
        return _undecided("ran out of memory")
    except ValueError as error:
        return Verdict(False, str(error))
