"""What a form offers to pick from: a world's records by name, and the results of earlier steps."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache, cached_property
from typing import NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from benchmark.simulation import Caller, World


class Choice(NamedTuple):
    value: str
    label: str
    group: str = ""


@dataclass(frozen=True)
class Pickers:
    """app:          whose tables `x-refers` names, unless it says `App.table`.
    time_zone:    the zone in which times are shown and typed.
    placeholders: such as `Choice("{{invite}}", "the e-mail sent in step 2")`.
    """

    world: World = field(default_factory=lambda: World({}))
    app: str = ""
    time_zone: str = "UTC"
    placeholders: Sequence[Choice] = ()
    caller: Caller | None = None
    _labels: dict[tuple[str, str], dict[str, str]] = field(default_factory=dict, init=False, repr=False)

    def labels(self, refers: str, app: str = "") -> dict[str, str]:
        """The names of a table's records, by key."""
        named, _, table = refers.rpartition(".")
        app = named or app or self.app
        if (app, table) not in self._labels:
            opened = self.world.open(app, self.caller, time_zone=self.time_zone) if app in self.world.apps else None
            labels = {key: label or key for key, label in opened.choices(table)} if opened else {}
            self._labels[app, table] = labels | self._dated(app, table, labels)
        return self._labels[app, table]

    def _dated(self, app: str, table: str, labels: dict[str, str]) -> dict[str, str]:
        """Records that share a name are told apart by their first time, if they have one."""
        records, counts = self.world.tables.get((app, table), {}), Counter(labels.values())
        schemas = self.world.apps[app].app_type.tables[table].schema["properties"] if records else {}
        times = (name for name, schema in schemas.items() if schema.get("x-widget") == "timestamp")
        name, dated = next((name for name in times if name not in ("created", "updated")), ""), {}
        for key, label in labels.items() if name else ():
            if counts[label] > 1 and key in records:
                with suppress(TypeError, ValueError, OverflowError, OSError):
                    moment = datetime.fromtimestamp(getattr(records[key], name), ZoneInfo(self.time_zone))
                    dated[key] = f"{label} ({moment:%Y-%m-%d %H:%M %Z})"
        return dated

    @cached_property
    def people(self) -> dict[str, str]:
        """Names by e-mail address, from every table whose records have one."""
        return {
            address: data.app_type.tables[name].label_of(record)
            for data in self.world.apps.values()
            for name, records in data.tables.items()
            if "email" in data.app_type.tables[name].schema["properties"]
            for record in records.values()
            if (address := record.email)
        }


@cache
def zone_names() -> list[str]:
    return [name for name in sorted(available_timezones()) if "/" in name or name == "UTC"]


def matching(choices: Iterable[Choice], query: str) -> list[Choice]:
    words = query.casefold().split()
    return [choice for choice in choices if all(word in f"{choice.label} {choice.value}".casefold() for word in words)]
