from typing import Any

from django import forms

from benchmark.scenario.text import parse_yaml, write_yaml
from benchmark.simulation import InputError, Json
from scenarios.assembling import Splits, checked_settings
from scenarios.forms.fields import DescriptionField, NameField, NewSuiteNameField, SuiteNameField
from scenarios.models import ScenarioVersion, SplitContents


class AddToSuiteForm(forms.Form):
    version = forms.ModelMultipleChoiceField(ScenarioVersion.objects.all(), required=False)
    everything = forms.BooleanField(required=False)
    suite = SuiteNameField(label="Suite (new or existing)")
    split = NameField(required=False, widget=forms.TextInput({"placeholder": "By capability"}))

    def clean(self) -> None:
        if not self.cleaned_data.get("version") and not self.cleaned_data.get("everything"):
            raise forms.ValidationError("Tick the scenarios to add first.")


class NewSuiteForm(forms.Form):
    name = NewSuiteNameField()
    description = DescriptionField()


class DescriptionForm(forms.Form):
    description = DescriptionField()


class StressSplitsForm(forms.Form):
    per_split = forms.IntegerField(label="Scenarios from each split", min_value=1, initial=32)


class SplitForm(forms.Form):
    name = NameField()
    copied = forms.MultipleChoiceField(
        label="Add the scenarios of",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="To add single scenarios, tick them in the library.",
    )
    overrides = forms.CharField(
        label="Settings that it overrides",
        required=False,
        max_length=2000,
        widget=forms.Textarea({"rows": 3, "placeholder": "thinking: instant"}),
    )

    def __init__(self, data: Any, splits: Splits, split: SplitContents | None) -> None:
        super().__init__(data, initial={"name": split.name} if split else {})
        self.others = [other.name for other in splits if other is not split]
        self.fields["copied"].choices = [(name, name) for name in self.others]  # type: ignore[attr-defined]
        self.fields["copied"].required = split is None
        self.initial["overrides"] = write_yaml(split.settings) if split and split.settings else ""
        if not self.others:
            del self.fields["copied"]

    def clean_name(self) -> str:
        if (name := str(self.cleaned_data["name"])) in self.others:
            raise forms.ValidationError("Another split has this name.")
        return name

    def clean_overrides(self) -> dict[str, Json]:
        try:
            return checked_settings(parse_yaml(self.cleaned_data["overrides"]) or {})
        except InputError as error:
            raise forms.ValidationError(f"{error}.") from None

    def settings(self) -> dict[str, Json]:
        return dict(self.cleaned_data["overrides"])
