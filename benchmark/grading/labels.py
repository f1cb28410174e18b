"""What people call the records that ids stand for."""

import re
from functools import cached_property

from benchmark.grading.wording import shown
from benchmark.simulation import Json, Table, World

_ID = re.compile(r"(?=[\w@.-]{0,80}\d)[\w@.-]{8,120}")
_LONGEST_LABEL = 80


class Labels:
    """For one app. A record that is in several of the worlds goes by what the first calls it."""

    def __init__(self, app: str, *worlds: World) -> None:
        self._app, self._worlds = app, worlds

    def record(self, table: str, key: str) -> str:
        """Such as: the event “Budget review”."""
        declared = self._worlds[0].apps[self._app].app_type.tables[table]
        if not isinstance(declared, Table):
            return f"the {table.replace('_', ' ')} of {self._app}"
        label = _ID.sub(
            lambda found: (found[0] != key and self._label(found[0])) or found[0], self._label(key, table) or key
        )
        return f"the {declared.noun} {shown(label, 2 * _LONGEST_LABEL)}"

    def noun(self, table: str) -> str:
        """What one of the table's records is called."""
        declared = self._worlds[0].apps[self._app].app_type.tables[table]
        return declared.noun if isinstance(declared, Table) else table

    def value(self, value: Json) -> str:
        """As `shown` has it, but an id by its record's name."""
        return shown((self._label(value) or value) if isinstance(value, str) and _ID.fullmatch(value) else value)

    def _label(self, key: str, only: str | None = None) -> str | None:
        for name, table in self._tables.items():
            for world in self._worlds if only in (None, name) else ():
                if (record := world.tables[self._app, name].get(key)) is not None:
                    return str(table.label_of(record))[:_LONGEST_LABEL]
        return None

    @cached_property
    def _tables(self) -> dict[str, Table[Json]]:
        declared = self._worlds[0].apps[self._app].app_type.tables
        return {name: table for name, table in declared.items() if isinstance(table, Table)}


def field_name(path: str) -> str:
    """Such as "calendar" for `calendar_id`, and "attendees email" for `attendees.*.email`."""
    return " ".join(re.findall(r"[^\W\d_]+", path.removesuffix("_id")))
