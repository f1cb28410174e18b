"""The tools as an agent is shown them, and the refusal of calls that reach none."""

from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, cached_property

import orjson

from benchmark.scenario import Scenario
from benchmark.simulation import Json, Tool, ToolError
from benchmark.simulation.schema import for_models

MAX_ARGUMENT_BYTES = 2**20
MAX_ARGUMENT_DEPTH = 32
_LONGEST_NAME = 200


@dataclass(frozen=True)
class OfferedTool:
    name: str
    description: str
    schema: dict[str, Json]


class Toolbox:
    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario

    @cached_property
    def offered(self) -> list[OfferedTool]:
        return [
            OfferedTool(name, found.tool.description, _schema(found.tool))
            for name, found in self.scenario.tools.items()
            if found.tool.listed
        ]

    def true_name(self, called: str) -> str:
        """Raises ToolError if the agent has no such tool."""
        if called in self.scenario.tools:
            return called
        called = called[:_LONGEST_NAME]
        nearest = get_close_matches(called, [tool.name for tool in self.offered], cutoff=0.5)
        raise ToolError(
            "not_found",
            f"There is no tool called {called!r}.",
            details={"similar": nearest},
            remediation="Call one of the tools that you were given, by its exact name.",
        )


def checked_arguments(args: Json) -> dict[str, Json]:
    """A private copy. Raises ToolError for what is no JSON object, or is past the limits."""
    try:
        encoded = orjson.dumps(args)
    except TypeError as error:
        raise ToolError("format_error", f"The arguments are not plain JSON: {error}.") from None
    if not isinstance(args, dict):
        raise ToolError("format_error", "The arguments must be a JSON object.", remediation='Send {"name": value}.')
    if len(encoded) > MAX_ARGUMENT_BYTES:
        raise ToolError("validation_error", "The arguments are larger than 1 MB.", status=413)
    copy: dict[str, Json] = orjson.loads(encoded)
    level: list[Json] = [copy]
    for _ in range(MAX_ARGUMENT_DEPTH):
        members = (item for value in level for item in (value.values() if isinstance(value, dict) else value))
        if not (level := [item for item in members if isinstance(item, dict | list)]):
            return copy
    raise ToolError("validation_error", f"The arguments are nested more than {MAX_ARGUMENT_DEPTH} deep.")


@cache
def _schema(tool: Tool) -> dict[str, Json]:
    return dict(for_models(tool.schema))
