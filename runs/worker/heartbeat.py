"""A worker's heartbeat, sweep and tallying. Every worker sweeps, so there is no scheduler to keep alive."""

import logging
import os
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from uuid import uuid4

from django.conf import settings
from django.db import connection
from django.db.models.functions import Now

from benchmark.site.interruptions import OUTAGE, stopping
from benchmark.site.leases import expiry
from runs.db.transactions import return_connection, short_transaction
from runs.lifecycle import claims, leases
from runs.lifecycle.queue import wake_workers
from runs.models import Worker
from runs.results.leaderboard.tally_cache import TallyUpdater
from runs.worker.dispatcher import dispatcher

logger = logging.getLogger(__name__)

BEATS_PER_LEASE = 10
SECONDS_TO_RECONNECT = 15
"""Longer than the connection pool ever backs off."""


class Heartbeat:
    def __init__(self) -> None:
        self._id = uuid4()
        self._period = settings.LEASE_SECONDS / BEATS_PER_LEASE
        self._last_beat = time.time()
        self._patient_until = 0.0
        self._threads: list[threading.Thread] = []

    def start(self) -> None:
        self._last_beat = time.time()
        self._beat()
        leases.is_renewing.set()
        connection.close()
        # A thread each, so that neither a broker that does not answer nor a large run can hold up the heartbeat.
        slower = [(settings.SWEEP_SECONDS, step) for step in (self._sweep, TallyUpdater().keep_up)]
        for period, step in [(self._period, self._beat), *slower]:
            self._threads.append(threading.Thread(target=_every, args=(period, step), daemon=True))
            self._threads[-1].start()

    def stop(self) -> None:
        stopping.set()
        for thread in self._threads:
            thread.join(timeout=0.5)
        with suppress(*OUTAGE):
            Worker.objects.filter(pk=self._id).delete()

    def _beat(self) -> None:
        # Pages hear of a dead worker sooner than its episodes are taken from it.
        alive_until = expiry(settings.LEASE_SECONDS / 2)
        if not Worker.objects.filter(pk=self._id).update(alive_until=alive_until):
            name = f"{os.getpid()}@{socket.gethostname()}"
            Worker.objects.create(pk=self._id, name=name, threads=dispatcher.threads, alive_until=alive_until)
        leases.renew()
        if self._missed_beats():
            # What silenced this worker, such as a database restart, may have silenced the others. Let them renew.
            self._patient_until = time.time() + SECONDS_TO_RECONNECT
        self._last_beat = time.time()

    def _missed_beats(self) -> bool:
        """By the wall clock, which unlike the monotonic one goes on while a laptop sleeps."""
        return time.time() - self._last_beat > settings.LEASE_SECONDS / 2

    def _sweep(self) -> None:
        with short_transaction():
            # Asked only now, because the wait for a connection may have lasted a whole outage.
            if not self._missed_beats() and time.time() > self._patient_until:
                leases.take_back_lapsed()
                Worker.objects.filter(alive_until__lt=Now()).delete()
        if not dispatcher.is_working and (claims.waiting_queues() or claims.waiting_jobs()):
            wake_workers()


def _every(seconds: float, step: Callable[[], None]) -> None:
    while not stopping.wait(seconds):
        try:
            step()
        except OUTAGE as error:
            logger.warning("The database does not answer: %s", error)
        except Exception:
            logger.exception("A heartbeat, sweep or tally failed")
        finally:
            return_connection()
