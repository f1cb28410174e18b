"""A scenario in words, for its page."""

from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from benchmark.grading.scenario_checks import name_of
from benchmark.scenario import TASK, Scenario
from benchmark.scenario.graph import Node
from benchmark.scenario.text import write_yaml
from benchmark.simulation import Tool


@dataclass(frozen=True)
class Line:
    """An event or a reference write."""

    node: Node
    sentence: str
    arguments: str


@dataclass(frozen=True)
class Condition:
    sentence: str
    required: bool


@dataclass(frozen=True)
class Outline:
    start: str
    events: list[Line]
    reference: list[Line]
    conditions: list[Condition]
    tools: list[tuple[str, list[tuple[str, Tool]]]]


def outline_of(scenario: Scenario) -> Outline:
    lines = [Line(node, node.tool, write_yaml(node.args)) for node in scenario.graph.nodes.values() if node.id != TASK]
    tools: dict[str, list[tuple[str, Tool]]] = {}
    for name, found in scenario.tools.items():
        tools.setdefault(found.app, []).append((name, found.tool))
    start = datetime.fromtimestamp(scenario.start, ZoneInfo(scenario.document.time_zone))
    return Outline(
        start=f"{start:%a} {start.day} {start:%b %Y, %H:%M}",
        events=[line for line in lines if not line.node.is_write],
        reference=[line for line in lines if line.node.is_write],
        conditions=[Condition(name_of(check), check.required) for check in scenario.document.checks],
        tools=list(tools.items()),
    )
