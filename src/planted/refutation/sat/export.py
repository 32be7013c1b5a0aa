"""Writing a certificate's proof for checkers that share no code with this package."""

import os
from typing import Any

import numpy as np

from planted.checker import Verdict, check_certificate
from planted.checker.certificates import read_certificate
from planted.checker.fields import Fields
from planted.checker.proofs.base import Proof
from planted.checker.proofs.cones import Cones
from planted.checker.proofs.lrat import Lrat
from planted.checker.proofs.plain import Clique
from planted.formats.lists import lists_in_force
from planted.formats.solution_reading import is_certificate, read_claim
from planted.graph import Graph, GraphLike, as_graph
from planted.refutation.sat.search import by_sat
from planted.refutation.sat.standard import Translation
from planted.runtime.budget import Budget
from planted.runtime.files import PathLike, check_writable, replacing
from planted.runtime.tasks import finish
from planted.search.coloring.question import Question


def _document(graph: Graph, certificate: Any) -> Any:
    if isinstance(certificate, str | os.PathLike):
        document, source = read_claim(certificate, graph), os.fsdecode(certificate)
    else:
        document, source = getattr(certificate, "certificate", certificate), "certificate"
    if not is_certificate(document):
        raise ValueError(f"{source} is not a certificate")
    return document


def _is_forced(proof: Proof) -> bool:
    """Whether the proof is a clique or an odd cycle, on which each color forces the next until none is left."""
    return isinstance(proof, Clique) or (
        isinstance(proof, Cones) and (len(proof.layers) == 1 or set(proof.layers) <= {1})
    )


def _as_lrat(proof: Proof) -> Lrat:
    if isinstance(proof, Lrat):
        return proof
    vertices = np.unique(proof.vertices[proof.images] if isinstance(proof, Cones) else proof.vertices)
    if vertices.size == 0:
        raise ValueError("the certificate rules out no coloring, so there is no formula to refute")
    nothing = np.empty(0, np.int64)
    fields = finish(by_sat(Question(proof.whole.subgraph(vertices), proof.bound - 1, nothing, nothing, Budget(), 0)))
    if not isinstance(fields, dict):
        raise ValueError("the formula for this certificate is too large to export")
    return Lrat(proof.whole, Fields(fields | {"vertices": vertices[fields["vertices"]].tolist()}, "a proof"), False)


def export_proof(graph: GraphLike, certificate: Any, prefix: PathLike, *, lists: Any = None) -> Verdict:
    """Write a certificate as a formula, ``PREFIX.cnf``, and its refutation in LRAT, ``PREFIX.lrat``.

    Any LRAT checker can then confirm the bound. The comments of the formula say how to audit it against the graph.
    Time and memory are linear in the certificate and the graph.

    Parameters
    ----------
    graph : GraphLike
    certificate : path, certificate or result
        A lower bound by the method ``sat``, by a clique or by an odd cycle.
    prefix : str or os.PathLike
    lists : dict or path, optional
        As in `planted.verify`. The formula is then about the graph with its anchors, which it names.

    Returns
    -------
    Verdict
        That of `verify`. If the certificate is not valid, nothing is written.

    Raises
    ------
    ValueError
        If the certificate has another kind of proof.
    """
    graph = as_graph(graph)
    lists = lists_in_force(graph, lists)
    document, paths = _document(graph, certificate), export_paths(prefix)
    for path in paths:
        check_writable(path)
    try:
        read = read_certificate(graph, document, lists=lists)
    except ValueError:
        return check_certificate(graph, document, lists=lists)
    if read.quantity.upper:
        raise ValueError("only a lower bound on colors or cliques can be exported, and this is a bound on a set's size")
    if not (isinstance(read.proof, Lrat) or _is_forced(read.proof)):
        kind = document["proof"]["kind"]
        raise ValueError(f"a proof of kind {kind!r} has no LRAT form: make one with `planted bound --method sat`")
    if verdict := check_certificate(graph, document, lists=lists):
        proof = _as_lrat(read.proof)
        translation = Translation(proof, *finish(proof.formula()))
        subject = "the complement of the graph" if read.quantity.cliques else "the graph"
        with replacing(paths[0]) as formula, replacing(paths[1]) as refutation:
            translation.write_formula(formula, "the anchored graph" if read.anchored else subject)
            translation.write_proof(refutation)
    return verdict


def export_paths(prefix: PathLike) -> tuple[str, str]:
    """The files that `export_proof` writes: the formula, and its refutation."""
    return f"{os.fspath(prefix)}.cnf", f"{os.fspath(prefix)}.lrat"
