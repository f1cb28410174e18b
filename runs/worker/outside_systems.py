"""An episode's connection to its outside system, under that system's limit across all workers."""

from collections.abc import Iterator
from contextlib import contextmanager

from benchmark.outside import Link, connect
from benchmark.scenario.outside import Outside
from benchmark.simulation import InputError
from benchmark.site.interruptions import Interrupted, wait
from runs.db.transactions import persistently, return_connection
from runs.model_calls.rate_limits import CallContext
from runs.models import StoredEpisode
from scenarios.models import OutsideSystem

SECONDS_BETWEEN_TRIES = 0.25


@contextmanager
def linked(outside: Outside, context: CallContext) -> Iterator[Link]:
    """Waits for a place, which is the episode's for as long as its lease is. Raises OutsideFault or InputError."""
    while (system := persistently(lambda: _enter(outside, context))) is None:
        return_connection()
        wait(SECONDS_BETWEEN_TRIES)
    return_connection()
    with connect(system.address()) as link:
        yield link


def _enter(outside: Outside, context: CallContext) -> OutsideSystem | None:
    if not context.look_up()[0]:
        raise Interrupted
    named = OutsideSystem.objects.filter(name=outside.system, kind=outside.kind)
    if (system := named.select_for_update().defer("listing").first()) is None:
        kind = OutsideSystem.Kind(outside.kind).label
        raise InputError(f"No {kind} is registered as {outside.system}. An admin can add it under Outside systems.")
    others = StoredEpisode.objects.filter(pk__in=system.holders).exclude(pk=context.episode_id)
    leases = {str(pk): str(lease) for pk, lease in others.values_list("pk", "lease")}
    holders = dict(leases.items() & system.holders.items())
    if len(holders) >= system.concurrency:
        return None
    named.update(holders=holders | {str(context.episode_id): str(context.lease)})
    return system
