"""Placeholders: a whole value `{{id}}` or `{{id.key.0.key}}` stands for what that call or event returned."""

from collections.abc import Container, Iterator, Mapping

import orjson

from benchmark.scenario.text import require_plain
from benchmark.simulation import InputError, Json
from benchmark.simulation.plain import strings

MISSING: Json = object()
MAX_FILLED_BYTES = 4 * 2**20
"""Without a limit, a chain of events could double a value at every link."""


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
    filled_bytes, has_grown_deeper = 0, False

    def filled(part: Json) -> Json:
        nonlocal filled_bytes, has_grown_deeper
        if isinstance(part, dict):
            return {key: filled(item) for key, item in part.items()}
        if isinstance(part, list):
            return [filled(item) for item in part]
        if (placeholder := placeholder_in(part)) is None or (source := source_of(placeholder, results)) not in results:
            return part
        if (found := at_path(results[source], placeholder[len(source) + 1 :])) is MISSING:
            return part
        filled_bytes += len(orjson.dumps(found))
        has_grown_deeper |= isinstance(found, dict | list)
        if filled_bytes > MAX_FILLED_BYTES:
            raise InputError((("args",), f"its placeholders stand for more than {MAX_FILLED_BYTES // 2**20} MB"))
        return found

    resolved = filled(value)
    try:
        return require_plain(resolved) if has_grown_deeper else resolved
    except InputError as error:
        raise InputError((("args",), f"with its placeholders filled in, {error}")) from None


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
