"""Turns what a family gives as a write's evidence into entries, and adds the records that the write's ids point to."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import orjson

from benchmark.apps.user_interface import REPLY
from benchmark.scenario.evidence import RecordName
from benchmark.simulation import Json, World
from benchmark.simulation.plain import strings
from benchmark.simulation.store import TableName

Source = object
"""A record or an item of one, such as a message; the path of a file; or the id of an event."""


class Evidence:
    """tables: the records as the agent will find them. events: by id. told: what the agent is given at the start."""

    def __init__(
        self, world: World, tables: Mapping[TableName, Mapping[str, Any]], events: Mapping[str, Json], told: str
    ) -> None:
        self.world, self.tables, self.events, self.told = world, tables, events, told

    def entries(self, sources: Iterable[Source], tool: str, args: Mapping[str, Json]) -> list[str]:
        """The sources, then the records that the arguments name, and the cards of addresses that nothing else gives."""
        found = [
            source if isinstance(source, str) and source in self.events else self._name(source) for source in sources
        ]
        for name, value in args.items() if tool != REPLY else ():
            app, _, declared = self.world.tools[tool]
            argument = declared.arguments[name]
            ids = [text for text in strings(value) if text not in self.told]
            if argument.refers or argument.widget == "path":
                found += filter(None, (self._with_id(app, text.lstrip("/"), argument.refers) for text in ids))
            else:
                addresses = [text for text in ids if "@" in text and not self._is_given_by(found, text)]
                found += filter(None, map(self._card_of, addresses))
        return list(dict.fromkeys(map(str, found)))

    def _name(self, source: Source) -> RecordName:
        for (app, table), records in self.tables.items():
            declared = self.world.app_types[app].tables[table]
            if isinstance(source, str):
                key = source.lstrip("/") if table == "files" else None
            else:
                key = declared.key_of(source) if isinstance(source, declared.record_type) else None
            if key is not None and key in records:
                return RecordName(app, table, key)
        return next(name for name, item in self._items(self.tables) if item == source)

    def _with_id(self, app: str, key: str, refers: str | None) -> RecordName | None:
        tables = [name for name in self.tables if name[0] == app]
        tables = [name for name in tables if name[1] == refers] or tables
        if refers == "items":
            return next((name for name, item in self._items([(app, "products")]) if item.item_id == key), None)
        return next((RecordName(*name, key) for name in tables if key in self.tables[name]), None)

    def _items(self, tables: Iterable[TableName]) -> Iterator[tuple[RecordName, Any]]:
        for app, table in tables:
            for field in {"conversations": ["messages"], "products": ["variants"]}.get(table, ()):
                for key, record in reversed(list(self.tables[app, table].items())):
                    yield from ((RecordName(app, table, key), item) for item in getattr(record, field))

    def _card_of(self, address: str) -> RecordName | None:
        cards = (name for name in self.tables if name[1] in ("contacts", "users"))
        owners = (
            RecordName(*name, key) for name in cards for key, c in self.tables[name].items() if c.email == address
        )
        return next(owners, None)

    def _is_given_by(self, found: list[str | RecordName], text: str) -> bool:
        held = (self.events[one] if isinstance(one, str) else self.tables[one[:2]][one.key] for one in found)
        return any(text.encode() in orjson.dumps(record) for record in held)
