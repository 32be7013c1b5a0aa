"""CaDiCaL, with its proof. Run as a script, this file serves one solver over standard input and output.

The script must start quickly, so it imports nothing but the solver. Its standard error is the file for the proof: that
is the one way to hand a child an open file on every system. It ends when its input does, and so never outlives its
parent by more than one request.
"""

import io
import marshal
import os
import sys

_OPTIONS = {
    "lrat": 1,
    "factor": 0,  # It would add variables, by steps that are not unit propagation.
    "stabilizeonly": 1,  # Short calls never get as far as the stable mode, which is the one that finds colorings.
    "lucky": 0,  # It would be tried again at each call.
    "inprocessing": 0,  # It gains nothing on these formulas, and its time shows in none of the solver's counts.
}


class Cadical:
    """One solver. The public class of python-sat starts the trace too early for LRAT, so this calls its extension."""

    def __init__(self, seed: int, descriptor: int) -> None:
        """`descriptor` is that of an empty file for the proof, which the caller closes after `close`."""
        import pysolvers

        self._library = pysolvers
        self._file = io.FileIO(descriptor, "r+", closefd=False)
        self._solver = pysolvers.cadical300_new()
        for name, value in (_OPTIONS | {"seed": seed}).items():
            pysolvers.cadical300_set(self._solver, name, value)
        self._trace = pysolvers.cadical300_tracepr(self._solver, self._file)

    def add(self, cells: bytes, rows: int) -> None:
        """Add `rows` clauses of equal width, given as 32-bit literals with 0 for none."""
        add, solver = self._library.cadical300_add_cl, self._solver
        width = len(cells) // 4 // rows
        for clause in zip(*[iter(memoryview(cells).cast("i"))] * width, strict=True):
            add(solver, filter(None, clause))

    def search(self, conflicts: int) -> tuple[int, int, int, int]:
        """Go on for about so many conflicts.

        Returns 1 for a solution, −1 for a refutation or else 0; then all conflicts, propagations and bytes of proof.
        """
        self._library.cadical300_cbudget(self._solver, conflicts)
        status = self._library.cadical300_solve_lim(self._solver, [], 0)
        self._library.flushpr(self._trace)
        counts = self._library.cadical300_acc_stats(self._solver)
        return status, counts["conflicts"], counts["propagations"], os.fstat(self._file.fileno()).st_size

    def solution(self) -> list[int]:
        """The variables that are true."""
        return [literal for literal in self._library.cadical300_model(self._solver) or [] if literal > 0]

    def proof(self, start: int, size: int) -> bytes:
        """A piece of the proof, in binary LRAT. The search must be over."""
        self._file.seek(start)
        return self._file.read(size)

    def close(self) -> None:
        self._library.cadical300_del(self._solver, self._file)
        self._library.flushpr(self._trace)  # Or the C library would write the rest at exit, to whatever is open then.


def _serve(library_folder: str, seed: str) -> None:
    sys.path.append(library_folder)
    solver = Cadical(int(seed), sys.stderr.fileno())
    while True:
        try:
            name, arguments = marshal.load(sys.stdin.buffer)
        except EOFError:
            return
        marshal.dump(getattr(solver, name)(*arguments), sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve(*sys.argv[1:])
