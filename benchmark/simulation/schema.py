"""JSON Schemas of tools and records, in the flat shape that models and forms can both read."""

from typing import Any

from pydantic import TypeAdapter

from benchmark.simulation.plain import Json

_FOR_FORMS = "x-"
_BLANKS: dict[str, Json] = {"string": "text", "integer": 1, "number": 1, "boolean": True}


def schema_of(adapter: TypeAdapter[Any]) -> dict[str, Json]:
    """With references written out and generated titles dropped."""
    schema = adapter.json_schema()
    definitions = schema.pop("$defs", {})

    def inline(node: Json) -> Json:
        if isinstance(node, list):
            return [inline(item) for item in node]
        if not isinstance(node, dict):
            return node
        if "$ref" in node:
            node = {**definitions[node["$ref"].rsplit("/", 1)[1]], **node}
        flat = {key: inline(value) for key, value in node.items() if key not in ("$ref", "title", "properties")}
        if "properties" in node:
            flat["properties"] = {name: inline(value) for name, value in node["properties"].items()}
        # What an optional value's own type says of it belongs on the property, where readers look.
        for member in flat.get("anyOf", [])[:1]:
            for key in [key for key in member if key == "description" or key.startswith(_FOR_FORMS)]:
                flat.setdefault(key, member.pop(key))
        return flat

    return dict(inline(schema))


def for_models(schema: Json) -> Json:
    """Without the hints that only forms use."""
    if isinstance(schema, list):
        return [for_models(item) for item in schema]
    if isinstance(schema, dict):
        return {key: for_models(value) for key, value in schema.items() if not key.startswith(_FOR_FORMS)}
    return schema


def example_of(schema: dict[str, Json]) -> Json:
    """A value that fits the schema: its required parts, each with the example that its `Arg` gives."""
    if "x-example" in schema:
        return schema["x-example"]
    if "enum" in schema or "const" in schema:
        return schema.get("enum", [schema.get("const")])[0]
    if "anyOf" in schema:
        return example_of(schema["anyOf"][0])
    if schema.get("type") == "object":
        return {name: example_of(schema["properties"][name]) for name in schema.get("required", [])}
    if schema.get("type") == "array":
        return [example_of(schema.get("items", {}))]
    return schema.get("minimum", _BLANKS.get(schema.get("type", "string")))
