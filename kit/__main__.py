"""Runs the command as a process of its own."""

import atexit
import os
import sys


def run() -> None:
    statuses: list[int] = []
    atexit.register(_leave, statuses)  # before any other handler, so that it is the last to run
    from kit.cli import main

    try:
        main()
    except SystemExit as ended:
        if isinstance(ended.code, int):
            statuses.append(ended.code)
        raise


def _leave(statuses: list[int]) -> None:
    """Python would now free every object, which with pandas loaded is a sixth of a review's time."""
    if statuses:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(statuses[0])


if __name__ == "__main__":
    run()
