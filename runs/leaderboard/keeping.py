"""Workers add runs up and store the tallies, so that pages need not."""

import time
from collections.abc import Collection

from django.db.models import F, Q, QuerySet

from runs.leaderboard.adding_up import add_up
from runs.leaderboard.remembering import are_large, changes_of_runs_on, runs_with_stored_changes, tallies_on
from runs.leaderboard.tallies import Tally, merged_where_alike
from runs.models import Run, StoredTallies, SuiteTallies
from runs.models.episodes import STATUSES
from runs.models.tallies import release

RUNS_AT_ONCE = 200
SHARE_OF_TIME = 0.05
"""The most that a worker gives to adding up runs that are under way."""
_ENDED = (Run.State.FINISHED, Run.State.CANCELLED)


class TallyKeeper:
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
