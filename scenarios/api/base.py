"""What the routes for scenarios, suites and worlds share."""

from typing import IO, Any

import orjson
from drf_spectacular.utils import OpenApiResponse, extend_schema_field
from rest_framework import exceptions, parsers, serializers

from benchmark.formats.containers import read_limited
from benchmark.scenario.text import decode, parse_json
from benchmark.simulation import InputError, Json, plain
from scenarios.models.worlds import NAME_RULE

ID_PATTERN = "[^/]+"
"""Anything, so that an id which is no number gets the API's own 404 and not a page."""
MAX_ID = 10**18 - 1


def _problem(description: str) -> OpenApiResponse:
    return OpenApiResponse({"type": "object", "additionalProperties": {}}, description)


PROBLEMS = {
    400: _problem("What is wrong with the request, by field or as `detail`."),
    401: _problem("The token is missing or revoked."),
    403: _problem("Your role does not allow it."),
    404: _problem("There is no such thing, or no such page."),
}
NAME_TAKEN = {409: _problem("The name is taken.")}


class NameTaken(exceptions.APIException):
    status_code = 409
    default_detail = "The name is taken."


class DocumentParser(parsers.JSONParser):
    """Within the limits on size and nesting that a scenario's file has."""

    def parse(self, stream: IO[bytes], media_type: str | None = None, parser_context: Any = None) -> Json:
        try:
            return plain(parse_json(decode(read_limited(stream))))
        except InputError as error:
            raise exceptions.ParseError(str(error)) from None
        except orjson.JSONEncodeError:
            raise exceptions.ParseError("it is nested too deep") from None


@extend_schema_field({"type": "object", "additionalProperties": {}})
class ObjectField(serializers.JSONField):
    def to_internal_value(self, data: Json) -> Json:
        if not isinstance(data, dict):
            raise serializers.ValidationError("Give a JSON object.")
        return data


class TextField(serializers.CharField):
    def to_internal_value(self, data: Json) -> str:
        if not isinstance(data, str):
            self.fail("invalid")
        return super().to_internal_value(data)


class NameField(TextField):
    def __init__(self, help_text: str = "", **options: Any) -> None:
        super().__init__(max_length=100, help_text=f"{help_text} {NAME_RULE.message}".strip(), **options)
        self.validators.append(lambda name: NAME_RULE(name))  # Not the rule itself: its pattern is Python's dialect.


class AuthorField(serializers.CharField):
    def __init__(self) -> None:
        super().__init__(source="author.username", read_only=True, allow_null=True)


def refusal(error: InputError, field: str = "detail") -> exceptions.ValidationError:
    return exceptions.ValidationError({field: [str(error)]})
