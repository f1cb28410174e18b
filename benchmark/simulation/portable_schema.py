"""A tool's JSON Schema, in the keywords that every model server takes. Calls are still checked against the full one."""

from benchmark.simulation.plain import Json

Schema = dict[str, Json]

_KEPT = ("type", "description", "required", "enum", "default", "minimum", "maximum", "minLength", "minItems")
_LARGEST_COUNT = 100
"""llama.cpp writes a limit on length out as that many grammar rules, and refuses a grammar with too many."""
_MOST_NODES = 5000
_DEEPEST = 12


def portable(schema: Schema) -> Schema:
    """A schema that accepts all that this one does, with references written out. Gemini refuses any other keyword."""
    definitions = {**schema.get("definitions", {}), **schema.get("$defs", {})}
    nodes = 0

    def convert(node: Json, depth: int) -> Schema:
        nonlocal nodes
        nodes += 1
        if not isinstance(node, dict):
            return {}
        # An outside system's references may go round in a circle.
        if "$ref" in node and depth < _DEEPEST and nodes < _MOST_NODES:
            target = definitions.get(str(node["$ref"]).rpartition("/")[2])
            rest = {key: value for key, value in node.items() if key != "$ref"}
            return convert((target if isinstance(target, dict) else {}) | rest, depth + 1)
        plain = _own_keywords(node)
        if isinstance(properties := node.get("properties"), dict):
            plain["properties"] = {name: convert(value, depth + 1) for name, value in properties.items()}
        if "items" in node or plain.get("type") == "array":
            plain["items"] = convert(node.get("items"), depth + 1)
        if isinstance(choices := node.get("anyOf", node.get("oneOf")), list):
            plain["anyOf"] = [convert(choice, depth + 1) for choice in choices]
        elif isinstance(types := plain.get("type"), list):
            described: Schema = {key: plain.pop(key) for key in ("description", "default") if key in plain}
            plain = {"anyOf": [{"type": t} if t == "null" else plain | {"type": t} for t in types], **described}
        if isinstance(parts := node.get("allOf"), list) and len(parts) == 1:
            plain = convert(parts[0], depth + 1) | plain
        return plain

    return convert(schema, 0)


def _own_keywords(node: Schema) -> Schema:
    plain = {key: value for key, value in node.items() if key in _KEPT}
    if isinstance(node.get("const"), str):
        plain["enum"] = [node["const"]]
    for key in ("maxLength", "maxItems"):
        if isinstance(node.get(key), int) and node[key] <= _LARGEST_COUNT:
            plain[key] = node[key]
    for exclusive, inclusive, inward in (("exclusiveMinimum", "minimum", 1), ("exclusiveMaximum", "maximum", -1)):
        if type(bound := node.get(exclusive)) in (int, float):
            plain[inclusive] = bound + inward if node.get("type") == "integer" and isinstance(bound, int) else bound
    return plain
