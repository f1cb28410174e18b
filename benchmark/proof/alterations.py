"""Wrong but plausible values for a reference write's arguments."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from benchmark.grading.turn import write_of
from benchmark.grading.values import address, amount, is_empty, is_number
from benchmark.scenario import Check, Scenario
from benchmark.scenario.graph import Node
from benchmark.simulation import Json

_DATE = re.compile(r"(\d{4}-\d\d-\d\d)(?:([T ])(\d\d:\d\d))?(.*)", re.DOTALL)
_OTHER_TEXT = "Zebras juggle quietly"
_DEFAULT = Check()


class Alteration(NamedTuple):
    """`must_fail` is false where leaving the argument unchecked is only worth a warning."""

    path: str
    value: Json
    args: dict[str, Json]
    must_fail: bool


def alterations(scenario: Scenario, node: Node) -> Iterator[Alteration]:
    """One for each argument that the write gives, or for each key if it is an object."""
    app, _, tool = scenario.world.tools[node.tool]
    checks, by_state = write_of(node).checks, scenario.document.graded_by == "state"
    for name, given in node.args.items():
        arg = tool.arguments.get(name)
        if arg is None or is_empty(given):
            continue
        keys = [key for key in given if not is_empty(given[key])] if isinstance(given, dict) else [None]
        for key in keys:
            path, old, schema = name, given, tool.schema["properties"][name]
            if key is not None:
                path, old, schema = f"{name}.{key}", given[key], _member(schema).get("properties", {}).get(key, {})
            check = checks.get(path) or checks.get(name, _DEFAULT)
            # A check can free any argument but those that say whom or what the write is aimed at.
            is_target = arg.refers is not None or arg.compare == "any_order"
            has_rules = (
                check.contains_all or check.one_of or check.answer or check.facts or check.asks_about or check.topic
            )
            is_freed = (check.compare == "ignored" or check.replaces_comparison) and not has_rules
            if arg.compare == "ignored" or not check.required or (is_freed and not is_target):
                continue
            others = [id_ for id_ in _choices(scenario, app, schema) if id_ not in check.one_of]
            new = _other_than(old, _member(schema), check, others, is_end="end" in name.lower())
            if new != old and new not in check.one_of:
                is_detail = arg.incidental or arg.compare == "judged" or schema.get("x-widget") == "time_zone"
                args = {**node.args, name: new if key is None else {**given, key: new}}
                yield Alteration(path, new, args, must_fail=node.is_reply or not (by_state and is_detail))


def _choices(scenario: Scenario, app: str, schema: dict[str, Json]) -> list[Json]:
    if "x-refers" in schema:
        return list(reversed(scenario.choices(app, schema["x-refers"])))
    return list(_member(schema).get("enum", []))


def _member(schema: dict[str, Json]) -> dict[str, Json]:
    """An optional value's schema without its null."""
    return {**schema, **schema["anyOf"][0]} if "anyOf" in schema else schema


def _other_than(old: Json, schema: dict[str, Json], check: Check, others: list[Json], *, is_end: bool) -> Json:
    beyond = check.tolerance or 0
    if isinstance(old, list):
        unused = [other for other in others if other not in old]
        return old[:-1] if len(old) > 1 else [_other_than(old[0], {}, check, unused, is_end=is_end)]
    if isinstance(old, dict):
        key = "email" if "email" in old else next(iter(old), None)
        return {**old, key: _other_than(old[key], {}, check, [], is_end=is_end)} if key else old
    if other := next((other for other in others if other != old), None):
        return other
    if isinstance(old, bool):
        return not old
    if is_number(old):
        return old + int(beyond) + 1
    if not isinstance(old, str):
        return old
    if moment := _moved(old, beyond, later=is_end):
        return moment
    if address(old):
        return f"someone.else@{old.rpartition('@')[2]}"
    if schema.get("x-widget") == "time_zone":
        return "Pacific/Fiji" if old != "Pacific/Fiji" else "UTC"
    if schema.get("x-widget") == "path":
        return f"{old.rstrip('/')}-other"
    if (number := amount(old)) is not None:
        return ("+" if old.startswith("+") else "") + str(number.value + int(beyond) + 1)
    return _OTHER_TEXT


def _moved(text: str, beyond: float, *, later: bool) -> str | None:
    """Starts move back and ends move on, so that the app still accepts the pair."""
    if not (parts := _DATE.fullmatch(text)):
        return None
    day, joint, time, rest = parts.groups(default="")
    shift = timedelta(seconds=beyond) + (timedelta(hours=1) if time else timedelta(days=1))
    try:
        moved = datetime.fromisoformat(f"{day}T{time or '00:00'}") + (shift if later else -shift)
    except (ValueError, OverflowError):
        return None
    return moved.strftime(f"%Y-%m-%d{joint}%H:%M" if time else "%Y-%m-%d") + rest
