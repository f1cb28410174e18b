"""A scenario's own changes to its world: the `records` and `removed` of its document."""

from collections.abc import Iterator
from dataclasses import dataclass

from benchmark.simulation import AppData, Json
from scenarios.editor.draft_state import DraftState
from scenarios.wording.sketches import part
from scenarios.worlds import references
from scenarios.worlds.tables import WorldTable, table_of

Document = dict[str, Json]


@dataclass(frozen=True)
class OwnChange:
    """`table` is empty where a whole app is added."""

    verb: str
    app: str
    table: str = ""
    key: str = ""
    label: str = ""


def own_changes(reading: DraftState) -> Iterator[OwnChange]:
    base, world = reading.base.tables, reading.world
    for app in part(reading.document, "records", dict).keys() - reading.base.apps.keys():
        yield OwnChange("Added", app, label="the app")
    for (app, name), records in world.tables.items():
        old, declared = base.get((app, name), {}), world.apps[app].app_type.tables[name]
        if name in part(part(reading.document, "records", dict), app, dict) or len(old) != len(records):
            for key, record in (old | records).items():
                if old.get(key) is not records.get(key):
                    verb = "Removed" if key not in records else "Changed" if key in old else "Added"
                    yield OwnChange(verb, app, name, key, declared.label_of(record) or key)


def with_record(reading: DraftState, table: WorldTable, key: str | None, record: Json) -> Document:
    """Put in place of the record with this key, or added. Raises InputError, with paths into the record."""
    return _with_app(reading, table.app, references.with_record(reading.world, table, key, record))


def without_record(reading: DraftState, table: WorldTable, key: str) -> Document:
    """Whatever belongs to it goes too, such as a calendar's events."""
    if key not in table.records:
        return reading.document
    return _with_app(reading, table.app, references.without_record(reading.world, table, key))


def restored(reading: DraftState, table: WorldTable, key: str) -> Document:
    """With that record as the world has it."""
    old = reading.base.tables.get((table.app, table.name), {})
    return (
        _with_table(reading, reading.document, table, table.records | {key: old[key]})
        if key in old
        else without_record(reading, table, key)
    )


def with_app(reading: DraftState, kind: str) -> Document:
    return reading.document | {"records": {kind: {}} | part(reading.document, "records", dict)}


def without_changes(reading: DraftState, app: str) -> Document:
    kept = {
        key: {a: v for a, v in part(reading.document, key, dict).items() if a != app} for key in ("records", "removed")
    }
    return reading.document | kept


def _with_app(reading: DraftState, app: str, data: AppData) -> Document:
    document = reading.document
    for name, records in data.tables.items():
        if records is not (table := table_of(reading.world, app, name)).records:
            document = _with_table(reading, document, table, records)
    return document


def _with_table(reading: DraftState, document: Document, table: WorldTable, records: dict[str, object]) -> Document:
    """Only how the table differs from the world's is kept."""
    old = reading.base.tables.get((table.app, table.name), {})
    own = [
        table.declared.adapter.dump_python([record], mode="json", exclude_defaults=True)[0]
        for key, record in records.items()
        if old.get(key) != record
    ]
    document = dict(document)
    differences = {
        "records": own[0] if own and table.is_setting else own,
        "removed": [k for k in old if k not in records],
    }
    for section, difference in differences.items():
        apps = dict(part(document, section, dict))
        tables = {name: given for name, given in part(apps, table.app, dict).items() if name != table.name}
        apps[table.app] = tables | ({table.name: difference} if difference else {})
        if not apps[table.app] and (section == "removed" or table.app in reading.base.apps):
            del apps[table.app]
        document[section] = apps
    return document
