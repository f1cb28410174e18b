"""The settings that, with a scenario and a seed, make an episode."""

from typing import Literal

from pydantic import Field

from benchmark.scenario import Policy
from benchmark.scenario.part import Part
from benchmark.simulation.tool import Level


class Settings(Part):
    policy: Policy | None = None
    """Left out, each scenario's own."""
    thinking: Literal["measured", "fixed", "instant"] = "measured"
    """How far a model's reply moves the clock: by its latency, by `thinking_seconds`, or not at all."""
    thinking_seconds: float = Field(1, ge=0, le=3600)
    notifications: Level = "medium"
    errors: Literal["structured", "bare"] = "structured"
    """`bare` shows the agent only an error's message."""
    max_steps: int = Field(200, ge=1, le=10_000)
    """The agent's own calls, malformed ones included."""
    max_tokens: int | None = Field(None, ge=1)
    """Input and output tokens of all model replies in the episode."""

    def thinking_time(self, latency: float) -> float:
        return {"measured": round(latency, 3), "fixed": self.thinking_seconds, "instant": 0.0}[self.thinking]
