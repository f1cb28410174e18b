"""A real system as an app of the world. Its records are what the system answered, so grading needs no network."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, wraps
from typing import Any, NotRequired, Required

from benchmark.apps.calendar_api import CalendarApi
from benchmark.scenario.outside import Outside, OutsideTool
from benchmark.simulation import App, AppData, InputError, Json, Table, Tool
from benchmark.simulation.schema import example_of, for_models, schema_of

_TYPES = {"string": str, "integer": int, "number": float, "boolean": bool, "array": list, "object": dict}


@dataclass(frozen=True)
class OutsideWrite:
    id: str
    tool: str
    args: dict[str, Json] = field(default_factory=dict)


@dataclass(frozen=True)
class Reward:
    id: str
    reward: float | None = None
    done: bool = False


@dataclass(frozen=True)
class QueryAnswer:
    query: str
    rows: tuple[dict[str, Json], ...] = ()
    error: str = ""


class OutsideApp(App):
    """Run by the simulator alone, as in a dry run, a tool only notes that it was called."""

    writes = Table(OutsideWrite, key="id", noun="write", label=lambda write: write.tool)

    def note(self, tool: str, args: dict[str, Json]) -> None:
        if self.tools[tool].writes:
            self.writes.put(OutsideWrite(str(len(self.writes) + 1), tool, args))

    def choices(self, table: str) -> Iterable[tuple[str, str]]:
        """Only the system knows its ids."""
        return ()


class EnvironmentApp(OutsideApp):
    rewards = Table(Reward, key="id", noun="reward", label=lambda given: f"Reward {given.id}")


class GymApp(OutsideApp):
    bare_tool_names = True
    answers = Table(QueryAnswer, key="query", noun="answer", label=lambda answer: answer.query[:60])

    def query(self, sql: str) -> list[dict[str, Json]]:
        answer = self.answers.get(sql)
        if answer is None:
            raise InputError("the real gym was not asked this query when the episode ended, so it needs a rerun")
        if answer.error:
            raise InputError(answer.error)
        return list(answer.rows)


@dataclass(frozen=True, eq=False)
class _ListedTool(Tool):
    """Known by a schema, not a signature. Only names and outermost types are checked; the system does the rest."""

    listing: OutsideTool

    @property
    def name(self) -> str:
        return self.listing.offered_name

    @cached_property
    def description(self) -> str:
        return self.listing.description

    @cached_property
    def schema(self) -> dict[str, Json]:
        """Without anything that our forms would take for a hint to them."""
        return dict(for_models(self.listing.input_schema))

    @cached_property
    def defaults(self) -> dict[str, Json]:
        return {name: own["default"] for name, own in self.schema["properties"].items() if "default" in own}

    @property
    def correct_arguments(self) -> dict[str, Json]:
        return dict(example_of(schema_of(self._adapter)))

    @cached_property
    def _parameters(self) -> dict[str, inspect.Parameter]:
        rest = inspect.Parameter("rest", inspect.Parameter.VAR_KEYWORD)
        return {"rest": rest} if self.schema.get("additionalProperties") else {}

    @cached_property
    def _hints(self) -> dict[str, Any]:
        required = self.schema.get("required", [])
        declared = {name: {} for name in required} | self.schema["properties"]
        types: dict[str, Any] = {name: _TYPES.get(str(own.get("type")), Any) for name, own in declared.items()}
        return {name: Required[hint] if name in required else NotRequired[hint] for name, hint in types.items()}


def with_outside_app(apps: Mapping[str, AppData], outside: Outside) -> dict[str, AppData]:
    """The gym takes the simulated calendar's place. Any other system is one more app, under its own name."""
    if outside.kind == "calendar_gym":
        if CalendarApi.__name__ not in apps:
            raise InputError((("outside", "kind"), "the gym stands in for CalendarApi, which this world does not have"))
        name = CalendarApi.__name__
    elif (name := outside.system) in apps:
        raise InputError((("outside", "system"), f"the world already has an app called {name}"))
    return {**apps, name: AppData.of(_app_type(outside.model_dump_json()))}


@lru_cache(256)
def _app_type(written: str) -> type[OutsideApp]:
    outside = Outside.model_validate_json(written)
    base = {"mcp": OutsideApp, "openenv": EnvironmentApp, "calendar_gym": GymApp}[outside.kind]
    app_type: type[OutsideApp] = type(base.__name__, (base,), {})
    if outside.kind == "calendar_gym":
        app_type.tools = {
            name: replace(tool, function=wraps(tool.function)(_noting(name)))
            for name, tool in CalendarApi.tools.items()
            if tool.for_agent
        }
    for listed in outside.tools:
        name, writes = listed.offered_name, listed.name not in outside.reads
        app_type.tools[name] = _ListedTool(_noting(name), writes, "agent", None, None, True, "", None, listed)
    return app_type


def _noting(tool: str) -> Callable[..., None]:
    return lambda app, /, **args: app.note(tool, args)
