"""What a person says of an episode: a note, and a verdict in place of the grader's."""

from dataclasses import replace

from django.db import transaction

from accounts.models import User
from benchmark.grading.verdict import Outcome
from benchmark.simulation import InputError
from runs.lifecycle.recording import store_verdict
from runs.models import StoredEpisode, StoredVerdict


@transaction.atomic
def save_note(episode_id: int, note: str, seen: str) -> str:
    """Store the note in place of `seen`, the one that its writer started from. Returns the note that now stands."""
    episode = StoredEpisode.objects.select_for_update().only("note").get(pk=episode_id)
    if episode.note.splitlines() == seen.splitlines():
        episode.note = note
        episode.save(update_fields=["note"])
    return episode.note


@transaction.atomic
def override(episode: StoredEpisode, outcome: Outcome, reason: str, author: User | None) -> None:
    """The grader's findings are kept with it, so the replay still shows what was overruled."""
    if not reason.strip():
        raise InputError("an override needs a reason")
    graded = _last_graded(episode)
    verdict = graded.load()
    verdict = replace(verdict, outcome=outcome, credit=1.0 if outcome == "pass" else verdict.credit)
    store_verdict(episode, verdict, graded.judge, version=graded.version, author=author, override_reason=reason.strip())


@transaction.atomic
def withdraw_override(episode: StoredEpisode, author: User) -> None:
    if episode.overridden:
        graded = _last_graded(episode)
        store_verdict(episode, graded.load(), graded.judge, version=graded.version, author=author)


def _last_graded(episode: StoredEpisode) -> StoredVerdict:
    graded = episode.verdicts.exclude(source=StoredVerdict.Source.PERSON).first()
    if graded is None:
        raise InputError("it has no verdict to override")
    return graded
