"""Placeholders: a whole value `{{id}}` or `{{id.key.0.key}}` stands for what that call or event returned."""

from collections.abc import Container, Iterator, Mapping

from benchmark.simulation import Json
from benchmark.simulation.plain import strings

MISSING: Json = object()


def placeholder_in(value: Json) -> str | None:
    """What stands between the braces, if the value is a placeholder."""
    if isinstance(value, str) and (text := value.strip()).startswith("{{") and text.endswith("}}") and len(text) > 4:
        return text[2:-2].strip()
    return None


def source_of(placeholder: str, ids: Container[str]) -> str:
    """The id that it names. An id may itself hold dots."""
    return placeholder if placeholder in ids else placeholder.partition(".")[0]


def sources_in(value: Json, ids: Container[str]) -> Iterator[str]:
    for text in strings(value):
        if (placeholder := placeholder_in(text)) is not None:
            yield source_of(placeholder, ids)


def resolve(value: Json, results: Mapping[str, Json]) -> Json:
    """The value with its placeholders filled in, at any depth. One that has no result stays as it is."""
    if isinstance(value, dict):
        return {key: resolve(item, results) for key, item in value.items()}
    if isinstance(value, list):
        return [resolve(item, results) for item in value]
    if (placeholder := placeholder_in(value)) is None or (source := source_of(placeholder, results)) not in results:
        return value
    found = at_path(results[source], placeholder[len(source) + 1 :])
    return value if found is MISSING else found


def at_path(value: Json, path: str) -> Json:
    """What a dotted path leads to, or MISSING. A `*` gathers from each item of a list."""
    if not path:
        return value
    key, _, rest = path.partition(".")
    if isinstance(value, dict):
        return at_path(value[key], rest) if key in value else MISSING
    if isinstance(value, list) and key == "*":
        return [found for item in value if (found := at_path(item, rest)) is not MISSING]
    if isinstance(value, list) and key.isdecimal() and len(key) < 10 and int(key) < len(value):
        return at_path(value[int(key)], rest)
    return MISSING
