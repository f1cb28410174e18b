"""Proposes checks on the final state from what an agent's writes changed."""

from collections.abc import Iterator, Mapping, Sequence

from benchmark.apps.user_interface import REPLY
from benchmark.grading.comparison import Comparer, value_at
from benchmark.grading.values import is_empty
from benchmark.proof.key_words import IGNORED
from benchmark.proof.naming import leaves, looks_drawn
from benchmark.scenario import Check, RecordsCheck, Scenario
from benchmark.simulation import Json, Table, plain
from benchmark.simulation.step import Step
from benchmark.simulation.store import Change


def state_checks(scenario: Scenario, steps: Sequence[Step], wording: Mapping[str, Check]) -> list[RecordsCheck]:
    """One for each record. `wording` has the check of each free text that the agent wrote."""
    writes = [step for step in steps if step.is_call and step.writes and step.tool != REPLY and step.ok]
    final = scenario.world.after(change for step in steps for change in step.changes)
    comparer = Comparer(scenario.document.time_zone)
    first_changes: dict[tuple[str, str, str], Change] = {}
    for change in (change for step in writes for change in step.changes):
        first_changes.setdefault((change.app, change.table, change.key), change)
    decided = _Decided(scenario, writes, wording, comparer)
    checks: list[RecordsCheck] = []
    for (app, name, key), change in first_changes.items():
        table, records = scenario.world.apps[app].app_type.tables[name], final.tables[app, name]
        where = (
            {table.key: Check(value=key)}
            if isinstance(table, Table) and key in scenario.world.tables[app, name]
            else {}
        )
        if key in records:
            where |= decided.fields(change.before, plain(records[key]), table.schema["properties"])
        elif not where:
            continue
        count = sum(not any(comparer.record(where, record)) for record in plain(list(records.values())))
        if (check := RecordsCheck(app=app, table=name, where=where, count=count)) not in checks:
            checks.append(check)
    return checks


class _Decided:
    """Tells the fields that the agent decided from those that the app keeps for itself, such as a change's time."""

    def __init__(
        self, scenario: Scenario, writes: list[Step], wording: Mapping[str, Check], comparer: Comparer
    ) -> None:
        self.wording, self.comparer = wording, comparer
        self.arguments = {name for step in writes for path, _ in leaves(step.args) for name in path}
        self.given = [value for step in writes for _, value in leaves(step.args) if not is_empty(value)]
        self.known_keys = {key for records in scenario.world.tables.values() for key in records}

    def fields(self, before: Json, after: Json, schemas: Mapping[str, Json]) -> Iterator[tuple[str, Check]]:
        defaults = {name: schema.get("default") for name, schema in schemas.items() if name not in self.arguments}
        for path in dict.fromkeys(_starred(path) for path, _ in leaves([after, before or {}])):
            old, new, schema = (
                value_at(before or defaults, path),
                value_at(after, path),
                schemas[path.partition(".")[0]],
            )
            if old == new or isinstance(new, dict) or self._is_drawn(new):
                continue
            if "*" in path:
                yield from self._items(path, old, new, after)
            elif isinstance(new, str) and new in self.wording:
                yield from [(path, self.wording[new])] * (self.wording[new] != IGNORED)
            elif not is_empty(new):
                is_a_choice = isinstance(new, bool) or "enum" in schema or "x-refers" in schema
                if is_a_choice or self._is_given(new) or (before and isinstance(new, str)):
                    yield path, Check(value=new)

    def _items(self, path: str, old: Json, new: Json, after: Json) -> Iterator[tuple[str, Check]]:
        had, has = ([value for _, value in leaves(side) if isinstance(value, str) and value] for side in (old, new))
        added = [value for value in has if value not in had and not self._is_drawn(value)]
        members = [
            v for v in dict.fromkeys(has) if v not in self.wording and not self._is_drawn(v) and self._is_given(v)
        ]
        if (gone := [value for value in had if value not in has]) or members:
            yield path, Check(contains_all=list(members), contains_none=gone)
        # Words are looked for in one text, so a message in a conversation goes by its position.
        for place, text in leaves(after):
            if text in added and text in self.wording and _starred(("", *place)) == path:
                item = value_at(after, ".".join(place[:-1]))
                for key, value in item.items() if isinstance(item, dict) else ():
                    if isinstance(value, str) and value and not self._is_drawn(value):
                        check = self.wording.get(value, Check(value=value))
                        yield from [(".".join([*place[:-1], key]), check)] * (check != IGNORED)

    def _is_given(self, value: Json) -> bool:
        return any(self.comparer.alike(value, argument) for argument in self.given)

    def _is_drawn(self, value: Json) -> bool:
        return isinstance(value, str) and looks_drawn(value) and value not in self.known_keys


def _starred(path: tuple[str, ...]) -> str:
    return ".".join("*" if part.isdecimal() else part for part in path[1:])
