"""The parts of a Gaia2 document that a scenario is made from. Other keys are ignored."""

from typing import Any, Literal

from pydantic import ConfigDict, Field

from benchmark.scenario.document import MAX_NODES
from benchmark.scenario.part import Input
from benchmark.scenario.world_document import MAX_APPS

MAX_ARGUMENTS = 100


class Gaia2Part(Input):
    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)


class Argument(Gaia2Part):
    name: str
    value: str | None = None
    value_type: str | None = None


class Action(Gaia2Part):
    app: str | None = None
    function: str | None = None
    operation_type: str | None = None
    args: list[Argument] | None = Field(None, max_length=MAX_ARGUMENTS)


def tool_of(action: Action | None) -> str:
    return f"{action.app}__{action.function}" if action else ""


class ScriptedEvent(Gaia2Part):
    event_id: str
    event_type: Literal["USER", "ENV", "AGENT", "CONDITION"]
    dependencies: list[str] = []
    event_time: float | None = None
    event_relative_time: float | None = None
    event_time_comparator: str | None = None
    action: Action | None = None


class Completion(Gaia2Part):
    return_value: Any = None


class CompletedEvent(Gaia2Part):
    event_id: str = ""
    metadata: Completion | None = None


class AppState(Gaia2Part):
    name: str
    class_name: str | None = None
    app_state: dict[str, Any] | None = None


class Augmentation(Gaia2Part):
    apps: list[AppState] | None = Field(None, max_length=MAX_APPS)
    tool_names_mapping: dict[str, str] | None = None
    tool_descriptions_mapping: dict[str, str] | None = None


class Definition(Gaia2Part):
    scenario_id: str
    start_time: float | None = Field(None, ge=0, le=3e10)
    tags: list[str] | None = None


class Metadata(Gaia2Part):
    definition: Definition


class Gaia2Document(Gaia2Part):
    version: Literal["are_simulation_v1"] | None = None  # gaia2-cli's rows may have none.
    metadata: Metadata
    apps: list[AppState] | None = Field(None, max_length=MAX_APPS)
    events: list[ScriptedEvent] | None = Field(None, max_length=MAX_NODES)
    completed_events: list[CompletedEvent] | None = None
    augmentation: Augmentation | None = None
