"""Scripted agents that give a chart its floor, its ceiling and two points between."""

from collections.abc import Callable
from dataclasses import dataclass

from benchmark.agents.baselines.plan import PlannedCall, reference_plan
from benchmark.agents.baselines.scripted import Idle, Reference, Slow
from benchmark.agents.baselines.slips import careless_plan
from benchmark.agents.prompt import Model
from benchmark.episode import Episode

__all__ = ["BASELINES", "Baseline", "PlannedCall", "Reference", "reference_plan"]


@dataclass(frozen=True)
class Baseline:
    """`model` makes the model for one episode, new or folded."""

    name: str
    label: str
    description: str
    model: Callable[[Episode], Model]


BASELINES = {
    baseline.name: baseline
    for baseline in (
        Baseline("reference", "Reference", "Knows the answer, and makes each write on time.", Reference),
        Baseline("idle", "Idle", "Makes no write, and replies that it did nothing.", lambda episode: Idle()),
        Baseline("slow", "Slow", "Knows the answer, but thinks for 40 seconds a step.", Slow),
        Baseline(
            "careless",
            "Careless",
            "Knows the answer, but often slips: a wrong argument, a dropped or extra write, the wrong order.",
            lambda episode: Reference(episode, careless_plan(episode)[0]),
        ),
    )
}
