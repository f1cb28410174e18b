"""Which results may be pooled: those of one agent revision, from one origin, under the same settings."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import orjson
from django.db.models import Q
from django.urls import reverse

from benchmark.episode import Settings
from benchmark.simulation import Json
from runs.leaderboard.layout import Layout, layout_of
from runs.leaderboard.pool import Pool, pool_of
from runs.leaderboard.remembering import tallies_of
from runs.leaderboard.tallies import Tally
from runs.models import Agent, Run
from scenarios.models import SuiteVersion

NO_JUDGE = "none"
_DEFAULTS = Settings().model_dump(mode="json")
_OF_THE_SETUP = ("policy", "thinking", "thinking_seconds")
_SHAREABLE_OPTIONS = ("reasoning_effort", "verbosity")


class Setup(NamedTuple):
    """What all the rows of one leaderboard have in common. Where a run has several policies or judges, + joins them."""

    policy: str
    judge: str
    clock: str


@dataclass(eq=False)
class Entrant:
    """A row. `settings` are those beside the setup that change the task."""

    agent: Agent
    setup: Setup
    origin: str
    settings: dict[str, Json]
    layout: Layout
    runs: list[Run] = field(default_factory=list)
    tallies: list[Tally] = field(default_factory=list)

    @cached_property
    def pool(self) -> Pool:
        return pool_of(self.layout, self.tallies)

    @property
    def latest(self) -> int:
        return max(run.pk for run in self.runs)

    @property
    def unusual_settings(self) -> dict[str, Json]:
        return {name: value for name, value in self.settings.items() if value != _DEFAULTS.get(name)}

    @property
    def marks(self) -> list[str]:
        """What a reader has to know if it is not a model that was run here."""
        kind = [] if self.agent.kind == Agent.Kind.MODEL else [self.agent.get_kind_display().lower()]
        return list(dict.fromkeys(kind + ["imported"] * ("imported" in self.origin)))

    @property
    def label(self) -> str:
        remarks = "; ".join(filter(None, [*self.marks, described(self.unusual_settings)]))
        return f"{self.agent} ({remarks})" if remarks else str(self.agent)

    @property
    def side(self) -> str:
        """How `compare` is told of just these results."""
        return f"run:{','.join(str(run.pk) for run in self.runs)}:{self.agent.name}"

    @cached_property
    def episodes_url(self) -> str:
        return episodes_url(self.runs, self.agent)


def episodes_url(runs: Sequence[Run], agent: Agent | None = None) -> str:
    query = {"run" if len(runs) == 1 else "runs": ",".join(str(run.pk) for run in runs), "counted": "true"}
    return reverse("runs:episodes", query=query | ({"agent": str(agent.pk)} if agent else {}))


def entrants_on(suite: SuiteVersion, runs: Sequence[Run] | None = None) -> list[Entrant]:
    """Of all its runs, or of those given."""
    runs = list(suite.runs.defer("models_used").order_by("pk")) if runs is None else runs
    tallies, layout = tallies_of(runs), layout_of(suite)
    named = {pk for found in tallies.values() for tally in found for pk in (tally.agent_id, *tally.judges)}
    agents = Agent.objects.filter(Q(pk__in=named) | Q(pk__in={run.app_agent_id for run in runs})).in_bulk()
    entrants: dict[object, Entrant] = {}
    for run in runs:
        for tally in tallies[run.pk]:
            if tally.origins:
                agent, origin = agents[tally.agent_id], "+".join(sorted(tally.origins))
                setup, settings = _setup(run, tally, agents), _settings(run, tally, agents)
                key = (agent.pk, setup, origin, orjson.dumps(settings, option=orjson.OPT_SORT_KEYS))
                entrant = entrants.setdefault(key, Entrant(agent, setup, origin, settings, layout))
                entrant.runs.append(run)
                entrant.tallies.append(tally)
    return list(entrants.values())


def by_setup(entrants: Iterable[Entrant]) -> dict[Setup, list[Entrant]]:
    """The one with the latest run comes first."""
    grouped = defaultdict(list)
    for entrant in sorted(entrants, key=lambda entrant: -entrant.latest):
        grouped[entrant.setup].append(entrant)
    return dict(grouped)


def described(settings: Mapping[str, Json]) -> str:
    def written(value: Json) -> str:
        return f"({described(value)})" if isinstance(value, dict) else "none" if value is None else str(value)

    return ", ".join(f"{name.replace('_', ' ')} {written(value)}" for name, value in sorted(settings.items()))


def shareable_options(agent: Agent) -> dict[str, Json]:
    """An option is free text that may hold a secret, so only numbers and known words leave the installation."""
    return {
        name: value
        for name, value in agent.options.items()
        if isinstance(value, int | float) or (name in _SHAREABLE_OPTIONS and isinstance(value, str))
    }


def _setup(run: Run, tally: Tally, agents: Mapping[int, Agent]) -> Setup:
    """What was decided with no judge stands under any, so those episodes go with the ones that a judge decided."""
    settings = _DEFAULTS | run.settings
    clock = f"fixed {settings['thinking_seconds']:g} s" if settings["thinking"] == "fixed" else settings["thinking"]
    judges = "+".join(sorted(str(agents[judge]) for judge in tally.judges))
    return Setup("+".join(sorted(tally.policies)), judges or NO_JUDGE, clock)


def _settings(run: Run, tally: Tally, agents: Mapping[int, Agent]) -> dict[str, Json]:
    settings = {name: value for name, value in (_DEFAULTS | run.settings).items() if name not in _OF_THE_SETUP}
    if run.app_agent_id and not agents[tally.agent_id].is_baseline:
        settings["app_agents"] = str(agents[run.app_agent_id])
    if len(tally.policies) > 1:
        settings["policies"] = {name: f"{count / tally.policies.total():.0%}" for name, count in tally.policies.items()}
    return settings
