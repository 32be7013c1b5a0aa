"""An ``lrat`` proof in the standard text formats, about a formula that can be audited one clause at a time.

The checker's formula leaves out the colors that it strikes from lists, and to trust it one must repeat the striking.
Here variable vk + c + 1 says that vertex v has color c, every clause is true of a coloring on its face, and the
striking is part of the proof.
"""

import json
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np

from planted.checker.encoding import Encoding
from planted.checker.proofs.lrat import Lrat
from planted.runtime.jit import Array

_STEPS_AT_ONCE = 4096

_HEADER = """\
If this formula has no solution, then {subject} has no proper coloring with k = {colors} colors.
Colors are 0 to k - 1, and the vertices that matter are numbered from 0 on the "vertex" lines below.
Variable v * k + c + 1 says that vertex v has color c. Take any proper coloring, and renumber its colors
in the order in which they first appear along these vertices. Each clause is then true, being one of:
  two negative literals    adjacent vertices do not share color c, or one vertex does not have two colors
  only positive literals   some member of a clique has a color outside a set smaller than the clique
  one negative literal     v does not have a color c > v; or if it has c > 0, an earlier vertex has c - 1
Only the clauses that the proof may need are listed."""


def _pieces(derivation: Array) -> Iterator[tuple[Array, Array]]:
    """The numbers of a checked derivation, some whole steps at a time, and which of them are hints or end hints."""
    ends = np.flatnonzero(derivation == 0)[1::2] + 1
    for data in np.split(derivation, ends[:-1][_STEPS_AT_ONCE - 1 :: _STEPS_AT_ONCE]):
        starts = np.append(0, np.flatnonzero(data[:-1] < 128) + 1)
        shifts = 7 * (np.arange(data.size) - np.repeat(starts, np.diff(starts, append=data.size)))
        numbers = np.add.reduceat((data & 127).astype(np.int64) << shifts, starts)
        yield numbers, (np.cumsum(numbers == 0) - (numbers == 0)) % 2 == 1


def _line(numbers: list[int]) -> bytes:
    return f"{' '.join(map(str, numbers))}\n".encode()


class Translation:
    """The standard form of a checked `proof`, whose formula has this `encoding` and these `blocks` of clauses.

    Until the formula is complete, a clause is known by a reference: i for the formula's clause i, and −i for the i-th
    of the derived clauses that lead from that formula to the checker's.
    """

    def __init__(self, proof: Lrat, encoding: Encoding, blocks: list[Array]) -> None:
        self.proof, self.encoding, self.k = proof, encoding, proof.colors
        self.given: dict[tuple[int, ...], int] = {}
        self.derived: list[tuple[list[int], list[int]]] = []
        self.struck: dict[int, int] = {}  # For a variable, the clause that says it is false.
        self.variables = np.append(0, np.flatnonzero(encoding.lists) + 1)  # For each of the checker's.
        self.references = np.zeros(1 + sum(map(len, blocks)), np.int64)  # For each of the checker's clauses in use.
        self._strike()
        self._reduce(blocks)

    def _give(self, clause: list[int]) -> int:
        return self.given.setdefault(tuple(clause), len(self.given) + 1)

    def _derive(self, clause: list[int], hints: list[int]) -> int:
        self.derived.append((clause, hints))
        return -len(self.derived)

    def _variable(self, v: int, color: int) -> int:
        return v * self.k + color + 1

    def _colors_of(self, v: int) -> list[int]:
        return list(range(self._variable(v, 0), self._variable(v, self.k)))

    def _is_struck(self, variable: int) -> bool:
        v, color = divmod(variable - 1, self.k)
        return color > v or variable in self.struck

    def _shorten(self, full: list[int], short: list[int]) -> int:
        """The clause `short`, which is `full` without some struck variables."""
        kept = set(short)
        units = [self.struck.get(x) or self._give([-x]) for x in full if x not in kept]
        return self._derive(short, [*units, self._give(full)]) if units else self._give(full)

    def _strike(self) -> None:
        starts, neighbors = self.encoding.starts, self.encoding.neighbors
        for v, color in self.encoding.fixed:
            has = self._variable(v, color)
            fixed = self._shorten(self._colors_of(v), [has])
            for u in neighbors[starts[v] : starts[v + 1]].tolist():
                if not self._is_struck(other := self._variable(u, color)):
                    self.struck[other] = self._derive([-other], [fixed, self._give([-has, -other])])

    def _in_full(self, clause: list[int], members: list[int]) -> list[int]:
        """One of the checker's clauses with its struck variables. A positive one speaks of the clique `members`."""
        if not clause or clause[0] > 0:
            if len(members) == 1:
                return self._colors_of(members[0])
            outside = self.encoding.lists[members].sum(axis=0) == 0
            outside[(clause[0] - 1) % self.k] = True
            return [self._variable(v, color) for v in members for color in np.flatnonzero(outside).tolist()]
        if len(clause) == 2 and clause[1] < 0:
            return clause
        v, color = divmod(-clause[0] - 1, self.k)
        return [clause[0], *(self._variable(u, color - 1) for u in range(v))]

    def _reduce(self, blocks: list[Array]) -> None:
        """Derive each of the checker's clauses that the proof cites."""
        cited = np.zeros(self.references.size, bool)
        for numbers, is_hint in _pieces(self.proof.derivation):
            cited[numbers[is_hint & (numbers < cited.size)]] = True
        first = 1
        cliques = [None] * (len(blocks) - len(self.proof.cliques)) + self.proof.cliques
        for block, clique in zip(blocks, cliques, strict=True):
            rows = np.flatnonzero(cited[first : first + len(block)])
            clauses = np.sign(block[rows]) * self.variables[np.abs(block[rows])]
            for number, row in zip((first + rows).tolist(), clauses.tolist(), strict=True):
                clause, members = list(filter(None, row)), [number - 1] if clique is None else clique.tolist()
                self.references[number] = self._shorten(self._in_full(clause, members), clause)
            first += len(block)

    def write_formula(self, stream: BinaryIO, subject: str) -> None:
        """Write the formula in DIMACS CNF. `subject` says which graph the vertices' names are from."""
        names = self.proof.whole.names
        comments = _HEADER.format(subject=subject, colors=self.k).split("\n")
        comments += [f"vertex {v} {json.dumps(str(names[at]))}" for v, at in enumerate(self.proof.vertices.tolist())]
        stream.writelines(f"c {comment}\n".encode() for comment in comments)
        stream.write(f"p cnf {self.proof.n * self.k} {len(self.given)}\n".encode())
        stream.writelines(_line([*clause, 0]) for clause in self.given)

    def write_proof(self, stream: BinaryIO) -> None:
        """Write the refutation in LRAT, as text. It ends with the first empty clause."""
        count = len(self.given)
        for number, (clause, hints) in enumerate(self.derived, count + 1):
            stream.write(_line([number, *clause, 0, *(hint if hint > 0 else count - hint for hint in hints), 0]))
            if not clause:
                return
        known = np.where(self.references < 0, count - self.references, self.references)
        number = count + len(self.derived)
        shift = number + 1 - known.size
        for numbers, is_hint in _pieces(self.proof.derivation):
            cited = np.where(numbers < known.size, known.take(numbers, mode="clip"), numbers + shift)
            literals = (1 - 2 * (numbers & 1)) * self.variables.take(numbers >> 1, mode="clip")
            for step in np.split(np.where(is_hint, cited, literals), np.flatnonzero(is_hint & (numbers == 0))[:-1] + 1):
                number += 1
                stream.write(_line([number, *step.tolist()]))
