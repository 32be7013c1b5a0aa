"""What the checker answers."""

from dataclasses import dataclass, field

from planted.runtime.jit import Array


@dataclass(frozen=True)
class Verdict:
    """Whether a solution or a certificate holds.

    Attributes
    ----------
    valid : bool
        True only if the claim was checked in full.
    reason : str
        One sentence: what was established, or the first fault found.
    decided : bool
        False if the check was cut short, so that the claim is neither confirmed nor disproved.
    optimal : bool
        True if a solution and a certificate were both checked, and they meet.
    """

    valid: bool
    reason: str
    decided: bool = field(default=True, repr=False)
    optimal: bool = field(default=False, repr=False)

    def __bool__(self) -> bool:
        return self.valid


@dataclass(frozen=True)
class Outcome:
    """What the check of one proof came to.

    Attributes
    ----------
    proved : bool
        True only if the check ran to its end and met no fault.
    counterexamples : list of numpy.ndarray
        What an exhaustive search found where the proof says there is nothing: sets, or the labels of a coloring.
    work : float
        The work done.
    """

    proved: bool
    counterexamples: list[Array] = field(default_factory=list)
    work: float = 0.0
