"""Decides whether a solution or a certificate holds. It imports no heuristic and no prover."""
