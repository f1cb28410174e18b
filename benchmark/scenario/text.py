"""Documents as YAML or JSON text, read within limits."""

import re
from collections.abc import Hashable
from itertools import islice
from typing import Any

import orjson
import yaml

from benchmark.simulation import InputError, Json, plain
from benchmark.simulation.errors import Location

MAX_JSON_BYTES = 200 * 2**20
MAX_YAML_BYTES = 32 * 2**20
MAX_JSON_VALUES = 5_000_000
MAX_YAML_VALUES = 1_000_000
"""Keys count as values. Memory follows their number more than the size of the text."""
MAX_DEPTH = 64
MAX_ALIASED_CHARACTERS = 4 * 2**20
MOST_PROBLEMS = 100
"""Finding a fault's line, or the nearest name, costs too much to do for millions."""

_ORJSON_DEPTH = 254
_JSON_VALUE = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[{]|[-+.\w]++')
_TAG = "tag:yaml.org,2002:"
# Only what JSON can say, so that `no`, `10:30`, dates, `+351…` and `01234` stay the text that was typed.
_SCALARS = {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"-?(0|[1-9][0-9]{0,17})",
    "float": r"-?(0|[1-9][0-9]*)\.[0-9]+([eE][-+]?[0-9]+)?",
    "merge": r"<<",
}


class _Reader(yaml.CSafeLoader):
    yaml_implicit_resolvers = {None: [(_TAG + tag, re.compile(rf"(?:{form})\Z")) for tag, form in _SCALARS.items()]}

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise InputError(f"line {key.start_mark.line + 1} repeats the key {key.value!r}")
                seen.add(key.value)
        return super().construct_mapping(node, deep)


# PyYAML's own also take base 60 under an explicit tag, at a cost that grows with the square of the length.
_Reader.add_constructor(f"{_TAG}int", lambda _, node: int(node.value))
_Reader.add_constructor(f"{_TAG}float", lambda _, node: float(node.value))


class _Writer(yaml.CSafeDumper):
    """Writes long text as it reads, and quotes whatever any YAML reader could take for something else."""

    def represent_str(self, data: str) -> yaml.ScalarNode:
        looks_numeric = re.fullmatch(r"[-+]?[0-9][0-9.eE+-]*", data)
        return self.represent_scalar(f"{_TAG}str", data, style="|" if "\n" in data else "'" if looks_numeric else None)


_Writer.add_representer(str, _Writer.represent_str)


def decode(content: bytes) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"byte {error.start} is not UTF-8; save the file as UTF-8") from None


def require_plain(value: Json, depth: int = MAX_DEPTH) -> Json:
    """The same value, if JSON can say it and it is nested no deeper than this."""
    # orjson stops at a fixed depth. Starting it part of the way down is many times faster than a walk in Python.
    padded = value
    for _ in range(_ORJSON_DEPTH - depth):
        padded = [padded]
    try:
        orjson.dumps(padded)
    except orjson.JSONEncodeError as error:
        is_deep = "Recursion limit" in str(error)
        raise InputError(_too_deep(depth) if is_deep else f"it is not plain JSON: {error}") from None
    return value


def parse_json(text: str, depth: int = MAX_DEPTH) -> Json:
    _refuse_past(MAX_JSON_BYTES, text, "JSON")
    if len(text) > MAX_JSON_VALUES and _has_too_many_values(text):
        raise InputError(f"a JSON document may have at most {MAX_JSON_VALUES:,} keys and values")
    try:
        return require_plain(orjson.loads(text), depth)
    except orjson.JSONDecodeError as error:
        if is_too_deep(error):
            raise InputError(_too_deep(depth)) from None
        raise InputError(f"line {error.lineno}, column {error.colno} is not valid JSON: {error.msg}") from None


def is_too_deep(error: orjson.JSONDecodeError) -> bool:
    """Whether the parser gave up at its own limit on nesting, which says nothing against the syntax."""
    return any(word in error.msg for word in ("depth", "recursion"))


