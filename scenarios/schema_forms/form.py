"""A form for any JSON Schema. Reading it never fails: its value is judged by whoever owns the schema."""

from collections import Counter
from collections.abc import Iterable

from django.http import QueryDict
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from benchmark.scenario.placeholders import MISSING
from benchmark.simulation import Json, ToolError
from benchmark.simulation.errors import Location
from scenarios.schema_forms.builder import add_item, fill, read
from scenarios.schema_forms.controls import Control
from scenarios.schema_forms.fields import Field
from scenarios.schema_forms.kinds import CONTAINERS, Schema, flattened, item_schema, kind_of
from scenarios.schema_forms.pickers import Pickers


def action_in(data: QueryDict | None) -> tuple[str, str]:
    """The verb and object of the `data-do` control that was used. The verb is empty when a form is submitted."""
    verb, _, target = (data.get("do", "") if data else "").partition(" ")
    return verb, target


class SchemaForm:
    """Used like a Django form, in a `<form method="post">` on a page that includes `scenarios/schema_forms/head.html`.

        form = SchemaForm(tool.schema, step.args, request.POST or None, pickers=Pickers(world, app))
        if form.is_valid():
            ...  # use form.value, and hand any faults to form.add_problems or form.add_refusal
        return render(request, template, {"form": form})  # {{ form }}

    To add an item or search a picker, the browser posts the form as usual, `is_valid` is false, and the script takes
    the form's new state from the reply.
    """

    def __init__(
        self,
        schema: Schema,
        value: Json = MISSING,
        data: QueryDict | None = None,
        *,
        prefix: str = "form",
        pickers: Pickers | None = None,
    ) -> None:
        self.root = Field(prefix, flattened(schema), pickers or Pickers(), required=True)
        self.is_bound = data is not None and f"{prefix}:as" in data
        self._verb, target = action_in(data)
        if data is not None and self.is_bound:
            read(self.root, data)
            self._act(target)
        else:
            fill(self.root, value)
        for field in self.root.walk():
            _keep_a_blank_row(field)
            _refuse_repeated_keys(field)

    @property
    def value(self) -> Json:
        value = self.root.value
        return None if value is MISSING else value

    @property
    def has_errors(self) -> bool:
        return any(field.errors for field in self.root.walk())

    def is_valid(self) -> bool:
        """Whether it was submitted, and can be read without losing anything."""
        return self.is_bound and not self._verb and not self.has_errors

    def add_problems(self, problems: Iterable[tuple[Location, str]]) -> None:
        """Show an InputError's problems beside their fields. The paths start at this form's value."""
        for path, fault in problems:
            self.root.add_error(path, fault)

    def add_refusal(self, error: ToolError | dict[str, Json], within: Location = ()) -> None:
        """Show why a tool refused its arguments. `within` is their path, if they are only a part of the value."""
        refusal = error.to_dict() if isinstance(error, ToolError) else error
        details = refusal["details"]
        faults = [(name, "this argument is required") for name in details.get("missing", ())]
        faults += [(invalid["field"], invalid["problem"]) for invalid in details.get("invalid", ())]
        whole = f"{refusal['message']} {refusal['remediation']}".strip()
        self.add_problems([((*within, *name.split(".")), fault) for name, fault in faults] or [((), whole)])

    def __str__(self) -> SafeString:
        return render_to_string("scenarios/schema_forms/form.html", {"control": Control(self.root)})

    __html__ = __str__

    def _act(self, target: str) -> None:
        for field in list(self.root.walk()):
            if field.name == target and self._verb == "add" and field.kind in CONTAINERS:
                fill(add_item(field), MISSING)
            elif field.name == target and self._verb == "unfold":
                fill(field, field.was if field.shape == "folded" else {})
            elif self._verb == "remove" and any(child.name == target for child in field.children):
                _remove(field, target)


def _remove(field: Field, target: str) -> None:
    """The items after it move up, and take the names of their new places."""
    position = [child.name for child in field.children].index(target)
    if field.kind != "list" and not isinstance(field.children[position].key, Field):
        fill(field.children[position], MISSING)
        return
    later, field.children = field.children[position + 1 :], field.children[:position]
    for item in later:
        place, old = add_item(field), item.name
        item.label, field.children[-1] = place.label, item
        for moved in item.walk():
            for part in (moved, moved.key):
                if isinstance(part, Field):
                    part.name = place.name + part.name.removeprefix(old)


def _keep_a_blank_row(field: Field) -> None:
    is_of_scalars = field.kind == "list" and kind_of(item_schema(field.schema)) not in CONTAINERS
    if is_of_scalars and not field.children:
        fill(add_item(field), MISSING)


def _refuse_repeated_keys(field: Field) -> None:
    if any(isinstance(child.key, Field) for child in field.children):
        counts = Counter(key for key, _, _ in field.members())
        field.errors += [f"“{key}” is given more than once" for key, count in counts.items() if count > 1]
