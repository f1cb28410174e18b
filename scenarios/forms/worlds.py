from django import forms

from benchmark.apps import app_types
from benchmark.simulation import World
from scenarios.forms.fields import DescriptionField
from scenarios.models import NamedWorld


class NewWorldForm(forms.ModelForm[NamedWorld]):
    description = DescriptionField()

    class Meta:
        model = NamedWorld
        fields = ["name", "description"]
        error_messages = {"name": {"unique": "A world has this name already."}}


class AddAppForm(forms.Form):
    kind = forms.ChoiceField(label="Add an app")

    def __init__(self, data: object, world: World) -> None:
        super().__init__(data)  # type: ignore[arg-type]
        self.kinds = sorted(kind for kind, app in app_types().items() if app.tables and kind not in world.apps)
        self.fields["kind"].choices = [(kind, kind) for kind in self.kinds]  # type: ignore[attr-defined]
