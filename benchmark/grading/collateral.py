"""Finds what the agent's writes changed beyond what the reference's do."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from benchmark.apps.user_interface import AgentUserInterface
from benchmark.grading.labels import Labels, field_name
from benchmark.scenario import Scenario
from benchmark.simulation import Json, World
from benchmark.simulation.step import Step
from benchmark.simulation.store import Change

_REMOVED = ""
"""Stands for the whole record among changed fields."""


@dataclass
class _NetChange:
    """All that one side's writes did to a record: each field's first and last value."""

    is_new: bool
    fields: dict[str, tuple[Json, Json]] = field(default_factory=dict)
    exists: bool = True

    def changed_fields(self) -> set[str]:
        return {name for name, (first, last) in self.fields.items() if first != last} if self.exists else {_REMOVED}


def collateral(
    scenario: Scenario, steps: Sequence[Step], ignore: Sequence[str], final: World
) -> Iterator[tuple[Step, str]]:
    """Each record that should have been left alone, as the last step that touched it and what happened to it."""
    writes = [step for step in steps if step.is_call and step.writes]
    last_step = {(c.app, c.table, c.key): step for step in writes for c in step.changes}
    may_add: Counter[tuple[str, str]] = Counter()
    may_change: dict[tuple[str, str, str | None], set[str]] = defaultdict(set)

    def place(app: str, table: str, key: str) -> tuple[str, str, str | None]:
        """The ids of records that events add depend on the seed, so those records are not told apart."""
        return app, table, key if key in scenario.world.tables[app, table] else None

    reference = (change for node in scenario.graph.writes() for change in scenario.dry_run[node.id].changes)
    for (app, table, key), net in _net_changes(reference).items():
        if net.is_new:
            may_add[app, table] += net.exists
        else:
            may_change[place(app, table, key)] |= net.changed_fields()

    for (app, table, key), net in _net_changes(change for step in writes for change in step.changes).items():
        if app == AgentUserInterface.__name__ or app in ignore or f"{app}.{table}" in ignore:
            continue
        step, record = last_step[app, table, key], Labels(app, scenario.world, final).record(table, key)
        if net.is_new:
            may_add[app, table] -= net.exists
            if net.exists and may_add[app, table] < 0:
                yield step, f"added {record}, one more than was asked for"
            continue
        allowed = may_change[place(app, table, key)]
        fields = sorted(name for name in net.changed_fields() - allowed if f"{app}.{table}.{name}" not in ignore)
        if fields and _REMOVED not in allowed:
            yield (
                step,
                f"changed the {', '.join(map(field_name, fields))} of {record}" if net.exists else f"removed {record}",
            )


def _net_changes(changes: Iterable[Change]) -> dict[tuple[str, str, str], _NetChange]:
    records: dict[tuple[str, str, str], _NetChange] = {}
    for change in changes:
        net = records.setdefault((change.app, change.table, change.key), _NetChange(is_new=change.before is None))
        net.exists = change.after is not None
        before, after = change.before or {}, change.after or {}
        for name in before.keys() | after.keys():
            if before.get(name) != after.get(name):
                net.fields[name] = net.fields.get(name, (before.get(name),))[0], after.get(name)
    return records
