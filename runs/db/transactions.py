"""A worker's transactions, which outlast a restart of the database."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from django.conf import settings
from django.db import connection, transaction

from benchmark.site.interruptions import OUTAGE, wait
from runs.db.sql import execute

logger = logging.getLogger(__name__)
Result = TypeVar("Result")

SECONDS_BETWEEN_TRIES = 0.5

# SQLite lets its waiting writers sleep and poll, which wastes most of the time of a few dozen threads.
_sqlite_writer = threading.Lock()
# Enough to hide the network's delay. More would only wait for the same rows, each on a connection of its own.
_postgresql_writers = threading.Semaphore(3)

arrivals = threading.Lock()
"""New episodes and replies queue here, so that those ahead get on to their next call. If all shared the core evenly, a
burst of replies would end in a burst of calls, again and again, and the worker would stand idle in between."""


def persistently(work: Callable[[], Result], *, writes: bool = True) -> Result:
    """Try until the database answers. Writes are one transaction, which may have committed though it seemed to fail."""
    if connection.in_atomic_block:
        return work()
    reported = False
    while True:
        try:
            if not writes:
                return work()
            with short_transaction():
                return work()
        except OUTAGE as error:
            if not reported:
                logger.warning("Waiting for the database: %s", error)
            reported = True
            connection.close()
        wait(SECONDS_BETWEEN_TRIES)


@contextmanager
def short_transaction() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with _sqlite_writer, transaction.atomic():
            yield
        return
    with _postgresql_writers, transaction.atomic():
        # A worker that froze in here would keep its locks, and with them a whole endpoint, from all the others.
        limit = str(round(settings.LEASE_SECONDS * 1000 / 2))
        execute("SELECT set_config('idle_in_transaction_session_timeout', %s, true)", limit)
        yield


def return_connection() -> None:
    """Before a long wait, so that PostgreSQL sees few connections however many episodes are in flight."""
    if connection.vendor != "sqlite" and not connection.in_atomic_block:
        connection.close()