def parse_yaml(text: str) -> Json:
    _refuse_past(MAX_YAML_BYTES, text, "YAML")
    try:
        _refuse_bombs(text)
        return require_plain(orjson.loads(orjson.dumps(yaml.load(text, _Reader), option=orjson.OPT_NON_STR_KEYS)))
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}" if error.problem_mark else "this"
        raise InputError(f"{line} is not valid YAML: {error.problem}") from None
    except InputError:
        raise
    except (yaml.YAMLError, TypeError, ValueError, LookupError, AttributeError, RecursionError) as error:
        raise InputError(f"this YAML cannot be read as plain data: {error}") from None


def parse_file(content: bytes, suffix: str) -> tuple[Json, str | None]:
    """A JSON or YAML file's document, and its text if it is YAML. The suffix says which, or else the text does."""
    text, suffix = decode(content), suffix.lower()
    if suffix == ".json" or (suffix not in (".yaml", ".yml") and text.lstrip().startswith(("{", "["))):
        return parse_json(text), None
    return parse_yaml(text), text


def write_yaml(document: Json) -> str:
    return yaml.dump(plain(document), Dumper=_Writer, sort_keys=False, allow_unicode=True, width=100)


def with_lines(error: InputError, text: str) -> InputError:
    """The same problems, each with the line of the YAML text that holds its field."""
    root = yaml.compose(text, _Reader)
    if root is None:
        return error
    first, rest = error.problems[:MOST_PROBLEMS], error.problems[MOST_PROBLEMS:]
    located = [(path, f"{fault} (line {_line_of(root, path)})" if path else fault) for path, fault in first]
    return InputError(*located, *rest, source=error.source)


def _line_of(node: yaml.Node, path: Location) -> int:
    line = node.start_mark.line
    # A part that is not in the text, such as the member of a union that pydantic tried, is passed over.
    for part in map(str, path):
        if isinstance(node, yaml.MappingNode):
            for key, value in node.value:
                if key.value == part:
                    node, line = value, key.start_mark.line
        elif isinstance(node, yaml.SequenceNode) and part.isdecimal() and int(part) < len(node.value):
            node = node.value[int(part)]
            line = node.start_mark.line
    return int(line) + 1


def _refuse_past(limit: int, text: str, kind: str) -> None:
    if len(text) > limit:
        raise InputError(f"a {kind} document may have at most {limit // 2**20} MB")


def _too_deep(depth: int) -> str:
    return f"it is nested more than {depth} deep"


def _has_too_many_values(text: str) -> bool:
    """Every value but the first follows one of four marks, and counting those is much the faster."""
    if sum(map(text.count, ",:[{")) < MAX_JSON_VALUES:
        return False
    return any(islice(_JSON_VALUE.finditer(text), MAX_JSON_VALUES, None))


def _refuse_bombs(text: str) -> None:
    """Measure nesting and what aliases expand to, before anything is built."""
    size = aliased = values = 0
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, _Reader):
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, size))
            size += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, began = opened.pop()
            sizes[anchor] = size - began
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = len(event.value) + 1
            size += sizes[event.anchor]
        elif isinstance(event, yaml.AliasEvent):
            size += sizes.get(event.anchor, 0)
            aliased += sizes.get(event.anchor, 0)
        if len(opened) > MAX_DEPTH:
            raise InputError(_too_deep(MAX_DEPTH))
        if (values := values + isinstance(event, yaml.NodeEvent)) > MAX_YAML_VALUES:
            raise InputError(f"a YAML document may have at most {MAX_YAML_VALUES:,} keys and values; write it as JSON")
        if aliased > MAX_ALIASED_CHARACTERS:
            raise InputError(f"its aliases expand to more than {MAX_ALIASED_CHARACTERS // 2**20} MB")
