"""The gate before every model call. It holds an endpoint's limits across all workers, and a run's pause and cap."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal
from uuid import UUID, uuid4
from weakref import WeakValueDictionary

from django.db import connection
from django.db.models import Case, F, QuerySet, When
from django.db.models.functions import Coalesce, Greatest, Now

from benchmark.agents import Exchange, Gate, TransportFault
from benchmark.agents.providers.faults import Busy, TimedOut
from benchmark.site.interruptions import Interrupted, LeaseLost, wait
from benchmark.site.leases import expiry
from runs.db.sql import execute
from runs.db.transactions import arrivals, persistently, return_connection
from runs.lifecycle import leases
from runs.model_calls.spending import cap_allows
from runs.models import Agent, CallSlot, Endpoint, Run, RunModel, StoredEpisode
from scenarios.models.fields import storable

SECONDS_BETWEEN_TRIES = 0.1
LONGEST_SLEEP = 1
LEAST_GROWTH = 0.1
"""Each reply adds at least this to the calls that may be in flight, and each full round of them adds one."""

# Of a process's threads that wait to make the same kind of call, only the first asks the database.
_turnstiles: WeakValueDictionary[object, threading.Semaphore] = WeakValueDictionary()

# The usual case in one statement: the episode goes on, there is no cap or rate to keep to, and a slot is free.
_TAKE_A_FREE_SLOT = """
    INSERT INTO runs_callslot (id, endpoint_id, run_id, expires_at)
    SELECT %s, endpoint.id, episode.run_id, episode.lease_expires_at
    FROM runs_endpoint endpoint, runs_storedepisode episode LEFT JOIN runs_run run ON run.id = episode.run_id
    WHERE endpoint.id = %s AND episode.id = %s AND episode.lease = %s AND episode.state = 'running'
        AND run.state = 'running' AND run.cost_cap IS NULL AND endpoint.requests_per_minute IS NULL
        AND NOT EXISTS (SELECT 1 FROM runs_runmodel WHERE run_id = run.id AND agent_id = %s AND at_once IS NOT NULL)
        AND (SELECT COUNT(*) FROM runs_callslot WHERE endpoint_id = endpoint.id) < endpoint.concurrency
