"""What changed between two versions of a scenario."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import unified_diff
from itertools import islice

from benchmark.scenario.text import write_yaml
from benchmark.simulation import World
from scenarios.loader import load_world
from scenarios.models import ScenarioVersion

MAX_LINES = 2_000
_KINDS = {"+": "added", "-": "removed", "@": "gap", " ": "same"}


@dataclass(frozen=True)
class DiffLine:
    kind: str
    text: str


@dataclass(frozen=True)
class TableChange:
    """The labels of the records that were added, removed and changed in one table."""

    app: str
    table: str
    groups: list[tuple[str, list[str]]]


def document_diff(old: ScenarioVersion, new: ScenarioVersion) -> list[DiffLine]:
    before, after = (write_yaml(version.document).splitlines() for version in (old, new))
    lines = islice(unified_diff(before, after, lineterm=""), 2, 2 + MAX_LINES)  # The first two name the files.
    return [DiffLine(_KINDS[line[0]], "⋯" if line[0] == "@" else line) for line in lines]


def world_diff(old: ScenarioVersion, new: ScenarioVersion) -> list[TableChange]:
    if old.world_id == new.world_id:
        return []
    return list(_table_changes(load_world(old.world_id), load_world(new.world_id)))


def _table_changes(old: World, new: World) -> Iterator[TableChange]:
    for app, table in {**old.tables, **new.tables}:
        before, after = _labelled(old, app, table), _labelled(new, app, table)
        added = [label for key, (label, _) in after.items() if key not in before]
        removed = [label for key, (label, _) in before.items() if key not in after]
        changed = [label for key, (label, record) in after.items() if key in before and before[key][1] != record]
        groups = {"Added": added, "Removed": removed, "Changed": changed}
        if any(groups.values()):
            yield TableChange(app, table, [(heading, labels) for heading, labels in groups.items() if labels])


def _labelled(world: World, app: str, table: str) -> dict[str, tuple[str, object]]:
    return {
        key: (world.apps[app].app_type.tables[table].label_of(record), record)
        for key, record in world.tables.get((app, table), {}).items()
    }
