"""A run's tallies are kept until it changes: by each process, and once it has finished in the database too."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from importlib.metadata import version

from django.db.models import F

from benchmark.simulation import Json
from runs.leaderboard.memory import Memory
from runs.leaderboard.tallies import Tally, add_up
from runs.models import Run, StoredTallies

FORMAT = 1
RUNS_REMEMBERED = 1000
_COUNTERS = ("policies", "totals", "failures", "within_calls", "within_cost")

_memory: Memory[int, list[Tally]] = Memory(RUNS_REMEMBERED)


def tallies_of(runs: Sequence[Run]) -> dict[int, list[Tally]]:
    """By run. The runs were read before their episodes, so a tally is never older than the version it is kept under."""
    return _memory.recall({run.pk: (run.created_at, run.changes) for run in runs}, _fetch)


def untallied_runs() -> set[tuple[int, int]]:
    """The id and count of changes of each finished run whose stored tallies are missing or out of date."""
    current = StoredTallies.objects.filter(changes=F("run__changes"), product_version=_release()).values("run")
    return set(Run.objects.filter(state=Run.State.FINISHED).exclude(pk__in=current).values_list("pk", "changes"))


def store_tallies(run_id: int, changes: int) -> None:
    """`changes` was read before this call, so what is stored is never older than it says."""
    body = [_to_json(tally) for tally in add_up([run_id])[run_id]]
    values = {"changes": changes, "product_version": _release(), "body": body}
    StoredTallies.objects.update_or_create(run_id=run_id, defaults=values)


def _fetch(run_ids: Sequence[int]) -> dict[int, list[Tally]]:
    stored = StoredTallies.objects.filter(run__in=run_ids, changes=F("run__changes"), product_version=_release())
    found = {run: [_from_json(run, tally) for tally in body] for run, body in stored.values_list("run", "body")}
    missing = [run for run in run_ids if run not in found]
    return found | add_up(missing) if missing else found


@cache
def _release() -> str:
    return f"{version('rehearsal')}/{FORMAT}"


def _to_json(tally: Tally) -> Json:
    """Mappings go as pairs, because not all of their keys are text."""
    return {
        "agent": tally.agent_id,
        "origins": sorted(tally.origins),
        "judges": sorted(tally.judges),
        "cells": tally.cells,
        **{name: list(getattr(tally, name).items()) for name in ("repeats", *_COUNTERS)},
    }


def _from_json(run_id: int, stored: Json) -> Tally:
    return Tally(
        run_id,
        stored["agent"],
        origins=set(stored["origins"]),
        judges=set(stored["judges"]),
        cells=stored["cells"],
        repeats=dict(stored["repeats"]),
        **{name: Counter(dict(stored[name])) for name in _COUNTERS},
    )
