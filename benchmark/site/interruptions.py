"""Reasons to put work down unfinished. None is a fault of the episode's or the job's."""

import threading

from django.db import InterfaceError, InternalError, OperationalError

OUTAGE = (OperationalError, InterfaceError, InternalError)
"""What is raised while the database is away."""

stopping = threading.Event()
"""Set when this process has been asked to end."""


class Interrupted(BaseException):
    """Not an Exception, because the grader takes any of those for a failure of the judge."""


class JobFailed(BaseException):
    """Ends a job with this message. It is no Exception, so that grading does not take it for a judge's fault."""


class LeaseLost(Interrupted):
    """The work now belongs to another worker, or to none."""


def wait(seconds: float) -> None:
    if stopping.wait(seconds):
        raise Interrupted