"""


class EndpointChanged(Exception):
    """Somebody corrected the endpoint while a call was waiting to be tried again."""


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
def _turnstile(kind: object) -> Iterator[None]:
    turnstile = _turnstiles.setdefault(kind, threading.Semaphore())
    if not turnstile.acquire(timeout=SECONDS_BETWEEN_TRIES):
        return_connection()
        turnstile.acquire()
    try:
        yield
    finally:
        turnstile.release()


class SharedGate(Gate):
    """For one reply. After an attempt that worked, the slot is kept until the cost is recorded.

    A busy server slows down only the run that it told so, and only that run's calls to that model: they are held for as
    long as it asked, and then made as many at once as it had taken. That number grows again with each reply.

    on_reply:    records a reply, within the transaction that frees its slot.
    heeds_pause: false for a judge, so that an episode which has been played still gets its verdict.
    """

    def __init__(
        self,
        agent: Agent,
        context: CallContext | None,
        likely_cost: Callable[[], float],
        on_reply: Callable[[Exchange], object],
        *,
        heeds_pause: bool,
    ) -> None:
        assert agent.endpoint is not None
        self._agent_id, self._endpoint, self._context = agent.pk, agent.endpoint, context
        self._likely_cost, self._on_reply, self._heeds_pause = likely_cost, on_reply, heeds_pause
        self._run_id = context.run_id if context else None
        self._slot, self._is_troubled = uuid4(), False

    @contextmanager
    def attempt(self) -> Iterator[None]:
        self._wait_for_a_slot()
        leases.held.add(self._slot)
        return_connection()
        try:
            yield
        except BaseException:
            persistently(self._release)
            return_connection()
            raise

    def settle(self, exchange: Exchange) -> None:
        def record() -> None:
            self._release()
            if self._is_troubled:
                is_recovered = When(at_once__gte=self._endpoint.concurrency, then=None)
                more = F("at_once") + Greatest(1 / F("at_once"), LEAST_GROWTH)
                self._called.update(fault="", busy_since=None, at_once=Case(is_recovered, default=more))
            self._on_reply(exchange)

        with arrivals:
            persistently(record)

    def back_off(self, seconds: float, fault: TransportFault) -> None:
        """Raises Interrupted if the run is paused meanwhile, and EndpointChanged."""
        persistently(lambda: self._note(seconds, fault))
        until = time.monotonic() + seconds
        while True:
            if persistently(self.has_endpoint_changed, writes=False):
                raise EndpointChanged
            if not persistently(self._goes_on, writes=False):
                raise Interrupted
            return_connection()
            if (left := until - time.monotonic()) <= 0:
                return
            wait(min(left, LONGEST_SLEEP))

    def busy_for(self, seconds: float) -> float:
        """A call that loses every race is no reason to stop, as long as others get through."""
        found = persistently(self._called.values_list("busy_since", Now()).first, writes=False)
        if found is None:
            return seconds
        since, now = found
        return float((now - since).total_seconds()) if since else 0

    def has_endpoint_changed(self) -> bool:
        """Whether its address, key or protocol is no longer the one that this gate was made with."""
        return Endpoint.objects.get(pk=self._endpoint.pk).connection != self._endpoint.connection

    @property
    def _called(self) -> QuerySet[RunModel]:
        return RunModel.objects.filter(run=self._run_id or 0, agent=self._agent_id)

    def _goes_on(self) -> bool:
        return self._context is None or self._context.look_up()[0] or not self._heeds_pause

    def _note(self, seconds: float, fault: TransportFault) -> None:
        self._is_troubled = True
        others = CallSlot.objects.filter(run=self._run_id or 0, endpoint=self._endpoint).count()
        values: dict[str, object] = {"fault": storable(str(fault))}
        if isinstance(fault, Busy):
            until = Now() + timedelta(seconds=seconds)
            values["held_until"] = Case(When(held_until__gt=until, then="held_until"), default=until)
            values |= {"busy_since": Coalesce("busy_since", Now()), "at_once": max(others, 1)}
        elif isinstance(fault, TimedOut):
            values["at_once"] = max(others // 2, 1)
        else:
            # Any number at all takes the next calls the way on which a reply clears the fault.
            values["at_once"] = Coalesce("at_once", float(self._endpoint.concurrency))
        self._called.update(**values)

    def _release(self) -> None:
        leases.held.discard(self._slot)
        execute("DELETE FROM runs_callslot WHERE id = %s", self._slot.hex)

    def _wait_for_a_slot(self) -> None:
        while True:
            with _turnstile((self._endpoint.pk, self._run_id, self._agent_id)):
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
        context, run_id, endpoint_id, self._slot = self._context, self._run_id, self._endpoint.pk, uuid4()
        if connection.features.has_select_for_update:
            execute("SELECT 1 FROM runs_endpoint WHERE id = %s FOR NO KEY UPDATE", endpoint_id)
        if context and execute(
            _TAKE_A_FREE_SLOT, self._slot.hex, endpoint_id, context.episode_id, context.lease.hex, self._agent_id
        ):
            return "taken"
        goes_on, is_capped = context.look_up() if context else (True, False)
        if not goes_on and self._heeds_pause:
            return "stop"
        row = Endpoint.objects.filter(pk=endpoint_id)
        concurrency, rate, next_call_at, now = row.values_list(
            "concurrency", "requests_per_minute", "next_call_at", Now()
        ).get()
        held_until, at_once = self._called.values_list("held_until", "at_once").first() or (None, None)
        self._is_troubled |= at_once is not None
        if (earliest := max(next_call_at or now, held_until or now)) > now:
            return float((earliest - now).total_seconds())
        in_flight = CallSlot.objects.filter(endpoint=endpoint_id, expires_at__gt=now)
        if in_flight.count() >= concurrency or (at_once and in_flight.filter(run=run_id).count() >= int(at_once)):
            return SECONDS_BETWEEN_TRIES
        if is_capped and run_id is not None and not (allowed := cap_allows(run_id, self._likely_cost)):
            return "near the cap" if allowed is None else "stop"
        if rate:
            row.update(next_call_at=now + timedelta(seconds=60 / rate))
        expires_at = expiry(0 if leases.is_renewing.is_set() else self._endpoint.timeout)
        CallSlot.objects.create(pk=self._slot, endpoint_id=endpoint_id, run_id=run_id, expires_at=expires_at)
        return "taken"
