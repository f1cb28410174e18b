"""Looks for the ids that the reference needs, using only what an agent is told and can read."""

from collections.abc import Iterator, Sequence, Set
from datetime import UTC, datetime, timedelta
from itertools import chain, islice, product
from math import ceil
from typing import NamedTuple

from benchmark.apps.system import WAIT
from benchmark.scenario import Scenario
from benchmark.simulation import Json, World
from benchmark.simulation.plain import strings
from benchmark.simulation.simulator import Simulator
from benchmark.simulation.step import Step
from benchmark.simulation.world import AppTool

_ROUNDS = 3
_LATER_WORLDS = 6
_CALLS_A_TOOL = 60
_PAGES = 300
_FAR = timedelta(days=3650)
_DATE_FORMS = {"datetime": "%Y-%m-%d %H:%M:%S", "rfc3339": "%Y-%m-%dT%H:%M:%SZ", "date": "%Y-%m-%d"}


class HiddenId(NamedTuple):
    write: str
    argument: str
    value: str


def hidden_ids(scenario: Scenario, steps: Sequence[Step]) -> list[HiddenId]:
    """The search is bounded, so an id that it misses may still be reachable by a cleverer route."""
    told = "\n".join([scenario.document.instructions, *(step.notification or "" for step in steps)])
    needed: dict[str, HiddenId] = {}
    labels: list[str] = []
    for node in scenario.graph.writes():
        app, _, tool = scenario.world.tools[node.tool]
        for name, arg in tool.arguments.items():
            untold = [value for value in strings(node.args.get(name)) if value not in told] if arg.refers else []
            known = scenario.choices(app, str(arg.refers)) if untold else {}
            for value in filter(known.__contains__, untold):
                needed.setdefault(value, HiddenId(node.id, name, value))
                labels.append(known[value])
    reader = _Reader(scenario, told, labels)
    for world in _worlds(scenario, steps):
        if reader.finds(needed.keys(), world):
            return []
    return [hidden for value, hidden in needed.items() if value not in reader.seen]


def _worlds(scenario: Scenario, steps: Sequence[Step]) -> Iterator[World]:
    """At the start and after some of the events, the last among them: an event may reveal an id, or take it away."""
    events = [step.changes for step in steps if step.event and step.actor == "world" and step.changes]
    for count in dict.fromkeys(ceil(len(events) * part / _LATER_WORLDS) for part in range(_LATER_WORLDS + 1)):
        yield scenario.world.after(chain.from_iterable(events[:count]))


class _Reader:
    """Calls read tools with ids that it has seen, the widest dates, and words from the names of what is sought."""

    def __init__(self, scenario: Scenario, told: str, labels: list[str]) -> None:
        self.scenario, self.told = scenario, told
        self.queries = list(dict.fromkeys([*labels, *(word for label in labels for word in label.split()[:2])]))
        self.seen: set[str] = set()

    def finds(self, ids: Set[str], world: World) -> bool:
        """What it saw in earlier worlds still counts."""
        simulator = Simulator(world, self.scenario.start, 0, self.scenario.document.time_zone)
        tried: set[str] = set()
        for _, (name, found) in product(range(_ROUNDS), self.scenario.tools.items()):
            if not ids <= self.seen and found.tool.listed and not found.tool.writes and name != WAIT:
                untried = (args for args in self._calls(found) if f"{name}{args}" not in tried)
                for args in islice(untried, _CALLS_A_TOOL):
                    tried.add(f"{name}{args}")
                    self._page_through(simulator, name, args, by_offset="offset" in found.tool.schema["properties"])
        return ids <= self.seen

    def _calls(self, found: AppTool) -> Iterator[dict[str, Json]]:
        schema = found.tool.schema
        options = {
            argument: values
            for argument, described in schema["properties"].items()
            if (values := self._values(found, argument, described, argument in schema.get("required", [])))
        }
        return (dict(zip(options, values, strict=True)) for values in product(*options.values()))

    def _values(self, found: AppTool, argument: str, schema: dict[str, Json], is_required: bool) -> list[Json]:
        default, tables = schema.get("default"), found.app_type.tables
        if isinstance(default, str) and default.lower() in tables:
            return [table.upper() for table in tables]
        if "x-refers" in schema and (is_required or default is not None):
            keys = self.scenario.choices(found.app, schema["x-refers"])
            return [key for key in keys if key in self.seen or key in self.told] + ([default] if default else [])
        if not is_required:
            return []
        if form := _DATE_FORMS.get(schema.get("x-widget", "")):
            start = datetime.fromtimestamp(self.scenario.start, UTC)
            return [(start + _FAR if argument.startswith(("end", "timeMax")) else start - _FAR).strftime(form)]
        return list(self.queries) if schema.get("type") == "string" else [schema.get("x-example")]

    def _page_through(self, simulator: Simulator, name: str, args: dict[str, Json], *, by_offset: bool) -> None:
        for _ in range(_PAGES):
            result = simulator.call(name, args, caller=self.scenario.caller).result
            self.seen.update(_texts(result))
            listed = _longest_list(result)
            if isinstance(result, dict) and result.get("nextPageToken"):
                args = {**args, "pageToken": result["nextPageToken"]}
            elif by_offset and listed:
                args = {**args, "offset": args.get("offset", 0) + listed}
            else:
                return


def _longest_list(result: Json) -> int:
    if isinstance(result, dict):
        return max((len(part) for key, part in result.items() if _is_listing(key, part)), default=0)
    return len(result) if isinstance(result, list) else 0


def _is_listing(key: str, part: Json) -> bool:
    """Beside its records, a page may hold its range and other figures about itself."""
    return isinstance(part, list | dict) and key != "metadata" and "range" not in key


def _texts(value: Json) -> Iterator[str]:
    """Keys as well as leaves: some listings are maps from ids. Paths also count without their root."""
    if isinstance(value, str):
        yield from (value, value.lstrip("/"))
    elif isinstance(value, dict | list):
        for part in (*value, *value.values()) if isinstance(value, dict) else value:
            yield from _texts(part)
