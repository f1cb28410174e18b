"""An episode's records: an overlay on a shared world, changed one call at a time."""

from collections.abc import ItemsView, Iterator, KeysView, Mapping, ValuesView
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from benchmark.simulation.errors import ToolError
from benchmark.simulation.plain import Json, plain_with_size

Record = TypeVar("Record")
TableName = tuple[str, str]
"""An app's name and the name of one of its tables."""


@dataclass(frozen=True, slots=True)
class Change:
    """One record before and after a step, as plain JSON. None means that it did not exist."""

    app: str
    table: str
    key: str
    before: Json
    after: Json


class Store:
    """A committed table is never altered: a call's first write to it makes a shallow copy.

    So a new store and a clone copy no record, and a failed call is undone by dropping its copies.
    """

    def __init__(self, tables: Mapping[TableName, dict[str, Any]]) -> None:
        self.tables: dict[TableName, dict[str, Any]] = dict(tables)
        self._committed: dict[TableName, dict[str, Any]] = {}
        self._touched: dict[tuple[TableName, str], None] = {}

    def writable(self, name: TableName, key: str) -> dict[str, Any]:
        if name not in self._committed:
            self._committed[name] = self.tables[name]
            self.tables[name] = self.tables[name].copy()
        self._touched[name, key] = None
        return self.tables[name]

    def uncommitted(self) -> tuple[tuple[Change, ...], int]:
        """What has changed since the last commit, and its size in bytes."""
        changes, size = [], 0
        for name, key in self._touched:
            before, after = self._committed[name].get(key), self.tables[name].get(key)
            if before != after:
                both, more = plain_with_size((before, after))
                changes.append(Change(*name, key, *both))
                size += more
        return tuple(changes), size

    def commit(self) -> None:
        self._committed, self._touched = {}, {}

    def roll_back(self) -> None:
        self.tables.update(self._committed)
        self.commit()


class Rows(Mapping[str, Record], Generic[Record]):
    """One table as a tool sees it: its records by key, in the order in which they were added."""

    __slots__ = ("_key", "_name", "_noun", "_store")

    def __init__(self, store: Store, name: TableName, key: str, noun: str) -> None:
        self._store, self._name, self._key, self._noun = store, name, key, noun

    @property
    def _records(self) -> dict[str, Record]:
        return self._store.tables[self._name]

    def __getitem__(self, key: str) -> Record:
        return self._records[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._records)

    def __len__(self) -> int:
        return len(self._records)

    def __contains__(self, key: object) -> bool:
        return key in self._records

    def keys(self) -> KeysView[str]:
        return self._records.keys()

    def values(self) -> ValuesView[Record]:
        return self._records.values()

    def items(self) -> ItemsView[str, Record]:
        return self._records.items()

    def need(self, key: str) -> Record:
        """The record, or a `not_found` error for the caller."""
        if key not in self._records:
            raise ToolError(
                "not_found",
                f"There is no {self._noun} with the id {key!r}.",
                details={self._key: key},
                remediation=f"Find the {self._noun} with a list or search tool, and use the id that it returns.",
            )
        return self._records[key]

    def put(self, record: Record) -> Record:
        """Add a record, or replace the one with its key in place."""
        key = getattr(record, self._key)
        self._store.writable(self._name, key)[key] = record
        return record

    def delete(self, key: str) -> Record:
        record = self.need(key)
        del self._store.writable(self._name, key)[key]
        return record
