"""The command as a process of its own: ``planted``, or ``python -m planted``."""

import atexit
import gc
from typing import NoReturn

from planted.cli.main import main


def run() -> NoReturn:
    """Run the command line, and end without collecting numba's objects, which takes longer than a small search."""
    atexit.register(gc.freeze)
    main()


if __name__ == "__main__":
    run()
