"""Gymnasium spaces for tool calls and their results, which are JSON and have no fixed shape."""

from collections.abc import Callable
from typing import Any

from gymnasium import Space
from pydantic import Field

from benchmark.scenario import Scenario
from benchmark.scenario.document import MAX_SECONDS
from benchmark.scenario.part import Part
from benchmark.simulation import InputError, Json

_OBSERVED = {"time", "result", "error", "notifications"}


class Action(Part):
    tool: str
    args: Json = Field(default_factory=dict)
    thinking: float | None = Field(None, ge=0, le=MAX_SECONDS)
    """Seconds that pass before the call."""


class _JsonSpace(Space[dict[str, Json]]):
    @property
    def is_np_flattenable(self) -> bool:
        return False

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class ToolCalls(_JsonSpace):
    """`{"tool": ..., "args": {...}, "thinking": seconds}`. A sample is a well-formed call of a random tool."""

    def __init__(self, scenario: Callable[[], Scenario]) -> None:
        super().__init__()
        self._scenario = scenario

    def sample(self, mask: Any = None, probability: Any = None) -> dict[str, Json]:
        tools = [(name, found.tool) for name, found in self._scenario().tools.items() if found.tool.listed]
        name, tool = tools[self.np_random.integers(len(tools))]
        return {"tool": name, "args": tool.correct_arguments}

    def contains(self, x: Any) -> bool:
        try:
            Action.from_json(x)
        except InputError:
            return False
        return True


class Observations(_JsonSpace):
    """`{"time": seconds, "result": ..., "error": ..., "notifications": [...]}`."""

    def sample(self, mask: Any = None, probability: Any = None) -> dict[str, Json]:
        return {"time": float(self.np_random.integers(1800)), "result": None, "error": None, "notifications": []}

    def contains(self, x: Any) -> bool:
        return isinstance(x, dict) and x.keys() == _OBSERVED
