"""Suites and their versions."""

from typing import Any

import django_filters as filters
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers, status, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import signed_in_user
from benchmark.simulation import InputError, Json
from scenarios.api.base import (
    ID_PATTERN,
    MAX_ID,
    NAME_TAKEN,
    PROBLEMS,
    AuthorField,
    DocumentParser,
    NameField,
    NameTaken,
    ObjectField,
    TextField,
    refusal,
)
from scenarios.assembling import changing, checked_settings
from scenarios.forms.filters import SuiteFilter
from scenarios.models import ScenarioVersion, SplitContents, Suite, SuiteVersion

MAX_SPLITS = 100


class SplitSerializer(serializers.Serializer[SplitContents]):
    name = NameField()
    settings = ObjectField(default=dict, help_text="Episode settings that take the place of the run's.")
    versions = serializers.ListField(
        source="version_ids",
        child=serializers.IntegerField(min_value=1, max_value=MAX_ID),
        min_length=1,
        max_length=100_000,
        help_text="Ids of scenario versions, in order.",
    )

    def validate_settings(self, given: Json) -> Json:
        try:
            return checked_settings(given)
        except InputError as error:
            raise serializers.ValidationError(str(error)) from None

    def validate_versions(self, ids: list[int]) -> list[int]:
        found = ScenarioVersion.objects.published().only("scenario_id").in_bulk(ids)
        if unknown := set(ids) - found.keys():
            raise serializers.ValidationError(f"There is no scenario version with the id {min(unknown)}.")
        if len({version.scenario_id for version in found.values()}) < len(ids):
            raise serializers.ValidationError("A split lists each scenario once.")
        return ids


class SuiteContentsSerializer(serializers.Serializer[None]):
    description = TextField(required=False, allow_blank=True, max_length=2000)
    splits = serializers.ListField(child=SplitSerializer(), min_length=1, max_length=MAX_SPLITS)


class NewSuiteSerializer(SuiteContentsSerializer):
    name = NameField()


class SuiteVersionSerializer(serializers.ModelSerializer[SuiteVersion]):
    name = serializers.CharField(source="suite.name")
    author = AuthorField()

    class Meta:
        model = SuiteVersion
        fields = ["id", "suite", "name", "number", "author", "created_at"]


class SuiteVersionDetailSerializer(SuiteVersionSerializer):
    splits = SplitSerializer(source="contents", many=True)

    class Meta(SuiteVersionSerializer.Meta):
        fields = [*SuiteVersionSerializer.Meta.fields, "splits"]


class SuiteSerializer(serializers.ModelSerializer[Suite]):
    name = serializers.CharField()
    bundled = serializers.BooleanField(source="is_bundled")
    author = AuthorField()
    current = SuiteVersionSerializer(allow_null=True)
    scenario_count = serializers.IntegerField()
    size = serializers.IntegerField(help_text="Episodes for one agent in one repeat.")

    class Meta:
        model = Suite
        fields = ["id", "name", "description", "bundled", "author", "scenario_count", "size", "current"]


class SuiteDetailSerializer(SuiteSerializer):
    current = SuiteVersionDetailSerializer(allow_null=True)


class SuiteApiFilter(SuiteFilter):
    name = filters.CharFilter()


class SuiteVersionFilter(filters.FilterSet):  # type: ignore[misc]
    name = filters.CharFilter("suite__name", help_text="The suite's name.")


@extend_schema_view(
    list=extend_schema(responses={200: SuiteSerializer, **PROBLEMS}),
    retrieve=extend_schema(responses={200: SuiteDetailSerializer, **PROBLEMS}),
)
class SuiteViewSet(viewsets.ReadOnlyModelViewSet[Suite]):
    """Suites, each with its current version."""

    queryset = Suite.objects.with_sizes()
    filterset_class = SuiteApiFilter
    lookup_value_regex = ID_PATTERN
    parser_classes = [DocumentParser]

    def get_serializer_class(self) -> type[SuiteSerializer]:
        return SuiteDetailSerializer if self.detail else SuiteSerializer

    @extend_schema(request=NewSuiteSerializer, responses={201: SuiteDetailSerializer, **PROBLEMS, **NAME_TAKEN})
    def create(self, request: Request) -> Response:
        """Put a suite together from scenario versions."""
        given = NewSuiteSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        if Suite.objects.filter(name=given.validated_data["name"]).exists():
            raise NameTaken
        return Response(self._publish(given.validated_data["name"], given.validated_data), status.HTTP_201_CREATED)

    @extend_schema(request=SuiteContentsSerializer, responses={200: SuiteDetailSerializer, **PROBLEMS})
    def update(self, request: Request, pk: str) -> Response:
        """Publish a new version with these splits, unless the current one has just those."""
        name, given = self.get_object().name, SuiteContentsSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        return Response(self._publish(name, given.validated_data))

    def _publish(self, name: str, given: dict[str, Any]) -> Json:
        try:
            with changing(name, signed_in_user(self.request)) as splits:
                splits[:] = [SplitContents(**split) for split in given["splits"]]
                if "description" in given:
                    Suite.objects.filter(name=name).update(description=given["description"])
        except InputError as error:
            raise refusal(error) from None
        return SuiteDetailSerializer(self.get_queryset().get(name=name)).data


@extend_schema_view(
    list=extend_schema(responses={200: SuiteVersionSerializer, **PROBLEMS}),
    retrieve=extend_schema(responses={200: SuiteVersionDetailSerializer, **PROBLEMS}),
)
class SuiteVersionViewSet(viewsets.ReadOnlyModelViewSet[SuiteVersion]):
    """Published versions, which never change."""

    queryset = SuiteVersion.objects.select_related("suite", "author")
    filterset_class = SuiteVersionFilter
    lookup_value_regex = ID_PATTERN

    def get_serializer_class(self) -> type[SuiteVersionSerializer]:
        return SuiteVersionDetailSerializer if self.detail else SuiteVersionSerializer
