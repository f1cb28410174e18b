"""A suite as the library hands it over, before anything stores it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from benchmark.scenario import Scenario
from benchmark.simulation import Json
from benchmark.simulation.plain import digest


@dataclass(frozen=True)
class SplitPlan:
    """`settings` overrides the episode's Settings, as JSON."""

    name: str
    scenarios: tuple[Scenario, ...]
    settings: Mapping[str, Json] = field(default_factory=dict)


@dataclass(frozen=True)
class SuitePlan:
    name: str
    description: str
    splits: tuple[SplitPlan, ...]

    @property
    def scenarios(self) -> list[Scenario]:
        """Each once, though it may be in several splits."""
        return list(dict.fromkeys(scenario for split in self.splits for scenario in split.scenarios))

    @property
    def digest(self) -> str:
        return digest([[split.name, split.settings, [s.digest for s in split.scenarios]] for split in self.splits])
