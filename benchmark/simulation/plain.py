"""Plain JSON values, the form in which results and records leave the simulator."""

import hashlib
from collections.abc import Iterator
from typing import Any, TypeAlias

import orjson

Json: TypeAlias = Any

_FLAT_RECORD_BYTES = 500


class FlatRecords(list[Any]):
    """A long result made of dicts with no dict or list inside. They need only a shallow copy, which is much faster."""


def plain(value: object) -> Json:
    """A fresh copy made only of dicts, lists, strings, numbers, booleans and None."""
    return orjson.loads(orjson.dumps(value))


def plain_with_size(value: object) -> tuple[Json, int]:
    """With about as many bytes as the copy adds to memory."""
    if type(value) is FlatRecords:
        return list(map(dict.copy, value)), _FLAT_RECORD_BYTES * len(value)
    encoded = orjson.dumps(value)
    return orjson.loads(encoded), len(encoded)


def digest(value: object) -> str:
    """A content hash. Key order counts, because the order of records does."""
    return hashlib.sha256(orjson.dumps(value)).hexdigest()


def strings(value: Json) -> Iterator[str]:
    """Every string among the leaves of a value."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)
