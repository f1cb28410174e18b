"""Grows a database in bulk, from a run that a worker really played."""

from django.db import connection, transaction
from django.db.models import Max

from runs.leaderboard.keeping import store_tallies
from runs.models import Run, StoredEpisode, StoredStep, StoredVerdict


def grow_to(episodes):
    """Copy the first run, with its steps and verdicts. Returns how many episodes there are then."""
    original = Run.objects.earliest("pk")
    while StoredEpisode.objects.count() < episodes:
        _copy_run(original)
    store_tallies()  # As a worker does once a run has finished.
    return StoredEpisode.objects.count()


def newest_failures(*suites):
    """For each suite, the ids of a run and of one of its episodes."""
    failed = StoredEpisode.objects.filter(outcome="fail").values_list("run", "pk")
    return [failed.filter(run__suite_version__suite__name=suite).latest("pk") for suite in suites]


@transaction.atomic
def _copy_run(original):
    run = Run.objects.get(pk=original.pk)
    run.pk, run._state.adding = None, True
    run.save()
    run.agents.set(original.agents.all())
    last, shift = (rows.aggregate(last=Max("pk"))["last"] for rows in (original.episodes, StoredEpisode.objects))
    _copy_rows(StoredEpisode, f"run_id = {original.pk}", id=f"id + {shift}", run_id=str(run.pk))
    for model in (StoredStep, StoredVerdict):
        _copy_rows(model, f"episode_id <= {last}", id="NULL", episode_id=f"episode_id + {shift}")


def _copy_rows(model, condition, **changed):
    table, columns = model._meta.db_table, [field.column for field in model._meta.concrete_fields]
    names, values = (", ".join(given.get(name, f'"{name}"') for name in columns) for given in ({}, changed))
    with connection.cursor() as cursor:
        cursor.execute(f"INSERT INTO {table} ({names}) SELECT {values} FROM {table} WHERE {condition}")
