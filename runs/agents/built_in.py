"""The agents that every installation has."""

from benchmark.agents import BASELINES, plug_in_names
from runs.models import Agent

EXACT_JUDGE = "exact"
BY_HAND = "by hand"
ALTERED_REFERENCE = "altered reference"
RESERVED_NAMES = (*BASELINES, EXACT_JUDGE, BY_HAND, ALTERED_REFERENCE)
"""Some are made only on first use, which another agent of that name would prevent."""


def add_built_in_agents() -> None:
    known = set(Agent.objects.exclude(kind=Agent.Kind.MODEL).values_list("name", flat=True))
    for name in BASELINES:
        if name not in known:
            baseline(name)
    if EXACT_JUDGE not in known:
        exact_judge()
    for name in set(plug_in_names()) - known:
        Agent.objects.get_or_create(name=name, is_current=True, defaults={"kind": Agent.Kind.PLUGIN, "model": name})


def baseline(name: str) -> Agent:
    """A scripted agent, made on first use. A name that is none of `BASELINES` is only a label."""
    return _built_in(name, Agent.Kind.BASELINE, archived=name not in BASELINES)


def exact_judge() -> Agent:
    return _built_in(EXACT_JUDGE, Agent.Kind.EXACT_JUDGE, archived=False)


def by_hand() -> Agent:
    """Whoever takes a fork over."""
    return _built_in(BY_HAND, Agent.Kind.OUTSIDE, archived=True)


def _built_in(name: str, kind: str, *, archived: bool) -> Agent:
    return Agent.objects.get_or_create(name=name, kind=kind, defaults={"model": name, "archived": archived})[0]
