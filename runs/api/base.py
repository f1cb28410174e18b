"""What the routes for agents, runs and episodes share."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS
from rest_framework import serializers

from benchmark.simulation import InputError, Json
from scenarios.api.base import TextField, refusal

View = TypeVar("View", bound=Callable[..., Any])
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


@contextmanager
def refusing(field: str = "detail") -> Iterator[None]:
    """An InputError becomes a 400 about that field."""
    try:
        yield
    except InputError as error:
        raise refusal(error, field) from None


def checked(form: Form, renamed: Mapping[str, str] | None = None) -> Form:
    """A page's form holds the rules, so the API refuses what the page does."""
    if not form.is_valid():
        names = {NON_FIELD_ERRORS: "detail", **(renamed or {})}
        faults = {names.get(name, name): list(map(str, listed)) for name, listed in form.errors.items()}
        raise serializers.ValidationError(faults)
    return form


def given(serializer: type[serializers.Serializer[Any]], data: Json) -> dict[str, Any]:
    """A field that is not known is refused, because a misspelt limit would otherwise be no limit."""
    read = serializer(data=data)
    read.is_valid(raise_exception=True)
    if unknown := [name for name in data if name not in read.fields]:
        raise serializers.ValidationError({name: ["There is no such field."] for name in unknown[:10]})
    return dict(read.validated_data)
