"""Proposes checks on the final state from what an agent's writes changed."""

from collections.abc import Container, Iterator, Mapping, Sequence

from benchmark.apps.user_interface import REPLY
from benchmark.grading.comparison import Comparer
from benchmark.grading.values import is_empty
from benchmark.proof.key_words import IGNORED
from benchmark.proof.naming import leaves
from benchmark.scenario import Check, RecordsCheck, Scenario
from benchmark.scenario.placeholders import MISSING, at_path
from benchmark.simulation import Json, Table, plain
from benchmark.simulation.step import Step
from benchmark.simulation.store import Change


def state_checks(
    scenario: Scenario, steps: Sequence[Step], wording: Mapping[str, Check], drawn: Container[str]
) -> list[RecordsCheck]:
    """One for each record. `wording` has the checks of free texts, and `drawn` the ids that depend on the seed."""
    writes = [step for step in steps if step.is_call and step.writes and step.tool != REPLY and step.ok]
    final = scenario.world.after(change for step in steps for change in step.changes)
    comparer = Comparer(scenario.document.time_zone)
    given = [value for step in writes for _, value in leaves(step.args) if not is_empty(value)]
    checks: list[RecordsCheck] = []
    first_changes: dict[tuple[str, str, str], Change] = {}
    for change in (change for step in writes for change in step.changes):
        first_changes.setdefault((change.app, change.table, change.key), change)
    for change in first_changes.values():
        table = scenario.world.apps[change.app].app_type.tables[change.table]
        where: dict[str, Check] = {}
        if isinstance(table, Table) and change.key in scenario.world.tables[change.app, change.table]:
            where[table.key] = Check(value=change.key)
        records = final.tables[change.app, change.table]
        if change.key in records:
            last = Change(change.app, change.table, change.key, change.before, plain(records[change.key]))
            where |= _chosen(last, table.schema["properties"], given, comparer, wording, drawn)
        elif not where:
            continue
        count = sum(
            not any(comparer.field(path, check, _at(record, path)) for path, check in where.items())
            for record in plain(list(records.values()))
        )
        if (check := RecordsCheck(app=change.app, table=change.table, where=where, count=count)) not in checks:
            checks.append(check)
    return checks


def _chosen(
    change: Change,
    schemas: Mapping[str, Json],
    given: list[Json],
    comparer: Comparer,
    wording: Mapping[str, Check],
    drawn: Container[str],
) -> Iterator[tuple[str, Check]]:
    """The fields that the agent decided, and not those that the app keeps for itself, such as the time of a change."""

    def is_given(value: Json) -> bool:
        return str(value) not in drawn and any(comparer.alike(value, argument) for argument in given)

    before = change.before or {name: schema.get("default") for name, schema in schemas.items()}
    for path in dict.fromkeys(_starred(path) for path, _ in leaves([change.after, before])):
        old, new, schema = _at(before, path), _at(change.after, path), schemas[path.partition(".")[0]]
        if old == new or isinstance(new, dict):
            continue
        if "*" in path:
            had, has = ([value for _, value in leaves(side) if isinstance(value, str) and value] for side in (old, new))
            added = [value for value in has if value not in had and value not in wording and is_given(value)]
            gone = [value for value in had if value not in has]
            if added or gone:
                yield path, Check(contains_all=list(added), contains_none=gone)
        elif isinstance(new, str) and new in wording:
            if wording[new] != IGNORED:
                yield path, wording[new]
        elif not is_empty(new) and (is_given(new) or _is_a_choice(new, schema, drawn)):
            yield path, Check(value=new)


def _is_a_choice(value: Json, schema: Mapping[str, Json], drawn: Container[str]) -> bool:
    return isinstance(value, bool) or "enum" in schema or ("x-refers" in schema and str(value) not in drawn)


def _starred(path: tuple[str, ...]) -> str:
    return ".".join("*" if part.isdecimal() else part for part in path[1:])


def _at(record: Json, path: str) -> Json:
    value = at_path(record, path)
    return None if value is MISSING else value
