"""What the routes for agents, runs and episodes share."""

from collections.abc import Mapping
from typing import Any, TypeVar

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS
from rest_framework import serializers

from benchmark.simulation import Json
from scenarios.api.base import TextField

Form = TypeVar("Form", bound=forms.BaseForm)


class NumberField(serializers.FloatField):
    """A JSON number, which is always finite; "NaN" in quotes is not one."""

    def to_internal_value(self, data: Json) -> float:
        if type(data) not in (int, float):
            self.fail("invalid")
        return super().to_internal_value(data)


class OptionalText(TextField):
    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, allow_blank=True, **options)


def name_of(relation: str) -> serializers.CharField:
    """What has a name goes by it, in requests, filters and replies alike. A field that ends in `_id` has its id."""
    return serializers.CharField(source=f"{relation}.name", allow_null=True)


def explained(**texts: str) -> dict[str, dict[str, Any]]:
    """For `extra_kwargs`: what the schema says of a model's fields."""
    return {name: {"help_text": text} for name, text in texts.items()}


def checked(form: Form, renamed: Mapping[str, str] | None = None) -> Form:
    """A page's form holds the rules, so the API refuses what the page does."""
    if not form.is_valid():
        names = {NON_FIELD_ERRORS: "detail", **(renamed or {})}
        faults = {names.get(name, name): list(map(str, listed)) for name, listed in form.errors.items()}
        raise serializers.ValidationError(faults)
    return form
