"""The gate before every model call. It holds an endpoint's limits across all workers, and a run's pause and cap."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal
from uuid import UUID, uuid4

from django.db import connection
from django.db.models import Q
from django.db.models.functions import Now

from benchmark.agents import Gate, TransportFault
from benchmark.site.interruptions import Interrupted, LeaseLost, wait
from benchmark.site.leases import expiry
from runs.db.sql import execute
from runs.db.transactions import persistently, return_connection
from runs.lifecycle import leases
from runs.model_calls.spending import cap_allows
from runs.models import CallSlot, Endpoint, Run, StoredEpisode

SECONDS_BETWEEN_TRIES = 0.1
LONGEST_SLEEP = 1

# Of a process's threads that wait for one endpoint, only the first asks the database.
_turnstiles: defaultdict[int, threading.Lock] = defaultdict(threading.Lock)

# The usual case in one statement: the episode goes on, there is no cap or rate to keep to, and a slot is free.
_TAKE_A_FREE_SLOT = """
    INSERT INTO runs_callslot (id, endpoint_id, run_id, expires_at)
    SELECT %s, endpoint.id, episode.run_id, episode.lease_expires_at
    FROM runs_endpoint endpoint, runs_storedepisode episode LEFT JOIN runs_run run ON run.id = episode.run_id
    WHERE endpoint.id = %s AND episode.id = %s AND episode.lease = %s AND episode.state = 'running'
        AND run.state = 'running' AND run.cost_cap IS NULL AND endpoint.requests_per_minute IS NULL
        AND (endpoint.next_call_at IS NULL OR endpoint.next_call_at < CURRENT_TIMESTAMP)
        AND (SELECT COUNT(*) FROM runs_callslot WHERE endpoint_id = endpoint.id) < endpoint.concurrency
"""


@dataclass(frozen=True)
class CallContext:
    """The episode that calls are made for."""

    episode_id: int
    lease: UUID
    run_id: int | None

    def look_up(self) -> tuple[bool, bool]:
        """Whether it is to go on, and whether its run has a cap. Raises LeaseLost."""
        mine = StoredEpisode.objects.filter(pk=self.episode_id, lease=self.lease)
        for state, run_state, cap in mine.values_list("state", "run__state", "run__cost_cap"):
            return state == StoredEpisode.State.RUNNING and run_state in (None, Run.State.RUNNING), cap is not None
        raise LeaseLost


@contextmanager
def _turnstile(endpoint_id: int) -> Iterator[None]:
    turnstile = _turnstiles[endpoint_id]
    if not turnstile.acquire(timeout=SECONDS_BETWEEN_TRIES):
        return_connection()
        turnstile.acquire()
    try:
        yield
    finally:
        turnstile.release()


class SharedGate(Gate):
    """For one reply. After an attempt that worked the slot is kept, until `release` when the cost is recorded.

    heeds_pause: false for a judge, so that an episode which has been played still gets its verdict.
    """

    def __init__(
        self, endpoint: Endpoint, context: CallContext | None, likely_cost: Callable[[], float], *, heeds_pause: bool
    ) -> None:
        self._endpoint, self._context, self._likely_cost, self._heeds_pause = (
            endpoint,
            context,
            likely_cost,
            heeds_pause,
        )
        self._slot = uuid4()

    @contextmanager
    def attempt(self) -> Iterator[None]:
        self._wait_for_a_slot()
        leases.held.add(self._slot)
        return_connection()
        try:
            yield
        except BaseException:
            persistently(self.release)
            return_connection()
            raise

    def back_off(self, seconds: float, fault: TransportFault) -> None:
        if fault.status != 429:
            wait(seconds)
            return
        # The limit is the endpoint's, so every worker holds back. The next attempt waits at the gate.
        until = Now() + timedelta(seconds=seconds)
        sooner = Endpoint.objects.filter(Q(next_call_at=None) | Q(next_call_at__lt=until), pk=self._endpoint.pk)
        persistently(lambda: sooner.update(next_call_at=until))

    def release(self) -> None:
        leases.held.discard(self._slot)
        execute("DELETE FROM runs_callslot WHERE id = %s", self._slot.hex)

    def _wait_for_a_slot(self) -> None:
        while True:
            with _turnstile(self._endpoint.pk):
                wait(0)
                while isinstance(answer := persistently(self._take_a_slot), float):
                    return_connection()
                    wait(min(answer, LONGEST_SLEEP))
            if answer == "taken":
                return
            if answer == "stop":
                raise Interrupted
            return_connection()
            wait(5 * SECONDS_BETWEEN_TRIES)

    def _take_a_slot(self) -> float | Literal["taken", "stop", "near the cap"]:
        """A number is how long to wait for the endpoint."""
        context, endpoint_id, self._slot = self._context, self._endpoint.pk, uuid4()
        if connection.features.has_select_for_update:
            execute("SELECT 1 FROM runs_endpoint WHERE id = %s FOR NO KEY UPDATE", endpoint_id)
        if context and execute(_TAKE_A_FREE_SLOT, self._slot.hex, endpoint_id, context.episode_id, context.lease.hex):
            return "taken"
        run_id = context.run_id if context else None
        goes_on, is_capped = context.look_up() if context else (True, False)
        if not goes_on and self._heeds_pause:
            return "stop"
        row = Endpoint.objects.filter(pk=endpoint_id)
        limits = row.values_list("concurrency", "requests_per_minute", "next_call_at", Now())
        concurrency, rate, earliest, now = limits.get()
        if earliest is not None and earliest > now:
            return float((earliest - now).total_seconds())
        if CallSlot.objects.filter(endpoint=endpoint_id, expires_at__gt=now).count() >= concurrency:
            return SECONDS_BETWEEN_TRIES
        if is_capped and run_id is not None and not (allowed := cap_allows(run_id, self._likely_cost)):
            return "near the cap" if allowed is None else "stop"
        if rate:
            row.update(next_call_at=now + timedelta(seconds=60 / rate))
        expires_at = expiry(0 if leases.is_renewing.is_set() else self._endpoint.timeout)
        CallSlot.objects.create(pk=self._slot, endpoint_id=endpoint_id, run_id=run_id, expires_at=expires_at)
        return "taken"
