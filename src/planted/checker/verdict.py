"""What the checker answers."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Verdict:
    """Whether a solution or a certificate holds.

    Attributes
    ----------
    valid : bool
        True only if the claim was checked in full.
    reason : str
        One sentence: what was established, or the first fault found.
    """

    valid: bool
    reason: str

    def __bool__(self) -> bool:
        return self.valid
