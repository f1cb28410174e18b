"""What the routes of the API share."""

from typing import IO, Any, TypeVar

import orjson
from django.db.models import Model
from drf_spectacular.utils import extend_schema_field
from rest_framework import exceptions, parsers, serializers, viewsets

from benchmark.formats.containers import read_limited
from benchmark.scenario.text import decode, parse_json
from benchmark.simulation import Json, plain
from scenarios.forms.scenarios import limit_upload
from scenarios.models.worlds import NAME_RULE

Row = TypeVar("Row", bound=Model)

ID_PATTERN = "[^/]+"
"""Anything, so that an id which is no number gets the API's own 404 and not a page."""
MAX_ID = 10**18 - 1


class DocumentParser(parsers.JSONParser):
    """Within the limits on size and nesting that a scenario's file has."""

    def parse(self, stream: IO[bytes], media_type: str | None = None, parser_context: Any = None) -> Json:
        try:
            return plain(parse_json(decode(read_limited(stream))))
        except orjson.JSONEncodeError:
            raise exceptions.ParseError("it is nested too deep") from None


class Routes(viewsets.ReadOnlyModelViewSet[Row]):
    """A list, and each of its rows by id, which `detail_serializer_class` may show more fully."""

    lookup_value_regex = ID_PATTERN
    parser_classes = [DocumentParser]
    detail_serializer_class: type[serializers.BaseSerializer[Row]] | None = None

    def get_serializer_class(self) -> type[serializers.BaseSerializer[Row]]:
        return (self.detail and self.detail_serializer_class) or super().get_serializer_class()


def given(serializer: type[serializers.Serializer[Any]], data: Json) -> dict[str, Any]:
    """The request's body, checked."""
    read = serializer(data=data)
    read.is_valid(raise_exception=True)
    refuse_unknown_fields(read, data)
    return dict(read.validated_data)


def refuse_unknown_fields(serializer: serializers.Serializer[Any], data: Json) -> None:
    """A misspelt limit would otherwise be no limit."""
    if unknown := [name for name in data if name not in serializer.fields]:
        raise serializers.ValidationError({name: ["There is no such field."] for name in unknown[:10]})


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


class UploadsField(serializers.ListField):
    def __init__(self) -> None:
        super().__init__(child=serializers.FileField(allow_empty_file=True), min_length=1, validators=[limit_upload])


class AuthorField(serializers.CharField):
    def __init__(self) -> None:
        super().__init__(source="author.username", read_only=True, allow_null=True)
