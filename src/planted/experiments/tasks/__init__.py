"""The five things that a trial can do. Each imports its part of the library only when it is used."""

from planted.experiments.tasks.advantage import Advantage
from planted.experiments.tasks.base import OFFERS, Task
from planted.experiments.tasks.detect import Detect
from planted.experiments.tasks.mmse import MMSE
from planted.experiments.tasks.recover import Recover
from planted.experiments.tasks.refute import Refute

__all__ = ["OFFERS", "TASKS"]

TASKS: dict[str, Task] = {
    "recover": Recover(),
    "detect": Detect(),
    "refute": Refute(),
    "advantage": Advantage(),
    "mmse": MMSE(),
}
