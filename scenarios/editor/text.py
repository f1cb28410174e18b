"""A draft as YAML, and back."""

from pydantic import ValidationError

from benchmark.scenario import ScenarioDocument
from benchmark.scenario.text import parse_json, parse_yaml, write_yaml
from benchmark.simulation import InputError, Json
from scenarios.editor.draft_state import DraftState
from scenarios.editor.form import SCRIPT
from scenarios.editor.script import PARTS


def draft_as_yaml(reading: DraftState) -> str:
    return write_yaml(_tidied({**reading.document, "name": reading.name}))


def draft_from_yaml(text: str) -> dict[str, Json]:
    """The document may be invalid. Raises InputError only for one that the forms could not show at all."""
    text = text.removeprefix("\ufeff")
    document = parse_json(text) if text.lstrip().startswith("{") else parse_yaml(text)
    if not isinstance(document, dict):
        raise InputError("a scenario is a mapping, with keys such as name, start and task")
    try:
        SCRIPT.validate_python({name: document[name] for name in PARTS if name in document})
    except ValidationError as error:
        raise InputError.from_validation(error) from None
    return _tidied(document)


def _tidied(document: dict[str, Json]) -> dict[str, Json]:
    """A valid one with its shorthands written out and its defaults left out. Any other is only put in order."""
    try:
        return ScenarioDocument.from_json(document).to_json()
    except InputError:
        order = [field.alias or name for name, field in ScenarioDocument.model_fields.items()]
        return {key: document[key] for key in [*order, *document] if key in document}
