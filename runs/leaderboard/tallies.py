"""What each agent did in each run, added up by the database."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Case, Count, F, FloatField, Min, Q, QuerySet, Sum, When
from django.db.models.functions import Ceil, Ln

from runs.leaderboard.failure_sources import FAILURE_SOURCE
from runs.models import StoredEpisode, StoredVerdict

MEASURES = ("cost", "input_tokens", "output_tokens", "calls", "model_seconds", "scenario_seconds")
COST_STEP = 0.05
"""Costs are tallied in bands, each this much above the last in natural logarithms."""

_PASSED, _FAILED = Q(outcome="pass"), Q(outcome="fail")
_SCORED = _PASSED | _FAILED


@dataclass(eq=False)
class Tally:
    """One agent's counted episodes in one run.

    cells:    flat, for speed: for each, the ids of the split and the scenario version, then a Cell with 0 for None.
    totals:   counts of episodes. For each of MEASURES, its sum over scored episodes, and as `known_…` how many have it.
    repeats:  for each repeat that has ended, the pass rate of each split.
    within:   passed episodes by their calls, and by their band of cost, of which None is free.
    """

    run_id: int
    agent_id: int
    origins: set[str] = field(default_factory=set)
    policies: Counter[str] = field(default_factory=Counter)
    judges: set[int] = field(default_factory=set)
    cells: list[int] = field(default_factory=list)
    totals: Counter[str] = field(default_factory=Counter)
    repeats: dict[int, list[float]] = field(default_factory=lambda: defaultdict(list))
    failures: Counter[str] = field(default_factory=Counter)
    within_calls: Counter[int] = field(default_factory=Counter)
    within_cost: Counter[int | None] = field(default_factory=Counter)


Tallies = dict[tuple[int, int], Tally]
Episodes = QuerySet[StoredEpisode, Any]


def add_up(run_ids: Sequence[int]) -> dict[int, list[Tally]]:
    episodes = StoredEpisode.objects.counted().filter(run__in=run_ids)
    tallies = _totals(episodes)
    for add in (_add_cells, _add_repeats, _add_failures, _add_budgets):
        add(episodes, tallies)
    mended = StoredVerdict.objects.filter(is_current=True, episode__counted=True, episode__run__in=run_ids)
    mended = mended.exclude(version=F("episode__version")).order_by()
    for run, agent, count in mended.values_list("episode__run", "episode__agent").annotate(Count("pk")):
        tallies[run, agent].totals["mended"] = count
    by_run: dict[int, list[Tally]] = {run: [] for run in run_ids}
    for tally in tallies.values():
        by_run[tally.run_id].append(tally)
    return by_run


class _Growing(Tallies):
    """An agent's first episodes may be counted between two of the queries."""

    def __missing__(self, key: tuple[int, int]) -> Tally:
        return self.setdefault(key, Tally(*key))


def _totals(episodes: Episodes) -> Tallies:
    sums = {
        "count": Count("pk"),
        "overrides": Count("pk", filter=Q(overridden=True)),
        **{f"sum_{name}": Sum(name) for name in MEASURES},
        **{f"known_{name}": Count(name) for name in MEASURES},
    }
    tallies = _Growing()
    groups: Any = episodes.values("run", "agent", "origin", "policy", "judge", "state", "outcome").annotate(**sums)
    for group in groups:
        tally = tallies[group["run"], group["agent"]]
        tally.origins.add(group["origin"])
        tally.policies[group["policy"]] += group["count"]
        tally.judges |= {group["judge"]} - {None}
        status = StoredEpisode(state=group["state"], outcome=group["outcome"]).status
        status = "waiting" if status in ("queued", "running") else status
        tally.totals.update({"planned": group["count"], status: group["count"], "overridden": group["overrides"]})
        if status in ("passed", "failed"):
            for name in MEASURES:
                tally.totals.update({name: group[f"sum_{name}"] or 0, f"known_{name}": group[f"known_{name}"]})
    return tallies


def _add_cells(episodes: Episodes, tallies: Tallies) -> None:
    groups = episodes.values_list("run", "agent", "split", "version").annotate(
        passed=Count("pk", filter=_PASSED),
        failed=Count("pk", filter=_FAILED),
        errored=Count("pk", filter=Q(state="errored")),
        first_passed=Min("pk", filter=_PASSED),
        first_failed=Min("pk", filter=_FAILED),
        first=Min("pk"),
    )
    for run, agent, *cell in groups:
        tallies[run, agent].cells += [number or 0 for number in cell]


def _add_repeats(episodes: Episodes, tallies: Tallies) -> None:
    groups = episodes.values_list("run", "agent", "repeat", "split").annotate(
        passed=Count("pk", filter=_PASSED),
        scored=Count("pk", filter=_SCORED),
        unplayed=Count("pk", filter=Q(state__in=("queued", "running", "cancelled"))),
    )
    for run, agent, repeat, _, passed, scored, unplayed in groups:
        if scored and not unplayed:
            tallies[run, agent].repeats[repeat].append(passed / scored)


def _add_failures(episodes: Episodes, tallies: Tallies) -> None:
    groups = episodes.filter(_FAILED).annotate(source=FAILURE_SOURCE).values_list("run", "agent", "source")
    for run, agent, source, count in groups.annotate(Count("pk")):
        tallies[run, agent].failures[source] = count


def _add_budgets(episodes: Episodes, tallies: Tallies) -> None:
    band = Case(When(cost__gt=0, then=Ceil(Ln("cost") / COST_STEP)), output_field=FloatField())
    groups = episodes.filter(_PASSED).annotate(band=band).values_list("run", "agent", "calls", "band")
    for run, agent, calls, cost, count in groups.annotate(Count("pk")):
        tallies[run, agent].within_calls[calls or 0] += count
        tallies[run, agent].within_cost[None if cost is None else int(cost)] += count
