"""The filters of the lists of runs and agents, and of a run's grid."""

from typing import Any

import django_filters
from django import forms
from django.db.models import Q, QuerySet

from runs.models import Agent, Run, StoredEpisode
from runs.models.episodes import STATUSES
from scenarios.models import Suite


class CheckboxFilter(django_filters.Filter):  # type: ignore[misc]
    """Unticked, it filters by False."""

    field_class = forms.BooleanField


class RunFilter(django_filters.FilterSet):  # type: ignore[misc]
    suite = django_filters.ModelChoiceFilter(
        "suite_version__suite", label="Suite", queryset=Suite.objects.all(), to_field_name="name", empty_label="Any"
    )
    agent = django_filters.ModelChoiceFilter(
        "agents", label="Agent", queryset=Agent.objects.exclude(runs=None), empty_label="Any"
    )
    state = django_filters.ChoiceFilter("state", label="State", choices=Run.State.choices, empty_label="Any")


class AgentFilter(django_filters.FilterSet):  # type: ignore[misc]
    q = django_filters.CharFilter(label="Search", method="search")
    kind = django_filters.ChoiceFilter("kind", label="Kind", choices=Agent.Kind.choices, empty_label="Any")
    archived = CheckboxFilter("archived", label="Archived")

    def search(self, agents: QuerySet[Agent], _name: str, text: str) -> QuerySet[Agent]:
        named = Q(name__icontains=text) | Q(model__icontains=text) | Q(provider__icontains=text)
        return agents.filter(named | Q(tags__has=text))


class GridFilter(django_filters.FilterSet):  # type: ignore[misc]
    q = django_filters.CharFilter("version__scenario__name", "icontains", label="Scenario")
    split = django_filters.ModelChoiceFilter("split", label="Split", to_field_name="name", empty_label="Any")
    agent = django_filters.ModelChoiceFilter("agent", label="Agent", empty_label="Any")
    status = django_filters.ChoiceFilter(
        label="Status",
        choices=[(name, name.capitalize()) for name in STATUSES],
        method="with_status",
        empty_label="Any",
    )
    earlier = CheckboxFilter(label="Earlier attempts", method="attempts")

    def __init__(self, data: Any, run: Run) -> None:
        super().__init__(data, run.episodes.all())
        self.filters["split"].queryset = run.suite_version.splits.all()
        self.filters["agent"].queryset = run.agents.all()

    def with_status(self, episodes: QuerySet[StoredEpisode], _name: str, status: str) -> QuerySet[StoredEpisode]:
        return episodes.filter(STATUSES[status])

    def attempts(self, episodes: QuerySet[StoredEpisode], _name: str, earlier: bool) -> QuerySet[StoredEpisode]:
        return episodes.filter(counted=not earlier)
