"""A scenario in words, for its page."""

from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from benchmark.scenario import TASK, Scenario, ScenarioDocument, Write
from benchmark.scenario.graph import Node
from benchmark.scenario.text import write_yaml
from benchmark.simulation import Tool
from scenarios.wording.sentences import Sentences
from scenarios.wording.sketches import Sketch


@dataclass(frozen=True)
class OutlineStep:
    """The task, an event or a reference write. `terms` are the order and the window that bind a write."""

    number: int
    node: Node
    sentence: str
    terms: str
    arguments: str


@dataclass(frozen=True)
class Condition:
    sentence: str
    required: bool


@dataclass(frozen=True)
class Outline:
    start: str
    lines: list[OutlineStep]
    conditions: list[Condition]
    tools: list[tuple[str, list[tuple[str, Tool]]]]


def outline_of(scenario: Scenario) -> Outline:
    words = Sentences.of(scenario)
    binds = scenario.document.graded_by != "state"
    lines = [_line(words, sketch, scenario.graph.nodes[sketch.id], binds=binds) for sketch in words.ordered]
    on_arguments = [
        Condition(
            f"In step {line.number}, {words.condition(path, check).removesuffix(' (informational)')}", check.required
        )
        for line in lines
        if binds and isinstance(line.node.spec, Write)
        for path, check in line.node.spec.checks.items()
    ]
    tools: dict[str, list[tuple[str, Tool]]] = {}
    for name, found in scenario.tools.items():
        tools.setdefault(found.app, []).append((name, found.tool))
    return Outline(
        start=outline_start(scenario.document),
        lines=lines,
        conditions=on_arguments + [Condition(words.check(check), check.required) for check in scenario.document.checks],
        tools=list(tools.items()),
    )


def outline_start(document: ScenarioDocument) -> str:
    """On the wall in the document's zone."""
    start = datetime.fromtimestamp(document.start_time, ZoneInfo(document.time_zone))
    return f"{start:%a} {start.day} {start:%b %Y, %H:%M}"


def _line(words: Sentences, sketch: Sketch, node: Node, *, binds: bool) -> OutlineStep:
    terms = [words.order(sketch), words.window(sketch)] if sketch.is_write and binds else []
    sentence = "The user gives the task" if sketch.id == TASK else words.sentence(sketch)
    return OutlineStep(sketch.number, node, sentence, ", ".join(filter(None, terms)), write_yaml(node.args))
