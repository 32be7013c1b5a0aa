"""The certificate: a claim about one graph, and a proof of it. docs/certificates.md describes the format."""

import hashlib
import weakref
from dataclasses import dataclass
from typing import Any

import numpy as np

from planted.checker.fields import Fields
from planted.checker.proofs import read_proof
from planted.checker.verdict import Verdict
from planted.graph import Graph, bits
from planted.runtime.budget import Budget

FORMAT = "planted-certificate"
VERSION = 1

_fingerprints: dict[int, str] = {}  # Of live graphs, for writing certificates. A check always hashes afresh.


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


def fingerprint(graph: Graph) -> str:
    """The SHA-256 of the adjacency matrix: row by row, ⌈n/8⌉ bytes a row, with vertex v at bit v % 8 of byte v // 8."""
    digest, step = hashlib.sha256(), bits.rows_per_piece(graph.rows)
    for start in range(0, graph.n, step):
        digest.update(graph.rows[start : start + step].view(np.uint8)[:, : -(-graph.n // 8)].tobytes())
    return digest.hexdigest()


def make_certificate(graph: Graph, quantity: str, bound: int, method: str, proof: dict[str, Any]) -> dict[str, Any]:
    """The document that claims `bound` for the `quantity` of `graph`."""
    if id(graph) not in _fingerprints:
        _fingerprints[id(graph)] = fingerprint(graph)
        weakref.finalize(graph, _fingerprints.pop, id(graph), None)
    return {
        "format": FORMAT,
        "version": VERSION,
        "graph": {"vertices": graph.n, "sha256": _fingerprints[id(graph)]},
        "quantity": quantity,
        QUANTITIES[quantity].claim: bound,
        "method": method,
        "proof": proof,
    }


def _undecided(cause: str) -> Verdict:
    return Verdict(False, f"the check {cause}, so the certificate is neither confirmed nor disproved", decided=False)


def _check(graph: Graph, fields: Fields, budget: Budget) -> Verdict:
    fields.text("format", [FORMAT])
    if (version := fields.integer("version", 0, 2**31)) != VERSION:
        return Verdict(False, f"the certificate has version {version}, and this checker reads version {VERSION}")
    subject = fields.part("graph")
    if subject.integer("vertices", 0, bits.MAX_VERTICES) != graph.n or subject.text("sha256") != fingerprint(graph):
        return Verdict(False, "the certificate is for another graph, or for another order of its vertices")
    fields.text("method")
    quantity = QUANTITIES[fields.text("quantity", QUANTITIES)]
    if "lower_bound" in fields and "upper_bound" in fields:
        return Verdict(False, "the certificate makes two claims, and has one proof")
    claim = fields.integer(quantity.claim, 0, bits.MAX_VERTICES)
    proof = read_proof(graph.complement() if quantity.cliques else graph, fields.part("proof"), upper=quantity.upper)
    if claim < proof.bound if quantity.upper else claim > proof.bound:
        return Verdict(False, f"the certificate claims {claim}, and its proof gives at best {proof.bound}")
    outcome = proof.check(budget, announce=True)
    if outcome.proved:
        return Verdict(True, quantity.statement(claim))
    if budget.exhausted and not outcome.counterexamples:
        return _undecided("was interrupted" if budget.stopped_by == "interrupt" else "reached the time limit")
    return Verdict(False, proof.fault)


def check_certificate(graph: Graph, document: Any, budget: Budget | None = None) -> Verdict:
    """Check a certificate, given as parsed JSON, in exact arithmetic. Nothing in it is trusted.

    Cliques and partitions take n² steps and matrices n³. Proofs by weights or branching take an exhaustive search; a
    warning says so when it will be slow. A check that the budget cuts short is never valid.

    Examples
    --------
    >>> triangle = Graph.from_edges(3, [(0, 1), (1, 2), (0, 2)])
    >>> document = make_certificate(triangle, "chromatic_number", 3, "clique", {"kind": "clique"})
    >>> check_certificate(triangle, document).reason
    'every proper coloring has at least 3 colors'
    >>> check_certificate(triangle, document | {"lower_bound": 4}).reason
    'the certificate claims 4, and its proof gives at best 3'
    """
    try:
        return _check(graph, Fields(document, "a certificate"), budget or Budget())
    except ValueError as error:
        return Verdict(False, str(error))
    except MemoryError:
        return _undecided("ran out of memory")
