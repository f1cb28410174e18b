from django import forms

from benchmark.apps import app_types
from benchmark.scenario import WorldDocument
from benchmark.scenario.text import decode, parse_json, parse_yaml
from benchmark.simulation import InputError, World
from scenarios.forms.fields import DescriptionField
from scenarios.forms.scenarios import limit_upload
from scenarios.models import NamedWorld


class NewWorldForm(forms.ModelForm[NamedWorld]):
    description = DescriptionField()

    class Meta:
        model = NamedWorld
        fields = ["name", "description"]
        error_messages = {"name": {"unique": "A world has this name already."}}


class ImportWorldForm(NewWorldForm):
    file = forms.FileField(
        widget=forms.FileInput({"accept": ".yaml,.yml,.json"}), help_text="YAML or JSON, as a world's Export gives it."
    )
    field_order = ["file"]

    def clean_file(self) -> World:
        upload = self.cleaned_data["file"]
        limit_upload([upload])
        try:
            text = decode(upload.read())
            document = parse_json(text) if upload.name.lower().endswith(".json") else parse_yaml(text)
            if not isinstance(document, dict) or ("apps" not in document and document.keys() != {"format"}):
                raise InputError("it has no `apps`, so it is not a world; import a scenario under Scenarios")
            return WorldDocument.from_json(document).build()
        except InputError as error:
            raise forms.ValidationError(f"It cannot be read: {error}.") from None


class AddAppForm(forms.Form):
    kind = forms.ChoiceField(label="Add an app")

    def __init__(self, data: object, world: World) -> None:
        super().__init__(data)  # type: ignore[arg-type]
        self.kinds = sorted(kind for kind, app in app_types().items() if app.tables and kind not in world.apps)
        self.fields["kind"].choices = [(kind, kind) for kind in self.kinds]  # type: ignore[attr-defined]
