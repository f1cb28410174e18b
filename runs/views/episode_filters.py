"""The filters of the list of episodes and of a run's failures."""

from typing import Any, get_args

import django_filters as filters
from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest

from accounts.access import signed_in_user
from benchmark.scenario import CAPABILITIES, Policy
from runs.episodes.failures import EVIDENCE, KINDS, OWNERS, Episodes, failures_of, with_causes
from runs.forms.filters import StatusFilter
from runs.models import Agent, Run, StoredEpisode
from runs.models.episodes import STATUS_OF_OUTCOME
from runs.results.leaderboard.figure_filter import YES_OR_NO, FigureFilter
from scenarios.forms.filters import SearchFilter
from scenarios.models import ScenarioVersion, SuiteVersion
from scenarios.schema_forms.kinds import label_for


def _one_of(field: str, label: str, names: Any, **options: Any) -> filters.ChoiceFilter:
    choices = [(name, label_for(name)) for name in names]
    return filters.ChoiceFilter(field, label=label, choices=choices, empty_label="Any", **options)


def _flag(field: str, label: str, **options: Any) -> filters.ChoiceFilter:
    return filters.ChoiceFilter(field, label=label, choices=YES_OR_NO, empty_label="Any", method="flagged", **options)


def _readable_versions(request: HttpRequest | None) -> QuerySet[ScenarioVersion]:
    is_viewer = request is not None and not signed_in_user(request).is_researcher
    return ScenarioVersion.objects.published() if is_viewer else ScenarioVersion.objects.all()


class _Shared(filters.FilterSet):  # type: ignore[misc]
    q = SearchFilter(
        *("finding_message", "error", "note", "label", "version__scenario__name", "version__title"),
        placeholder="Scenario, finding or note",
    )
    agent = filters.ModelChoiceFilter("agent", label="Agent", queryset=Agent.objects.all(), empty_label="Any")

    def filter_queryset(self, episodes: Episodes) -> Episodes:
        """A filter that cannot be read matches nothing, so that no wider list is taken for the one asked for."""
        return with_causes(episodes).none() if self.errors else super().filter_queryset(with_causes(episodes))

    def flagged(self, episodes: Episodes, name: str, value: str) -> Episodes:
        return episodes.filter(**{name: value == "true"})

    @property
    def chips(self) -> list[tuple[str, str, str]]:
        """The label and value of each filter in force that has no control, and the query without it."""
        found = []
        for field in self.form.hidden_fields():
            if field.value():
                others = self.data.copy()
                for name in (field.name, "page"):
                    others.pop(name, None)
                value = self.form.cleaned_data.get(field.name) or f"{field.value()} (unknown)"
                if field.name == "row" and "," in value:
                    value = f"any of {value.count(',') + 1}"
                found.append((field.label, dict(YES_OR_NO).get(value, str(value)), others.urlencode()))
        return found


class EpisodeFilter(_Shared, FigureFilter):
    """Runs, agents, judges and versions go by id; suites, splits and scenarios by name. `judge=none` is no judge."""

    status = StatusFilter()
    owner = _one_of("owner", "Owner", OWNERS)
    kind = _one_of("kind", "Finding", KINDS)
    origin = _one_of("origin", "Origin", StoredEpisode.Origin.values)
    policy = _one_of("policy", "Policy", get_args(Policy))

    run = filters.ModelChoiceFilter("run", label="Run", queryset=Run.objects.all(), widget=forms.HiddenInput)
    suite = filters.CharFilter("run__suite_version__suite__name", label="Suite", widget=forms.HiddenInput)
    suite_version = filters.ModelChoiceFilter(
        "run__suite_version", label="Suite", queryset=SuiteVersion.objects.all(), widget=forms.HiddenInput
    )
    split = filters.CharFilter("split__name", label="Split", widget=forms.HiddenInput)
    scenario = filters.CharFilter("version__scenario__name", label="Scenario", widget=forms.HiddenInput)
    version = filters.ModelChoiceFilter(
        "version", label="Scenario", queryset=_readable_versions, widget=forms.HiddenInput
    )
    capability = _one_of("version__capability", "Capability", CAPABILITIES, widget=forms.HiddenInput)
    outcome = _one_of("outcome", "Outcome", STATUS_OF_OUTCOME, widget=forms.HiddenInput)
    state = _one_of("state", "State", StoredEpisode.State.values, widget=forms.HiddenInput)
    tool = filters.CharFilter("finding_tool", label="Tool", widget=forms.HiddenInput)
    judge = filters.ModelChoiceFilter(
        "judge",
        label="Judge",
        queryset=Agent.objects.all(),
        null_label="None",
        null_value="none",
        widget=forms.HiddenInput,
    )
    thinking = filters.CharFilter("thinking", label="Thinking time", widget=forms.HiddenInput)
    counted = _flag("counted", "Counts on leaderboards", widget=forms.HiddenInput)
    overridden = _flag("overridden", "Overridden", widget=forms.HiddenInput)


class FailureFilter(_Shared):
    split = filters.ModelChoiceFilter("split", label="Split", to_field_name="name", empty_label="Any")
    tool = filters.CharFilter("finding_tool", label="Tool")
    evidence = filters.ChoiceFilter(
        "finding_evidence", label="Evidence", choices=list(EVIDENCE.items()), empty_label="Any"
    )
    reviewed = _flag("reviewed", "Reviewed")
    owner = _one_of("owner", "Owner", OWNERS, widget=forms.HiddenInput)
    kind = _one_of("kind", "Finding", KINDS, widget=forms.HiddenInput)

    def __init__(self, data: Any, run: Run) -> None:
        super().__init__(data, failures_of(run.pk))
        self.filters["agent"].queryset = run.agents.all()
        self.filters["split"].queryset = run.suite_version.splits.all()

    def offer(self, tools: list[str]) -> None:
        listed = dict.fromkeys(filter(None, [*tools, self.data.get("tool")]))
        self.form.fields["tool"].widget = forms.Select(choices=[("", "Any"), *zip(listed, listed, strict=True)])
