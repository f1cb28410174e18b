"""The agents that every installation has."""

from runs.models import Agent

BASELINES = ("reference", "idle")
EXACT_JUDGE = "exact"


def baseline(name: str) -> Agent:
    """A scripted agent, made on first use. Workers can play `reference` and `idle`; any other name is only a label."""
    return _built_in(name, Agent.Kind.BASELINE, archived=name not in BASELINES)


def exact_judge() -> Agent:
    return _built_in(EXACT_JUDGE, Agent.Kind.EXACT_JUDGE, archived=False)


def _built_in(name: str, kind: str, *, archived: bool) -> Agent:
    return Agent.objects.get_or_create(name=name, kind=kind, defaults={"model": name, "archived": archived})[0]
