"""The parts of a Gaia2 trace that an episode is made from. Other keys are ignored."""

from typing import Any, Literal

from pydantic import Field

from benchmark.formats.gaia2.arguments import decode
from benchmark.formats.gaia2.document import Action, Definition, Gaia2Part, ScriptedEvent, tool_of
from benchmark.formats.gaia2.trace_writing import DECISIONS
from benchmark.scenario import Scenario
from benchmark.scenario.document import MAX_NODES
from benchmark.simulation import InputError, Json

MAX_COMPLETED_EVENTS = 100_000


class Returned(Gaia2Part):
    return_value: str | None = None
    exception: str | None = None


class Happening(Gaia2Part):
    """A completed event."""

    event_id: str
    event_type: str
    event_time: float = Field(ge=0, le=3e10)
    action: Action | None = None
    metadata: Returned | None = None

    @property
    def tool(self) -> str:
        return tool_of(self.action)

    @property
    def returned(self) -> Returned:
        return self.metadata or Returned()


class TraceDefinition(Definition):
    run_number: int | None = Field(None, ge=0, le=1000)
    has_a2a_augmentation: bool = False
    has_tool_augmentation: bool = False
    has_env_events_augmentation: bool = False
    has_exception: bool = False
    exception_type: str | None = None
    exception_message: str | None = None


class Simulation(Gaia2Part):
    agent_id: str | None = None
    model_id: str | None = None


class Annotation(Gaia2Part):
    validation_decision: str | None = None


class Runner(Gaia2Part):
    simulated_generation_time_mode: str | None = None


class TraceMetadata(Gaia2Part):
    definition: TraceDefinition
    simulation: Simulation | None = None
    annotation: Annotation | None = None
    runner_config: Runner | None = None


class Trace(Gaia2Part):
    version: Literal["are_simulation_v1"]
    metadata: TraceMetadata
    apps: list[Any] | None = None
    events: list[ScriptedEvent] | None = Field(None, max_length=MAX_NODES)
    completed_events: list[Happening] | None = Field(None, max_length=MAX_COMPLETED_EVENTS)

    @property
    def name(self) -> str:
        return self.metadata.definition.scenario_id

    @property
    def model(self) -> str:
        simulation = self.metadata.simulation or Simulation()
        return simulation.model_id or simulation.agent_id or ""

    @property
    def agent(self) -> str:
        """Its model, with the agent's id if that tells two agents of one model apart."""
        named = (self.metadata.simulation or Simulation()).agent_id
        return self.model if named in (None, "", "default", self.model) else f"{self.model} ({named})"

    @property
    def claimed_outcome(self) -> str | None:
        """The verdict that it came with."""
        decision = (self.metadata.annotation or Annotation()).validation_decision
        return next((outcome for outcome, word in DECISIONS.items() if word == decision), None)

    @property
    def crash(self) -> str:
        definition = self.metadata.definition
        words = filter(None, (definition.exception_type, definition.exception_message))
        return (": ".join(words) or "an exception") if definition.has_exception else ""

    @property
    def phase(self) -> str:
        definition = self.metadata.definition
        has_noise = definition.has_tool_augmentation or definition.has_env_events_augmentation
        return "agent2agent" if definition.has_a2a_augmentation else "noise" if has_noise else "standard"

    @property
    def thinking(self) -> Literal["measured", "fixed"]:
        mode = (self.metadata.runner_config or Runner()).simulated_generation_time_mode
        return "fixed" if mode == "fixed" else "measured"

    def fits(self, scenario: Scenario) -> bool:
        """Whether its start and its oracle, if it has one, are that scenario's."""
        start = self.metadata.definition.start_time
        oracle = [event for event in self.events or () if event.event_type == "AGENT"]
        theirs = sorted(_essence(tool_of(event.action), arguments_of(event.action)) for event in oracle)
        ours = sorted(_essence(write.tool, write.args) for write in scenario.document.reference)
        return (not start or start == scenario.start) and (not oracle or theirs == ours)


def read_trace(document: Json) -> Trace:
    trace = Trace.from_json(document)
    if not trace.completed_events and not trace.crash:
        raise InputError((("completed_events",), "there are none, so this is a scenario and not a trace"))
    return trace


def arguments_of(action: Action | None) -> dict[str, Json]:
    """Without nulls. A value of a type that the format cannot read back stays as it was printed."""
    args = {}
    for argument in (action and action.args) or ():
        try:
            args[argument.name] = decode(argument)
        except ValueError:
            args[argument.name] = argument.value
    return {name: value for name, value in args.items() if value is not None}


def _essence(tool: str, args: dict[str, Json]) -> str:
    """What survives the format: placeholders may be renamed, empty values dropped and integers made floats."""
    kept = {name: float(value) if type(value) is int else value for name, value in args.items() if value}
    return repr((tool, sorted((name, value) for name, value in kept.items() if "{{" not in str(value))))
