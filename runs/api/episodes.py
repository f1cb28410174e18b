"""Episodes, their steps and their verdicts."""

from typing import Any

import django_filters as filters
from django import forms
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics, serializers, viewsets

from runs.models import StoredEpisode, StoredStep, StoredVerdict
from runs.models.episodes import STATUSES
from scenarios.api.base import ID_PATTERN, MAX_ID, PROBLEMS, AuthorField, ObjectField


class WholeNumberFilter(filters.NumberFilter):  # type: ignore[misc]
    field_class = forms.IntegerField

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, min_value=0, max_value=MAX_ID, **options)


class EpisodeSerializer(serializers.ModelSerializer[StoredEpisode]):
    status = serializers.CharField(help_text=f"One of {', '.join(STATUSES)}.")
    origin = serializers.CharField(help_text=f"One of {', '.join(StoredEpisode.Origin.values)}.")
    agent_name = serializers.CharField(source="agent.name")
    scenario = serializers.CharField(source="version.scenario.name")
    split = serializers.CharField(source="split.name", allow_null=True)
    settings = ObjectField()
    tool_errors = serializers.DictField(child=serializers.IntegerField())

    class Meta:
        model = StoredEpisode
        fields = [
            *("id", "status", "origin", "run", "agent", "agent_name", "scenario", "version", "split", "repeat"),
            *("seed", "settings", "attempt", "counted", "parent", "fork_step", "label", "can_continue"),
            *("outcome", "credit", "policy", "judge", "overridden", "finding_kind", "finding_owner", "finding_tool"),
            *("finding_step", "finding_message", "error", "error_owner", "tool_errors", "ending", "calls"),
            *("input_tokens", "output_tokens", "cost", "model_seconds", "scenario_seconds", "note", "reviewed"),
            *("created_at", "started_at", "finished_at"),
        ]


class EpisodeFilter(filters.FilterSet):  # type: ignore[misc]
    run = WholeNumberFilter()
    parent = WholeNumberFilter(help_text="The forks of this episode.")
    agent = filters.CharFilter("agent__name", help_text="An agent's name.")
    suite = filters.CharFilter("run__suite_version__suite__name", help_text="The suite's name.")
    scenario = filters.CharFilter("version__scenario__name", help_text="The scenario's name.")
    split = filters.CharFilter("split__name")
    status = filters.ChoiceFilter(choices=[(name, name) for name in STATUSES], method="with_status")
    origin = filters.ChoiceFilter(choices=StoredEpisode.Origin.choices)
    finding_kind = filters.CharFilter()
    counted = filters.BooleanFilter(help_text="True leaves out forks, trials and attempts that were retried.")

    def with_status(self, episodes: QuerySet[StoredEpisode], _name: str, status: str) -> QuerySet[StoredEpisode]:
        return episodes.filter(STATUSES[status])


@extend_schema(responses={200: EpisodeSerializer, **PROBLEMS})
class EpisodeViewSet(viewsets.ReadOnlyModelViewSet[StoredEpisode]):
    """Episodes, oldest first, each with a summary of its current verdict. Null is unknown, never zero."""

    queryset = StoredEpisode.objects.with_names().order_by("pk")
    serializer_class = EpisodeSerializer
    filterset_class = EpisodeFilter
    lookup_value_regex = ID_PATTERN


class StepSerializer(serializers.Serializer[StoredStep]):
    number = serializers.IntegerField()
    at = serializers.FloatField(help_text="Seconds from the scenario's start.")
    actor = serializers.CharField(help_text="`user`, `world`, `agent`, `app_agent` or `system`.")
    tool = serializers.CharField(allow_blank=True)
    args = ObjectField()
    result = serializers.JSONField(allow_null=True)
    error = ObjectField(allow_null=True)
    changes = serializers.ListField(child=ObjectField(), help_text="Each record, before and after.")
    writes = serializers.BooleanField()
    event = serializers.CharField(allow_null=True)
    notification = serializers.CharField(allow_null=True)
    thinking = serializers.FloatField()
    seen = serializers.IntegerField(help_text="How many steps the agent had been told of.")
    exchange = ObjectField(allow_null=True, help_text="The model's reply, on the first call that it made.")
    parent = serializers.IntegerField(allow_null=True)  # type: ignore[assignment]
    caller = serializers.CharField(allow_null=True)
    ending = serializers.CharField(allow_null=True)

    def to_representation(self, instance: StoredStep) -> dict[str, Any]:
        return super().to_representation(instance.load().to_dict())  # type: ignore[arg-type]


class StepFilter(filters.FilterSet):  # type: ignore[misc]
    since = WholeNumberFilter("number", "gte", help_text="From this step on, to follow a live episode.")
    actor = filters.CharFilter()
    tool = filters.CharFilter()
    writes = filters.BooleanFilter()
    error_type = filters.CharFilter()


@extend_schema_view(get=extend_schema(responses={200: StepSerializer, **PROBLEMS}))
class StepList(generics.ListAPIView[StoredStep]):
    """An episode's trajectory, in order."""

    queryset = StoredStep.objects.none()
    serializer_class = StepSerializer
    filterset_class = StepFilter

    def get_queryset(self) -> QuerySet[StoredStep]:
        episode = generics.get_object_or_404(StoredEpisode.objects.only("pk"), pk=self.kwargs["pk"])
        return episode.steps.order_by("number")


class VerdictSerializer(serializers.ModelSerializer[StoredVerdict]):
    author = AuthorField()
    credit = serializers.FloatField(source="body.credit")
    findings = serializers.ListField(source="body.findings", child=ObjectField())
    writes = serializers.ListField(source="body.writes", child=ObjectField())
    checks = serializers.ListField(source="body.checks", child=ObjectField())
    judgements = serializers.ListField(source="body.judgements", child=ObjectField())

    class Meta:
        model = StoredVerdict
        fields = [
            *("id", "episode", "is_current", "outcome", "credit", "policy", "judge", "version", "source", "reason"),
            *("author", "created_at", "findings", "writes", "checks", "judgements"),
        ]


class VerdictFilter(filters.FilterSet):  # type: ignore[misc]
    episode = WholeNumberFilter()
    run = WholeNumberFilter("episode__run")
    current = filters.BooleanFilter("is_current")
    outcome = filters.CharFilter()
    source = filters.ChoiceFilter(choices=StoredVerdict.Source.choices)


@extend_schema(responses={200: VerdictSerializer, **PROBLEMS})
class VerdictViewSet(viewsets.ReadOnlyModelViewSet[StoredVerdict]):
    """Every verdict that episodes have had, newest first. A regrade or an override adds one."""

    queryset = StoredVerdict.objects.select_related("author")
    serializer_class = VerdictSerializer
    filterset_class = VerdictFilter
    lookup_value_regex = ID_PATTERN
