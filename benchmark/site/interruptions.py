"""Reasons to put work down unfinished. None is a fault of the episode's."""

import threading

stopping = threading.Event()
"""Set when this process has been asked to end."""


class Interrupted(BaseException):
    """Not an Exception, because the grader takes any of those for a failure of the judge."""


class LeaseLost(Interrupted):
    """The work now belongs to another worker, or to none."""


def wait(seconds: float) -> None:
    if stopping.wait(seconds):
        raise Interrupted
