"""Tallies from the nearest place that has them: this process, what a worker stored, or the episodes themselves."""

import time
from collections.abc import Collection, Mapping
from typing import Any

from django.db.models import Case, F, Q, QuerySet, When

from runs.models import Run, StoredEpisode, StoredTallies, SuiteTallies, Worker
from runs.models.episodes import STATUSES
from runs.models.tallies import release
from runs.results.leaderboard.aggregate import add_up
from runs.results.leaderboard.tallies import Tally, merged_where_alike
from runs.results.leaderboard.versioned_cache import VersionedCache

MOST_LIVE_EPISODES = 5000
"""Runs under way that have more than this between them are added up by workers, and shown as they then stood."""

_runs: VersionedCache[int, list[Tally]] = VersionedCache(1000)
_suites: VersionedCache[int, tuple[dict[int, int], list[Tally]]] = VersionedCache(32)


def runs_with_stored_changes() -> QuerySet[Any]:
    """`stored` is the count of changes at which a worker last added it up, or None."""
    stored = Case(When(stored_tallies__product_version=release(), then="stored_tallies__changes"))
    return Run.objects.annotate(stored=stored).order_by("pk")


def changes_of_runs_on(suite_version_id: int, **filters: object) -> dict[int, int]:
    return dict(Run.objects.filter(suite_version=suite_version_id, **filters).order_by().values_list("pk", "changes"))


def are_large(run_ids: Collection[int]) -> bool:
    return StoredEpisode.objects.filter(run__in=run_ids)[MOST_LIVE_EPISODES:].exists()


def tallies_on(suite_version_id: int, changes: Mapping[int, int]) -> list[Tally]:
    """Of the runs in `changes`. Those that a worker has merged cost nothing each, unless one has changed since."""
    stored = SuiteTallies.objects.filter(suite_version=suite_version_id, product_version=release())

    def fetch(_: object) -> dict[int, tuple[dict[int, int], list[Tally]]]:
        pairs, body = stored.values_list("changes", "body").first() or ([], [])
        return {suite_version_id: (dict(pairs), list(map(Tally.from_json, body)))}

    stamp = dict(stored.values_list("suite_version", "stored_at"))
    held, tallies = _suites.recall(stamp, fetch).get(suite_version_id, ({}, []))
    if not held.items() <= changes.items():
        held, tallies = {}, []
    return tallies + tallies_of(changes.keys() - held.keys())


def tallies_of(run_ids: Collection[int]) -> list[Tally]:
    """A run is read before its episodes, so a tally is never older than the version that it is kept under."""
    versions, behind = {}, {}
    runs = runs_with_stored_changes().filter(pk__in=run_ids)
    for pk, created_at, state, changes, stored in runs.values_list("pk", "created_at", "state", "changes", "stored"):
        versions[pk] = created_at, changes
        if state == Run.State.RUNNING and stored not in (None, changes):
            behind[pk] = created_at, stored
    if are_large(behind) and Worker.objects.alive().exists():
        versions |= behind
    found = _runs.recall(versions, lambda missing: _fetch({pk: versions[pk][1] for pk in missing}))
    return [tally for pk in versions for tally in found[pk]]


def _fetch(changes: Mapping[int, int]) -> dict[int, list[Tally]]:
    stored = StoredTallies.objects.filter(run__in=changes, product_version=release())
    found = {
        run: list(map(Tally.from_json, body))
        for run, count, body in stored.values_list("run", "changes", "body")
        if count >= changes[run]
    }
    missing = changes.keys() - found.keys()
    return found | add_up(missing) if missing else found


RUNS_AT_ONCE = 200
SHARE_OF_TIME = 0.05
"""The most that a worker gives to adding up runs that are under way."""
_ENDED = (Run.State.FINISHED, Run.State.CANCELLED)


class TallyUpdater:
    def __init__(self) -> None:
        self._seen: set[tuple[int, int]] = set()
        self._resting_until = 0.0

    def keep_up(self) -> None:
        """Call it every few seconds. A run that has ended has to stand still first, since a regrade may be at work."""
        outdated = list(_outdated().values_list("pk", "changes", "state"))
        earlier, self._seen = self._seen, {(pk, changes) for pk, changes, state in outdated if state != "running"}
        store_tallies([pk for pk, _ in earlier & self._seen])
        live, began = [pk for pk, _, state in outdated if state == "running"], time.monotonic()
        if began >= self._resting_until and are_large(live):
            store_tallies(live)
            self._resting_until = began + (time.monotonic() - began) / SHARE_OF_TIME


def store_tallies(run_ids: Collection[int] | None = None) -> None:
    """Of these runs, or of all, if theirs are missing or out of date."""
    chosen = _outdated() if run_ids is None else _outdated().filter(pk__in=run_ids)
    # Their counts of changes are read first, so what is stored is never older than it says.
    runs = list(chosen.values_list("pk", "changes", "state", "suite_version"))
    for start in range(0, len(runs), RUNS_AT_ONCE):
        changes = {pk: count for pk, count, *_ in runs[start : start + RUNS_AT_ONCE]}
        StoredTallies.objects.bulk_create(
            [_row(pk, changes[pk], tallies) for pk, tallies in add_up(changes).items()],
            update_conflicts=True,
            unique_fields=["run"],
            update_fields=["changes", "product_version", "statuses", "body"],
        )
    for suite_version_id in {suite for _, _, state, suite in runs if state in _ENDED}:
        _merge(suite_version_id)


def _outdated() -> QuerySet[Run]:
    return runs_with_stored_changes().filter(Q(stored=None) | Q(stored__lt=F("changes")))


def _row(run_id: int, changes: int, tallies: list[Tally]) -> StoredTallies:
    statuses = [(tally.agent_id, {status: tally.totals[status] for status in STATUSES}) for tally in tallies]
    body = [tally.to_json() for tally in tallies]
    return StoredTallies(run_id=run_id, changes=changes, product_version=release(), statuses=statuses, body=body)


def _merge(suite_version_id: int) -> None:
    changes = changes_of_runs_on(suite_version_id, state__in=_ENDED)
    tallies = merged_where_alike(tallies_on(suite_version_id, changes))
    held = {run: changes[run] for tally in tallies for run in tally.runs}
    values = {"product_version": release(), "changes": list(held.items()), "body": [t.to_json() for t in tallies]}
    SuiteTallies.objects.update_or_create(suite_version_id=suite_version_id, defaults=values)
