"""Moves a run to the newest version of its suite, once it has been regraded with that version's checks."""

from django.db import transaction

from benchmark.simulation import InputError
from runs.lifecycle.recording import note_change
from runs.models import Run, StoredEpisode
from scenarios.models import SuiteVersion


def newer_version(run: Run) -> SuiteVersion | None:
    """The suite's current version, if it is another one with the same splits and the same scenarios by name."""
    old, new = run.suite_version, run.suite_version.suite.current
    if new is None or new == old or run.state != Run.State.FINISHED:
        return None
    return new if _settings(old) == _settings(new) and _entries(old).keys() == _entries(new).keys() else None


def require_newer_version(run: Run | None) -> SuiteVersion:
    """Raises InputError if there is none."""
    if run is None or (new := newer_version(run)) is None:
        raise InputError("only a finished run can move, and only to a newer version with the same splits and scenarios")
    return new


@transaction.atomic
def move(run: Run) -> None:
    """Each episode becomes one of its scenario's new version. Raises InputError if one needs a rerun."""
    new = require_newer_version(run)
    entries = _entries(new)
    for place, (split, version) in _entries(run.suite_version).items():
        episodes, (new_split, new_version) = run.episodes.filter(split=split, version=version), entries[place]
        graded = episodes.filter(state=StoredEpisode.State.FINISHED)
        if left := graded.exclude(
            pk__in=graded.filter(verdicts__is_current=True, verdicts__version=new_version)
        ).first():
            raise InputError(f"episode {left.pk} needs a rerun, so the run stays on version {run.suite_version.number}")
        episodes.update(split=new_split, version=new_version)
    Run.objects.filter(pk=run.pk).update(suite_version=new)
    note_change(run.pk)


def _settings(suite: SuiteVersion) -> dict[str, object]:
    return dict(suite.splits.values_list("name", "settings"))


def _entries(suite: SuiteVersion) -> dict[tuple[str, int], tuple[int, int]]:
    """The ids of the split and the version, by the split's name and the scenario."""
    rows = suite.entries.values_list("split__name", "version__scenario", "split", "version")
    return {(name, scenario): (split, version) for name, scenario, split, version in rows}
