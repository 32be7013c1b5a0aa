"""Decides whether a solution or a certificate holds. It imports no heuristic and no prover."""

from planted.checker.certificates import check_certificate
from planted.checker.verdict import Verdict

__all__ = ["Verdict", "check_certificate"]
