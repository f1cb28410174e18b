"""What is read from a gym's scenario file. Everything else, keys and model settings included, is dropped."""

from typing import Annotated, Literal, get_origin

from pydantic import Field, model_validator

from benchmark.scenario.document import MAX_NODES
from benchmark.scenario.part import ANY_CASE, Input
from benchmark.scenario.text import parse_json
from benchmark.simulation import InputError, Json


def is_calendar_gym(document: Json) -> bool:
    return isinstance(document, dict) and bool(document.keys() & {"user_prompt", "verifiers", "gym_servers_config"})


class _Section(Input):
    @model_validator(mode="before")
    @classmethod
    def _from_cells(cls, given: Json) -> Json:
        """A dataset's row has null or empty text for what is absent, and JSON text for lists and objects."""
        if not isinstance(given, dict):
            return given
        fields = {name: given[name] for name in cls.model_fields if given.get(name) is not None}
        for name, value in list(fields.items()):
            kind = cls.model_fields[name].annotation
            if not isinstance(value, str) or kind in (str, Json):
                continue
            if value.strip() in ("", "null"):
                del fields[name]
            elif get_origin(kind) in (list, dict) or kind in _Section.__subclasses__():
                try:
                    fields[name] = parse_json(value)
                except InputError as error:
                    raise ValueError(f"{name} is text, and {error.reason}") from None
        return fields


class DatabaseState(_Section):
    query: str
    expected_value: Json = None
    comparison_type: Annotated[Literal["equals", "greater_than", "less_than", "contains"], ANY_CASE] = "equals"


class ResponseCheck(_Section):
    sql_query: str = ""
    comparison_prompt: str
    minimum_comparison_value: float = 7


class ToolExecution(_Section):
    expected_tools: list[str] = []
    selected_tools: list[str] = []
    minimum_tool_calls: int = Field(1, ge=0)


class _Verifier(_Section):
    name: str = ""


class DatabaseVerifier(_Verifier):
    verifier_type: Literal["database_state"]
    validation_config: DatabaseState


class ResponseVerifier(_Verifier):
    verifier_type: Literal["response_check"]
    validation_config: ResponseCheck


class ToolVerifier(_Verifier):
    verifier_type: Literal["tool_execution"]
    validation_config: ToolExecution = ToolExecution()


Verifier = Annotated[DatabaseVerifier | ResponseVerifier | ToolVerifier, Field(discriminator="verifier_type")]


class Server(_Section):
    """A token is only ever used to tell who acts."""

    seed_database_file: str = ""
    context: dict[str, Json] = Field({}, repr=False)
    user_info: dict[str, Json] = Field({}, repr=False)
    access_token: str = Field("", repr=False)

    def header(self, *names: str) -> str | None:
        """The first of these that is given, however its words are joined and with or without `x-`."""
        given = {
            key.lower().replace("_", "-").removeprefix("x-").replace("-", ""): value
            for key, value in (*self.user_info.items(), *self.context.items())
        }
        return next((str(given[name]) for name in names if given.get(name)), None)


class Config(Server):
    task_id: str | int = ""
    system_prompt: str = ""
    user_prompt: str = Field(min_length=1)
    gym_servers_config: list[Server] = []
    selected_tools: list[str] = []
    restricted_tools: list[str] = []
    verifiers: list[Verifier] = Field([], max_length=MAX_NODES)
