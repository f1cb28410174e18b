"""A scenario version as a file that any installation can open."""

import orjson

from benchmark.library import world_names
from benchmark.scenario.text import write_yaml
from benchmark.simulation import Json
from scenarios.loader import load_scenario
from scenarios.models import NamedWorld, ScenarioVersion

MEDIA_TYPES = {"yaml": "application/yaml", "json": "application/json"}


def portable_document(version: ScenarioVersion) -> dict[str, Json]:
    """A bundled world goes by its name, and any other is written out."""
    scenario = load_scenario(version)
    bundled = NamedWorld.objects.filter(origin=NamedWorld.Origin.BUNDLED, content=version.world_id)
    name = version.document.get("world")
    document = scenario.to_json(whole_world=not (name in world_names() and bundled.filter(name=name).exists()))
    if not scenario.base.apps:
        document.pop("world", None)
    return document


def file_content(document: Json, file_format: str) -> bytes:
    if file_format == "yaml":
        return write_yaml(document).encode()
    return orjson.dumps(document, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)
