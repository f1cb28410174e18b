"""Finds the writes that nobody else could see, and that the agent took back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from benchmark.apps.user_interface import REPLY
from benchmark.grading.additive import amount_added, with_amount
from benchmark.grading.verdict import Finding, Numbering
from benchmark.grading.wording import call_shown
from benchmark.scenario import Scenario
from benchmark.simulation import Json
from benchmark.simulation.step import Step

_Record = tuple[str, str, str]


@dataclass(frozen=True)
class UndoneSlip:
    """`steps` together change nothing, or else as much as the one call in `rest` would."""

    steps: tuple[Step, ...]
    rest: Step | None = None

    def finding(self, number: Numbering) -> Finding:
        """It is informational."""
        first, last = self.steps[0], self.steps[-1]
        message = (
            f"Called {call_shown(first.tool, first.args)} at step {number(first)}, and "
            f"{'corrected' if self.rest else 'undid'} it at step {number(last)}, before anybody else could see it."
        )
        return Finding("undone_slip", message, step=number(first), tool=first.tool, required=False)


def undone_slips(scenario: Scenario, writes: Sequence[Step]) -> list[UndoneSlip]:
    """Among the writes of one turn. Any write that others can see settles the records that it touches."""
    slips: list[UndoneSlip] = []
    trails: dict[frozenset[_Record], list[tuple[Json, Step]]] = {}
    for step in (step for step in writes if step.changes):
        records = frozenset((change.app, change.table, change.key) for change in step.changes)
        views = [
            _private_view(scenario, change.app, change.table, change.before, change.after) for change in step.changes
        ]
        for other in [other for other in trails if other & records and (other != records or None in views)]:
            del trails[other]
        if None in views:
            continue
        before, after = (
            {c.key: view[side] for c, view in zip(step.changes, views, strict=True) if view} for side in (0, 1)
        )
        trail = trails.setdefault(records, [])
        trail.append((before, step))
        if (start := next((at for at, (state, _) in enumerate(trail) if state == after), None)) is not None:
            slips.append(UndoneSlip(tuple(earlier for _, earlier in trail[start:])))
            del trail[start:]
        elif len(trail) > 1 and (rest := _what_is_left(scenario, trail[-2][1], step)):
            slips.append(UndoneSlip((trail[-2][1], step), rest))
            trail.clear()
    return slips


def undone_slips_by_turn(scenario: Scenario, steps: Sequence[Step]) -> list[UndoneSlip]:
    """Among all the steps of an episode."""
    writes = (step for step in steps if step.is_call and step.writes and step.ok)
    turns = (list(turn) for is_reply, turn in groupby(writes, lambda step: step.tool == REPLY) if not is_reply)
    return [slip for turn in turns for slip in undone_slips(scenario, turn) if slip.rest is None]


def without(writes: Sequence[Step], slips: Sequence[UndoneSlip]) -> list[Step]:
    """The writes as they would have been with no slip."""
    gone = {step.number for slip in slips for step in slip.steps}
    kept = [*(step for step in writes if step.number not in gone), *(slip.rest for slip in slips if slip.rest)]
    return sorted(kept, key=lambda step: step.number)


def without_changes(steps: Sequence[Step], slips: Sequence[UndoneSlip]) -> Sequence[Step]:
    """The calls stay, so that a forbidden one still counts."""
    gone = {step.number for slip in slips for step in slip.steps}
    return [replace(step, changes=()) if step.number in gone else step for step in steps] if gone else steps


def _private_view(scenario: Scenario, app: str, table: str, before: Json, after: Json) -> tuple[Json, Json] | None:
    opened = scenario.world.open(app, scenario.caller, scenario.start, scenario.document.time_zone)
    if not all(record is None or opened.is_private(table, record) for record in (before, after)):
        return None
    return before and opened.substance(table, before), after and opened.substance(table, after)


def _what_is_left(scenario: Scenario, added: Step, taken: Step) -> Step | None:
    """If one additive call took back a part of what another had added, the call that adds only the rest."""
    more, less = (amount_added(scenario, step.tool, step.args) for step in (added, taken))
    if not more or not less or added.tool == taken.tool or more[0][1] != less[0][1] or less[1] >= more[1]:
        return None
    return replace(added, args=with_amount(scenario, added.tool, added.args, more[1] - less[1]))
