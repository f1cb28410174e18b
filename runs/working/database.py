"""A worker's transactions, which outlast a restart of the database."""

import logging
import threading
from collections.abc import Callable
from contextlib import nullcontext
from typing import TypeVar

from django.db import InterfaceError, OperationalError, connection, transaction

from runs.working.interruptions import wait

logger = logging.getLogger(__name__)
Result = TypeVar("Result")

OUTAGE = (OperationalError, InterfaceError)
SECONDS_BETWEEN_TRIES = 0.5

# SQLite lets its waiting writers sleep and poll, which wastes most of the time of a few dozen threads.
_sqlite_writer = threading.Lock()


def persistently(work: Callable[[], Result], *, writes: bool = True) -> Result:
    """Try until the database answers. Writes are one transaction, which may have committed though it seemed to fail."""
    if connection.in_atomic_block:
        return work()
    reported = False
    while True:
        try:
            if not writes:
                return work()
            with _sqlite_writer if connection.vendor == "sqlite" else nullcontext(), transaction.atomic():
                return work()
        except OUTAGE as error:
            if not reported:
                logger.warning("Waiting for the database: %s", error)
            reported = True
            connection.close()
        wait(SECONDS_BETWEEN_TRIES)


def return_connection() -> None:
    """Before a long wait, so that PostgreSQL sees few connections however many episodes are in flight."""
    if connection.vendor != "sqlite" and not connection.in_atomic_block:
        connection.close()
