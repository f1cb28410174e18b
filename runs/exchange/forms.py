"""The forms that upload traces and bundles."""

from django import forms
from django.core.files.uploadedfile import UploadedFile

from runs.exchange.trace_import import TraceImport
from runs.models import Agent
from scenarios.forms.fields import NameField
from scenarios.forms.scenarios import FilesField, FilesInput, limit_upload


class TraceUploadForm(forms.Form):
    uploads = FilesField(
        label="Files",
        allow_empty_file=True,
        widget=FilesInput({"accept": ".json,.zip,.parquet"}),
        help_text="Traces as JSON, a result folder as a zip file, or a submission's Parquet files.",
    )
    suite = NameField(
        widget=forms.TextInput({"list": "suite-names", "autocomplete": "off"}),
        help_text="The suite to rank them on. It is made if it is new, and gains the scenarios that it lacks.",
    )
    agent = forms.CharField(
        max_length=180, required=False, help_text="As leaderboards show it. Left empty, as each trace names it."
    )
    judge = forms.ModelChoiceField(
        Agent.objects.judges(),
        required=False,
        empty_label="No judge",
        help_text="Reads only free text that hard checks cannot decide.",
    )
    trust = forms.BooleanField(
        label="Take a trace's own verdict where ours stays open",
        required=False,
        help_text="Such an episode is marked as overridden. Otherwise it is ungraded until a judge regrades it.",
    )

    def order(self) -> TraceImport:
        return TraceImport(*(self.cleaned_data[name] for name in ("suite", "agent", "judge", "trust")))


class BundleUploadForm(forms.Form):
    """One bundle, and where it goes."""

    bundle = forms.FileField(
        widget=forms.FileInput({"accept": ".gz"}), help_text="As Export or publish on a leaderboard wrote it."
    )
    suite = NameField(
        required=False, help_text="Left empty, it joins the suite with the same scenarios, or else makes a new one."
    )

    def clean_bundle(self) -> UploadedFile[bytes]:
        upload: UploadedFile[bytes] = self.cleaned_data["bundle"]
        limit_upload([upload])
        return upload
