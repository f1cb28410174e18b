"""Tallies from the nearest place that has them: this process, what a worker stored, or the episodes."""

from collections.abc import Collection, Mapping
from typing import Any

from django.db.models import Case, QuerySet, When

from runs.leaderboard.adding_up import add_up
from runs.leaderboard.memory import Memory
from runs.leaderboard.tallies import Tally
from runs.models import Run, StoredEpisode, StoredTallies, SuiteTallies, Worker
from runs.models.tallies import release

MOST_LIVE_EPISODES = 5000
"""Runs under way that have more than this between them are added up by workers, and shown as they then stood."""

_runs: Memory[int, list[Tally]] = Memory(1000)
_suites: Memory[int, tuple[dict[int, int], list[Tally]]] = Memory(32)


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
