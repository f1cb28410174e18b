"""Grows a database in bulk, from a run that a worker really played."""

from datetime import timedelta
from uuid import uuid4

from django.db import connection, transaction
from django.db.models import F, Max, Min
from django.utils import timezone

from runs.models import Run, StoredEpisode, StoredStep, StoredVerdict, Worker
from runs.results.leaderboard.tally_cache import store_tallies


def grow_to(episodes, in_one_run):
    """Copy the first run's episodes, with their steps and verdicts. Returns how many episodes there are then."""
    original = Run.objects.earliest("pk")
    first, last = original.episodes.filter(repeat=0).aggregate(first=Min("pk"), last=Max("pk")).values()
    with transaction.atomic():
        for _ in range(StoredEpisode.objects.count(), episodes, last - first + 1):
            _copy_episodes(first, last, _further_repeat(original) if in_one_run else _further_run(original))
    store_tallies()  # As a worker does within a few seconds.
    if in_one_run:
        _leave_under_way(original)
    return StoredEpisode.objects.count()


def newest_failures(*suites):
    """For each suite, the ids of a run and of one of its episodes."""
    failed = StoredEpisode.objects.filter(outcome="fail").values_list("run", "pk")
    return [failed.filter(run__suite_version__suite__name=suite).latest("pk") for suite in suites]


def _further_run(original):
    run = Run.objects.get(pk=original.pk)
    run.pk, run._state.adding = None, True
    run.save()
    run.agents.set(original.agents.all())
    return {"run_id": str(run.pk)}


def _further_repeat(run):
    run.repeats, run.changes = run.repeats + 1, run.changes + 1
    run.save()
    return {"repeat": str(run.repeats - 1)}


def _leave_under_way(run):
    """With an episode still to play, a change since it was added up, and a worker's heartbeat."""
    StoredEpisode.objects.filter(pk=run.episodes.filter(outcome="pass").last().pk).update(state="queued", outcome="")
    Run.objects.filter(pk=run.pk).update(state=Run.State.RUNNING, changes=F("changes") + 1)
    Worker.objects.create(pk=uuid4(), threads=1, alive_until=timezone.now() + timedelta(hours=1))


def _copy_episodes(first, last, changed):
    shift = StoredEpisode.objects.aggregate(last=Max("pk"))["last"] + 1 - first
    _copy_rows(StoredEpisode, f"id BETWEEN {first} AND {last}", id=f"id + {shift}", **changed)
    for model in (StoredStep, StoredVerdict):
        _copy_rows(model, f"episode_id BETWEEN {first} AND {last}", id="NULL", episode_id=f"episode_id + {shift}")


def _copy_rows(model, condition, **changed):
    table, columns = model._meta.db_table, [field.column for field in model._meta.concrete_fields]
    names, values = (", ".join(given.get(name, f'"{name}"') for name in columns) for given in ({}, changed))
    with connection.cursor() as cursor:
        cursor.execute(f"INSERT INTO {table} ({names}) SELECT {values} FROM {table} WHERE {condition}")
